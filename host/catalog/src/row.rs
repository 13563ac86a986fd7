//! One mod as a player sees it.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::game_check::check_trust;
use crate::home::Entry;
use crate::reading::Reading;
use crate::{
    Edit, Kept, Manifest, ModFiles, Phrase, PlanEntry, Problem, Setting, SettingKind, Settings,
    Translations,
};

const NAME: &str = "mod-name";
const DESCRIPTION: &str = "mod-description";

fn key_of_setting(setting: &Setting, attribute: &str) -> String {
    format!("setting-{}{attribute}", Phrase::key_part(&setting.name))
}

fn key_of_choice(setting: &Setting, choice: &str) -> String {
    key_of_setting(setting, &format!(".choice-{}", Phrase::key_part(choice)))
}

/// A mod in the active profile: installed, broken or missing.
#[derive(Clone, Debug)]
pub struct Row {
    pub(crate) entry: PlanEntry,
    pub(crate) version: Option<String>,
    pub(crate) path: Option<PathBuf>,
    pub(crate) is_enabled: bool,
    pub(crate) is_new: bool,
    pub(crate) is_allowed: bool,
    pub(crate) has_crashed: bool,
    pub(crate) needed_by: Vec<String>,
    pub(crate) kept: Vec<Kept>,
    /// How many overridden files it wins, and loses.
    pub(crate) overrides: [usize; 2],
    /// It is not the one in use if the profile keeps another.
    pub(crate) installed: Option<Arc<ModFiles>>,
    /// What a source calls it, if it is missing.
    pub(crate) offered_name: Option<String>,
    is_read_only: bool,
    keeps: Option<String>,
    note: Option<String>,
    separator: Option<String>,
    /// The texts of its manifest that the player's language has, by key.
    translated: HashMap<String, String>,
}

impl Row {
    /// All that can be told about a mod without looking at the others.
    pub(crate) fn new(reading: &Reading, listed: &Entry) -> Self {
        let copies = reading.copies_of(&listed.id);
        let entry = reading.plan_entry(listed);
        let is_allowed = check_trust(&reading.snapshot.state.value.allowed, &entry) == Some(Ok(()));
        Self {
            version: entry.version().map(ToString::to_string).or(listed.version.clone()),
            path: entry
                .found
                .as_ref()
                .map(|it| it.path().into())
                .or_else(|| Some(copies.first()?.path.clone())),
            overrides: [0; 2],
            offered_name: None,
            installed: copies.first().and_then(|it| it.files.clone().ok()),
            is_read_only: copies.first().is_some_and(|it| reading.scan.is_foreign(it)),
            keeps: listed.keeps.clone(),
            note: listed.note.clone(),
            separator: listed.separator.clone(),
            is_enabled: listed.enabled,
            is_new: listed.new && !listed.enabled,
            is_allowed,
            has_crashed: listed.enabled && reading.crash_of(&entry).is_some(),
            needed_by: Vec::new(),
            kept: Vec::new(),
            translated: HashMap::new(),
            entry,
        }
    }

    /// An error that only the mod's author can mend still gets a step that the player can take.
    pub(crate) fn offer_a_way_out(&mut self) {
        let Some(mut error) = self.entry.skipped.take_if(|error| error.fix().is_none()) else {
            return;
        };
        if error.next_step().is_none() {
            error = error.help("install a version that works, or tell its author");
        }
        let way_out = if self.is_enabled { Edit::Disable } else { Edit::Remove };
        self.entry.skipped = Some(error.fixed_by(way_out(vec![self.id().into()])));
    }

    /// The mod's id, or its folder's name if its manifest does not tell.
    pub fn id(&self) -> &str {
        self.entry.id()
    }

    pub(crate) fn translate(&mut self, translations: &Translations) {
        if !translations.has_wanted_language(self.id()) {
            return;
        }
        let mut keys = vec![NAME.to_owned(), DESCRIPTION.to_owned()];
        for (setting, _) in self.settings().iter() {
            keys.extend(["", ".description"].map(|attribute| key_of_setting(setting, attribute)));
            if let SettingKind::Choice(choices) = &setting.kind {
                keys.extend(choices.iter().map(|choice| key_of_choice(setting, choice)));
            }
        }
        let words = |key: String| translations.replacing(self.id(), &key).map(|words| (key, words));
        self.translated = keys.into_iter().filter_map(words).collect();
    }

    fn translated(&self, key: &str) -> Option<&str> {
        self.translated.get(key).map(String::as_str)
    }

    /// What players call it. This and the next four are in the player's language.
    pub fn name(&self) -> &str {
        let own = self.manifest().map(|it| &it.name).or(self.offered_name.as_ref());
        self.translated(NAME).unwrap_or(own.map_or(self.id(), String::as_str))
    }

