//! What a catalog can tell. Each function takes an index from 0, and returns null past the last.
//! The library owns each struct, so that later versions can add fields at the end.

use std::ffi::c_char;
use std::ptr;

use towbar::catalog::{Done, Edit, Kept, Listing, Problem, SettingKind, language_name};

use super::tb_catalog;
use crate::boundary::{self, Strings, given};

/// A mod in the active profile: installed, broken or missing. A text that it lacks is null.
/// Its name and description, and those of its settings, are in the player's language.
#[repr(C)]
pub struct tb_mod_row {
    pub id: *const c_char,
    pub name: *const c_char,
    pub version: *const c_char,
    pub author: *const c_char,
    pub description: *const c_char,
    /// Its home page, if that is `http` or `https`.
    pub link: *const c_char,
    pub path: *const c_char,
    /// `"wasm"`, `"script"`, `"native"` or `"data"`.
    pub kind: *const c_char,
    /// For `tb_catalog_allow`.
    pub library_sha256: *const c_char,
    /// This and the next three have an item on each line.
    pub capabilities: *const c_char,
    /// Those that its last update added.
    pub added_capabilities: *const c_char,
    pub needed_by: *const c_char,
    /// The versions in the store.
    pub kept: *const c_char,
    pub enabled: bool,
    pub is_new: bool,
    pub will_load: bool,
    pub is_allowed: bool,
    pub has_crashed: bool,
}

/// What is wrong, where, and what to do. All but `message` may be null.
#[repr(C)]
pub struct tb_problem {
    pub message: *const c_char,
    pub place: *const c_char,
    pub quote: *const c_char,
    pub help: *const c_char,
    /// A few words for a button that calls `tb_catalog_fix`.
    pub fix: *const c_char,
    /// Whether it keeps the mod from loading.
    pub is_error: bool,
    /// The id of the mod that would mend it, for `tb_catalog_get`.
    pub lacking: *const c_char,
}

/// A mod's setting. Its values are text, as `tb_catalog_set` takes them.
#[repr(C)]
pub struct tb_setting {
    pub name: *const c_char,
    pub label: *const c_char,
    pub description: *const c_char,
    /// `"bool"`, `"integer"`, `"float"`, `"choice"`, `"text"`, `"colour"` or `"key"`.
    pub kind: *const c_char,
    pub value: *const c_char,
    pub default_value: *const c_char,
    /// One on each line.
    pub choices: *const c_char,
    /// Infinite if there is none.
    pub min: f64,
    pub max: f64,
    /// What to show for each of `choices`, one on each line.
    pub choice_labels: *const c_char,
}

/// A language that the manager or a mod is in.
#[repr(C)]
pub struct tb_language {
    /// For `tb_catalog_set_language`.
    pub tag: *const c_char,
    /// What its readers call it.
    pub name: *const c_char,
    pub is_chosen: bool,
}

/// A path that more than one pack serves. The game is an empty id.
#[repr(C)]
pub struct tb_conflict {
    pub path: *const c_char,
    pub winner: *const c_char,
    /// One on each line.
    pub losers: *const c_char,
}

/// One mod that `tb_catalog_sort` would move, with places from 0.
#[repr(C)]
pub struct tb_move {
    pub id: *const c_char,
    pub from: usize,
    pub to: usize,
}

fn lend<T: 'static>(
    catalog: Option<&mut tb_catalog>,
    make: impl FnOnce(&Listing, &Done, &mut Strings) -> Option<T>,
) -> *const T {
    lend_of(catalog, |own, strings| make(own.catalog.listing(), &own.last_change, strings))
}

pub(super) fn lend_of<T: 'static>(
    catalog: Option<&mut tb_catalog>,
    make: impl FnOnce(&tb_catalog, &mut Strings) -> Option<T>,
) -> *const T {
    boundary::value(|| {
        let (own, mut strings) = (given(catalog)?, Strings::default());
        let Some(made) = make(own, &mut strings) else {
            return Ok(ptr::null());
        };
        own.returned = Box::new((made, strings));
        Ok(own
            .returned
            .downcast_ref::<(T, Strings)>()
            .map_or(ptr::null(), |kept| &raw const kept.0))
    })
}

