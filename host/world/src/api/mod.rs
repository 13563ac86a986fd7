//! `world.idl`, for any game that has a world: what a mod's call is charged, and where it leads.

mod calls;
mod dynamic;
mod rows;

use serde_json::Value as Json;
use towbar::catalog::JsonFile;
use towbar::{Call, ErrorKind, Result, Vec3};

use crate::fields::Value;
use crate::idl::{Shape, ShapeKind, Solid, Upright};
use crate::physics::Push;
use crate::scenes::{Order, Sort, Spawner};
use crate::{Object, World, quotas, refused};

/// For each object of a list.
const OBJECT_FUEL: u64 = 100;

/// For each byte of JSON that is read.
pub const JSON_FUEL: u64 = 20;

/// For a name that is unknown, and so is compared with all that are known.
const SUGGESTION_FUEL: u64 = 50_000;

/// Refuses a call in `start`, when the world and the mods' files are not there yet.
fn not_starting(call: &Call<'_>) -> Result {
    let refusal =
        || ErrorKind::WrongTime.because("the world is not there in `start`; do this in `enter`");
    (!call.is_starting()).then_some(()).ok_or_else(refusal)
}

/// Has the world settle once the mod has returned.
fn changing(call: &mut Call<'_>) -> Result {
    call.handle_events_next();
    not_starting(call)
}

fn listed(call: &mut Call<'_>, objects: impl Iterator<Item = Object>) -> Result<Vec<Object>> {
    not_starting(call)?;
    let objects = Vec::from_iter(objects);
    call.charge(objects.len() as u64 * OBJECT_FUEL).map(|()| objects)
}

/// Charges for the search that comes with a refusal.
fn searched<T>(call: &mut Call<'_>, result: Result<T>) -> Result<T> {
    result.or_else(|error| call.charge(SUGGESTION_FUEL).and(Err(error)))
}

pub fn parse_json(call: &mut Call<'_>, text: &str) -> Result<Json> {
    call.charge(text.len() as u64 * JSON_FUEL)?;
    JsonFile::parse("the JSON", text.as_bytes()).map(JsonFile::into_value).map_err(refused)
}

/// Charges for copying a row, and for moving all that lies below the object.
pub fn charge_for_row(
    world: &World,
    call: &mut Call<'_>,
    object: Object,
    component: &str,
) -> Result {
    let (table, row) =
        world.existing_row(object, component).or_else(|error| match error.kind() {
            ErrorKind::InvalidArgument => searched(call, Err(error)),
            _ => Err(error),
        })?;
    charge_for_copy(world, call, object, table, &row)
}

/// The same for a row that has been found.
pub fn charge_for_copy(
    world: &World,
    call: &mut Call<'_>,
    object: Object,
    table: usize,
    row: &[Value],
) -> Result {
    if world.components[table].hooks().is_some() {
        world.objects.charge_for_family(call, object)?;
    }
    call.charge(Value::weigh(row) as u64 * 4)
}

impl World {
    pub(crate) fn path_for(
        &self,
        call: &mut Call<'_>,
        from: Option<Object>,
        path: &str,
    ) -> Result<Option<Object>> {
        not_starting(call)?;
        call.charge(path.split('/').count() as u64 * 2 * OBJECT_FUEL)?;
        Ok(self.objects.at_path(from, path).filter(|&found| self.objects.is_awake(found)))
    }

    /// There are no more of them than there are files.
    fn charge_for_blueprints(&self, call: &mut Call<'_>) -> Result {
        not_starting(call)?;
        call.charge(self.roster.resource_count() as u64 * 4 * OBJECT_FUEL)
    }

    fn hold_template(&mut self, call: &mut Call<'_>, sort: Sort, name: &str) -> Result<u64> {
        not_starting(call)?;
        let key = (sort, name.to_owned());
        self.load_template(&key, Some(call)).map(|_| self.scenes.hold(key))
    }

    fn place_held(
        &mut self,
        call: &mut Call<'_>,
        held: u64,
        name: &str,
        position: Vec3,
        json: &str,
    ) -> Result<Object> {
        changing(call)?;
        let order = Order { key: self.scenes.held(held), name, position: Some(position), json };
        self.place(&order, Spawner { owner: Some(call.caller()), call: Some(call) })
    }

    /// A body whose colliders have changed is weighed first.
    fn push_for(&mut self, call: &mut Call<'_>, body: Object, push: Push) -> Result {
        self.paid_for(call, |world| {
            world.simulation().push(body, push);
            Ok(())
        })
    }

    /// Those that are awake. The rest cost as much to pass over.
    fn listed_awake(
        &self,
        call: &mut Call<'_>,
        objects: impl Iterator<Item = Object>,
    ) -> Result<Vec<Object>> {
        let mut objects = listed(call, objects)?;
        objects.retain(|&object| self.objects.is_awake(object));
        Ok(objects)
    }

    /// Charges for the files that `work` has read, the ground that it has shaped, and what it has met.
    pub(crate) fn paid_for<T>(
        &mut self,
        call: &mut Call<'_>,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        self.unpaid_fuel = 0;
        let result = work(self);
        call.charge(self.unpaid_fuel).and(result)
    }

    /// The same for work that the clients must be told of step by step. Undoing such a change adds
    /// another, so they have a quota of their own.
    pub(crate) fn told_for<T>(
        &mut self,
        call: &mut Call<'_>,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        call.ledger().require_room(call.caller(), &quotas::CHANGES, 1)?;
        let before = self.objects.log.weight_for_clients();
        let result = self.paid_for(call, work);
        let added = self.objects.log.weight_for_clients() - before;
        call.ledger().add(call.caller(), &quotas::CHANGES, added);
        result
    }
}

impl From<Solid> for Shape {
    fn from(solid: Solid) -> Self {
        let round =
            |kind, Upright { radius, height }| Self { kind, radius, height, ..Self::default() };
        match solid {
            Solid::Cuboid(size) => Self { kind: ShapeKind::Cuboid, size, ..Self::default() },
            Solid::Sphere(radius) => round(ShapeKind::Sphere, Upright { radius, height: 0.0 }),
            Solid::Capsule(measures) => round(ShapeKind::Capsule, measures),
            Solid::Cylinder(measures) => round(ShapeKind::Cylinder, measures),
        }
    }
}
