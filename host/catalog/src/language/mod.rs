//! Translations: the Fluent files of the game and its mods, in the player's language.

mod checking;
mod files;
mod formatting;
mod parsing;
mod phrase;
mod tags;

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::fmt;
use std::sync::OnceLock;

use fluent_langneg::{NegotiationStrategy, negotiate_languages};
use serde_json::{Map, Value};
use unic_langid::LanguageIdentifier;

use crate::Resources;
use crate::text::fold;
pub use checking::check_languages;
pub(crate) use files::{LanguageFile, has_languages};
use files::{TOWBAR, TRUST};
use formatting::Bundle;
pub use phrase::Phrase;
pub(crate) use tags::canonical_tag;
pub use tags::language_name;

/// What a phrase costs of a budget, beside its bytes.
const PHRASE_COST: usize = 128;

/// How many phrases may lie within each other, as values.
const NESTING: usize = 4;

/// Turns mods' [phrases](Phrase) into the player's language. Files are parsed as they are first needed.
///
/// ```
/// use towbar_catalog::{Pack, Phrase, Resources, Translations};
///
/// let files = [("languages/en.ftl", &b"hat = A hat"[..]), ("languages/de.ftl", b"hat = Ein Hut")];
/// let mut resources = Resources::default();
/// resources.add(&Pack::embedded("hats_res", files)?.into(), Some("hats"));
///
/// let from_a_mod = format!("{}!", Phrase::new("hats", "hat")?.to_text()?);
/// assert_eq!(Translations::new(&resources, &["de-AT".into()]).translate(&from_a_mod), "Ein Hut!");
/// assert_eq!(Translations::new(&resources, &["fr".into()]).translate(&from_a_mod), "A hat!");
/// # Ok::<(), towbar_catalog::Problem>(())
/// ```
///
/// # Errors
/// Translating cannot fail. A message that is broken or missing comes from the next language, and
/// if none has it, its key is shown. [`check_languages`] says what is wrong.
pub struct Translations {
    /// By the folded id of the mod whose text they are.
    subjects: HashMap<String, Subject>,
}

/// The languages of one mod's text, the best for the player first.
struct Subject {
    languages: Vec<Language>,
    /// How many of them the player has asked for.
    wanted: usize,
}

struct Language {
    tag: LanguageIdentifier,
    files: Vec<LanguageFile>,
    bundle: OnceLock<Bundle>,
}

impl Translations {
    /// What all the text of one frame may take, for [`translate_within`](Self::translate_within).
    pub const FRAME_BUDGET: usize = 256 << 10;

    /// For a player who reads these languages, such as `pt-BR`, the first one best.
    pub fn new(resources: &Resources, languages: &[String]) -> Self {
        Self::of_files(LanguageFile::all_in(resources), languages)
    }

    pub(crate) fn of_files(files: Vec<LanguageFile>, languages: &[String]) -> Self {
        let wanted = Vec::from_iter(languages.iter().filter_map(|it| tags::parse(it)));
        let mut sorted: HashMap<String, BTreeMap<LanguageIdentifier, Vec<_>>> = HashMap::new();
        for file in LanguageFile::built_in().chain(files) {
            let is_trusted = file.subject == TOWBAR && file.author().is_none();
            for subject in is_trusted.then_some(TRUST).into_iter().chain([&*file.subject]) {
                let languages = sorted.entry(subject.to_owned()).or_default();
                languages.entry(file.language.clone()).or_default().push(file.clone());
            }
        }
        let subjects = sorted.into_iter().map(|(id, files)| (id, Subject::new(files, &wanted)));
        Self { subjects: subjects.collect() }
    }

