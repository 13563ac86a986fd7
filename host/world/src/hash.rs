//! The world's hash. It is made of the sum of a digest for each object, so that only the objects
//! which have changed are read again.

use std::sync::{Mutex, PoisonError};

use rustc_hash::{FxHashMap, FxHashSet};
use sha2::{Digest, Sha256};

use crate::fields::Value;
use crate::{Object, World};

/// What the last hash was made of.
#[derive(Default)]
pub struct Digests(Mutex<Sum>);

#[derive(Default)]
struct Sum {
    total: u128,
    /// Each with whether it was awake.
    by_object: FxHashMap<Object, (u128, bool)>,
}

impl Sum {
    /// Returns whether the object has woken, fallen dormant or gone.
    fn update(&mut self, world: &World, object: Object, bytes: &mut Vec<u8>) -> bool {
        let now = world.digest(object, bytes).map(|it| (it, world.objects.is_awake(object)));
        let before = match now {
            Some(now) => self.by_object.insert(object, now),
            None => self.by_object.remove(&object),
        };
        let [before, now] = [before, now].map(Option::unwrap_or_default);
        self.total = self.total.wrapping_sub(before.0).wrapping_add(now.0);
        before.1 != now.1
    }

    fn of_all(world: &World) -> Self {
        let (mut sum, mut bytes) = (Self::default(), Vec::new());
        world.objects.all.iter().for_each(|&object| _ = sum.update(world, object, &mut bytes));
        sum
    }
}

impl World {
    /// A hash of the objects, their fields and their motion. Which mods are loaded is not in it.
    /// The first call reads every object, and a later one only those that may have changed.
    pub fn hash(&self) -> String {
        let mut sum = self.digests.0.lock().unwrap_or_else(PoisonError::into_inner);
        match self.take_changed_objects() {
            None => *sum = Sum::of_all(self),
            Some(mut changed) => {
                let mut bytes = Vec::new();
                changed.retain(|&object| sum.update(self, object, &mut bytes));
                // A collider lists only what is awake among the things that it touches.
                if !changed.is_empty() {
                    for object in self.physics.touching_any(|other| changed.contains(&other)) {
                        sum.update(self, object, &mut bytes);
                    }
                }
                debug_assert!(sum.total == Sum::of_all(self).total, "a change is in no log");
            }
        }
        hex::encode(Sha256::digest(sum.total.to_le_bytes()))
    }

    /// None if any may have changed.
    fn take_changed_objects(&self) -> Option<FxHashSet<Object>> {
        let mut changed = FxHashSet::from_iter(self.objects.log.take_for_hash()?);
        for table in &self.components.all {
            if table.hooks().is_some_and(|it| it.refresh.is_some() && !it.logs_live_fields) {
                changed.extend(table.rows.objects().iter());
            }
        }
        Some(changed)
    }

    fn digest(&self, object: Object, bytes: &mut Vec<u8>) -> Option<u128> {
        let it = self.objects.identity(object)?;
        let frames = self.objects.placement(object)?.to_wire();
        let classes = Vec::from_iter(it.classes.iter().map(|class| &**class));
        let connections =
            Vec::from_iter(it.connections.iter().map(|it| (&*it.signal, it.target, &*it.handler)));
        let state =
            (object, &*it.id, &*it.name, it.parent, it.is_dormant, frames, classes, connections);
        bytes.clear();
        *bytes = postcard::to_extend(&state, std::mem::take(bytes)).unwrap_or_default();
        let mut tables = it.tables.clone();
        tables.sort_by_key(|&table| &self.components[table].schema.name);
        for table in tables {
            bytes.extend(self.components[table].schema.name.bytes());
            Value::fingerprint(&self.row(table, object).unwrap_or_default(), bytes);
        }
        Sha256::digest(&bytes).first_chunk().copied().map(u128::from_le_bytes)
    }
}
