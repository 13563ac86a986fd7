//! The values of constants and of the members of enums and flags. They are compiled into a mod, so
//! a build records them, and the host compares that record with the values of today.

use std::collections::{BTreeMap, BTreeSet};

use sha2::{Digest, Sha256};

use crate::diagnostics::Diagnostics;
use crate::syntax::parse;
use crate::syntax::tree::{Body, File, ItemKind, LiteralKind, Member, Type, TypeKind};

/// What a record starts with. A NUL ends it.
const MARKER: &str = "towbar-values:1\n";
const TEXT: &str = "text#";

/// How members that are given no value get one.
#[derive(Clone, Copy)]
pub enum Numbering {
    /// One more than the last.
    Enum,
    /// The next bit.
    Flags,
}

impl Numbering {
    /// The value that follows that of the `last` member.
    pub fn after(self, last: Option<i128>) -> i128 {
        match self {
            Self::Enum => last.map_or(0, |it| it.saturating_add(1)),
            Self::Flags => (u128::from(last.unwrap_or(0) as u64) + 1).next_power_of_two() as i128,
        }
    }
}

/// Values by their full names, such as `weather.Sky.sun` and `weather.FORECAST_DAYS`.
///
/// ```
/// use towbar_idl::Values;
///
/// let built_with = Values::declared_in("api weather 1; enum Sky { sun, rain }");
/// let now = Values::declared_in("api weather 2; enum Sky { rain, sun }");
/// assert!(built_with.first_change(&now).is_some_and(|change| change.contains("weather.Sky")));
/// ```
///
/// # Errors
/// Reading cannot fail. What does not parse has no values.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Values(BTreeMap<String, String>);

impl Values {
    /// Those that one IDL file declares. What has an error is left out.
    pub fn declared_in(text: &str) -> Self {
        let text = text.replace("\r\n", "\n").replace('\r', "\n");
        Self::declared_by(&parse(&text, 0, &mut Diagnostics::default()))
    }

    /// The same, of one that has been parsed.
    pub fn declared_by(file: &File) -> Self {
        let mut all = Self::default();
        for item in &file.items {
            let name = format!("{}.{}", file.name.text, item.name.text);
            match &item.kind {
                ItemKind::Enum(body) => all.add_members(&name, body, Numbering::Enum),
                ItemKind::Flags { members: body, .. } => {
                    all.add_members(&name, body, Numbering::Flags)
                }
                ItemKind::Const { ty, value } => _ = all.0.insert(name, constant(ty, &value.kind)),
                _ => {}
            }
        }
        all
    }

    fn add_members(&mut self, owner: &str, body: &Body<Member>, numbering: Numbering) {
        let mut last = None;
        for member in &body.entries {
            let value = match member.value.as_ref().map(|it| &it.kind) {
                Some(&LiteralKind::Integer(value)) => value,
                _ => numbering.after(last),
            };
            last = Some(value);
            self.0.insert(format!("{owner}.{}", member.name.text), value.to_string());
        }
    }

    /// From what [`lines`](Self::lines) gave.
    pub fn from_lines<'a>(lines: impl IntoIterator<Item = &'a str>) -> Self {
        let pairs = lines.into_iter().filter_map(|line| line.split_once('='));
        Self(pairs.map(|(name, value)| (name.into(), value.into())).collect())
    }

    /// Each as `name=value`, in ASCII with no quotes.
    pub fn lines(&self) -> impl Iterator<Item = String> {
        self.0.iter().map(|(name, value)| format!("{name}={value}"))
    }

    /// Those that a module or a library was built with. It has none if it has no record.
    pub fn recorded_in(code: &[u8]) -> Self {
        let Some(start) = memchr::memmem::rfind(code, MARKER.as_bytes()) else {
            return Self::default();
        };
        let record = code[start..].split(|&byte| byte == 0).next().unwrap_or_default();
        Self::from_lines(str::from_utf8(record).unwrap_or_default().lines())
    }

    /// What to put anywhere in a module or a library.
    pub fn to_record(&self) -> Vec<u8> {
        format!("{MARKER}{}\0", String::from_iter(self.lines().map(|line| line + "\n"))).into()
    }

    /// The APIs that it has any of.
    pub fn apis(&self) -> BTreeSet<&str> {
        self.0.keys().filter_map(|key| Some(key.split_once('.')?.0)).collect()
    }

    /// The first of these that would be misread where the values are as they are `now`, in words.
    /// A member that has gone is harmless until another takes its number.
    pub fn first_change(&self, now: &Self) -> Option<String> {
        fn owner(name: &str) -> Option<&str> {
            name.rsplit_once('.').map(|it| it.0).filter(|it| it.contains('.'))
        }
        let newcomers = now.0.iter().filter(|(name, _)| !self.0.contains_key(*name));
        let by_number = newcomers.filter_map(|(name, value)| Some(((owner(name)?, value), name)));
        let newcomers = BTreeMap::from_iter(by_number);
        self.0.iter().find_map(|(name, was)| match now.0.get(name) {
            Some(is) if is == was => None,
            Some(_) if was.starts_with(TEXT) => Some(format!("`{name}` had another text")),
            Some(is) => Some(format!("`{name}` was {was}, and now it is {is}")),
            None => {
                let heir = newcomers.get(&(owner(name)?, was))?;
                Some(format!("`{name}` was {was}, and now that means `{heir}`"))
            }
        })
    }
}