    /// A text from a mod, with each phrase in it put into words. Other text stays as it is.
    pub fn translate<'a>(&self, text: &'a str) -> Cow<'a, str> {
        self.translate_within(text, &mut { Self::FRAME_BUDGET })
    }

    /// The same for one of many texts. Once they have used up the budget, a phrase shows its key.
    pub fn translate_within<'a>(&self, text: &'a str, budget: &mut usize) -> Cow<'a, str> {
        self.nested(text, budget, NESTING)
    }

    fn nested<'a>(&self, text: &'a str, budget: &mut usize, depth: usize) -> Cow<'a, str> {
        Phrase::replace_all(text, |mut phrase| {
            if depth == 0 || *budget == 0 {
                return phrase.key;
            }
            *budget = budget.saturating_sub(PHRASE_COST);
            for value in phrase.values.values_mut() {
                if let Value::String(text) = value {
                    *text = self.nested(text, budget, depth - 1).into_owned();
                }
            }
            let words = match phrase.original {
                Some(original) => self.replacing(&phrase.subject, &phrase.key).unwrap_or(original),
                None => self.message(&phrase.subject, &phrase.key, &phrase.values),
            };
            *budget = budget.saturating_sub(words.len());
            words
        })
    }

    /// One of Towbar's own messages, such as a manager shows.
    pub fn own(&self, key: &str, values: &Map<String, Value>) -> String {
        self.message(TOWBAR, key, values)
    }

    fn message(&self, subject: &str, key: &str, values: &Map<String, Value>) -> String {
        // No mod may reword the question of whether to trust native code.
        let subject = if subject == TOWBAR && key.starts_with("trust-") { TRUST } else { subject };
        let languages = self.subjects.get(&fold(subject)).map_or(&[][..], |it| &it.languages);
        best(languages, key, values).unwrap_or_else(|| key.to_owned())
    }

    /// What a mod calls something of its own, if it says: its message `<kind>-<id>`, such as `level-Town`.
    /// `@game` stands for the game's id.
    pub fn name(&self, mod_id: &str, kind: &str, id: &str) -> Option<String> {
        let key = format!("{kind}-{}", Phrase::key_part(id));
        let subject = self.subjects.get(&fold(mod_id))?;
        // The id itself is better than a language that the player may not read.
        let is_english = |it: &&Language| it.tag.language == "en";
        let end = subject.wanted
            + subject.languages[subject.wanted..].iter().take_while(is_english).count();
        best(&subject.languages[..end], &key, &Map::new())
    }

    /// For a text of a manifest, which is better than any language that the player has not asked for.
    pub fn replacing(&self, mod_id: &str, key: &str) -> Option<String> {
        let subject = self.subjects.get(&fold(mod_id))?;
        best(&subject.languages[..subject.wanted], key, &Map::new())
    }

    pub(crate) fn has_wanted_language(&self, mod_id: &str) -> bool {
        self.subjects.get(&fold(mod_id)).is_some_and(|it| it.wanted > 0)
    }

    /// The tag of each language that anything is in, in order.
    pub fn languages(&self) -> Vec<String> {
        let all = self.subjects.values().flat_map(|it| &it.languages);
        BTreeSet::from_iter(all.map(|it| it.tag.to_string())).into_iter().collect()
    }
}

/// The first message that is whole, or else the first that there is.
fn best(languages: &[Language], key: &str, values: &Map<String, Value>) -> Option<String> {
    let mut flawed = None;
    for Language { tag, files, bundle } in languages {
        match bundle.get_or_init(|| Bundle::new(tag, files)).format(key, values) {
            Some(Ok(words)) => return Some(words),
            Some(Err(words)) => _ = flawed.get_or_insert(words),
            None => {}
        }
    }
    flawed
}

impl Subject {
    fn new(
        mut files: BTreeMap<LanguageIdentifier, Vec<LanguageFile>>,
        wanted: &[LanguageIdentifier],
    ) -> Self {
        let all = Vec::from_iter(files.keys().cloned());
        let fitting = |wanted: &[LanguageIdentifier]| {
            negotiate_languages(wanted, &all, None, NegotiationStrategy::Filtering)
        };
        let (asked, english) = (fitting(wanted), fitting(tags::parse("en").as_slice()));
        let own = all.iter().filter(|tag| files[tag].iter().any(|it| it.is_own));
        let order = Vec::from_iter(asked.iter().chain(&english).copied().chain(own).chain(&all));
        let language = |tag: &LanguageIdentifier| {
            let mut files = files.remove(tag)?;
            // Another mod's translation wins, wherever that mod is in the order.
            files.sort_by_key(|it| !it.is_own);
            Some(Language { tag: tag.clone(), files, bundle: OnceLock::new() })
        };
        Self { wanted: asked.len(), languages: order.into_iter().filter_map(language).collect() }
    }
}

/// Towbar's own text, in English.
impl Default for Translations {
    fn default() -> Self {
        Self::of_files(Vec::new(), &[])
    }
}

impl fmt::Debug for Translations {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Translations").field(&self.languages()).finish()
    }
}
