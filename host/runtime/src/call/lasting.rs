//! The objects of `@lasting` classes: their ids, and the data that mods attach to them. An engine
//! may use a key again, so mods get an id of the host's, which no other object ever has.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use towbar_abi::{ErrorKind, Result};

use super::{Args, Call, Crossing, Kind};
use crate::{ModIndex, quotas};

/// What each attachment counts as, beside its bytes.
const ENTRY_BYTES: usize = 64;

/// By class, and then by the engine's key.
#[derive(Clone, Default, Deserialize, Serialize)]
pub struct LastingIds {
    last: u64,
    by_key: BTreeMap<String, BTreeMap<u64, u64>>,
}

/// One mod's data, by the object's id.
pub type Attached = BTreeMap<u64, ByteBuf>;

#[derive(Default)]
pub struct Lasting {
    pub ids: LastingIds,
    /// By id.
    keys: BTreeMap<u64, u64>,
    /// Each with what it weighs.
    data: BTreeMap<ModIndex, (Attached, usize)>,
    /// Set from a restore until the mods start. What the game retires meanwhile is of the world
    /// that it is leaving, whose keys the saved one has too.
    pub is_waiting: bool,
}

fn weigh(data: &ByteBuf) -> usize {
    ENTRY_BYTES + data.len()
}

impl LastingIds {
    pub fn is_empty(&self) -> bool {
        self.last == 0
    }
}

impl Lasting {
    pub fn restored(ids: LastingIds) -> Self {
        let keys = ids.by_key.values().flatten().map(|(&key, &id)| (id, key)).collect();
        Self { ids, keys, data: BTreeMap::new(), is_waiting: true }
    }

    fn id_of(&self, kind: &Kind, key: u64) -> Option<u64> {
        self.ids.by_key.get(kind.0)?.get(&key).copied()
    }

    fn key_of(&self, kind: &Kind, id: u64) -> Option<u64> {
        self.keys.get(&id).copied().filter(|&key| self.id_of(kind, key) == Some(id))
    }

    pub fn retire(&mut self, kind: &Kind, key: u64) {
        let of_class = self.ids.by_key.get_mut(kind.0).filter(|_| !self.is_waiting);
        let Some(id) = of_class.and_then(|ids| ids.remove(&key)) else { return };
        self.keys.remove(&id);
        for (attached, bytes) in self.data.values_mut() {
            *bytes -= attached.remove(&id).as_ref().map_or(0, weigh);
        }
    }

    pub fn attached_by(&self, owner: ModIndex) -> Option<&Attached> {
        self.data.get(&owner).map(|it| &it.0).filter(|it| !it.is_empty())
    }

    pub fn bytes_of(&self, owner: ModIndex) -> usize {
        self.data.get(&owner).map_or(0, |it| it.1)
    }

    /// Gives a mod this data, as far as its objects are still there, and returns what it had.
    pub fn exchange(&mut self, owner: ModIndex, mut attached: Attached) -> Attached {
        attached.retain(|id, _| self.keys.contains_key(id));
        let bytes = attached.values().map(weigh).sum();
        self.data.insert(owner, (attached, bytes)).unwrap_or_default().0
    }
}

/// What generated code does for the functions that a `@lasting` class has without declaring them.
#[doc(hidden)]
impl Call<'_> {
    fn lasting(&mut self) -> Result<&mut Lasting> {
        if self.is_starting() {
            return Err(ErrorKind::WrongTime.because("the world is not there before `enter`"));
        }
        Ok(&mut self.side.lasting)
    }

    pub fn lasting_id(&mut self, kind: &'static Kind, key: u64) -> Result<u64> {
        let lasting = self.lasting()?;
        if let Some(id) = lasting.id_of(kind, key) {
            return Ok(id);
        }
        let LastingIds { last, by_key } = &mut lasting.ids;
        *last = last.checked_add(1).ok_or("every id has been used")?;
        by_key.entry(kind.0.to_owned()).or_default().insert(key, *last);
        lasting.keys.insert(*last, key);
        Ok(*last)
    }

    pub fn with_lasting_id(&mut self, kind: &'static Kind, id: u64) -> Result<Option<u64>> {
        Ok(self.lasting()?.key_of(kind, id))
    }

    pub fn mod_data(&mut self, kind: &'static Kind, key: u64) -> Result<Vec<u8>> {
        let (caller, lasting) = (self.caller(), self.lasting()?);
        let data = lasting.id_of(kind, key).and_then(|id| lasting.attached_by(caller)?.get(&id));
        Ok(data.map(|it| it.to_vec()).unwrap_or_default())
    }

    pub fn set_mod_data(&mut self, kind: &'static Kind, key: u64, data: &[u8]) -> Result {
        let (caller, id) = (self.caller(), self.lasting_id(kind, key)?);
        let super::SideState { lasting, ledger, .. } = &mut *self.side;
        let (attached, bytes) = lasting.data.entry(caller).or_default();
        let added = if data.is_empty() { 0 } else { ENTRY_BYTES + data.len() };
        let after = *bytes - attached.get(&id).map_or(0, weigh) + added;
        if after > *bytes {
            ledger.allows(&quotas::ATTACHED_DATA, after)?;
        }
        *bytes = after;
        match data.is_empty() {
            true => attached.remove(&id),
            false => attached.insert(id, data.to_vec().into()),
        };
        Ok(())
    }

    pub fn with_mod_data(&mut self, kind: &'static Kind) -> Result<Vec<u64>> {
        let caller = self.caller();
        let count = self.lasting()?.attached_by(caller).map_or(0, Attached::len);
        self.charge(count as u64 * 100)?;
        let lasting = &self.side.lasting;
        let ids = lasting.attached_by(caller).into_iter().flat_map(Attached::keys);
        Ok(ids.filter_map(|&id| lasting.key_of(kind, id)).collect())
    }
}

#[doc(hidden)]
impl Args<'_> {
    /// Serves the function `verb` of a lasting class, for an engine that has no thunk for each.
    /// `at` is the slot of its result.
    pub fn lasting<G>(
        &mut self,
        (kind, verb): (&'static Kind, &str),
        at: usize,
        cx: &mut Crossing<'_, G>,
    ) -> Result {
        let first = self.slots[0];
        match verb {
            "with_lasting_id" => {
                let key = cx.call.with_lasting_id(kind, first)?;
                let handle = key.map_or(0, |key| cx.call.object_handle(kind, key));
                self.return_flat(at, &handle, cx)
            }
            "with_mod_data" => {
                let keys = cx.call.with_mod_data(kind)?.into_iter();
                let handles = Vec::from_iter(keys.map(|key| cx.call.object_handle(kind, key)));
                self.return_array(at, &handles, cx)
            }
            _ => {
                let key = cx.call.resolve(kind, first)?;
                match verb {
                    "lasting_id" => self.return_flat(at, &cx.call.lasting_id(kind, key)?, cx),
                    "mod_data" => self.return_bytes(at, cx.call.mod_data(kind, key)?, cx),
                    _ => self.bytes(1, cx).and_then(|it| cx.call.set_mod_data(kind, key, it)),
                }
            }
        }
    }
}
