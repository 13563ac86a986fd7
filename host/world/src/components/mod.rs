//! Types of component, each with a row for every object that has it. The host owns the rows.

mod access;
mod engine;
mod lending;
mod packing;
mod phases;
mod rows;
mod saving;
mod told;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::{Index, IndexMut};
use std::sync::Arc;

use towbar::catalog::text::{fold, suggestion};
use towbar::{Callback, Host, Ledger, ModIndex, Result};

use crate::changes::ChangeLog;
pub use crate::changes::TRANSFORM;
use crate::fields::{Row, Schema};
use crate::quotas::WORLD_MEMORY;
use crate::{Object, Phases};
pub use engine::{EngineComponent, Hooks};
pub use rows::{Cell, Rows};
pub use saving::SavedTable;

pub type Run = Callback<(Phases, f32, Vec<Object>, Vec<u8>), Vec<u8>>;

#[derive(Clone)]
pub struct Table {
    pub schema: Arc<Schema>,
    pub driver: Driver,
    pub rows: Rows,
    /// The rows that clients were given, where a field that is not replicated has changed since.
    told: Rows,
    /// Those that have yet to have `created`, and those that have yet to have `ready`.
    pub unborn: BTreeSet<Object>,
    pub unready: BTreeSet<Object>,
    /// Its mod is running, and no longer defines it. The rows wait for a version that does.
    pub is_retired: bool,
    /// How often a row has been stored or taken out.
    pub revision: u64,
}

#[derive(Clone)]
pub enum Driver {
    Engine(Hooks),
    Mod(Behaviour),
    /// Only a save has defined it, for this mod or for an earlier release of the game.
    Saved(Option<ModIndex>),
}

#[derive(Clone)]
pub struct Behaviour {
    pub order: i32,
    /// How many its mod defined before it.
    pub number: usize,
    pub phases: Phases,
    pub run: Run,
}

/// A table outlasts its mod, and has its rows ready should the mod return.
#[derive(Clone, Default)]
pub struct Tables {
    /// In the order in which they were first defined.
    pub all: Vec<Table>,
    by_folded_name: HashMap<String, usize>,
    /// Those of running mods, in the order in which they run.
    pub running: Vec<usize>,
    ledger: Ledger,
    told_weights: BTreeMap<Option<ModIndex>, usize>,
}

impl Table {
    fn new(schema: Arc<Schema>, driver: Driver) -> Self {
        let (rows, told, unborn, unready, is_retired, revision) = Default::default();
        Self { schema, driver, rows, told, unborn, unready, is_retired, revision }
    }

    pub fn behaviour(&self) -> Option<&Behaviour> {
        if let Driver::Mod(behaviour) = &self.driver { Some(behaviour) } else { None }
    }

    pub fn hooks(&self) -> Option<Hooks> {
        if let Driver::Engine(hooks) = self.driver { Some(hooks) } else { None }
    }

    pub fn owner(&self) -> Option<ModIndex> {
        match &self.driver {
            Driver::Engine(_) => None,
            Driver::Mod(behaviour) => Some(behaviour.run.owner()),
            Driver::Saved(owner) => *owner,
        }
    }

    /// Whether its mod is not there to say what it holds.
    pub fn is_unattended(&self) -> bool {
        self.hooks().is_none() && !self.behaviour().is_some_and(|it| it.run.is_alive())
    }

    pub fn is_saved(&self) -> bool {
        matches!(self.driver, Driver::Saved(_))
    }
}

impl Index<usize> for Tables {
    type Output = Table;

    fn index(&self, table: usize) -> &Table {
        &self.all[table]
    }
}

impl IndexMut<usize> for Tables {
    fn index_mut(&mut self, table: usize) -> &mut Table {
        &mut self.all[table]
    }
}

impl Tables {
    pub fn use_ledger(&mut self, ledger: &Ledger) {
        self.ledger = ledger.clone();
        for table in &self.all {
            table.owner().inspect(|&owner| ledger.add(owner, &WORLD_MEMORY, table.rows.weight()));
        }
    }

    fn add(&mut self, table: Table) {
        self.by_folded_name.insert(fold(&table.schema.name), self.all.len());
        self.all.push(table);
    }

