//! Which words of a message are mods' ids. A terminal shows those as they are typed, and a window
//! puts the mods' names in their place.

use std::fmt::Debug;

use crate::Listing;

/// Knows mods that are not installed, as the player's sources do.
pub trait OfferedNames: Debug + Send + Sync {
    /// What players call the mod that this id would bring.
    fn name_of(&self, listing: &Listing, id: &str) -> Option<&str>;
}

const START: char = '\u{fffa}';
const END: char = '\u{fffb}';

/// An id, marked as one. A [`Problem`](crate::Problem) or a note takes the marks out again.
pub fn named(id: &str) -> String {
    format!("{START}{id}{END}")
}

pub fn plain(marked: &str) -> String {
    marked.replace([START, END], "")
}

pub fn with_names<'a>(marked: &'a str, name_of: impl Fn(&str) -> Option<&'a str>) -> String {
    let piece = |piece: &'a str| match piece.split_once(END) {
        Some((id, rest)) => [name_of(id).unwrap_or(id), rest],
        None => [piece, ""],
    };
    marked.split(START).flat_map(piece).collect()
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Text {
    pub plain: String,
    marked: Option<String>,
}

impl Text {
    pub fn marked(&self) -> &str {
        self.marked.as_ref().unwrap_or(&self.plain)
    }
}

impl From<String> for Text {
    fn from(text: String) -> Self {
        match text.contains(START) {
            true => Self { plain: plain(&text), marked: Some(text) },
            false => Self { plain: text, marked: None },
        }
    }
}
