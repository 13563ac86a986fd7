//! Mods' commands: reading a typed line, completing one, and help.

mod declared;
mod words;

use std::collections::HashSet;

use crate::text::{fold, suggestion};
use crate::{Manifest, Phrase, Problem, SettingKind, SettingValue, limits};
pub(crate) use declared::{ARGUMENT_KEYS, KEYS, read_all};
pub use declared::{Argument, Command};
use words::{first_word, quoted};

const HELP: &str = "help";

/// More than these are of no use to a player.
const LISTED: usize = 200;

/// The commands of some mods, as one person may use them.
///
/// ```
/// use towbar_catalog::{Commands, JsonFile, Manifest};
///
/// let text = br#"{"version": "1", "commands": {"rain": {"arguments": {"is_on": {"type": "bool"}}}}}"#;
/// let manifest = Manifest::read(JsonFile::parse("mod.json", text)?, "weather")?;
/// let of_owner = Commands::of([&manifest], true);
/// assert_eq!(of_owner.complete("/rain of")[0].line, "/rain off ");
/// assert!(of_owner.read("/rain off").is_ok() && of_owner.read("/rain 7").is_err());
/// assert!(Commands::of([&manifest], false).read("/rain off").is_err());
/// # Ok::<(), towbar_catalog::Problem>(())
/// ```
///
/// # Errors
/// A line is refused if it names no command that they may use, or if an argument does not fit.
pub struct Commands<'a> {
    /// The last mod's first, since it wins a name.
    all: Vec<Listed<'a>>,
    is_owner: bool,
}

struct Listed<'a> {
    /// Its own, or `<mod>:<name>` if a later mod has taken that.
    name: String,
    manifest: &'a Manifest,
    command: &'a Command,
}

/// What a line asks for.
#[derive(Debug)]
pub enum Typed<'a> {
    /// These lines of help, which hold [phrases](Phrase).
    Help(Vec<String>),
    /// This mod's command, with a value for each of its arguments.
    Command(&'a Manifest, &'a Command, Vec<SettingValue>),
}

/// One way in which a line may go on.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Completion {
    /// The whole line then. It is the same line if all that there is to offer is the hint.
    pub line: String,
    /// What to show in a list. It may hold [phrases](Phrase).
    pub hint: String,
}

impl Listed<'_> {
    fn summary(&self) -> String {
        let Self { name, manifest, command } = self;
        let key = format!("command-{}", Phrase::key_part(&command.name));
        let help = Phrase::in_place_of(&command.help, &manifest.id, &key);
        format!("/{name}{}  {help}", command.usage())
    }

    fn about(&self, argument: &Argument) -> String {
        let (declared, name) = (&argument.declared, Phrase::key_part(&self.command.name));
        let key = format!("command-{name}.{}", Phrase::key_part(&declared.name));
        let usual = || match declared.kind {
            SettingKind::Text => "any text".into(),
            _ => declared.kind.to_string(),
        };
        let what = declared.description.clone().unwrap_or_else(usual);
        format!("{}: {}", declared.name, Phrase::in_place_of(&what, &self.manifest.id, &key))
    }
}

impl<'a> Commands<'a> {
    /// Those of mods that are given in load order.
    pub fn of(
        manifests: impl IntoIterator<Item = &'a Manifest, IntoIter: DoubleEndedIterator>,
        is_owner: bool,
    ) -> Self {
        let (mut all, mut taken) = (Vec::new(), HashSet::new());
        for manifest in manifests.into_iter().rev() {
            for command in manifest.commands.iter() {
                let name = match taken.insert(fold(&command.name)) {
                    true => command.name.clone(),
                    false => quoted(&format!("{}:{}", manifest.id, command.name)),
                };
                all.push(Listed { name, manifest, command });
            }
        }
        Self { all, is_owner }
    }

    fn may_use(&self, listed: &Listed<'_>) -> bool {
        self.is_owner || listed.command.is_for_everyone
    }

