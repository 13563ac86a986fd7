//! The objects that mods may have handles to. The host knows each by the class at the top of its line,
//! and a key: its instance id or, in a lasting class, what the game has given it.

use godot::builtin::Variant;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use towbar_codegen::model::TypeId;

use crate::raw::Watch;
use crate::schema::Schema;

type Name = (TypeId, u64);

pub struct Objects {
    /// By type.
    are_lasting: Vec<bool>,
    watch: Watch,
    /// By instance id.
    names: FxHashMap<u64, SmallVec<[Name; 1]>>,
    lasting: FxHashMap<Name, Lasting>,
    retired: Vec<Name>,
    /// They keep a counted object alive while a mod has it.
    resources: FxHashMap<Name, Variant>,
    /// Resources that perhaps no mod holds.
    doubtful: Vec<Name>,
}

struct Lasting {
    id: u64,
    /// It has not been used since a load, so it may be of the world before. Its key is then another's.
    is_stale: bool,
}

impl Objects {
    pub fn new(schema: &Schema) -> Self {
        let are_lasting =
            (0..schema.model.types.len()).map(|id| schema.is_lasting(TypeId(id))).collect();
        let (watch, names, lasting, retired, resources, doubtful) = Default::default();
        Self { are_lasting, watch, names, lasting, retired, resources, doubtful }
    }

    #[inline]
    pub fn id_with(&mut self, top: TypeId, key: u64) -> Option<u64> {
        if !self.are_lasting[top.0] {
            return Some(key);
        }
        let found = self.lasting.get_mut(&(top, key))?;
        found.is_stale = false;
        Some(found.id)
    }

    /// The classes that an object has been given out as, with its keys.
    pub fn names_of(&self, id: u64) -> &[Name] {
        self.names.get(&id).map_or(&[], |names| names)
    }

    /// None for one of a lasting class that has been given no key.
    pub fn give_out(&mut self, top: TypeId, id: u64) -> Option<u64> {
        match self.names_of(id).iter().find(|name| name.0 == top) {
            Some(&(_, key)) => self.id_with(top, key).map(|_| key),
            None if self.are_lasting[top.0] => None,
            None => Some(self.name(id, (top, id))),
        }
    }

    pub fn give_out_resource(&mut self, top: TypeId, id: u64, object: &Variant) -> u64 {
        self.resources.entry((top, id)).or_insert_with(|| object.clone());
        self.doubt(top, id);
        id
    }

    /// Whatever had the key before is retired.
    pub fn set_key(&mut self, top: TypeId, id: u64, key: u64) {
        if self.names_of(id).contains(&(top, key)) {
            self.id_with(top, key);
            return;
        }
        let own =
            self.names_of(id).iter().copied().find(|name| name.0 == top).map(|name| (id, name));
        let other = self.lasting.get(&(top, key)).map(|it| (it.id, (top, key)));
        for (id, name) in own.into_iter().chain(other) {
            self.names.entry(id).and_modify(|names| names.retain(|it| *it != name));
            self.retire_name(name);
        }
        self.lasting.insert((top, key), Lasting { id, is_stale: false });
        self.name(id, (top, key));
    }

    fn name(&mut self, id: u64, name: Name) -> u64 {
        self.watch.add(id);
        self.names.entry(id).or_default().push(name);
        name.1
    }

    fn retire_name(&mut self, name: Name) {
        if !self.lasting.remove(&name).is_some_and(|it| it.is_stale) {
            self.retired.push(name);
        }
    }

    pub fn retire(&mut self, id: u64) {
        let names = self.names.get_mut(&id).map(std::mem::take);
        names.into_iter().flatten().for_each(|name| self.retire_name(name));
    }

    #[inline]
    pub fn has_retired(&self) -> bool {
        self.watch.has_freed() || !self.retired.is_empty()
    }

    pub fn take_retired(&mut self) -> Vec<Name> {
        for id in self.watch.take_freed() {
            self.retire(id);
            self.names.remove(&id);
        }
        std::mem::take(&mut self.retired)
    }

    /// The host has forgotten its world.
    pub fn start_over(&mut self) {
        self.take_retired();
        self.lasting.values_mut().for_each(|it| it.is_stale = true);
    }

    pub fn doubt(&mut self, top: TypeId, key: u64) {
        self.doubtful.push((top, key));
    }

    /// Returns them, since freeing one may run a script.
    pub fn take_unheld(&mut self, is_held: impl Fn(TypeId, u64) -> bool) -> Vec<Variant> {
        let unheld = self.doubtful.drain(..).filter(|&(top, key)| !is_held(top, key));
        unheld.filter_map(|name| self.resources.remove(&name)).collect()
    }
}

impl Drop for Objects {
    fn drop(&mut self) {
        self.names.keys().for_each(|&id| self.watch.remove(id));
    }
}
