//! The player's mods and profiles, for the mods screen.

use std::cell::RefCell;

use godot::prelude::*;
use serde_json::{Value, json};
use towbar::catalog::{
    Catalog, Done, Edit, Listing, NATIVE_WARNING, Place, Problem, Row, Setting, SettingKind,
    SettingValue,
};

use crate::values::{from_json, text, to_json};

/// Each change returns what it has to tell the player, as `notes` or else as an `error`.
#[derive(GodotClass)]
#[class(no_init, base = RefCounted)]
pub struct TowbarCatalog {
    pub catalog: RefCell<Catalog>,
}

fn problem(listing: &Listing, problem: &Problem, is_error: bool) -> Value {
    let problem = problem.clone().with_names(listing);
    json!({
        "message": problem.message(),
        "place": problem.place().unwrap_or_default(),
        "help": problem.next_step().unwrap_or_default(),
        "fix": problem.fix().map(|it| listing.label_of(it)).unwrap_or_default(),
        "lacking": problem.lacking().filter(|_| !listing.sources().is_empty()).map_or("", |it| &it.id),
        "allows_native": matches!(problem.fix(), Some(Edit::Allow { .. })),
        "is_error": is_error,
    })
}

fn setting(row: &Row, (setting, value): (&Setting, &SettingValue)) -> Value {
    let (min, max, choices) = match &setting.kind {
        SettingKind::Integer(min, max) => (json!(min), json!(max), &[][..]),
        SettingKind::Float(min, max) => (json!(min), json!(max), &[][..]),
        SettingKind::Choice(choices) => (Value::Null, Value::Null, &choices[..]),
        _ => (Value::Null, Value::Null, &[][..]),
    };
    json!({
        "name": setting.name,
        "label": row.label_of(setting),
        "description": row.description_of(setting).unwrap_or_default(),
        "kind": setting.kind.name(),
        "value": value.to_text(),
        "is_default": setting.default == *value,
        "min": min,
        "max": max,
        "choices": choices,
        "choice_labels": Value::from_iter(choices.iter().map(|it| row.label_of_choice(setting, it))),
    })
}

fn row(listing: &Listing, row: &Row) -> Value {
    let manifest = row.manifest();
    let problems = row
        .problems()
        .enumerate()
        .map(|(at, it)| problem(listing, it, at == 0 && row.error().is_some()));
    json!({
        "id": row.id(),
        "name": row.name(),
        "version": row.version().unwrap_or_default(),
        "author": manifest.and_then(|it| it.author.as_deref()).unwrap_or_default(),
        "description": row.description().unwrap_or_default(),
        "kind": row.files().map(|files| files.kind().to_string()).unwrap_or_default(),
        "capabilities": Value::from_iter(manifest.iter().flat_map(|it| it.capabilities.iter().cloned())),
        "is_enabled": row.is_enabled(),
        "is_new": row.is_new(),
        "will_load": row.will_load(),
        "has_crashed": row.has_crashed(),
        "problems": Value::from_iter(problems),
        "settings": Value::from_iter(row.settings().iter().map(|it| setting(row, it))),
    })
}

impl TowbarCatalog {
    pub fn apply(&self, edit: Edit) -> Variant {
        let done = self.catalog.borrow_mut().apply(edit);
        from_json(&outcome(done, &self.catalog.borrow()))
    }
}

pub fn outcome(done: Result<Done, Problem>, catalog: &Catalog) -> Value {
    let named = |problem: &Problem| problem.clone().with_names(catalog.listing());
    match done {
        Ok(done) => {
            let warnings = done.warnings().iter().map(|it| named(it).message().to_owned());
            json!({ "error": "", "notes": Value::from_iter(done.named_notes().iter().cloned().chain(warnings)) })
        }
        Err(problem) => json!({ "error": named(&problem).summary(), "notes": [] }),
    }
}

pub fn refusal(why: impl ToString) -> Variant {
    from_json(&json!({ "error": why.to_string(), "notes": [] }))
}

