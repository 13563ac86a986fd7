//! Text that came from a mod or from a keyboard.

use std::fmt::{self, Write};

use rapidfuzz::distance::osa;
use unicode_normalization::UnicodeNormalization;

/// Nobody has typed a longer one.
const NAME_BYTES: usize = 256;

/// Shows text on one line of a terminal or a log, where it can neither steer the terminal nor
/// pass for another line: each control character is spelt out.
pub struct Inert<T>(pub T);

impl<T: fmt::Display> fmt::Display for Inert<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.to_string().chars().try_for_each(|c| match is_active(c) {
            true => write!(f, "{}", c.escape_default()),
            false => f.write_char(c),
        })
    }
}

/// A typed file's text with `\n` after each line, however it was saved. None if it is not Unicode.
pub fn decode(bytes: &[u8]) -> Option<String> {
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
    (!is_malformed).then(|| text.replace("\r\n", "\n").replace('\r', "\n"))
}

/// Whether a character does something to the text around it.
pub fn is_active(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// The known name that `typed` is most likely a slip for, if any is near.
pub fn nearest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = Some(typed).filter(|it| it.len() <= NAME_BYTES)?.to_lowercase();
    let allowed = typed.chars().count().div_ceil(3).min(4);
    let comparable = known.into_iter().filter(|name| name.len().abs_diff(typed.len()) <= allowed);
    // A mod chooses both, so the usual table of all pairs of letters would be too slow.
    let (slips, within) =
        (osa::BatchComparator::new(typed.chars()), osa::Args::default().score_cutoff(allowed));
    let score = |name: &str| slips.distance_with_args(name.to_lowercase().chars(), &within);
    comparable.filter_map(|name| Some((score(name)?, name))).min().map(|(_, name)| name)
}

/// `; did you mean ...?` with the [`nearest`] name, or nothing. It goes at the end of a message.
pub fn suggestion<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    nearest(typed, known).map(|name| format!("; did you mean `{name}`?")).unwrap_or_default()
}

/// The same for a path, of which people often type only the end, or only the file's stem.
pub fn path_suggestion<'a>(typed: &str, known: impl Iterator<Item = &'a str> + Clone) -> String {
    let ending = format!("/{}", fold(typed));
    let is_meant = |path: &&str| {
        let path = fold(path);
        path.ends_with(&ending) || path.rsplit_once('.').is_some_and(|it| it.0.ends_with(&ending))
    };
    // A level and its picture differ only in their extensions.
    match &Vec::from_iter(known.clone().filter(is_meant).take(3))[..] {
        [] => suggestion(typed, known),
        whole => format!("; did you mean `{}`?", whole.join("` or `")),
    }
}

/// The form in which paths and ids are compared: `/` between parts, no letter case, and NFC.
pub fn fold(path: &str) -> String {
    let mut lower = path.to_lowercase();
    if !lower.is_ascii() {
        // macOS stores an accent apart from its letter.
        lower = lower.nfc().collect();
    }
    if lower.contains('\\') { lower.replace('\\', "/") } else { lower }
}

/// A number of bytes as people say it, such as `1.2 MB`.
pub fn file_size(bytes: u64) -> String {
    match bytes as f64 {
        bytes @ ..999_500.0 => format!("{:.0} kB", (bytes / 1e3).max(1.0)),
        bytes @ ..999_950_000.0 => format!("{:.1} MB", bytes / 1e6),
        bytes => format!("{:.1} GB", bytes / 1e9),
    }
}
