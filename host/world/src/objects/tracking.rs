//! The channel `transforms`: the objects that mods track, and keeping it in step with them.

use rustc_hash::FxHashMap;
use towbar::{Call, Host, ModIndex, Result, Slot};

use super::{Frame, Mover, alive};
use crate::idl::channels::TRANSFORMS;
use crate::{Object, Transform, World, invalid};

/// For each object that a mod's store moves, in place of a call.
const MOVE_FUEL: u64 = 100;

/// For each slot that a fetch or a store looks at, however few items the mod takes or gives.
const SLOT_FUEL: u64 = 4;

#[derive(Default)]
pub struct Tracking {
    /// The slot that an object had last. It may have been retired since, and the slot be another's.
    slots: FxHashMap<Object, usize>,
    by_slot: Vec<Tracked>,
    /// By slot: where the objects are, and what the channel was last filled with.
    current: Vec<Transform>,
    shown: Vec<Transform>,
    /// Each mod that may be tracking something.
    trackers: Vec<ModIndex>,
}

#[derive(Clone)]
struct Tracked {
    object: Object,
    generation: u32,
    by: Vec<ModIndex>,
}

impl Tracking {
    #[inline]
    pub fn note_move(&mut self, object: Object, frame: &Frame) {
        if let Some(&slot) = self.slots.get(&object) {
            self.current[slot] = frame.transform();
        }
    }

    fn place(&mut self, object: Object, Slot { index, generation }: Slot) -> &mut Tracked {
        let (index, fresh) = (index as usize, Tracked { object, generation, by: Vec::new() });
        let count = self.by_slot.len().max(index + 1);
        self.by_slot.resize(count, Tracked { generation: 0, ..fresh.clone() });
        self.current.resize(count, Transform::default());
        if self.by_slot[index].generation != generation {
            let earlier = std::mem::replace(&mut self.by_slot[index], fresh).object;
            if self.slots.get(&earlier) == Some(&index) {
                self.slots.remove(&earlier);
            }
            self.slots.insert(object, index);
        }
        &mut self.by_slot[index]
    }
}

impl World {
    pub(crate) fn track(&mut self, call: &mut Call<'_>, object: Object) -> Result<Slot> {
        let (frame, caller) = (alive(self.objects.frame(object))?, call.caller());
        let (slot, tracking) = (call.slots(&TRANSFORMS).add(object)?, &mut self.objects.tracking);
        let by = &mut tracking.place(object, slot).by;
        by.extend((!by.contains(&caller)).then_some(caller));
        tracking.trackers.extend((!tracking.trackers.contains(&caller)).then_some(caller));
        tracking.note_move(object, &frame);
        Ok(slot)
    }

    pub(crate) fn untrack(&mut self, call: &mut Call<'_>, object: Object) {
        let Some(slot) = call.slots(&TRANSFORMS).slot_of(object) else { return };
        let by = &mut self.objects.tracking.place(object, slot).by;
        by.retain(|&tracker| tracker != call.caller());
        if by.is_empty() {
            call.slots(&TRANSFORMS).remove(object);
        }
    }

    /// Frees the slots that only mods which have gone were tracking.
    pub(crate) fn follow_trackers<G: 'static>(
        &mut self,
        mods: &mut Host<G>,
        goes_on: impl Fn(&Host<G>, ModIndex) -> bool,
    ) {
        let Tracking { trackers, by_slot, .. } = &mut self.objects.tracking;
        for gone in Vec::from_iter(trackers.extract_if(.., |it| !goes_on(mods, *it))) {
            for (Tracked { generation, by, .. }, index) in by_slot.iter_mut().zip(0..) {
                by.retain(|&tracker| tracker != gone);
                let mut slots = mods.slots(&TRANSFORMS);
                let object = slots.object_in(Slot { index, generation: *generation });
                object.filter(|_| by.is_empty()).map(|object| slots.remove(object));
            }
        }
    }

    pub(crate) fn fill_transforms(&mut self, call: &mut Call<'_>) -> Result {
        call.charge(self.objects.tracking.by_slot.len() as u64 * SLOT_FUEL)?;
        let (Tracking { current, shown, .. }, mut slots) =
            (&mut self.objects.tracking, call.slots(&TRANSFORMS));
        current.resize(slots.generations().len(), Transform::default());
        let free = current.iter_mut().zip(slots.generations()).filter(|it| *it.1 == 0);
        free.for_each(|(transform, _)| *transform = Transform::default());
        slots.items().copy_from_slice(current);
        shown.clone_from(current);
        Ok(())
    }

    /// Only an item that the mod has changed counts, so what has moved since it fetched stays moved.
    /// Either all of them do, or none.
    pub(crate) fn take_transforms(&mut self, call: &mut Call<'_>) -> Result {
        self.require_server("moves objects")?;
        call.charge(self.objects.tracking.by_slot.len() as u64 * SLOT_FUEL)?;
        let (Tracking { by_slot, shown, .. }, mut slots) =
            (&self.objects.tracking, call.slots(&TRANSFORMS));
        let (generations, mut moves) = (slots.generations().to_vec(), Vec::new());
        for (index, (given, tracked)) in slots.items().iter().zip(by_slot).enumerate() {
            if *given != shown[index] && generations[index] == tracked.generation {
                let refused = |error| invalid(format!("in slot {index}, {error}"));
                moves.push((tracked.object, Frame::checked(given).map_err(refused)?));
            }
        }
        call.charge(moves.len() as u64 * MOVE_FUEL)?;
        moves.iter().try_for_each(|&(object, _)| self.charge_for_family(call, object))?;
        self.objects.tracking.shown.copy_from_slice(call.slots(&TRANSFORMS).items());
        moves.into_iter().for_each(|(object, frame)| self.move_to(object, frame, Mover::Hand));
        Ok(())
    }
}
