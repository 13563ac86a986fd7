//! Names that must differ, also after an emitter has changed their case.

use std::collections::HashMap;

use crate::case::Case;
use crate::diagnostics::Diagnostics;
use crate::syntax::tree::Name;

/// Every case that an emitter uses is the same as one of these, letter for letter.
fn spellings(name: &str) -> [String; 2] {
    [Case::Snake.apply(name), Case::Camel.apply(name)]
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
            return report(earlier, name, spelling, errors);
        }
        for (seen, spelling) in self.0.iter_mut().zip(spellings) {
            seen.insert(spelling, name.clone());
        }
    }

    /// A constant is in capitals, as a type of one-letter words is: `ab` and `a_b` are both `AB`.
    pub fn check_constant(
        &self,
        name: &Name,
        is_type: impl Fn(&str) -> bool,
        errors: &mut Diagnostics,
    ) {
        let spelling = Case::Shout.apply(&name.text);
        let other = self.0[1]
            .get(&spelling)
            .filter(|it| is_type(&it.text) && !collide(&it.text, &name.text));
        other.inspect(|other| report(other, name, &spelling, errors));
    }
}

fn report(earlier: &Name, name: &Name, spelling: &str, errors: &mut Diagnostics) {
    let message = if earlier.text == name.text {
        format!("`{}` is declared twice", name.text)
    } else {
        format!("`{}` and `{}` both become `{spelling}` in bindings", earlier.text, name.text)
    };
    errors.error(name.span, message).related(earlier.span, "first declared here");
}
