//! Which names of files mean the same on every system.

use std::collections::HashMap;
use std::ffi::OsStr;

use crate::Problem;
use crate::limits::PATH_BYTES;
use crate::text::{fold, is_active};

const NAME_BYTES: usize = 255;
/// It leaves room for endings such as `.json.bak.damaged-1`.
const TITLE_BYTES: usize = 200;
const LEFTOVERS: [&str; 17] = [
    "$RECYCLE.BIN",
    ".DS_Store",
    ".Spotlight-V100",
    ".TemporaryItems",
    ".Trashes",
    ".directory",
    ".fseventsd",
    ".git",
    ".localized",
    "@eaDir",
    "Icon\r",
    "System Volume Information",
    "Thumbs.db",
    "__MACOSX",
    "desktop.ini",
    "ehthumbs.db",
    "lost+found",
];

/// What an operating system or version control leaves in folders.
pub fn is_leftover(name: &str) -> bool {
    name.starts_with("._")
        || name.ends_with(":Zone.Identifier")
        || LEFTOVERS.iter().any(|known| known.eq_ignore_ascii_case(name))
}

/// What a name starts with here if it is not UTF-8. No system would give a mod's file such a name.
const GARBLED: &str = "\u{fffd}?";

/// A name that is not UTF-8 is in some code page, and nothing says which. It stays apart from every
/// other name, so that a folder around a mod can have one.
fn decoded(name: &[u8]) -> String {
    let escaped = |&byte: &u8| match byte.is_ascii_alphanumeric() || b"._-".contains(&byte) {
        true => char::from(byte).to_string(),
        false => format!("%{byte:02X}"),
    };
    let garbled = |_| GARBLED.to_owned() + &String::from_iter(name.iter().map(escaped));
    str::from_utf8(name).map_or_else(garbled, str::to_owned)
}

pub fn name_on_disk(name: &OsStr) -> String {
    decoded(name.as_encoded_bytes())
}

/// An entry's path, with `/` between its parts.
pub fn path_in_archive(raw: &[u8]) -> String {
    if let Ok(path) = str::from_utf8(raw) {
        return path.replace('\\', "/");
    }
    // In Shift JIS and others, the second byte of a letter can be that of `\`.
    let mut before = 0;
    let is_separator = |&byte: &u8| {
        let follows_ascii = std::mem::replace(&mut before, byte).is_ascii();
        byte == b'/' || (byte == b'\\' && follows_ascii)
    };
    Vec::from_iter(raw.split(is_separator).map(decoded)).join("/")
}

pub fn is_garbled(path: &str) -> bool {
    path.contains(GARBLED)
}

/// For a file that the mod needs.
pub fn refuse_garbled(path: &str) -> Result<(), Problem> {
    if !is_garbled(path) {
        return Ok(());
    }
    let message = format!(
        "the name of `{}` is in an old code page, and not UTF-8",
        path.replace(GARBLED, "")
    );
    Err(Problem::new(message).help(
        "unpack it with a program that lets you choose the code page, such as 7-Zip, and install that \
         folder; or ask its author to zip it with UTF-8 names",
    ))
}

/// Whether a sync tool or a file manager has made `copy` of `original`. Both are names without their
/// extension, such as `a_res (2)`, `a_res - Copy`, `a_res-LAPTOP` or `a_res.sync-conflict-…` of `a_res`.
pub fn is_copy_of(copy: &str, original: &str) -> bool {
    let Some((start, rest)) = copy.split_at_checked(original.len()) else { return false };
    let is_number = |it: &str| it.parse::<u8>().is_ok();
    let is_computer = |it: &str| it.len() > 3 && !it.contains(char::is_lowercase);
    let is_marked = fold(rest).contains("conflict")
        || [" (", "(", " - ", " copy"].iter().any(|mark| rest.starts_with(mark))
        || rest.strip_prefix(' ').is_some_and(is_number)
        || rest.strip_prefix('-').is_some_and(is_computer);
    is_marked && fold(start) == fold(original)
}

/// Whether a path from an archive could lead out of the folder that it is unpacked into.
pub fn leaves_folder(path: &str) -> bool {
    let has_drive = matches!(path.as_bytes(), [letter, b':', ..] if letter.is_ascii_alphabetic());
    has_drive || path.starts_with('/') || path.split('/').any(|part| part == "..")
}

/// The rest of a sentence about a name that some system cannot give to a file.
pub fn check_name(name: &str) -> Result<(), String> {
    if let Some(c) = name.chars().find(|&c| is_active(c) || r#"/\:*?"<>|"#.contains(c)) {
        return Err(format!("holds `{c}`, which a file name cannot"));
    }
    if name.ends_with(['.', ' ']) {
        return Err("ends with a dot or a space, which Windows drops".into());
    }
    if name.len() > NAME_BYTES {
        return Err(format!("is longer than {NAME_BYTES} bytes"));
    }
    let stem = name.split('.').next().unwrap_or(name).trim_end().to_ascii_uppercase();
    let port = stem.strip_prefix("COM").or(stem.strip_prefix("LPT"));
    let is_port =
        port.is_some_and(|it| it.chars().count() == 1 && it.starts_with(char::is_numeric));
    if is_port || ["CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$"].contains(&&*stem) {
        return Err("is a name that Windows reserves".into());
    }
    Ok(())
}

/// Refuses a name of more than `length` characters, or one that some system cannot make a file of.
/// The error is the end of a sentence that starts with the name.
pub fn check_title(name: &str, length: usize) -> Result<(), String> {
    if name.is_empty() || name.chars().count() > length {
        return Err(format!("must have 1 to {length} characters"));
    }
    if name.len() > TITLE_BYTES {
        return Err(format!("is longer than {TITLE_BYTES} bytes"));
    }
    if name.starts_with(['.', ' ']) {
        return Err("starts with a dot or a space".into());
    }
    check_name(name)
}

/// Refuses a set of files that some system cannot hold as they are.
pub fn check_paths<'a>(paths: impl IntoIterator<Item = &'a str>) -> Result<(), String> {
    let mut seen: HashMap<String, (&str, bool)> = HashMap::new();
    for path in paths {
        if path.len() > PATH_BYTES {
            let start = &path[..path.floor_char_boundary(60)];
            return Err(format!("the path `{start}…` is longer than {PATH_BYTES} bytes"));
        }
        for part in path.split('/') {
            check_name(part).map_err(|why| format!("the entry `{path}` {why}"))?;
        }
        let folders = path.match_indices('/').map(|(end, _)| (&path[..end], true));
        for (name, is_folder) in folders.chain([(path, false)]) {
            match *seen.entry(fold(name)).or_insert((name, is_folder)) {
                (other, _) if other != name => {
                    return Err(format!(
                        "`{other}` and `{name}` differ only in letter case or in the form of an accent"
                    ));
                }
                (_, was_folder) if was_folder != is_folder => {
                    return Err(format!("`{name}` is both a file and a folder"));
                }
                _ => {}
            }
        }
    }
    Ok(())
}
