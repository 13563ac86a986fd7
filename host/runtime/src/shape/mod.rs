//! Shapes: the types of a service's function or a channel, as a name in a mod's code spells them.
//! The host has no IDL of a mod's own API, and needs none. `docs/abi.md` has the grammar.

mod parsing;
mod values;

use towbar_abi::Side;

pub use values::{Value, copy_plain, flat_size, tidy};

#[derive(Debug)]
pub struct Shape {
    /// What two mods must agree on: the kind, and the types.
    pub identity: String,
    pub side: Option<Side>,
    pub kind: Kind,
}

#[derive(Debug)]
pub enum Kind {
    Function(Signature),
    Channel(Layout),
}

#[derive(Debug)]
pub struct Signature {
    pub params: Vec<Passed>,
    pub result: Option<Passed>,
}

/// A value, and how a caller passes it.
#[derive(Debug)]
pub struct Passed {
    pub passing: Passing,
    pub values: Vec<Value>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Passing {
    Slot,
    Flat { size: u32 },
    Items { size: u32 },
    Encoded,
}

#[derive(Clone, Debug)]
pub struct Layout {
    pub item: Vec<Value>,
    pub item_size: usize,
    /// What others than its declarer may do.
    pub is_readable: bool,
    pub is_writable: bool,
    /// A ring's events a tick. An array has none.
    pub capacity: Option<usize>,
}

impl Passed {
    fn slot_type(&self) -> Option<&'static str> {
        (self.passing == Passing::Slot).then(|| match self.values[0] {
            Value::F32 => "f32",
            Value::F64 => "f64",
            Value::Handle | Value::Integer(8) => "i64",
            _ => "i32",
        })
    }
}

impl Signature {
    /// The wasm type of the caller's import.
    pub fn import_type(&self) -> String {
        let mut raws = Vec::new();
        for param in &self.params {
            raws.push(param.slot_type().unwrap_or("i32"));
            raws.extend(
                matches!(param.passing, Passing::Items { .. } | Passing::Encoded).then_some("i32"),
            );
        }
        raws.extend(match self.result.as_ref().map(|result| result.passing) {
            None => &[][..],
            Some(Passing::Flat { .. }) => &["i32"],
            Some(_) => &["i32"; 3],
        });
        format!("({}) -> i32", raws.join(", "))
    }

    /// The wasm type of the provider's hook.
    pub fn hook_type(&self) -> String {
        let slots = self.params.iter().filter_map(Passed::slot_type);
        format!("({})", Vec::from_iter(slots.chain(self.holds().then_some("i32"))).join(", "))
    }

    /// Whether the host holds any of the arguments for the provider.
    pub fn holds(&self) -> bool {
        self.params.iter().any(|param| param.passing != Passing::Slot)
    }
}
