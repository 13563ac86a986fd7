//! The components that mods define. The host owns their fields, and lends them out for a phase.

mod phases;
mod value;

use std::collections::{BTreeMap, BTreeSet};

use towbar::catalog::text::fold;
use towbar::{Callback, ErrorKind, Host, Result};
use towbar_abi::Reader;

use crate::idl::{ComponentType, Field};
use crate::{Object, Phases};
pub use value::Value;

const TYPES_PER_MOD: usize = 256;
const FIELDS: usize = 64;
const NAME_LENGTH: usize = 64;

pub type Run = Callback<(Phases, f32, Vec<Object>, Vec<u8>), Vec<u8>>;

/// One type of component, with a row for each object that has it.
pub struct Table {
    /// Such as `flyingscout.jetpack`.
    pub name: String,
    pub fields: Vec<Field>,
    pub defaults: Vec<Value>,
    pub rows: BTreeMap<Object, Vec<Value>>,
    /// The replicated fields that have changed since the clients were last told.
    pub changed: BTreeSet<(Object, usize)>,
    order: i32,
    phases: Phases,
    run: Run,
}

/// In the order in which they were first defined, and then their places in the order in which
/// they run. One outlasts its mod, and has its rows ready should the mod return.
#[derive(Default)]
pub struct Tables(pub Vec<Table>, Vec<usize>);

impl Table {
    /// The defaults, but for the given values whose names and types it has.
    pub fn row_with<'a>(
        &self,
        values: impl Iterator<Item = (&'a String, &'a Value)>,
    ) -> Vec<Value> {
        let mut row = self.defaults.clone();
        for (name, value) in values {
            let index = self.fields.iter().position(|field| field.name == *name);
            if let Some(index) = index.filter(|&index| row[index].has_type_of(value)) {
                row[index] = value.clone();
            }
        }
        row
    }

    fn inherit(&mut self, earlier: &Self) {
        for (&object, row) in &earlier.rows {
            let row = self.row_with(earlier.fields.iter().map(|field| &field.name).zip(row));
            self.rows.insert(object, row);
        }
    }
}

impl Tables {
    pub fn define(&mut self, mod_id: &str, component: ComponentType, run: Run) -> Result {
        let ComponentType { name, order, phases, fields, defaults } = component;
        let invalid = |message: String| Err(ErrorKind::InvalidArgument.because(message));
        let is_own = |table: &&Table| table.run.owner() == run.owner();
        let earlier = self.find(&format!("{mod_id}.{name}"));
        if earlier.is_none() && self.0.iter().filter(is_own).count() >= TYPES_PER_MOD {
            return Err(
                ErrorKind::Quota.because(format!("the mod already has {TYPES_PER_MOD} components"))
            );
        }
        if fields.len() > FIELDS {
            return invalid(format!("a component has at most {FIELDS} fields"));
        }
        let names: Vec<&String> = fields.iter().map(|field| &field.name).collect();
        if let Some(bad) = names.iter().chain([&&name]).find(|name| !is_name(name)) {
            return invalid(format!(
                "`{bad}` is not a name of up to {NAME_LENGTH} letters, digits and `_`"
            ));
        }
        if BTreeSet::from_iter(&names).len() < names.len() {
            return invalid(format!("`{name}` has two fields of the same name"));
        }
        let name = format!("{mod_id}.{name}");
        if earlier.is_some_and(|earlier| self.0[earlier].run.is_alive()) {
            return invalid(format!("`{name}` is already defined"));
        }
        let mut input = Reader::new(&defaults);
        let defaults = Value::read_row(&fields, &mut input)?;
        input.finish()?;
        let (rows, changed) = Default::default();
        let mut table = Table { name, fields, defaults, rows, changed, order, phases, run };
        match earlier {
            Some(earlier) => {
                table.inherit(&self.0[earlier]);
                self.0[earlier] = table;
            }
            None => self.0.push(table),
        }
        Ok(())
    }

    /// Puts those of the mods that are in the plan in the order in which they run.
    pub fn arrange<G: 'static>(&mut self, mods: &Host<G>) {
        self.1 = (0..self.0.len()).filter(|&index| self.0[index].run.is_alive()).collect();
        self.1.sort_by_key(|&index| (mods.place(self.0[index].run.owner()), self.0[index].order));
    }

    pub fn find(&self, name: &str) -> Option<usize> {
        let name = fold(name);
        self.0.iter().position(|table| fold(&table.name) == name)
    }

    pub fn remove_rows(&mut self, object: Object) {
        for table in &mut self.0 {
            table.rows.remove(&object);
        }
    }
}

fn is_name(name: &str) -> bool {
    (1..=NAME_LENGTH).contains(&name.len()) && name.chars().all(|c| c.is_alphanumeric() || c == '_')
}
