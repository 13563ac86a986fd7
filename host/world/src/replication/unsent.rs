//! The changes that wait for the end of the tick, in order. Undoing one adds another, so a mod's
//! share of them has a limit of its own.

use std::collections::BTreeMap;

use towbar::replication::encode;
use towbar::{Call, ErrorKind, ModIndex, PerTick, Result};

use super::Change;
use crate::World;

const MIB_PER_MOD: usize = 64;

/// What keeping a change takes, beside its bytes.
const CHANGE_BYTES: usize = 64;

#[derive(Default)]
pub struct Unsent {
    pub(super) changes: Vec<Vec<u8>>,
    /// Whether a level comes or goes in them.
    pub(super) is_loading: bool,
    /// The bytes that each mod has added.
    shares: PerTick<BTreeMap<ModIndex, usize>>,
}

impl Unsent {
    pub(super) fn push(&mut self, change: &Change) {
        self.is_loading |= matches!(change, Change::Unloading | Change::Level { .. });
        self.changes.push(encode(change));
    }

    fn share_of(&mut self, call: &Call<'_>) -> &mut usize {
        self.shares.during(call.tick()).entry(call.caller()).or_default()
    }
}

impl World {
    /// As [`paid_for`](Self::paid_for), for work that the clients must be told of step by step.
    /// Refused if the caller has had its share.
    pub(crate) fn told_for<T>(
        &mut self,
        call: &mut Call<'_>,
        work: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        if *self.replication.unsent.share_of(call) >= MIB_PER_MOD << 20 {
            let message = format!("the mod has made {MIB_PER_MOD} MiB of changes in this tick");
            return Err(ErrorKind::Quota.because(message));
        }
        let before = self.replication.unsent.changes.len();
        let result = self.paid_for(call, work);
        let unsent = &mut self.replication.unsent;
        let added: usize = unsent.changes[before..].iter().map(|it| it.len() + CHANGE_BYTES).sum();
        *unsent.share_of(call) += added;
        result
    }
}