/// The same for any two spellings of one value.
fn constant(ty: &Type, value: &LiteralKind) -> String {
    let TypeKind::Named(path) = &ty.kind else { return String::new() };
    let number = match *value {
        LiteralKind::Text(ref text) => {
            return format!("{TEXT}{}", hex::encode(&Sha256::digest(text)[..8]));
        }
        LiteralKind::Word(ref word) => return word.clone(),
        LiteralKind::Integer(value) if !path.name.text.starts_with('f') => {
            return value.to_string();
        }
        LiteralKind::Integer(value) => value as f64,
        LiteralKind::Float(value) => value,
    };
    if path.name.text == "f32" { (number as f32).to_string() } else { number.to_string() }
}

#[cfg(test)]
mod tests {
    use super::Values;

    fn change(before: &str, after: &str) -> Option<String> {
        let [before, after] =
            [before, after].map(|it| Values::declared_in(&format!("api w 1;{it}")));
        let code = [b"code\0", &*before.to_record(), b"more"].concat();
        Values::recorded_in(&code).first_change(&after)
    }

    #[test]
    fn a_value_that_would_be_misread_is_named() {
        let cases = [
            ("enum S { a, b }", "enum S { z, a, b }", "`w.S.a` was 0, and now it is 1"),
            ("flags F { a, b, c }", "flags F { a, c }", "`w.F.c` was 4, and now it is 2"),
            ("enum S { a, b }", "enum S { a, z }", "`w.S.b` was 1, and now that means `w.S.z`"),
            ("const N: f32 = 1;", "const N: f32 = 1.5;", "`w.N` was 1, and now it is 1.5"),
            (
                "const N: bool = true;",
                "const N: bool = false;",
                "`w.N` was true, and now it is false",
            ),
            (r#"const T: string = "a";"#, r#"const T: string = "b";"#, "`w.T` had another text"),
        ];
        for (before, after, words) in cases {
            assert_eq!(change(before, after).as_deref(), Some(words));
        }
    }

    #[test]
    fn other_changes_are_none() {
        let cases = [
            ("enum S { a, b }", "enum S { a, b, c }"),
            ("enum S { a, b, c }", "enum S { a, b }"),
            ("enum S { a, b }", "enum S { z = 7, b = 1, a = 0 }"),
            ("const N: f32 = 1; const M: u8 = 16;", "const N: f32 = 1.0;\r\nconst M: u8 = 0x10;"),
            ("const N: u8 = 1;", "const M: u8 = 1;"),
        ];
        for (before, after) in cases {
            assert_eq!(change(before, after), None, "{after}");
        }
    }

    /// Mods that were built with 0.1 have no record, so these can never change.
    #[test]
    fn the_built_in_values_are_those_of_the_first_release() {
        let released = Values::from_lines(include_str!("released_values.txt").lines());
        assert!(released.apis().is_superset(&["core", "world", "stage"].into()));
        for (_, text) in crate::BUILT_IN {
            assert_eq!(released.first_change(&Values::declared_in(text)), None);
        }
    }
}
