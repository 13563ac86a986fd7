//! Finding Fluent files: `<pack>/languages/<tag>.ftl`, and `<pack>/languages/<tag>/<other mod>.ftl`.

use std::collections::HashMap;

use unic_langid::LanguageIdentifier;

use super::parsing::Parsed;
use super::tags;
use crate::text::fold;
use crate::{Pack, Problem, Resource, Resources, limits};

/// What stands for a mod's id where the text is the game's.
pub const GAME: &str = "@game";

/// The same for Towbar's own.
pub const TOWBAR: &str = "@towbar";

/// That, without the files of mods. No file is named so.
pub const TRUST: &str = "@towbar/trust";

const FOLDER: &str = "languages/";

/// What a file counts for beside its size.
const FILE_COST: u64 = 4096;

const BUILT_IN: [(&str, &str); 2] = [
    ("en", include_str!("../../languages/en.ftl")),
    ("de", include_str!("../../languages/de.ftl")),
];

#[derive(Clone)]
pub struct LanguageFile {
    /// The folded id of the mod whose text it holds.
    pub subject: String,
    pub language: LanguageIdentifier,
    /// Whether it lies in that mod's own pack.
    pub is_own: bool,
    source: Source,
}

#[derive(Clone)]
enum Source {
    BuiltIn(&'static str),
    InPack(Resource),
}

pub fn has_languages(pack: &Pack) -> bool {
    pack.has_folder(FOLDER)
}

/// What follows `<pack>/languages/`.
pub fn name_in_folder(resource: &Resource) -> Option<&str> {
    let (folder, rest) = resource.path().split_once('/')?.1.split_at_checked(FOLDER.len())?;
    folder.eq_ignore_ascii_case(FOLDER).then_some(rest)
}

impl LanguageFile {
    pub fn built_in() -> impl Iterator<Item = Self> {
        BUILT_IN.into_iter().filter_map(|(tag, text)| {
            let (language, source) = (tags::parse(tag)?, Source::BuiltIn(text));
            Some(Self { subject: TOWBAR.into(), language, is_own: true, source })
        })
    }

    /// In load order, without those that cannot be used.
    pub fn all_in(resources: &Resources) -> Vec<Self> {
        Self::candidates(resources).filter_map(|it| it.1.ok()).collect()
    }

    /// Each resource that is meant as one.
    pub fn candidates(
        resources: &Resources,
    ) -> impl Iterator<Item = (&Resource, Result<Self, Problem>)> {
        let (mut sizes, mut owners) = (HashMap::new(), None);
        let meant = resources.layers().filter(|it| it.has_extension("ftl"));
        meant.filter(|it| resources.serves(it)).filter_map(move |resource| {
            let stem = name_in_folder(resource)?.rsplit_once('.')?.0;
            // An override holds the text of the mod whose pack it is aimed at.
            let pack = fold(resource.path().split_once('/')?.0);
            let owners = owners.get_or_insert_with(|| resources.owners_of_packs());
            let owner = owners.get(&pack).copied()?.unwrap_or(GAME);
            let total = sizes.entry(resource.owner()).or_insert(0);
            *total += resource.size() + FILE_COST;
            let file = Self::new(resource, stem, owner, *total);
            Some((resource, file.map_err(|problem| problem.at(resource.shown()))))
        })
    }

    fn new(resource: &Resource, stem: &str, owner: &str, total: u64) -> Result<Self, Problem> {
        let (tag, subject) = stem.split_once('/').unwrap_or((stem, owner));
        let language = tags::parse(tag).filter(|_| !subject.contains('/')).ok_or_else(|| {
            Problem::new(format!("`{stem}` names no language, so this file is not used")).help(
                "name it as in languages/pt-BR.ftl, or languages/pt-BR/<another mod's id>.ftl",
            )
        })?;
        let past = [
            (resource.size(), limits::LANGUAGE_FILE_BYTES, "a Fluent file has"),
            (total, limits::ALL_LANGUAGES_BYTES, "a mod's Fluent files have"),
        ];
        if let Some((_, limit, what)) = past.into_iter().find(|(size, limit, _)| size > limit) {
            return Err(Problem::new(format!("{what} at most {} MiB", limit >> 20)));
        }
        let (is_own, source) = (fold(subject) == fold(owner), Source::InPack(resource.clone()));
        Ok(Self { subject: fold(subject), language, is_own, source })
    }

    /// The mod that has brought it. None for the game and for Towbar.
    pub fn author(&self) -> Option<&str> {
        match &self.source {
            Source::BuiltIn(_) => None,
            Source::InPack(resource) => resource.owner(),
        }
    }

    pub fn parse(&self) -> Result<Parsed, Problem> {
        match &self.source {
            Source::BuiltIn(text) => Parsed::new(TOWBAR, text.as_bytes()),
            Source::InPack(resource) => Parsed::new(&resource.shown(), &resource.read()?),
        }
    }
}
