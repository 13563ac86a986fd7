//! Functions and hooks as they were before they gained parameters. It is text, so that a table in any
//! language holds it as one string.

use std::fmt;

/// One without a parameter that has a default, nor those after it.
#[derive(Clone, Debug)]
pub struct Older {
    /// What mods that were built then have in its name.
    pub fingerprint: u32,
    /// Its raw arguments and result, as letters.
    pub signature: String,
    /// How many raw arguments come before the parameter's. A hook's size of what is held does not count.
    pub slots: usize,
    /// The raw arguments that pass a function the default.
    pub default: Vec<RawDefault>,
}

/// A raw argument that the host gives in a mod's place.
#[derive(Clone, Debug)]
pub enum RawDefault {
    /// The bits of a scalar or a size.
    Number(u64),
    /// The address of these bytes.
    PointerTo(Vec<u8>),
}

impl fmt::Display for Older {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:08x}/{}/{}", self.fingerprint, self.signature, self.slots)?;
        for raw in &self.default {
            match raw {
                RawDefault::Number(number) => write!(f, "/{number:x}")?,
                RawDefault::PointerTo(bytes) => write!(f, "/*{}", hex::encode(bytes))?,
            }
        }
        f.write_str(";")
    }
}

impl Older {
    /// From their texts, back to back. The oldest comes first.
    pub fn all_in(text: &str) -> Vec<Self> {
        let raw = |text: &str| match text.strip_prefix('*') {
            Some(bytes) => hex::decode(bytes).ok().map(RawDefault::PointerTo),
            None => u64::from_str_radix(text, 16).ok().map(RawDefault::Number),
        };
        let one = |text: &str| {
            let mut parts = text.split('/');
            Some(Self {
                fingerprint: u32::from_str_radix(parts.next()?, 16).ok()?,
                signature: parts.next()?.to_owned(),
                slots: parts.next()?.parse().ok()?,
                default: parts.map(raw).collect::<Option<_>>()?,
            })
        };
        text.split_terminator(';').filter_map(one).collect()
    }
}
