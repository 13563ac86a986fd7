//! The components that mods define. The host owns their fields, and lends them out for a phase.

mod phases;
mod value;

use std::collections::{BTreeMap, BTreeSet};

use towbar::catalog::text::fold;
use towbar::{Callback, ErrorKind, Result};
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

/// In the order in which they run. They are all defined before any object exists.
#[derive(Default)]
pub struct Tables(pub Vec<Table>);

impl Tables {
    pub fn define(&mut self, mod_id: &str, component: ComponentType, run: Run) -> Result {
        let ComponentType { name, order, phases, fields, defaults } = component;
        let invalid = |message: String| Err(ErrorKind::InvalidArgument.because(message));
        if self.0.iter().filter(|table| table.run.owner() == run.owner()).count() >= TYPES_PER_MOD {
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
        if self.find(&name).is_some() {
            return invalid(format!("`{name}` is already defined"));
        }
        let mut input = Reader::new(&defaults);
        let defaults = Value::read_row(&fields, &mut input)?;
        input.finish()?;
        let place = self
            .0
            .partition_point(|other| (other.run.owner(), other.order) <= (run.owner(), order));
        let (rows, changed) = Default::default();
        self.0.insert(place, Table { name, fields, defaults, rows, changed, order, phases, run });
        Ok(())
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
