//! The changes that wait for the end of the tick, in order. Undoing one adds another, so a mod's
//! share of them has a limit of its own.

use std::collections::BTreeMap;

use towbar::replication::encode;
use towbar::{ErrorKind, ModIndex, Result};

use super::Change;

const MIB_PER_MOD: usize = 64;

/// What keeping a change takes, beside its bytes.
const CHANGE_BYTES: usize = 64;

#[derive(Default)]
pub struct Unsent {
    pub(super) changes: Vec<Vec<u8>>,
    /// Whether a level comes or goes in them.
    pub(super) is_loading: bool,
    /// The bytes that each mod has added in `tick`.
    shares: BTreeMap<ModIndex, usize>,
    tick: u64,
    payer: Option<ModIndex>,
}

impl Unsent {
    pub(super) fn push(&mut self, change: &Change) {
        self.is_loading |= matches!(change, Change::Unloading | Change::Level { .. });
        let bytes = self.changes.push_mut(encode(change)).len() + CHANGE_BYTES;
        self.payer.into_iter().for_each(|payer| *self.shares.entry(payer).or_default() += bytes);
    }

    /// Counts what follows as a mod's. Refused if that has had its share.
    pub fn open_account(&mut self, payer: ModIndex, tick: u64) -> Result {
        if std::mem::replace(&mut self.tick, tick) != tick {
            self.shares.clear();
        }
        if self.shares.get(&payer).is_some_and(|&bytes| bytes >= MIB_PER_MOD << 20) {
            let message = format!("the mod has made {MIB_PER_MOD} MiB of changes in this tick");
            return Err(ErrorKind::Quota.because(message));
        }
        self.payer = Some(payer);
        Ok(())
    }

    pub fn close_account(&mut self) {
        self.payer = None;
    }
}
