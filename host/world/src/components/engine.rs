//! The components that a game implements itself.

use towbar::Result;

use super::{Driver, Table, Tables};
use crate::fields::{Kind, Row, Schema};
use crate::{Described, Object, World, invalid};

/// A component of the game's own. Declare its fields with [`described!`](crate::described).
///
/// ```
/// use towbar_world::{EngineComponent, World, described};
///
/// described! {
///     /// What can be opened.
///     pub struct Door {
///         /// How far it is open.
///         angle: f32 = 0.0 => unit("rad") range(0.0, 1.6),
///     }
/// }
///
/// impl EngineComponent for Door {
///     const NAME: &'static str = "door";
/// }
///
/// let mut world = World::new(towbar::Side::Server);
/// world.define_component::<Door>();
/// assert!(world.having::<Door>().is_empty());
/// ```
///
/// # Errors
/// [`World::set_component`] refuses a value outside its range, as it does for a mod or a file.
pub trait EngineComponent: Described + 'static {
    /// Its key in files. Names with a `.` belong to mods.
    const NAME: &'static str;

    /// The other components of the game that an object must have with this one.
    const REQUIRES: &'static [&'static str] = &[];

    /// Whether each change of its `live()` fields is in the world's log of changes. If not, the
    /// world's hash reads them every time.
    #[doc(hidden)]
    const LOGS_LIVE_FIELDS: bool = false;

    /// Refuses values that are each in range, but that make no sense together.
    fn check(&self) -> Result<(), String> {
        Ok(())
    }

    /// Puts the fields into effect, on either side: as the component is added, and after a change.
    fn apply(&self, _earlier: Option<&Self>, _world: &mut World, _object: Object) {}

    /// Undoes that, as the component or its object goes.
    fn detach(_world: &mut World, _object: Object) {}

    /// Brings the `live()` fields up to date, before they are read.
    fn refresh(&mut self, _world: &World, _object: Object) {}
}

#[derive(Clone, Copy)]
pub struct Hooks {
    pub requires: &'static [&'static str],
    pub check: fn(&Row) -> Result<(), String>,
    pub apply: fn(&Row, Option<&Row>, &mut World, Object),
    pub detach: fn(&mut World, Object),
    pub refresh: Option<fn(&Row, &World, Object) -> Row>,
    pub logs_live_fields: bool,
}

impl Tables {
    /// An object's component of the game's own, with its live fields as they were last set.
    pub fn stored<C: EngineComponent>(&self, object: Object) -> Option<C> {
        self[self.get(C::NAME)?].rows.get(object).map(|row| C::from_row(&row))
    }

    /// Oldest first, and the dormant ones too.
    pub fn objects_with<C: EngineComponent>(&self) -> std::borrow::Cow<'_, [Object]> {
        self.get(C::NAME).map(|table| self[table].rows.objects()).unwrap_or_default()
    }
}

impl World {
    /// Lets files and mods use a component of the game's. Define it after those that it requires,
    /// and before the mods start.
    ///
    /// # Panics
    /// If it is not a struct of at most 64 fields, or its name is taken.
    pub fn define_component<C: EngineComponent>(&mut self) {
        let Kind::Record(members, defaults) = C::describe().kind else {
            panic!("the component `{}` must be a struct", C::NAME)
        };
        assert!(members.len() <= 64 && self.components.get(C::NAME).is_none(), "{}", C::NAME);
        let refresh: fn(&Row, &World, Object) -> Row = |row, world, object| {
            let mut component = C::from_row(row);
            component.refresh(world, object);
            component.to_row()
        };
        let hooks = Hooks {
            requires: C::REQUIRES,
            check: |row| C::from_row(row).check(),
            apply: |row, earlier, world, object| {
                C::from_row(row).apply(earlier.map(C::from_row).as_ref(), world, object)
            },
            detach: C::detach,
            logs_live_fields: C::LOGS_LIVE_FIELDS,
            refresh: members.iter().any(|member| !member.is_replicated).then_some(refresh),
        };
        let (name, about) = (C::NAME.to_owned(), C::ABOUT.trim().to_owned());
        let schema = Schema { name, about, members, defaults, migrations: Vec::new() };
        self.components.add(Table::new(schema.into(), Driver::Engine(hooks)));
    }

    /// An object's component of the game's own.
    pub fn component<C: EngineComponent>(&self, object: Object) -> Option<C> {
        let mut component: C = self.components.stored(object)?;
        component.refresh(self, object);
        Some(component)
    }

    /// The objects that have a component of the game's own, oldest first. None is dormant.
    pub fn having<C: EngineComponent>(&self) -> Vec<Object> {
        let table = self.components.get(C::NAME);
        table.map(|table| self.members_of(table)).unwrap_or_default()
    }

    /// A number that rises whenever any object gains, loses or changes a component of the game's own,
    /// or one that has it falls dormant or wakes.
    pub fn revision<C: EngineComponent>(&self) -> u64 {
        self.components.get(C::NAME).map_or(0, |table| self.components[table].revision)
    }

    /// Sets an object's component of the game's own, or adds it, with the checks that a file gets.
    pub fn set_component<C: EngineComponent>(&mut self, object: Object, component: &C) -> Result {
        let (table, row) = (self.components.find(C::NAME).map_err(invalid)?, component.to_row());
        let fields = self.components[table].schema.members.iter().zip(&*row);
        for (member, value) in fields.filter(|(member, _)| !member.is_read_only) {
            let refusal = |why| invalid(format!("`{}.{}` {why}", C::NAME, member.name));
            member.ty.check_all(value).map_err(refusal)?;
        }
        match self.components[table].rows.contains(object) {
            true => self.write_row(table, object, row),
            false => self.add_row(table, object, row),
        }
    }
}