#[godot_api]
impl TowbarCatalog {
    /// What to tell a player before a fix that allows native code.
    #[func]
    fn get_native_warning() -> GString {
        NATIVE_WARNING.into()
    }

    /// The `folder` of mods, the active `profile`, all `profiles`, `sources`, `notices`, `conflicts`, whether it
    /// `can_undo` and `can_sort`, and the `mods` in load order. Their texts are in Godot's language.
    #[func]
    fn get_listing(&self) -> Variant {
        self.catalog.borrow_mut().set_game_language(&crate::host::locale());
        let catalog = self.catalog.borrow();
        let listing = catalog.listing();
        from_json(&json!({
            "folder": listing.home().join("mods").display().to_string(),
            "profile": listing.profile(),
            "profiles": listing.profiles(),
            "notices": Value::from_iter(listing.notices().iter().map(|it| problem(listing, it, false))),
            "conflicts": listing.conflicts(),
            "can_undo": catalog.undoable().is_some(),
            "can_sort": !listing.moves().is_empty(),
            "mods": Value::from_iter(listing.rows().iter().map(|it| row(listing, it))),
            "sources": Value::from_iter(listing.sources().iter().map(|it| &*it.name)),
        }))
    }

    /// The text for a bug report, which ends with these lines.
    #[func]
    fn get_report(&self, game: String, log: PackedStringArray) -> GString {
        text(
            &self
                .catalog
                .borrow()
                .listing()
                .report(&game, log.as_slice().iter().map(GString::to_string)),
        )
    }

    /// Reads what has changed on the disk. Returns whether anything may have.
    #[func]
    fn refresh(&self) -> bool {
        self.catalog.borrow_mut().refresh()
    }

    #[func]
    fn set_enabled(&self, id: String, is_enabled: bool) -> Variant {
        self.apply(if is_enabled { Edit::Enable(vec![id]) } else { Edit::Disable(vec![id]) })
    }

    /// The place counts from 0.
    #[func]
    fn move_to(&self, id: String, place: u32) -> Variant {
        self.apply(Edit::Move(vec![id], Place::At(place as usize + 1)))
    }

    #[func]
    fn sort(&self) -> Variant {
        self.apply(Edit::Sort)
    }

    /// To a value, or to text as a player would type that. Null is its default.
    #[func]
    fn set_setting(&self, id: String, name: String, value: Variant) -> Variant {
        self.apply(Edit::Set { id, name, value: Some(to_json(&value)).filter(|it| !it.is_null()) })
    }

    /// Makes the change that one of a mod's problems names as its `fix`.
    #[func]
    fn fix(&self, id: String, problem: u32) -> Variant {
        let fix = self
            .catalog
            .borrow()
            .listing()
            .get(&id)
            .and_then(|row| row.problems().nth(problem as usize)?.fix().cloned());
        fix.map_or_else(|| refusal("that problem is gone"), |fix| self.apply(fix))
    }

    /// Every mod in these folders and archives.
    #[func]
    fn install(&self, paths: PackedStringArray) -> Variant {
        self.apply(Edit::taking(
            paths.as_slice().iter().map(|path| path.to_string().into()).collect(),
        ))
    }

    /// It goes to the store, and keeps its place and settings.
    #[func]
    fn remove(&self, id: String) -> Variant {
        self.apply(Edit::Remove(vec![id]))
    }

    #[func]
    fn switch_profile(&self, name: String) -> Variant {
        self.apply(Edit::SwitchProfile(name))
    }

    /// Chooses what runs wasm in the active profile: `wamr`, `auto` or `wasmtime`.
    #[func]
    fn set_runtime(&self, runtime: String) -> Variant {
        runtime.parse().map_or_else(refusal, |runtime| self.apply(Edit::SetRuntime(runtime)))
    }

    #[func]
    fn undo(&self) -> Variant {
        self.apply(Edit::Undo)
    }
}