fn lend_text(
    catalog: Option<&mut tb_catalog>,
    make: impl FnOnce(&Listing, &Done) -> Option<String>,
) -> *const c_char {
    let lent =
        lend(catalog, |listing, done, strings| Some(strings.keep(Some(&make(listing, done)?))));
    // SAFETY: the catalog has just taken it in.
    unsafe { lent.as_ref() }.copied().unwrap_or(ptr::null())
}

pub(super) fn lines<T: ToString>(
    strings: &mut Strings,
    items: impl IntoIterator<Item = T>,
) -> *const c_char {
    let items = items.into_iter().map(|item| item.to_string().replace('\n', " "));
    strings.keep(Some(&Vec::from_iter(items).join("\n")))
}

pub(super) fn describe(problem: &Problem, is_error: bool, strings: &mut Strings) -> tb_problem {
    let fix = problem.fix().filter(|fix| !matches!(fix, Edit::Allow { .. }));
    tb_problem {
        message: strings.keep(Some(problem.message())),
        place: strings.keep(problem.place()),
        quote: strings.keep(problem.quote()),
        help: strings.keep(problem.next_step()),
        fix: strings.keep(fix.map(Edit::to_string).as_deref()),
        is_error,
        lacking: strings.keep(problem.lacking().map(|it| &*it.id)),
    }
}

/// The mod at a place in the load order.
#[unsafe(no_mangle)]
pub extern "C" fn tb_catalog_row(
    catalog: Option<&mut tb_catalog>,
    place: usize,
) -> *const tb_mod_row {
    lend(catalog, |listing, _, strings| {
        let row = listing.rows().get(place)?;
        let (manifest, library) = (row.manifest(), row.files().and_then(|files| files.library()));
        Some(tb_mod_row {
            id: strings.keep(Some(row.id())),
            name: strings.keep(Some(row.name())),
            version: strings.keep(row.version()),
            author: strings.keep(manifest.and_then(|it| it.author.as_deref())),
            description: strings.keep(row.description()),
            link: strings.keep(manifest.and_then(|it| it.link())),
            path: strings.keep(row.path().map(|path| path.to_string_lossy()).as_deref()),
            kind: strings.keep(row.files().map(|files| files.kind().to_string()).as_deref()),
            library_sha256: strings.keep(library.and_then(|library| library.sha256().ok())),
            capabilities: lines(strings, manifest.iter().flat_map(|it| &it.capabilities)),
            added_capabilities: lines(strings, row.added_capabilities()),
            needed_by: lines(strings, row.needed_by()),
            kept: lines(strings, row.kept().iter().filter_map(Kept::version)),
            enabled: row.is_enabled(),
            is_new: row.is_new(),
            will_load: row.will_load(),
            is_allowed: row.is_allowed(),
            has_crashed: row.has_crashed(),
        })
    })
}

/// A problem of the mod at a place: its error first, and then its warnings.
#[unsafe(no_mangle)]
pub extern "C" fn tb_catalog_problem(
    catalog: Option<&mut tb_catalog>,
    place: usize,
    index: usize,
) -> *const tb_problem {
    lend(catalog, |listing, _, strings| {
        let row = listing.rows().get(place)?;
        let problem = row.problems().nth(index)?.clone().with_names(listing);
        let fix = problem
            .fix()
            .filter(|it| !matches!(it, Edit::Allow { .. }))
            .map(|it| listing.label_of(it));
        let described = describe(&problem, index == 0 && row.error().is_some(), strings);
        Some(tb_problem { fix: strings.keep(fix.as_deref()), ..described })
    })
}

/// What the player should know that is about no one mod, such as a damaged profile.
#[unsafe(no_mangle)]
pub extern "C" fn tb_catalog_notice(
    catalog: Option<&mut tb_catalog>,
    index: usize,
) -> *const tb_problem {
    lend(catalog, |listing, _, strings| {
        Some(describe(listing.notices().get(index)?, false, strings))
    })
}

