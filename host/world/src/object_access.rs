//! A game's ways to find objects, read what they are, and rearrange them.

use towbar::Result;

use crate::changes::Mover;
use crate::objects::alive;
use crate::{Object, World};

struct GameData<T: Send + Sync + 'static>(T);

impl World {
    /// Every object that is not dormant, oldest first.
    pub fn objects(&self) -> impl Iterator<Item = Object> {
        self.objects.all.iter().copied().filter(|&object| !self.objects.is_dormant(object))
    }

    /// The oldest object with this name.
    pub fn find(&self, name: &str) -> Option<Object> {
        self.objects.named(name)
    }

    /// The object with this id, or else at this path, or else with this name.
    pub fn look_up(&self, text: &str) -> Option<Object> {
        self.objects.look_up(text, None).filter(|&object| self.objects.is_awake(object))
    }

    /// The members of a class, oldest first.
    pub fn in_class(&self, class: &str) -> impl Iterator<Item = Object> {
        self.objects.in_class(class)
    }

    /// Makes an object a member of a class, or takes it out.
    pub fn set_class(&mut self, object: Object, class: &str, is_member: bool) -> Result {
        self.objects.set_class(object, class, is_member)
    }

    /// An object's lasting id.
    pub fn id(&self, object: Object) -> Option<&str> {
        self.objects.identity(object).map(|identity| &*identity.id)
    }

    /// An object's name.
    pub fn name(&self, object: Object) -> Option<&str> {
        self.objects.identity(object).map(|identity| &*identity.name)
    }

    /// The object that another belongs to.
    pub fn parent(&self, object: Object) -> Option<Object> {
        self.objects.parent(object)
    }

    /// An object and all that lies below it.
    pub fn family(&self, object: Object) -> Vec<Object> {
        self.objects.family(object)
    }

    /// Gives an object another parent, or none. It stays where it is in the world.
    pub fn set_parent(&mut self, object: Object, parent: Option<Object>) -> Result {
        self.require_server("changes a parent")?;
        [Some(object), parent].into_iter().flatten().try_for_each(|it| self.require_staying(it))?;
        self.objects.check_parent(object, parent)?;
        let world = alive(self.objects.frame(object))?;
        self.objects.link(object, parent);
        self.objects.regroup(object);
        self.simulation().move_to(object, world, Mover::Hand);
        Ok(())
    }

    /// Keeps a value of the game's own with an object, one per type.
    pub fn set_data<T: Send + Sync + 'static>(&mut self, object: Object, value: T) {
        self.objects.insert_part(object, GameData(value));
    }

    /// The value of this type that the game keeps with an object.
    pub fn data<T: Send + Sync + 'static>(&self, object: Object) -> Option<&T> {
        self.objects.part(object).map(|data: &GameData<T>| &data.0)
    }

    /// The same, to change it.
    pub fn data_mut<T: Send + Sync + 'static>(&mut self, object: Object) -> Option<&mut T> {
        self.objects.part_mut(object).map(|data: &mut GameData<T>| &mut data.0)
    }
}
