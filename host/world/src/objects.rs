//! Making, finding and removing objects.

use std::sync::Arc;

use bevy_ecs::component::{Component, Mutable};
use towbar::{ErrorKind, Host, ModIndex, Result, Side, Vec3};

use crate::blueprints::Prototype;
use crate::replication::{Change, SentTransform};
use crate::{Object, Transform, World, numbers};

const NAME_BYTES: usize = 256;
const OBJECTS_PER_MOD: usize = 16_384;

#[derive(Component)]
pub struct Identity {
    pub name: String,
    pub prototype: Arc<Prototype>,
}

#[derive(Component)]
pub struct Placement(pub Transform);

/// Its mod has stopped. It keeps its state, but takes no part in the world.
#[derive(Component)]
pub struct Dormant;

#[derive(Component)]
struct GameData<T: Send + Sync + 'static>(T);

impl World {
    /// Makes an object from a blueprint. Only the server does; its clients follow.
    pub fn spawn(&mut self, blueprint: &str, name: &str, position: Vec3) -> Result<Object> {
        let prototype = self.blueprints.prototype(self.blueprints.find(blueprint)?).clone();
        self.spawn_for(None, &prototype, name, position)
    }

    pub(crate) fn spawn_for(
        &mut self,
        owner: Option<ModIndex>,
        prototype: &Arc<Prototype>,
        name: &str,
        position: Vec3,
    ) -> Result<Object> {
        if self.side != Side::Server {
            return Err(ErrorKind::WrongSide.because("only the server makes objects"));
        }
        let [x, y, z] = numbers::vector("position", position, numbers::DISTANCE)?.to_array();
        if name.len() > NAME_BYTES {
            return Err(ErrorKind::InvalidArgument
                .because(format!("a name has at most {NAME_BYTES} bytes")));
        }
        let object = Object(self.next_id);
        if let Some(spawned) = owner.map(|owner| self.spawned_by.entry(owner).or_default()) {
            if spawned.len() >= OBJECTS_PER_MOD {
                return Err(ErrorKind::Quota
                    .because(format!("the mod already has {OBJECTS_PER_MOD} objects")));
            }
            spawned.insert(object);
        }
        self.next_id += 1;
        let transform = [x, y, z, 0.0, 0.0, 0.0, 1.0, 1.0, 1.0, 1.0];
        let blueprint = prototype.name.clone();
        self.unsent.push(Change::Spawn {
            id: object.0,
            name: name.to_owned(),
            blueprint,
            transform,
        });
        self.create(object, prototype, name, Transform::from_array(transform));
        Ok(object)
    }

    pub(crate) fn create(
        &mut self,
        object: Object,
        prototype: &Arc<Prototype>,
        name: &str,
        transform: Transform,
    ) {
        let identity = Identity { name: name.to_owned(), prototype: prototype.clone() };
        let entity =
            self.ecs.spawn((identity, Placement(transform), SentTransform(transform))).id();
        self.entities.insert(object, entity);
        self.by_name.insert((name.to_owned(), object));
        prototype.attach(self, object);
    }

    /// The caller retires its handles.
    pub(crate) fn destroy(&mut self, object: Object) {
        self.remove_body(object);
        self.components.remove_rows(object);
        self.by_name.remove(&(self.name(object).unwrap_or_default().to_owned(), object));
        if let Some(entity) = self.entities.remove(&object) {
            self.ecs.despawn(entity);
        }
        self.unsent.extend((self.side == Side::Server).then_some(Change::Despawn { id: object.0 }));
    }

