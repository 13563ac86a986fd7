//! What is about to be installed, for the player to see first.

use std::sync::Arc;

use towbar_catalog::text::{Inert, file_size};
use towbar_catalog::{Listing, Manifest, Problem, Row, Translations};

use crate::{Offer, Release};

/// One change that gets or updates mods. Show it, and then [download](Self::download) it.
#[derive(Clone, Debug, Default)]
pub struct Proposal {
    pub(crate) steps: Vec<Step>,
    /// Each id with its name.
    pub(crate) turned_on: Vec<(String, String)>,
    pub(crate) warnings: Vec<Problem>,
}

/// One download.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Step {
    /// The mod.
    pub offer: Arc<Offer>,
    /// Its version.
    pub release: Release,
    /// The version that the active profile uses now.
    pub replaces: Option<String>,
    /// Those that the player has not agreed to before.
    pub added_capabilities: Vec<String>,
    /// Whether it has native code, and the installed one has none.
    pub adds_native_code: bool,
    /// Whether the mod was installed or edited by hand, or is from another source.
    pub changes_source: bool,
    /// Whether only the active profile will use it.
    pub is_for_profile: bool,
}

fn say(words: &Translations, key: &str, name: &str) -> String {
    words.own(key, &[("name".to_owned(), name.into())].into_iter().collect())
}

impl Step {
    pub(crate) fn new(
        listing: &Listing,
        offer: &Arc<Offer>,
        release: &Release,
        new: &Manifest,
        is_exact: bool,
    ) -> Self {
        let old = listing.get(offer.id()).and_then(Row::files);
        let origin = old
            .map_or(listing.origin_of(offer.id()), |it| listing.origin_of_build(it).or(Some("")));
        let changes_source = origin.is_some_and(|key| key != offer.source().key);
        let is_new =
            |name: &&String| old.is_none_or(|it| !it.manifest().capabilities.contains(name));
        Self {
            offer: offer.clone(),
            release: release.clone(),
            replaces: old.map(|it| it.manifest().version.to_string()),
            added_capabilities: new.capabilities.iter().filter(is_new).cloned().collect(),
            adds_native_code: release.native && old.is_none_or(|it| it.libraries().is_empty()),
            changes_source,
            is_for_profile: is_exact && old.is_some(),
        }
    }

    /// What the player should know before agreeing, in their language. Each is marked if it needs their consent.
    pub fn remarks(&self, words: &Translations) -> Vec<(String, bool)> {
        let is_kept = |it: &&str| !self.added_capabilities.iter().any(|added| added == it);
        let (kept, added) = (
            Vec::from_iter(self.release.list("capabilities").filter(is_kept)),
            &self.added_capabilities,
        );
        let of_added = if self.replaces.is_some() { "trust-adds" } else { "trust-may-use" };
        let all = [
            (!added.is_empty(), of_added, added.join(", "), true),
            (!kept.is_empty(), "trust-still-uses", kept.join(", "), false),
            (self.adds_native_code, "trust-adds-native", String::new(), true),
            (self.changes_source, "trust-other-source", self.offer.source().name.clone(), true),
            (self.is_for_profile, "only-this-profile", String::new(), false),
        ];
        all.into_iter()
            .filter(|it| it.0)
            .map(|(_, key, name, needs_consent)| (say(words, key, &name), needs_consent))
            .collect()
    }

    /// Its name and its version, with the one that it replaces.
    pub fn title(&self) -> String {
        let replaced = self.replaces.as_ref().map(|it| format!("{it} -> ")).unwrap_or_default();
        format!("{} {replaced}{}", self.offer.name(), self.release.text("version"))
    }
}

impl Proposal {
    /// What will be downloaded.
    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// The names of the mods that are installed already, and will be turned on.
    pub fn turned_on(&self) -> impl Iterator<Item = &str> {
        let is_installed =
            |it: &&(String, String)| self.steps.iter().all(|step| step.offer.id() != it.0);
        self.turned_on.iter().filter(is_installed).map(|it| &*it.1)
    }

    /// What was asked for and is not in it, with the reason.
    pub fn warnings(&self) -> &[Problem] {
        &self.warnings
    }

    /// All of it as plain lines, in the player's language. Each is marked if it should stand out.
    pub fn lines(&self, listing: &Listing) -> Vec<(String, bool)> {
        let (words, mut lines) = (listing.translations(), Vec::new());
        for step in &self.steps {
            let source = say(words, "from-source", &step.offer.source().name);
            lines.push((
                format!("{} ({} {source})", step.title(), file_size(step.release.size())),
                false,
            ));
            lines.extend(
                step.remarks(words)
                    .into_iter()
                    .map(|(remark, is_marked)| (format!("    {remark}"), is_marked)),
            );
        }
        lines.extend(self.turned_on().map(|name| (say(words, "will-turn-on", name), false)));
        lines.extend(
            self.warnings
                .iter()
                .map(|it| (it.clone().with_names(listing).message().to_owned(), true)),
        );
        let last = if self.is_empty() { "nothing-to-get" } else { "download-size" };
        lines.push((say(words, last, &file_size(self.bytes())), false));
        lines.into_iter().map(|(line, is_marked)| (Inert(line).to_string(), is_marked)).collect()
    }

    /// Whether it would change nothing.
    pub fn is_empty(&self) -> bool {
        self.steps.is_empty() && self.turned_on.is_empty()
    }

    /// The size of all downloads.
    pub fn bytes(&self) -> u64 {
        self.steps.iter().map(|it| it.release.size()).sum()
    }

    /// Whether it adds a capability or native code, or takes a mod from another source. Never go on unasked then.
    pub fn needs_consent(&self) -> bool {
        self.steps
            .iter()
            .any(|it| !it.added_capabilities.is_empty() || it.adds_native_code || it.changes_source)
    }
}