    /// In alphabetical order.
    fn usable(&self) -> Vec<&Listed<'a>> {
        let mut usable = Vec::from_iter(self.all.iter().filter(|it| self.may_use(it)));
        usable.sort_by_cached_key(|it| fold(&it.name));
        usable
    }

    fn named(&self, typed: &str) -> Option<&Listed<'a>> {
        let typed = fold(typed.trim_start_matches('/'));
        let (id, name) = typed.rsplit_once(':').map_or((None, &*typed), |it| (Some(it.0), it.1));
        let is_of_mod = |it: &Listed<'_>| id.is_none_or(|id| fold(&it.manifest.id) == id);
        self.all.iter().find(|it| fold(&it.command.name) == name && is_of_mod(it))
    }

    fn find(&self, typed: &str) -> Result<&Listed<'a>, Problem> {
        match self.named(typed) {
            Some(found) if self.may_use(found) => Ok(found),
            Some(found) => {
                Err(Problem::new(format!("only the server's owner may use /{}", found.name)))
            }
            None => {
                let similar = suggestion(typed, self.usable().into_iter().map(|it| &*it.name));
                Err(Problem::new(format!("there is no command `{typed}`{similar}")))
            }
        }
    }

    /// The mod whose command a line names, whatever its arguments.
    pub fn addressee(&self, line: &str) -> Option<&'a Manifest> {
        Some(self.named(first_word(without_slash(line))?.0)?.manifest)
    }

    /// Reads a line, which may begin with `/`. A last argument that is text takes the rest of it.
    pub fn read(&self, line: &str) -> Result<Typed<'a>, Problem> {
        if line.len() > limits::LINE_BYTES {
            return Err(Problem::new(format!("a line has at most {} bytes", limits::LINE_BYTES)));
        }
        let line = Phrase::defused(line);
        let (name, mut rest) = first_word(without_slash(&line)).unwrap_or((HELP, ""));
        if fold(name) == HELP {
            return self.help(first_word(rest).map(|it| it.0)).map(Typed::Help);
        }
        let Listed { name, manifest, command } = self.find(name)?;
        let refusal = |why: String| Problem::new(format!("{why}: /{name}{}", command.usage()));
        let mut values = Vec::new();
        for Argument { declared, is_required } in &command.arguments {
            let is_last = values.len() + 1 == command.arguments.len();
            let (word, after) = match first_word(rest) {
                Some((_, more))
                    if is_last && declared.kind == SettingKind::Text && !more.trim().is_empty() =>
                {
                    (rest.trim(), "")
                }
                Some(next) => next,
                None if *is_required => {
                    return Err(refusal(format!("`{}` is missing", declared.name)));
                }
                None => {
                    values.push(declared.default.clone());
                    continue;
                }
            };
            let misfit = || format!("`{}` must be {}, not `{word}`", declared.name, declared.kind);
            values.push(declared.kind.read(&word.into()).ok_or_else(|| refusal(misfit()))?);
            rest = after;
        }
        match first_word(rest) {
            Some((word, _)) => Err(refusal(format!("`{word}` is one word too many"))),
            None => Ok(Typed::Command(manifest, command, values)),
        }
    }

    fn help(&self, about: Option<&str>) -> Result<Vec<String>, Problem> {
        let Some(listed) = about.map(|name| self.find(name)).transpose()? else {
            let lines = self.usable().into_iter().take(LISTED).map(Listed::summary);
            return Ok([summary_of_help()].into_iter().chain(lines).collect());
        };
        let arguments = listed.command.arguments.iter().map(|it| format!("  {}", listed.about(it)));
        Ok([listed.summary()].into_iter().chain(arguments).collect())
    }

    /// The ways in which the last word of a line may go on.
    pub fn complete(&self, line: &str) -> Vec<Completion> {
        let (mut words, mut rest) = (Vec::new(), without_slash(line));
        while let Some((word, after)) = first_word(rest).filter(|it| !it.1.is_empty()) {
            words.push(word);
            rest = after;
        }
        let (head, begun) = line.split_at(line.len() - rest.trim_start().len());
        let begun = fold(first_word(begun).map_or("", |it| it.0));
        let offer = |(word, hint): (String, String)| {
            let fits = fold(word.trim_start_matches('"')).starts_with(&begun);
            fits.then(|| Completion { line: format!("{head}{word} "), hint })
        };
        let names = self.usable().into_iter().map(|it| (it.name.clone(), it.summary()));
        let offers: Vec<_> = match words[..] {
            [] => names.chain([(HELP.into(), summary_of_help())]).collect(),
            [name] if fold(name) == HELP => names.collect(),
            [name, ref given @ ..] => {
                let Ok(listed) = self.find(name) else { return Vec::new() };
                let Some(next) = listed.command.arguments.get(given.len()) else {
                    return Vec::new();
                };
                if next.choices().is_empty() {
                    return vec![Completion { line: line.into(), hint: listed.about(next) }];
                }
                next.choices().into_iter().map(|it| (quoted(it), it.to_owned())).collect()
            }
        };
        offers.into_iter().filter_map(offer).take(LISTED).collect()
    }
}

fn without_slash(line: &str) -> &str {
    let line = line.trim_start();
    line.strip_prefix('/').unwrap_or(line)
}

fn summary_of_help() -> String {
    let help =
        Phrase::in_place_of("Lists the commands, or explains one", "@towbar", "command-help");
    format!("/{HELP} [command]  {help}")
}