    /// Puts to sleep the objects of mods that have stopped.
    pub(crate) fn note_stopped_mods<G: 'static>(&mut self, mods: &mut Host<G>) {
        let stopped: Vec<_> =
            self.spawned_by.extract_if(.., |&owner, _| !mods.is_running(owner)).collect();
        for (owner, objects) in stopped {
            for &object in &objects {
                self.make_dormant(object);
                mods.retire(object);
                self.unsent.push(Change::Dormant { id: object.0 });
            }
            self.dormant.entry(owner).or_default().extend(objects);
        }
    }

    /// Gives the mods that are back their objects again.
    pub(crate) fn wake_objects<G: 'static>(&mut self, mods: &Host<G>) {
        let returned: Vec<_> =
            self.dormant.extract_if(.., |&owner, _| mods.is_running(owner)).collect();
        for (owner, objects) in returned {
            for &object in &objects {
                self.wake(object);
                self.unsent.push(Change::Awake { id: object.0 });
            }
            self.spawned_by.entry(owner).or_default().extend(objects);
        }
    }

    pub(crate) fn wake(&mut self, object: Object) {
        let Some((&entity, name)) = self.entities.get(&object).zip(self.name(object)) else {
            return;
        };
        self.by_name.insert((name.to_owned(), object));
        self.enable_body(object, true);
        self.ecs.entity_mut(entity).remove::<Dormant>();
    }

    /// Gives each object the components of mods that its blueprint has now, and that it lacks.
    pub(crate) fn add_missing_components(&mut self) {
        for object in Vec::from_iter(self.entities.keys().copied()) {
            let name = self.part(object).map(|identity: &Identity| &identity.prototype.name);
            if let Some(prototype) = name.and_then(|name| self.blueprints.get(name)).cloned() {
                prototype.attach_rows(self, object);
            }
        }
    }

    pub(crate) fn make_dormant(&mut self, object: Object) {
        self.by_name.remove(&(self.name(object).unwrap_or_default().to_owned(), object));
        self.enable_body(object, false);
        self.insert_part(object, Dormant);
    }

    /// Every object that is not dormant, oldest first.
    pub fn objects(&self) -> impl Iterator<Item = Object> {
        self.entities.keys().copied().filter(|&object| self.is_awake(object))
    }

    pub(crate) fn is_awake(&self, object: Object) -> bool {
        self.part::<Dormant>(object).is_none()
    }

    /// The oldest object with this name.
    pub fn find(&self, name: &str) -> Option<Object> {
        let (found, object) = self.by_name.range((name.to_owned(), Object(0))..).next()?;
        (found == name).then_some(*object)
    }

    /// An object's name.
    pub fn name(&self, object: Object) -> Option<&str> {
        self.part(object).map(|identity: &Identity| identity.name.as_str())
    }

    /// Where an object is.
    pub fn transform(&self, object: Object) -> Option<Transform> {
        self.part(object).map(|placement: &Placement| placement.0)
    }

    /// Keeps a value of the game's own with an object, one per type.
    pub fn set_data<T: Send + Sync + 'static>(&mut self, object: Object, value: T) {
        self.insert_part(object, GameData(value));
    }

    /// The value of this type that the game keeps with an object.
    pub fn data<T: Send + Sync + 'static>(&self, object: Object) -> Option<&T> {
        self.part(object).map(|data: &GameData<T>| &data.0)
    }

    /// The same, to change it.
    pub fn data_mut<T: Send + Sync + 'static>(&mut self, object: Object) -> Option<&mut T> {
        self.part_mut(object).map(|data: &mut GameData<T>| &mut data.0)
    }

    pub(crate) fn part<T: Component>(&self, object: Object) -> Option<&T> {
        self.ecs.get(*self.entities.get(&object)?)
    }

    pub(crate) fn part_mut<T: Component<Mutability = Mutable>>(
        &mut self,
        object: Object,
    ) -> Option<&mut T> {
        self.ecs.get_mut(*self.entities.get(&object)?).map(bevy_ecs::world::Mut::into_inner)
    }

    pub(crate) fn insert_part(&mut self, object: Object, part: impl Component) {
        if let Some(&entity) = self.entities.get(&object) {
            self.ecs.entity_mut(entity).insert(part);
        }
    }
}
