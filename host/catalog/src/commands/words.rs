//! The words of a typed line. Only double quotes mean anything, since `it's` and `#ff8800` are common.

/// Phones and word processors curl them.
const OPENING: [char; 3] = ['"', '“', '„'];
const CLOSING: [char; 3] = ['"', '”', '“'];

/// The first word without its quotes, and all that follows it. A quote that is not closed runs to the end.
pub fn first_word(line: &str) -> Option<(&str, &str)> {
    let line = Some(line.trim_start()).filter(|it| !it.is_empty())?;
    Some(match line.strip_prefix(OPENING) {
        Some(quoted) => quoted.split_once(CLOSING).unwrap_or((quoted, "")),
        None => line.split_at(line.find(char::is_whitespace).unwrap_or(line.len())),
    })
}

/// A word as it must be typed.
pub fn quoted(word: &str) -> String {
    if word.contains(char::is_whitespace) { format!("\"{word}\"") } else { word.to_owned() }
}
