//! The objects of a mod that is not running lie dormant, and wake when it returns.

use towbar::Host;

use crate::{Object, World};

impl World {
    pub(crate) fn follow_owners<G: 'static>(&mut self, mods: &mut Host<G>) {
        self.objects.follow_trackers(mods, Host::is_running);
        for object in self.objects.of_changed_owners(|owner| mods.is_running(owner)) {
            let is_dormant = self.has_reason_to_sleep(mods, object);
            self.set_dormant(mods, object, is_dormant);
        }
    }

    /// Its mod is not running, its files no longer have it, or it is a part of an avatar that waits.
    pub(crate) fn has_reason_to_sleep<G: 'static>(&self, mods: &Host<G>, object: Object) -> bool {
        let is_left = |it| self.players.is_left(it) && !self.objects.is_awake(it);
        self.is_away(mods, object) || self.objects.line(object).any(is_left)
    }

    fn is_away<G: 'static>(&self, mods: &Host<G>, object: Object) -> bool {
        self.objects.identity(object).is_some_and(|identity| {
            identity.is_withdrawn() || identity.owner.is_some_and(|it| !mods.is_running(it))
        })
    }

    /// But for what belongs to a mod that is not running, or to files that are gone.
    pub(crate) fn wake_family<G: 'static>(&mut self, mods: &mut Host<G>, object: Object) {
        for member in self.family(object) {
            if !self.objects.is_awake(member) && !self.is_away(mods, member) {
                self.set_dormant(mods, member, false);
            }
        }
    }

    pub(crate) fn set_dormant<G: 'static>(
        &mut self,
        mods: &mut Host<G>,
        object: Object,
        is_dormant: bool,
    ) {
        let Some(identity) = self.objects.set_dormant(object, is_dormant) else { return };
        identity.tables.iter().for_each(|&table| self.components[table].revision += 1);
        if is_dormant {
            mods.retire(object);
        }
        self.life.is_pending = true;
        self.simulation().follow_changes();
    }
}
