//! What an author should know about a mod's Fluent files.

use std::collections::{BTreeMap, BTreeSet};

use fluent_syntax::ast::Entry;

use super::files::{LanguageFile, name_in_folder};
use super::parsing::Parsed;
use crate::text::{fold, suggestion};
use crate::{Problem, Resources};

/// The keys that stand for a manifest's texts, which the first language need not have.
const OF_MANIFEST: [&str; 3] = ["mod-", "setting-", "command-"];

/// More than these of one file are not worth listing.
const LISTED: usize = 20;

/// What is wrong with the Fluent files of one mod, and the messages in them that nothing will ask for.
pub fn check_languages(resources: &Resources, mod_id: &str) -> Vec<Problem> {
    let (mut problems, mut checked) = (Vec::new(), Vec::new());
    let mut english: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    let built_in = LanguageFile::built_in().map(|file| (None, Ok(file)));
    let in_packs = LanguageFile::candidates(resources).map(|(place, file)| (Some(place), file));
    for (resource, file) in built_in.chain(in_packs) {
        let own = resource.filter(|it| it.owner() == Some(mod_id));
        match file.and_then(|file| Ok((file.parse()?, file))) {
            Ok((parsed, file)) => {
                if file.is_own && file.language.language == "en" {
                    english.entry(file.subject.clone()).or_default().extend(keys(&parsed));
                }
                checked.extend(own.map(|it| (it.shown(), file.subject, keys(&parsed))));
                problems.extend(parsed.problems.into_iter().filter(|_| own.is_some()));
            }
            Err(problem) => problems.extend(own.map(|_| problem)),
        }
    }
    for (shown, subject, keys) in checked {
        let Some(known) = english.get(&subject) else { continue };
        let is_of_manifest = |key: &str| OF_MANIFEST.iter().any(|it| key.starts_with(it));
        let idle = keys.iter().filter(|key| !known.contains(*key) && !is_of_manifest(key));
        problems.extend(idle.take(LISTED).map(|key| {
            let similar = suggestion(key, known.iter().map(String::as_str));
            Problem::new(format!("the English has no message `{key}`{similar}")).at(&shown)
        }));
    }
    problems.extend(misnamed(resources, mod_id));
    problems
}

fn keys(parsed: &Parsed) -> Vec<String> {
    let key = |entry: &Entry<&str>| match entry {
        Entry::Message(message) => Some(message.id.name.to_owned()),
        _ => None,
    };
    parsed.resource.entries().filter_map(key).collect()
}

/// Notepad adds `.txt`.
fn misnamed(resources: &Resources, mod_id: &str) -> impl Iterator<Item = Problem> {
    let own = resources.served().filter(move |it| it.owner() == Some(mod_id));
    own.filter(|it| name_in_folder(it).is_some_and(|name| fold(name).ends_with(".ftl.txt")))
        .map(|it| Problem::new("this is not used, since its name must end in .ftl").at(it.shown()))
}
