//! Names that must differ, also after an emitter has changed their case.

use std::collections::HashMap;

use heck::{ToSnakeCase, ToUpperCamelCase};

use crate::diagnostics::Diagnostics;
use crate::syntax::tree::Name;

/// Every case that an emitter uses is the same as one of these, letter for letter.
fn spellings(name: &str) -> [String; 2] {
    [name.to_snake_case(), name.to_upper_camel_case()]
}

pub fn collide(one: &str, other: &str) -> bool {
    spellings(one).iter().zip(spellings(other)).any(|(one, other)| *one == other)
}

#[derive(Default)]
pub struct Scope([HashMap<String, Name>; 2]);

impl Scope {
    pub fn declare(&mut self, name: &Name, errors: &mut Diagnostics) {
        let spellings = spellings(&name.text);
        let earlier =
            self.0.iter().zip(&spellings).find_map(|(seen, it)| Some((seen.get(it)?, it)));
        if let Some((earlier, spelling)) = earlier {
            let message = if earlier.text == name.text {
                format!("`{}` is declared twice", name.text)
            } else {
                format!(
                    "`{}` and `{}` both become `{spelling}` in bindings",
                    earlier.text, name.text
                )
            };
            errors.error(name.span, message).related(earlier.span, "first declared here");
            return;
        }
        for (seen, spelling) in self.0.iter_mut().zip(spellings) {
            seen.insert(spelling, name.clone());
        }
    }
}