/// A setting of the mod at a place.
#[unsafe(no_mangle)]
pub extern "C" fn tb_catalog_setting(
    catalog: Option<&mut tb_catalog>,
    place: usize,
    index: usize,
) -> *const tb_setting {
    lend(catalog, |listing, _, strings| {
        let row = listing.rows().get(place)?;
        let (setting, value) = row.settings().iter().nth(index)?;
        let (min, max, choices) = match &setting.kind {
            SettingKind::Integer(min, max) => {
                (min.map(|it| it as f64), max.map(|it| it as f64), &[][..])
            }
            SettingKind::Float(min, max) => (*min, *max, &[][..]),
            SettingKind::Choice(choices) => (None, None, &choices[..]),
            _ => (None, None, &[][..]),
        };
        Some(tb_setting {
            name: strings.keep(Some(&setting.name)),
            label: strings.keep(Some(row.label_of(setting))),
            description: strings.keep(row.description_of(setting)),
            kind: strings.keep(Some(setting.kind.name())),
            value: strings.keep(Some(&value.to_text())),
            default_value: strings.keep(Some(&setting.default.to_text())),
            choices: lines(strings, choices),
            min: min.unwrap_or(f64::NEG_INFINITY),
            max: max.unwrap_or(f64::INFINITY),
            choice_labels: lines(
                strings,
                choices.iter().map(|it| row.label_of_choice(setting, it)),
            ),
        })
    })
}

/// A language that the player can choose.
#[unsafe(no_mangle)]
pub extern "C" fn tb_catalog_language(
    catalog: Option<&mut tb_catalog>,
    index: usize,
) -> *const tb_language {
    lend(catalog, |listing, _, strings| {
        let tag = listing.translations().languages().into_iter().nth(index)?;
        Some(tb_language {
            tag: strings.keep(Some(&tag)),
            name: strings.keep(Some(&language_name(&tag))),
            is_chosen: listing.language() == Some(&tag),
        })
    })
}

/// One of Towbar's own messages for a manager, in the player's language. `name` is its `$name`, or empty.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_catalog_text(
    catalog: Option<&mut tb_catalog>,
    key: *const c_char,
    name: *const c_char,
) -> *const c_char {
    // SAFETY: the engine's promise.
    let (key, name) = unsafe { (boundary::text(key), boundary::text(name)) };
    lend_text(catalog, |listing, _| {
        let values = [("name".to_owned(), name.ok()?.into())].into_iter().collect();
        Some(listing.translations().own(key.ok()?, &values))
    })
}

/// A resource that is overridden.
#[unsafe(no_mangle)]
pub extern "C" fn tb_catalog_conflict(
    catalog: Option<&mut tb_catalog>,
    index: usize,
) -> *const tb_conflict {
    lend(catalog, |listing, _, strings| {
        let conflict = listing.conflicts().get(index)?;
        Some(tb_conflict {
            path: strings.keep(Some(&conflict.path)),
            winner: strings.keep(conflict.winner.as_deref().or(Some(""))),
            losers: lines(strings, conflict.losers.iter().map(|id| id.as_deref().unwrap_or(""))),
        })
    })
}

/// A move that `tb_catalog_sort` would make.
#[unsafe(no_mangle)]
pub extern "C" fn tb_catalog_sort_move(
    catalog: Option<&mut tb_catalog>,
    index: usize,
) -> *const tb_move {
    lend(catalog, |listing, _, strings| {
        let step = listing.moves().into_iter().nth(index)?;
        Some(tb_move { id: strings.keep(Some(&step.id)), from: step.from - 1, to: step.to - 1 })
    })
}

/// The name of a profile.
#[unsafe(no_mangle)]
pub extern "C" fn tb_catalog_profile(
    catalog: Option<&mut tb_catalog>,
    index: usize,
) -> *const c_char {
    lend_text(catalog, |listing, _| listing.profiles().get(index).cloned())
}

/// What runs wasm in the active profile: `wamr`, `auto` or `wasmtime`.
#[unsafe(no_mangle)]
pub extern "C" fn tb_catalog_runtime(catalog: Option<&mut tb_catalog>) -> *const c_char {
    lend_text(catalog, |listing, _| Some(listing.runtime().to_string()))
}

/// The name of the active profile.
#[unsafe(no_mangle)]
pub extern "C" fn tb_catalog_active_profile(catalog: Option<&mut tb_catalog>) -> *const c_char {
    lend_text(catalog, |listing, _| Some(listing.profile().to_owned()))
}

/// What the last change did, a sentence each, and then its warnings.
#[unsafe(no_mangle)]
pub extern "C" fn tb_catalog_message(
    catalog: Option<&mut tb_catalog>,
    index: usize,
) -> *const c_char {
    lend_text(catalog, |listing, done| {
        let warnings = done
            .warnings()
            .iter()
            .map(|it| format!("warning: {}", it.clone().with_names(listing).summary()));
        done.named_notes().iter().cloned().chain(warnings).nth(index)
    })
}
