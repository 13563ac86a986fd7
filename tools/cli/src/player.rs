//! What the player's commands share: opening the catalog, and saying what a change did.

use std::sync::OnceLock;

use anyhow::Result;
use serde_json::{Value, json};
use towbar::Backend;
use towbar::catalog::text::Inert;
use towbar::catalog::{Catalog, Done, Edit, JsonFile, Problem, Runtime};

use crate::Global;
use crate::output::{Outcome, Output};

/// The home's catalog, with the game's own sources and folders.
pub fn catalog(global: &Global) -> Result<Catalog> {
    let (game, mut catalog) = (global.game()?, Catalog::open(global.home()?)?);
    // The example mods lie so in a release's archive, and in a checkout's `target`.
    let (file, text) = match &game.file {
        Some(file) => (file.clone(), game.description.to_string()),
        None => (std::env::current_exe()?.with_file_name(""), r#"{"examples": "mods"}"#.into()),
    };
    let folder = game.installed_folder().or(file.parent().map(Into::into)).unwrap_or_default();
    catalog.read_game_file(&JsonFile::parse(file.display(), text.as_bytes())?, &folder)?;
    Ok(catalog)
}

/// The same, if its active profile can be used.
pub fn open(global: &Global, output: &mut Output) -> Result<Catalog> {
    let catalog = catalog(global)?;
    catalog.refusal().cloned().map_or(Ok(()), Err)?;
    catalog.notices().iter().for_each(|notice| output.warning(notice));
    Ok(catalog)
}

pub struct Player<'a> {
    pub catalog: Catalog,
    pub global: &'a Global,
    pub output: &'a mut Output,
}

impl<'a> Player<'a> {
    /// `needs_profile` is false for a command that can get away from an unusable one.
    pub fn new(global: &'a Global, output: &'a mut Output, needs_profile: bool) -> Result<Self> {
        let game = global.game()?;
        let mut catalog = if needs_profile { open(global, output)? } else { catalog(global)? };
        crate::sandbox::check_with_game(&mut catalog, game)?;
        Ok(Self { catalog, global, output })
    }

    pub fn change(&mut self, edit: Edit) -> Result<Outcome> {
        let done = self.apply(edit)?;
        Outcome::new(true, self.tell(&[done]))
    }

    pub fn apply(&mut self, edit: Edit) -> Result<Done> {
        self.catalog
            .apply(edit)
            .map_err(|problem| anyhow::anyhow!(with_command(self.global, &problem)))
    }

    /// Prints what changes did, and returns the same as JSON.
    pub fn tell(&mut self, changes: &[Done]) -> Value {
        let notes: Vec<_> = changes.iter().flat_map(Done::notes).collect();
        notes.iter().for_each(|note| self.output.line(Inert(note)));
        let warnings: Vec<_> = changes.iter().flat_map(Done::warnings).collect();
        for warning in &warnings {
            self.output.aside(format_args!("warning: {}", with_command(self.global, warning)));
        }
        json!({
            "changed": changes.iter().any(Done::has_changed),
            "notes": notes,
            "warnings": Vec::from_iter(warnings.iter().map(|it| it.summary())),
        })
    }
}

/// A problem for a terminal, with the command that fixes it.
pub fn with_command(global: &Global, problem: &Problem) -> String {
    let get = problem
        .lacking()
        .filter(|_| has_sources(global))
        .and_then(|_| command_line(global, "mods get", Vec::new()));
    let commands = problem.fix().into_iter().chain(problem.choices());
    let commands =
        get.into_iter().chain(commands.filter_map(|fix| command_for(global, fix))).enumerate();
    commands.fold(problem.to_string(), |text, (place, command)| {
        format!("{text}\n  {}: {}", if place == 0 { "run" } else { " or" }, Inert(command))
    })
}

fn has_sources(global: &Global) -> bool {
    static IS_SO: OnceLock<bool> = OnceLock::new();
    *IS_SO.get_or_init(|| catalog(global).is_ok_and(|it| !it.sources().is_empty()))
}

fn command_for(global: &Global, fix: &Edit) -> Option<String> {
    let (verb, operands) = match fix {
        Edit::Enable(ids) => ("enable", ids.clone()),
        Edit::Disable(ids) => ("disable", ids.clone()),
        Edit::Remove(ids) => ("remove", ids.clone()),
        Edit::Restore(ids) => ("restore", ids.clone()),
        Edit::RemoveCopies(id) => ("remove --copies", vec![id.clone()]),
        Edit::Sort => ("sort", Vec::new()),
        Edit::Allow { id, .. } => ("allow", vec![id.clone()]),
        Edit::Set { id, name, value: None } => ("reset", vec![id.clone(), name.clone()]),
        Edit::Rollback { id, version: Some(version) } => {
            ("rollback --to", vec![version.clone(), id.clone()])
        }
        Edit::KeepVersion(id, Some(version)) => ("keep", vec![id.clone(), version.clone()]),
        Edit::KeepVersion(id, None) => ("keep --off", vec![id.clone()]),
        Edit::Install(paths) => {
            ("install", paths.iter().map(|it| it.display().to_string()).collect())
        }
        Edit::InstallWithOlder(paths) => {
            ("install --yes", paths.iter().map(|it| it.display().to_string()).collect())
        }
        _ => return None,
    };
    command_line(global, &format!("mods {verb}"), operands)
}

/// For the same game and home.
pub fn command_line(global: &Global, command: &str, operands: Vec<String>) -> Option<String> {
    let mut words: Vec<String> = ["towbar"].map(String::from).into();
    for (flag, path) in [("--game", &global.game), ("--home", &global.home)] {
        words.extend(path.iter().flat_map(|path| [flag.to_owned(), path.display().to_string()]));
    }
    words.extend(command.split(' ').map(String::from));
    for operand in operands {
        words.extend(
            operand.starts_with('-').then(|| "--".to_owned()).filter(|end| !words.contains(end)),
        );
        words.push(operand);
    }
    shlex::try_join(words.iter().map(String::as_str)).ok()
}

/// Reads a runtime from the command line.
pub fn runtime(text: &str) -> Result<Runtime, String> {
    match text.parse()? {
        runtime if Backend::CAN_COMPILE || runtime == Runtime::Wamr => Ok(runtime),
        _ => Err("this command was built without the cargo feature `wasmtime`".into()),
    }
}
