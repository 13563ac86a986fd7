//! A Godot game as the host sees it: the scripts that serve its mods, and the objects that they have.

use std::cell::{Cell, RefCell};
use std::ops::Deref;
use std::rc::Rc;

use godot::prelude::*;
use towbar::{Call, Error, ErrorKind, Host, Result};
use towbar_codegen::model::{Type, TypeId};

use crate::access::Access;
use crate::objects::Objects;
use crate::raw;
use crate::schema::Schema;
use crate::values::Shapes;

/// The host's game. It is shared, since a script that a mod has called uses the host again.
#[derive(Clone)]
pub struct Engine(pub Rc<Game>);

pub struct Game {
    pub schema: &'static Schema,
    pub shapes: Shapes,
    /// The `TowbarHost` that has it.
    pub owner: InstanceId,
    /// The node whose methods serve the API.
    pub api: Variant,
    /// The script that answers the tools.
    pub driven: Variant,
    /// By the place of each function that a script serves.
    pub methods: Vec<Option<Method>>,
    /// By type.
    pub classes: Vec<Class>,
    pub objects: RefCell<Objects>,
    pub mods: RefCell<Host<Engine>>,
    pub access: Cell<Access>,
    /// How the call that is being served ends, if not well.
    pub refusal: Cell<Option<Error>>,
    /// The type of the answer that is being waited for.
    pub expected: Cell<Option<&'static Type>>,
}

/// What serves a function.
pub struct Method {
    pub way: Way,
    pub name: StringName,
    /// For each argument, an empty container of the type that the script asks for, if it needs converting.
    pub containers: Vec<Option<Variant>>,
    /// Whether it has been seen to call a hook or a callback.
    pub calls_mods: Cell<bool>,
}

#[derive(Clone, Copy, PartialEq, Eq, GodotConvert)]
#[godot(via = GString)]
pub enum Way {
    /// A method of the API's node, which gets the object first.
    OfApi,
    /// A method of the object itself.
    OfObject,
    /// A property of the object.
    Property,
}

#[derive(Clone, Default)]
pub struct Class {
    /// Whether an object is of it. One that has no base needs none.
    pub test: Option<Callable>,
    pub release: Option<Callable>,
}

impl Deref for Engine {
    type Target = Game;

    fn deref(&self) -> &Game {
        &self.0
    }
}

impl Game {
    pub fn is_of(&self, class: TypeId, object: &Variant) -> bool {
        self.classes[class.0]
            .test
            .as_ref()
            .is_some_and(|test| test.call(std::slice::from_ref(object)).booleanize())
    }

    /// The object behind a mod's handle, with its key, if it is alive and of this class.
    #[inline]
    pub fn resolve(
        &self,
        class: TypeId,
        handle: u64,
        call: &mut Call<'_>,
    ) -> Result<(Variant, u64)> {
        let key = call.resolve(self.schema.kind(class), handle)?;
        let object = self.object_with(self.schema.top(class), key, call)?;
        let mut line = class;
        while let Some(base) = self.schema.model.base(line) {
            if !self.is_of(line, &object) {
                return Err(Call::wrong_class(&self.schema.model.def(line).name));
            }
            line = base;
        }
        Ok((object, key))
    }

    #[inline]
    pub fn object_with(&self, top: TypeId, key: u64, call: &mut Call<'_>) -> Result<Variant> {
        let id = self.objects.borrow_mut().id_with(top, key);
        id.and_then(raw::object_with).ok_or_else(|| {
            call.retire_key(self.schema.kind(top), key);
            ErrorKind::DeadHandle.because(format!("the {} is gone", self.schema.kind(top).0))
        })
    }

    /// Lets the calling mod see at once what has been freed.
    #[inline]
    pub fn retire_freed(&self, call: &mut Call<'_>) {
        if self.objects.borrow().has_retired() {
            let retired = self.objects.borrow_mut().take_retired();
            retired.into_iter().for_each(|(top, key)| call.retire_key(self.schema.kind(top), key));
        }
    }

    /// A mod has let go of a resource.
    pub fn release(&self, top: TypeId, key: u64) {
        self.objects.borrow_mut().doubt(top, key);
        if let Some((release, object)) =
            self.classes[top.0].release.as_ref().zip(raw::object_with(key))
        {
            release.call(&[object]);
        }
    }
}