    /// What it does.
    pub fn description(&self) -> Option<&str> {
        self.translated(DESCRIPTION).or(self.manifest()?.description.as_deref())
    }

    /// What players call one of its settings.
    pub fn label_of<'a>(&'a self, setting: &'a Setting) -> &'a str {
        self.translated(&key_of_setting(setting, "")).unwrap_or(&setting.label)
    }

    /// What that does.
    pub fn description_of<'a>(&'a self, setting: &'a Setting) -> Option<&'a str> {
        self.translated(&key_of_setting(setting, ".description")).or(setting.description.as_deref())
    }

    /// What players call one of that setting's choices.
    pub fn label_of_choice<'a>(&'a self, setting: &Setting, choice: &'a str) -> &'a str {
        self.translated(&key_of_choice(setting, choice)).unwrap_or(choice)
    }

    /// Its version. For a missing mod, the one that an imported profile asked for.
    pub fn version(&self) -> Option<&str> {
        self.version.as_deref()
    }

    /// The absolute path of its folder, or of the zip that it lies in. None if it is missing.
    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    /// Its files, unless it is broken or missing.
    pub fn files(&self) -> Option<&Arc<ModFiles>> {
        self.entry.found.as_ref()
    }

    /// Its manifest, unless it is broken or missing.
    pub fn manifest(&self) -> Option<&Manifest> {
        self.entry.manifest()
    }

    /// Whether the player has turned it on.
    pub fn is_enabled(&self) -> bool {
        self.is_enabled
    }

    /// Whether it appeared in the mods folder, and the player has not turned it on or off yet.
    pub fn is_new(&self) -> bool {
        self.is_new
    }

    /// Whether it is enabled, and nothing keeps it from loading.
    pub fn will_load(&self) -> bool {
        self.is_enabled && self.error().is_none()
    }

    /// Whether its code is a native library that the player has allowed.
    pub fn is_allowed(&self) -> bool {
        self.is_allowed
    }

    /// Whether it is enabled, and the game crashed in it last time.
    pub fn has_crashed(&self) -> bool {
        self.has_crashed
    }

    /// Why it will not load. A disabled mod has one only if it is broken or missing.
    pub fn error(&self) -> Option<&Problem> {
        self.entry.skipped.as_ref()
    }

    /// What looks wrong, but does not keep it from loading.
    pub fn warnings(&self) -> &[Problem] {
        self.entry.warnings()
    }

    /// Its error, and then its warnings.
    pub fn problems(&self) -> impl Iterator<Item = &Problem> {
        self.error().into_iter().chain(self.warnings())
    }

    /// The values of its settings in this profile.
    pub fn settings(&self) -> &Settings {
        self.entry.settings()
    }

    /// The installed mods that require it or work with it, in order.
    pub fn needed_by(&self) -> &[String] {
        &self.needed_by
    }

    /// How many overridden files it wins, and how many it loses.
    pub fn wins_and_losses(&self) -> [usize; 2] {
        self.overrides
    }

    /// Whether it lies in one of [the other folders](crate::Listing::folders).
    pub fn is_read_only(&self) -> bool {
        self.is_read_only
    }

    pub(crate) fn uses_own_copy(&self) -> bool {
        self.files()
            .zip(self.installed.as_ref())
            .is_some_and(|(used, installed)| !Arc::ptr_eq(used, installed))
    }

    pub(crate) fn capabilities_to_agree(&self) -> Vec<String> {
        self.manifest()
            .filter(|_| self.is_read_only)
            .map(|it| it.capabilities.clone())
            .unwrap_or_default()
    }

    /// The version that this profile [keeps](Edit::KeepVersion) of it.
    pub fn kept_version(&self) -> Option<&str> {
        self.keeps.as_deref()
    }

    /// The player's own words on it.
    pub fn note(&self) -> Option<&str> {
        self.note.as_deref()
    }

    /// The title of the separator above it.
    pub fn separator(&self) -> Option<&str> {
        self.separator.as_deref()
    }

    /// Its other versions in the store, the latest to leave first.
    pub fn kept(&self) -> &[Kept] {
        &self.kept
    }

    /// The capabilities that the version before its last update did not have.
    pub fn added_capabilities(&self) -> Vec<&str> {
        let earlier = self.kept.iter().find(|it| it.slot.why == crate::home::Why::Replaced);
        let both = self.manifest().zip(earlier.and_then(Kept::manifest));
        both.map(|(now, earlier)| now.capabilities_beyond(earlier)).unwrap_or_default()
    }
}
