//! Shapes: the types of a service's function, an event or a channel, as a name in a mod's code spells them.
//! The host has no IDL of a mod's own API, and needs none. `docs/abi.md` has the grammar.

mod parsing;

use towbar_abi::form::{self, Described, Form};
use towbar_abi::{Reader, Result, Side};

#[derive(Debug)]
pub struct Shape {
    /// What two mods must agree on for a channel: the kind, and the types.
    pub identity: String,
    pub side: Option<Side>,
    pub kind: Kind,
}

#[derive(Debug)]
pub enum Kind {
    Function(Signature),
    /// With how many of its arguments the mod that raises it gives.
    Event(Signature, usize),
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
    pub ty: form::Shape,
    pub letters: String,
    pub is_mutable: bool,
    /// The function's fingerprint before it had this parameter, and the encoding of its default.
    pub older: Option<(u32, Vec<u8>)>,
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
    pub item: form::Shape,
    pub item_size: usize,
    /// What others than its declarer may do.
    pub is_readable: bool,
    pub is_writable: bool,
    /// A ring's events a tick. An array has none.
    pub capacity: Option<usize>,
}

impl Passed {
    fn slot_type(&self) -> Option<&'static str> {
        (self.passing == Passing::Slot).then(|| match self.ty.ty().form() {
            Form::F32 => "f32",
            Form::F64 => "f64",
            Form::Handle | Form::Integer(8) => "i64",
            _ => "i32",
        })
    }

    /// What checking a byte costs. A type that nests or has cases can take many steps for one.
    pub fn fuel_per_byte(&self) -> u64 {
        1 + if self.letters.contains(['T', 'M', 'V', 'N']) {
            self.letters.len() as u64 / 16
        } else {
            0
        }
    }

    /// Checks a whole value, and appends it in its one form.
    pub fn tidy(&self, count: Option<u32>, bytes: &[u8], out: &mut Vec<u8>) -> Result {
        let mut input = Reader::new(bytes);
        form::tidy(self.ty.ty(), count, &mut input, out).and_then(|()| input.finish())
    }

    /// A variant may have other cases in each. A value is checked by the type of the mod that gets it.
    fn agrees_with(&self, other: &Self) -> bool {
        (self.passing, self.slot_type(), self.is_mutable)
            == (other.passing, other.slot_type(), other.is_mutable)
            && (self.letters == other.letters
                || self.letters.contains('V') && other.letters.contains('V'))
    }
}

impl Signature {
    /// Whether this, with its `fingerprint`, is `older` with perhaps more parameters that have defaults.
    pub fn extends(&self, fingerprint: u32, (older, its_fingerprint): (&Self, u32)) -> bool {
        let Some(gained) = self.params.get(older.params.len()..) else { return false };
        let then =
            gained.first().map_or(Some(fingerprint), |first| first.older.as_ref().map(|it| it.0));
        let mut both =
            self.params.iter().zip(&older.params).chain(self.result.iter().zip(&older.result));
        then == Some(its_fingerprint)
            && gained.iter().all(|param| param.older.is_some())
            && self.result.is_some() == older.result.is_some()
            && both.all(|(own, theirs)| own.agrees_with(theirs))
    }

    /// The wasm type of the caller's import. That of an event has the first so many parameters.
    pub fn import_type(&self, of_event: Option<usize>) -> String {
        let mut raws = Vec::new();
        for param in &self.params[..of_event.unwrap_or(self.params.len())] {
            raws.push(param.slot_type().unwrap_or("i32"));
            raws.extend(
                matches!(param.passing, Passing::Items { .. } | Passing::Encoded).then_some("i32"),
            );
        }
        raws.extend(match self.result.as_ref().map(|result| result.passing) {
            None if of_event.is_none() => &[][..],
            Some(Passing::Flat { .. }) => &["i32"],
            _ => &["i32"; 3],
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
