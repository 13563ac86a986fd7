//! The tags that name languages, such as `pt-BR`.

use unic_langid::LanguageIdentifier;

use crate::Problem;

/// The languages that games are most often in, each as its readers call it.
const NAMES: &str = "ar العربية,bg Български,ca Català,cs Čeština,da Dansk,de Deutsch,el Ελληνικά,\
    en English,es Español,fi Suomi,fr Français,he עברית,hi हिन्दी,hu Magyar,id Bahasa Indonesia,\
    it Italiano,ja 日本語,ko 한국어,nb Norsk,nl Nederlands,pl Polski,pt Português,ro Română,\
    ru Русский,sv Svenska,th ไทย,tr Türkçe,uk Українська,vi Tiếng Việt,zh 中文";

/// The standard also allows longer words, but a file called `german.ftl` is a mistake.
pub fn parse(tag: &str) -> Option<LanguageIdentifier> {
    let tag: LanguageIdentifier = tag.trim().parse().ok()?;
    (!tag.language.is_empty() && tag.language.as_str().len() <= 3).then_some(tag)
}

/// A tag as it is stored, from one as it is typed.
pub fn canonical_tag(typed: &str) -> Result<String, Problem> {
    parse(typed).map(|it| it.to_string()).ok_or_else(|| {
        Problem::new(format!("`{typed}` names no language")).help("use a tag such as de or pt-BR")
    })
}

/// What to call a language in a list to choose from, such as `Português (BR)`. A rare one keeps its tag.
pub fn language_name(tag: &str) -> String {
    let (language, rest) = tag.split_once('-').unwrap_or((tag, ""));
    let mut known = NAMES.split(',').filter_map(|it| it.split_once(' '));
    match known.find(|it| it.0 == language) {
        Some((_, name)) if rest.is_empty() => name.to_owned(),
        Some((_, name)) => format!("{name} ({rest})"),
        None => tag.to_owned(),
    }
}
