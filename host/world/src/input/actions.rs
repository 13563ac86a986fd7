//! The input actions that the game and its mods define, and what each is bound to.

use std::collections::BTreeMap;

use serde::Deserialize;
use towbar::catalog::text::{fold, suggestion};
use towbar::{ErrorKind, ModIndex, Result};

use super::Input;
use super::controls::control_name;
use crate::changes::Change;
use crate::definitions::DEFINITION_BYTES;
use crate::fields::Blamed;
use crate::fields::require_name;
use crate::roster::Source;
use crate::{World, invalid, quotas};

const BINDINGS: usize = 16;

#[derive(Clone)]
pub struct Action {
    pub name: String,
    pub bindings: Vec<String>,
}

/// By folded name.
pub type Actions = BTreeMap<String, Action>;

#[derive(Default)]
pub struct Definitions {
    /// The game's own, and then what the player has bound.
    game: Actions,
    chosen: BTreeMap<String, Vec<String>>,
    by_mod: BTreeMap<ModIndex, Actions>,
    in_files: Actions,
    from_server: Actions,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with `actions`")]
struct ActionsFile {
    #[serde(rename = "$schema")]
    _schema: Option<String>,
    actions: BTreeMap<String, Vec<String>>,
}

fn controls(typed: &[impl AsRef<str>]) -> Result<Vec<String>> {
    if typed.len() > BINDINGS {
        return Err(invalid(format!("an action has at most {BINDINGS} bindings")));
    }
    typed.iter().map(|typed| control_name(typed.as_ref()).map_err(invalid)).collect()
}

pub fn add_action(to: &mut Actions, mod_id: &str, name: &str, bindings: &[String]) -> Result {
    require_name(name)?;
    let action = Action { name: format!("{mod_id}.{name}"), bindings: controls(bindings)? };
    if to.contains_key(&fold(&action.name)) {
        return Err(invalid(format!("the action `{}` is already defined", action.name)));
    }
    to.insert(fold(&action.name), action);
    Ok(())
}

impl Input {
    pub fn define_for_mod(&mut self, owner: ModIndex, actions: Actions) {
        self.definitions.by_mod.insert(owner, actions);
    }

    pub fn follow_mods(&mut self, goes_on: impl Fn(ModIndex) -> bool) {
        self.definitions.by_mod.retain(|&owner, _| goes_on(owner));
    }

    pub fn take_from_server(&mut self, actions: Vec<(String, Vec<String>)>) {
        let keyed = |(name, bindings): (String, Vec<String>)| {
            Some((fold(&name), Action { name, bindings: controls(&bindings).ok()? }))
        };
        self.definitions.from_server = actions.into_iter().filter_map(keyed).collect();
        self.gather();
    }

    fn gather(&mut self) {
        let Definitions { game, chosen, by_mod, in_files, from_server } = &self.definitions;
        let all = [from_server, in_files].into_iter().chain(by_mod.values()).chain([game]);
        self.actions = Actions::new();
        all.for_each(|actions| self.actions.extend(actions.clone()));
        for (key, action) in &mut self.actions {
            chosen.get(key).inspect(|bindings| action.bindings.clone_from(bindings));
        }
    }

    pub fn find(&self, name: &str) -> Result<(&String, &Action)> {
        let found =
            self.actions.get_key_value(name).or_else(|| self.actions.get_key_value(&fold(name)));
        found.ok_or_else(|| {
            let similar = suggestion(name, self.actions.values().map(|action| &*action.name));
            ErrorKind::NotFound.because(format!("there is no input action `{name}`{similar}"))
        })
    }
}

impl World {
    /// Adds an input action of the game's own, with its default bindings.
    pub fn define_action(&mut self, name: &str, bindings: &[&str]) -> Result {
        let action = Action { name: name.to_owned(), bindings: controls(bindings)? };
        self.input.definitions.game.insert(fold(name), action);
        self.input.gather();
        Ok(())
    }

    /// Binds an action as the player has chosen, whether or not its mod is running. None gives it its own back.
    pub fn bind(&mut self, action: &str, bindings: Option<&[&str]>) -> Result {
        match bindings {
            Some(bindings) => {
                self.input.definitions.chosen.insert(fold(action), controls(bindings)?)
            }
            None => self.input.definitions.chosen.remove(&fold(action)),
        };
        self.input.gather();
        Ok(())
    }

    /// Every input action with what it is bound to, in alphabetical order.
    pub fn actions(&self) -> impl Iterator<Item = (&str, &[String])> {
        self.input.actions.values().map(|action| (&*action.name, &*action.bindings))
    }

    pub(crate) fn read_actions(&mut self) -> Result<(), Blamed> {
        let mut by_mod: BTreeMap<String, Actions> = BTreeMap::new();
        for resource in self.roster.files("actions") {
            let Source { file, owner: Some(owner), .. } = self.roster.read(resource.path())? else {
                continue;
            };
            let blame = |problem| (Some(owner.clone()), problem);
            for (name, bindings) in file.read::<ActionsFile>().map_err(blame)?.actions {
                let own = by_mod.entry(owner.clone()).or_default();
                (self.ledger.allows(&quotas::DEFINITIONS, (own.len() + 1) * DEFINITION_BYTES))
                    .and_then(|()| add_action(own, &owner, &name, &bindings))
                    .map_err(|error| blame(file.problem(&["actions", &name], error.message())))?;
            }
        }
        self.input.definitions.in_files = by_mod.into_values().flatten().collect();
        self.input.gather();
        Ok(())
    }

    /// A client must know the actions of mods that run on the server alone.
    pub(crate) fn tell_actions(&mut self) {
        let actions = self.mods_actions();
        self.objects.log.note_change(|| actions);
    }

    pub(crate) fn mods_actions(&self) -> Change<'static> {
        let all = self.input.definitions.by_mod.values().flat_map(Actions::values);
        Change::Actions(all.map(|it| (it.name.clone(), it.bindings.clone())).collect())
    }
}
