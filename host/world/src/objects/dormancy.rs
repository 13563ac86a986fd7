//! The objects of a mod that is not running lie dormant, and wake when it returns.

use towbar::Host;

use crate::replication::Change;
use crate::{Object, World};

impl World {
    pub(crate) fn follow_owners<G: 'static>(&mut self, mods: &mut Host<G>) {
        self.follow_trackers(mods, Host::is_running);
        let mut changed = Vec::new();
        for (&owner, owned) in &mut self.objects.owned {
            if owned.is_dormant == mods.is_running(owner) {
                owned.is_dormant = !owned.is_dormant;
                changed.extend(owned.objects.iter().map(|&object| (object, owned.is_dormant)));
            }
        }
        for (object, is_dormant) in changed {
            self.set_dormant(mods, object, is_dormant);
        }
    }

    pub(crate) fn set_dormant<G: 'static>(
        &mut self,
        mods: &mut Host<G>,
        object: Object,
        is_dormant: bool,
    ) {
        let Some(identity) = self.objects.identity_mut(object) else { return };
        identity.is_dormant = is_dormant;
        identity.tables.iter().for_each(|&table| self.components[table].revision += 1);
        if is_dormant {
            mods.retire(object);
        }
        self.life.is_pending = true;
        self.enable_in_physics(object, !is_dormant);
        self.tell(|| Change::Dormant { object: object.0, is_dormant });
    }
}
