//! The channel `transforms`: the objects that mods track, and keeping it in step with them.

use towbar::{Call, Host, ModIndex, Result, Slot};

use super::arena::Motion;
use super::{Frame, Objects, alive};
use crate::changes::Mover;
use crate::idl::channels::TRANSFORMS;
use crate::{Object, Transform, invalid};

/// For each object that a mod's store moves, in place of a call.
const MOVE_FUEL: u64 = 100;

/// For each slot that a fetch or a store looks at, however few items the mod takes or gives.
const SLOT_FUEL: u64 = 4;

#[derive(Default)]
pub struct Tracking {
    /// The object that had each slot last. It may have been retired since.
    by_slot: Vec<Tracked>,
    /// By slot: where the objects are, and what the channel was last filled with.
    current: Vec<Transform>,
    shown: Vec<Transform>,
    /// Each mod that may be tracking something.
    trackers: Vec<ModIndex>,
    /// Room for the moves of a store, so that it allocates nothing.
    moves: Vec<(Object, Frame)>,
}

#[derive(Clone)]
struct Tracked {
    object: Object,
    generation: u32,
    by: Vec<ModIndex>,
}

impl Tracking {
    #[inline]
    pub fn note_move(&mut self, motion: &Motion) {
        if let Some(slot) = motion.tracked {
            self.current[slot as usize] = motion.placement.world.transform();
        }
    }
}

impl Objects {
    fn tracked_in(&mut self, object: Object, Slot { index, generation }: Slot) -> &mut Tracked {
        let Tracking { by_slot, current, .. } = &mut self.tracking;
        let fresh = Tracked { object, generation, by: Vec::new() };
        let count = by_slot.len().max(index as usize + 1);
        by_slot.resize(count, Tracked { generation: 0, ..fresh.clone() });
        current.resize(count, Transform::default());
        let tracked = &mut by_slot[index as usize];
        if tracked.generation != generation {
            let earlier = self.arena.motion_mut(std::mem::replace(tracked, fresh).object);
            earlier.and_then(|earlier| earlier.tracked.take_if(|slot| *slot == index));
            self.arena.motion_mut(object).into_iter().for_each(|own| own.tracked = Some(index));
        }
        tracked
    }

    pub fn track(&mut self, call: &mut Call<'_>, object: Object) -> Result<Slot> {
        alive(self.motion(object))?;
        let (slot, caller) = (call.slots(&TRANSFORMS).add(object)?, call.caller());
        let by = &mut self.tracked_in(object, slot).by;
        by.extend((!by.contains(&caller)).then_some(caller));
        let tracking = &mut self.tracking;
        tracking.trackers.extend((!tracking.trackers.contains(&caller)).then_some(caller));
        self.arena.motion_mut(object).into_iter().for_each(|motion| tracking.note_move(motion));
        Ok(slot)
    }

    pub fn untrack(&mut self, call: &mut Call<'_>, object: Object) {
        let Some(slot) = call.slots(&TRANSFORMS).slot_of(object) else { return };
        let by = &mut self.tracked_in(object, slot).by;
        by.retain(|&tracker| tracker != call.caller());
        if by.is_empty() {
            call.slots(&TRANSFORMS).remove(object);
        }
    }

    /// Frees the slots that only mods which have gone were tracking.
    pub fn follow_trackers<G: 'static>(
        &mut self,
        mods: &mut Host<G>,
        goes_on: impl Fn(&Host<G>, ModIndex) -> bool,
    ) {
        let Tracking { trackers, by_slot, .. } = &mut self.tracking;
        for gone in Vec::from_iter(trackers.extract_if(.., |it| !goes_on(mods, *it))) {
            for (Tracked { generation, by, .. }, index) in by_slot.iter_mut().zip(0..) {
                by.retain(|&tracker| tracker != gone);
                let mut slots = mods.slots(&TRANSFORMS);
                let object = slots.object_in(Slot { index, generation: *generation });
                object.filter(|_| by.is_empty()).map(|object| slots.remove(object));
            }
        }
    }

    pub fn fill_transforms(&mut self, call: &mut Call<'_>) -> Result {
        call.charge(self.tracking.by_slot.len() as u64 * SLOT_FUEL)?;
        let (Tracking { current, shown, .. }, mut slots) =
            (&mut self.tracking, call.slots(&TRANSFORMS));
        current.resize(slots.generations().len(), Transform::default());
        let free = current.iter_mut().zip(slots.generations()).filter(|it| *it.1 == 0);
        free.for_each(|(transform, _)| *transform = Transform::default());
        slots.items().copy_from_slice(current);
        shown.clone_from(current);
        Ok(())
    }

    /// Only an item that the mod has changed counts, so what has moved since it fetched stays moved.
    /// Either all of them do, or none.
    pub fn take_transforms(&mut self, call: &mut Call<'_>) -> Result {
        call.charge(self.tracking.by_slot.len() as u64 * SLOT_FUEL)?;
        let (mut moves, mut slots) =
            (std::mem::take(&mut self.tracking.moves), call.slots(&TRANSFORMS));
        let (Tracking { by_slot, shown, .. }, generations) =
            (&self.tracking, slots.generations().to_vec());
        for (index, (given, tracked)) in slots.items().iter().zip(by_slot).enumerate() {
            if *given != shown[index] && generations[index] == tracked.generation {
                let refused = |error| invalid(format!("in slot {index}, {error}"));
                moves.push((tracked.object, Frame::checked(given).map_err(refused)?));
            }
        }
        call.charge(moves.len() as u64 * MOVE_FUEL)?;
        moves.iter().try_for_each(|&(object, _)| self.charge_for_family(call, object))?;
        self.tracking.shown.copy_from_slice(call.slots(&TRANSFORMS).items());
        moves.drain(..).for_each(|(object, frame)| self.move_to(object, frame, Mover::Hand));
        self.tracking.moves = moves;
        Ok(())
    }
}
