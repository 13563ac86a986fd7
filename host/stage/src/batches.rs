//! Many copies of one mesh, and the channel `instances`.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use towbar::{Call, Host, ModIndex, Result, Slot};
use towbar_world::{Object, World};

use crate::charge::Charge;
use crate::held::{Held, Price};
use crate::idl::Instance;
use crate::idl::channels::INSTANCES;
use crate::materials;
use crate::media::{Loaded, MeshData};
use crate::numbers::{self, Place, invalid};
use crate::quotas::STAGE_ITEMS;

const COPY_FUEL: u64 = 20;

/// For each slot that fetching or storing the channel passes over.
const SLOT_FUEL: u64 = 8;

#[derive(Default)]
pub struct Batches {
    pub all: Held<BatchState>,
    /// By slot.
    riders: Vec<Option<Rider>>,
    has_orphans: bool,
}

pub struct BatchState {
    pub mesh: Rc<Loaded<MeshData>>,
    pub material: Option<materials::Shared>,
    /// The copies that move with no object, and what they count for.
    standing: Vec<Tinted>,
    charge: Option<Charge>,
}

pub type Tinted = (Place, [f32; 4]);

/// A copy that moves with an object.
struct Rider {
    object: Object,
    generation: u32,
    batch: u64,
    copy: Tinted,
}

fn checked(given: &Instance) -> Result<Tinted> {
    let place = Place {
        position: numbers::position(given.position)?,
        rotation: numbers::rotation(given.rotation)?,
        scale: numbers::scale(given.scale)?,
    };
    Ok((place, numbers::light(given.tint.to_array())?))
}

impl Batches {
    pub fn create(&mut self, call: &Call<'_>, mesh: Rc<Loaded<MeshData>>) -> Result<u64> {
        let state = BatchState { mesh, material: None, standing: Vec::new(), charge: None };
        self.all.add(state, call, Price::BATCH)
    }

    pub fn release(&mut self, batch: u64) {
        self.all.remove(batch);
        self.has_orphans = true;
    }

    pub fn set(&mut self, call: &mut Call<'_>, batch: u64, given: &[Instance]) -> Result {
        let more = given.len().saturating_sub(self.all[batch].standing.len());
        call.ledger().require_room(call.caller(), &STAGE_ITEMS, more)?;
        call.charge(given.len() as u64 * COPY_FUEL)?;
        let copy =
            |(index, it)| checked(it).map_err(|error| invalid(format!("in copy {index}, {error}")));
        let (state, payer) = (&mut self.all[batch], Some(call.caller()));
        state.standing = given.iter().enumerate().map(copy).collect::<Result<_>>()?;
        state.charge = Some(Charge::add(call.ledger(), payer, &STAGE_ITEMS, given.len()));
        Ok(())
    }

    fn rider(&self, Slot { index, generation }: Slot) -> Option<&Rider> {
        let rider = self.riders.get(index as usize)?.as_ref()?;
        (rider.generation == generation && self.all.get(rider.batch).is_some()).then_some(rider)
    }

    pub fn add(&mut self, call: &mut Call<'_>, batch: u64, object: Object) -> Result<Slot> {
        let slot = call.slots(&INSTANCES).add(object)?;
        match self.rider(slot) {
            Some(rider) if rider.batch == batch => {}
            Some(_) => return Err(invalid("the object has a copy in another batch")),
            None => {
                let (index, copy) = (slot.index as usize, (Place::ORIGIN, [1.0; 4]));
                self.riders.resize_with(self.riders.len().max(index + 1), || None);
                self.riders[index] =
                    Some(Rider { object, generation: slot.generation, batch, copy });
            }
        }
        Ok(slot)
    }

    pub fn remove(&mut self, call: &mut Call<'_>, batch: u64, object: Object) {
        let mut slots = call.slots(&INSTANCES);
        let is_own = |slot: &Slot| self.rider(*slot).is_some_and(|rider| rider.batch == batch);
        if let Some(slot) = slots.slot_of(object).filter(is_own) {
            self.riders[slot.index as usize] = None;
            slots.remove(object);
        }
    }

    /// A release has no way to the channel, so the slots of a batch that has gone are freed later.
    pub fn free_slots<G>(&mut self, mods: &mut Host<G>) {
        if !std::mem::take(&mut self.has_orphans) {
            return;
        }
        let mut slots = mods.slots(&INSTANCES);
        for (rider, index) in self.riders.iter_mut().zip(0..) {
            if let Some(Rider { generation, .. }) =
                rider.take_if(|it| self.all.get(it.batch).is_none())
            {
                slots.object_in(Slot { index, generation }).map(|object| slots.remove(object));
            }
        }
    }

    pub fn fill(&self, call: &mut Call<'_>) -> Result {
        call.charge(self.riders.len() as u64 * SLOT_FUEL)?;
        let mut slots = call.slots(&INSTANCES);
        let generations = slots.generations().to_vec();
        for ((item, generation), index) in slots.items().iter_mut().zip(generations).zip(0..) {
            *item =
                self.rider(Slot { index, generation }).map_or_else(Instance::default, |rider| {
                    let (place, tint) = rider.copy;
                    let towbar_world::Transform { position, rotation, scale } = place.into();
                    Instance { position, rotation, scale, tint: tint.into() }
                });
        }
        Ok(())
    }

    /// An item of zeros was free when the mod fetched, and is passed over.
    pub fn take(&mut self, call: &mut Call<'_>) -> Result {
        call.charge(self.riders.len() as u64 * SLOT_FUEL)?;
        let (caller, mut slots, mut changes) = (call.caller(), call.slots(&INSTANCES), Vec::new());
        let generations = slots.generations().to_vec();
        for ((item, generation), index) in slots.items().iter().zip(generations).zip(0..) {
            let rider =
                self.rider(Slot { index, generation }).filter(|_| *item != Instance::default());
            if rider.is_some_and(|rider| self.all.owner(rider.batch) == Some(caller)) {
                let copy =
                    checked(item).map_err(|error| invalid(format!("in slot {index}, {error}")))?;
                changes.push((index as usize, copy));
            }
        }
        call.charge(changes.len() as u64 * COPY_FUEL)?;
        for (index, copy) in changes {
            self.riders[index].iter_mut().for_each(|rider| rider.copy = copy);
        }
        Ok(())
    }

    /// Each batch, with its copies on the world's axes.
    pub fn placed(
        &self,
        world: &World,
        fraction: f32,
    ) -> Vec<(ModIndex, &BatchState, Vec<Tinted>)> {
        let mut riding: FxHashMap<u64, Vec<Tinted>> = FxHashMap::default();
        for Rider { object, batch, copy: (place, tint), .. } in self.riders.iter().flatten() {
            let axes = Place::of(world, Some(*object), fraction);
            riding.entry(*batch).or_default().extend(axes.map(|axes| (axes.then(place), *tint)));
        }
        let batches = self.all.iter().map(|(key, owner, batch)| {
            (owner, batch, [&batch.standing[..], &riding.remove(&key).unwrap_or_default()].concat())
        });
        batches.collect()
    }
}
