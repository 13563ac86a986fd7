//! The id of a mod whose manifest gives none. A download is often called `horn-54-1-0` or
//! `horn-master`, so the mod's own code and packs count for more than that.

use std::collections::BTreeMap;
use std::path::Path;

use super::location::home_of;
use super::names::is_garbled;
use crate::home::Home;
use crate::text::fold;

#[derive(Clone, Copy)]
pub enum Naming<'a> {
    /// Towbar has named its folder.
    ByFolder,
    /// By its files, unless this home knows the mod by its folder's name already.
    ForHome(&'a Home),
    /// The same, for any home that this path lies in.
    At(&'a Path),
}

/// What a mod's files call it.
pub struct OwnName {
    pub name: String,
    is_of_code: bool,
}

impl OwnName {
    /// None if they do not agree, or if one of them has the folder's name.
    pub fn of(children: &BTreeMap<String, bool>, folder: &str) -> Option<Self> {
        let stems = |extensions: &[&str]| {
            let files = children.iter().filter(|it| !*it.1).filter_map(|it| it.0.rsplit_once('.'));
            Vec::from_iter(files.filter(|it| extensions.contains(&&*fold(it.1))).map(|it| it.0))
        };
        let folders = children.iter().filter(|it| *it.1).map(|it| it.0.as_str());
        let packs = Vec::from_iter(folders.chain(stems(&["bp4"])).filter_map(|stem| {
            let (name, ending) = stem.split_at_checked(stem.len().checked_sub(4)?)?;
            ending.eq_ignore_ascii_case("_res").then_some(name)
        }));
        let (mut wasm, mut libraries) = (stems(&["wasm", "wat"]), stems(&["dll"]));
        let of_unix = stems(&["so", "dylib"]);
        libraries.extend(of_unix.iter().map(|it| it.strip_prefix("lib").unwrap_or(it)));
        if wasm.is_empty() && libraries.is_empty() {
            wasm = stems(&super::SCRIPT_EXTENSIONS);
        }
        let code = if wasm.is_empty() { &libraries } else { &wasm };
        let has = |all: &[&str], name: &str| all.iter().any(|it| fold(it) == fold(name));
        if [&wasm, &libraries, &of_unix, &packs].iter().any(|all| has(all, folder))
            && code.is_empty()
            || [&wasm, &libraries, &of_unix].iter().any(|all| has(all, folder))
        {
            return None;
        }
        // Further packs may be called `horn_extra_res`, and further libraries are those that it needs.
        let starts_all = |name: &&&str| packs.iter().all(|it| fold(it).starts_with(&fold(name)));
        let is_only = |name: &&&str| code.iter().all(|it| fold(it) == fold(name));
        // Among several scripts, the main one is that which a download is named after.
        let is_in_folder = |name: &&&str| fold(folder).starts_with(&format!("{}-", fold(name)));
        let of_code = code.iter().find(|it| is_only(it) || has(&packs, it));
        let of_code = of_code.or_else(|| wasm.iter().find(is_in_folder));
        let name = of_code.or_else(|| packs.iter().find(starts_all).filter(|_| code.is_empty()))?;
        (!name.is_empty()).then(|| Self { name: (*name).to_owned(), is_of_code: of_code.is_some() })
    }
}

/// Steam names a mod's folder by a long number.
fn is_workshops(folder: &str) -> bool {
    folder.len() >= 6 && folder.bytes().all(|it| it.is_ascii_digit())
}

impl Naming<'_> {
    pub(super) fn id<'a>(
        self,
        folder: &'a str,
        is_zipped: bool,
        own: Option<&'a OwnName>,
    ) -> &'a str {
        let is_known = || match self {
            Self::ByFolder => true,
            Self::ForHome(home) => home.knows(folder),
            Self::At(path) => home_of(path).is_some_and(|home| Home(home).knows(folder)),
        };
        // An author's folder `town` with a pack `houses_res` is still the mod `town`.
        let is_telling = |own: &&OwnName| {
            own.is_of_code
                || is_zipped
                || is_garbled(folder)
                || is_workshops(folder)
                || fold(folder).contains(&fold(&own.name))
        };
        own.filter(is_telling).filter(|_| !is_known()).map_or(folder, |own| &own.name)
    }
}