    /// Returns the table and the layout of its rows, if it was there already. Those must then be
    /// [carried](Self::carry) over if it is another, and [packed](Self::pack).
    pub fn define(
        &mut self,
        schema: Arc<Schema>,
        behaviour: Behaviour,
    ) -> Option<(usize, Arc<Schema>)> {
        let Some(place) = self.get_even_if_retired(&schema.name) else {
            self.add(Table::new(schema, Driver::Mod(behaviour)));
            self.pack(self.all.len() - 1);
            return None;
        };
        if *self[place].schema != *schema {
            self.repack(place, None);
        }
        let table = &mut self[place];
        (table.driver, table.is_retired) = (Driver::Mod(behaviour), false);
        Some((place, std::mem::replace(&mut table.schema, schema)))
    }

    /// Stores the fixed-size fields of a mod's table as bytes. Its rows must fit its schema.
    pub fn pack(&mut self, table: usize) {
        if !self[table].rows.is_packed() {
            self.repack(table, Some(&self[table].schema.clone()));
        }
    }

    fn repack(&mut self, table: usize, schema: Option<&Arc<Schema>>) {
        self.edit(table, |rows| rows.repack(schema));
        self.edit_told(table, |rows| rows.repack(schema));
    }

    pub fn get(&self, name: &str) -> Option<usize> {
        self.get_even_if_retired(name).filter(|&table| !self[table].is_retired)
    }

    pub fn get_even_if_retired(&self, name: &str) -> Option<usize> {
        self.by_folded_name.get(name).or_else(|| self.by_folded_name.get(&fold(name))).copied()
    }

    pub fn find(&self, name: &str) -> Result<usize, String> {
        self.get(name).ok_or_else(|| {
            let similar = suggestion(name, self.current().map(|table| table.schema.name.as_str()));
            format!("there is no component `{name}`{similar}")
        })
    }

    pub fn current(&self) -> impl Iterator<Item = &Table> {
        self.all.iter().filter(|table| !table.is_retired)
    }

    pub fn arrange<G: 'static>(&mut self, mods: &Host<G>) {
        let mut running = Vec::new();
        for (place, table) in self.all.iter_mut().enumerate() {
            let Some(owner) = table.owner() else { continue };
            let alive = table.behaviour().filter(|it| it.run.is_alive());
            running.extend(alive.map(|it| (mods.place(owner), it.order, it.number, place)));
            table.is_retired = mods.is_running(owner) && alive.is_none();
        }
        running.sort();
        self.running = running.into_iter().map(|(.., table)| table).collect();
    }

    /// Refuses to let the rows of a mod's components grow past its quota.
    pub fn require_room(&self, table: usize, growth: usize) -> Result {
        let require = |owner| self.ledger.require_room(owner, &WORLD_MEMORY, growth);
        self[table].owner().map_or(Ok(()), require)
    }

    /// Puts a row in, or takes it out.
    pub fn store(&mut self, log: &mut ChangeLog, table: usize, object: Object, row: Option<Row>) {
        self[table].revision += 1;
        log.note(object);
        self.edit(table, |rows| match row {
            Some(row) => rows.insert(object, row),
            None => rows.remove(object),
        });
    }

    /// Sets a fixed-size field to bytes that have passed its checks.
    #[inline]
    pub fn store_bytes(
        &mut self,
        log: &mut ChangeLog,
        table: usize,
        (object, slot): (Object, usize),
        start: usize,
        bytes: &[u8],
    ) {
        let own = &mut self.all[table];
        own.rows.bytes_mut(slot)[start..][..bytes.len()].copy_from_slice(bytes);
        own.revision += 1;
        log.note(object);
    }

    /// Keeps count of what the table's mod holds.
    fn edit(&mut self, table: usize, edit: impl FnOnce(&mut Rows)) {
        let own = &mut self.all[table];
        let before = own.rows.weight();
        edit(&mut own.rows);
        if let Some(owner) = own.owner().filter(|_| own.rows.weight() != before) {
            match own.rows.weight().checked_sub(before) {
                Some(growth) => self.ledger.add(owner, &WORLD_MEMORY, growth),
                None => self.ledger.give_back(owner, &WORLD_MEMORY, before - own.rows.weight()),
            }
        }
    }
}
