//! Commands: a typed line is checked against the manifests, and goes to the mod that declares it.

use serde::{Deserialize, Serialize};
use towbar_abi::{ErrorKind, Result, Side};
use towbar_catalog::text::suggestion;
use towbar_catalog::{Command, Commands, Completion, Setting, SettingValue, Translations, Typed};

use super::Host;
use crate::idl::hooks;
use crate::{Call, ModIndex, quotas};

/// What a line of a reply counts for beside its text.
const LINE_COST: usize = 64;

/// Who has given a command.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sender {
    /// The game's lasting id for the player. None for a terminal or a tool.
    pub player: Option<String>,
    /// Whether it is their server, or their own game. Only then may they use every command.
    pub is_owner: bool,
}

impl Sender {
    /// The owner, who is none of the players.
    pub const TERMINAL: Self = Self { player: None, is_owner: true };
}

/// What to show whoever has given a command. [Translate](Self::translated) it for them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize, Serialize)]
#[non_exhaustive]
pub struct Reply {
    /// What the mod has replied, or the help that was asked for.
    pub lines: Vec<String>,
    /// Why it was not carried out.
    pub refusal: Option<String>,
}

impl Reply {
    /// One that only says why not.
    pub fn refused(why: impl Into<String>) -> Self {
        Self { lines: Vec::new(), refusal: Some(why.into()) }
    }

    /// The same, in words.
    pub fn translated(mut self, translations: &Translations) -> Self {
        let mut budget = Translations::FRAME_BUDGET;
        for text in self.lines.iter_mut().chain(&mut self.refusal) {
            *text = translations.translate_within(text, &mut budget).into_owned();
        }
        self
    }
}

/// The command that a mod is carrying out.
pub struct RunningCommand {
    pub sender: Option<String>,
    addressee: ModIndex,
    declared: Command,
    values: Vec<SettingValue>,
    replies: Vec<String>,
}

impl RunningCommand {
    pub fn argument(&self, name: &str) -> Result<(&Setting, &SettingValue)> {
        let all = self.declared.arguments.iter().map(|it| &it.declared);
        all.clone().zip(&self.values).find(|it| it.0.name == name).ok_or_else(|| {
            let similar = suggestion(name, all.map(|it| &*it.name));
            ErrorKind::NotFound.because(format!("the command has no argument `{name}`{similar}"))
        })
    }
}

impl Call<'_> {
    pub(crate) fn command(&mut self) -> Result<&mut RunningCommand> {
        self.charge(2000)?;
        let (caller, running) = (self.caller(), self.side.command.as_deref_mut());
        running.filter(|it| it.addressee == caller).ok_or_else(|| {
            ErrorKind::WrongTime.because("there is a command only within `command_given`")
        })
    }

    pub(crate) fn reply_to_command(&mut self, text: &str) -> Result {
        self.command()?;
        self.ledger().take(self.caller(), &quotas::REPLIES, text.len() + LINE_COST)?;
        self.command()?.replies.push(text.to_owned());
        Ok(())
    }
}

impl<G: 'static> Host<G> {
    fn commands(&self, is_owner: bool) -> Commands<'_> {
        let files = self.prepared.mods.iter().filter_map(|it| it.files());
        Commands::of(files.map(|it| it.manifest()), is_owner)
    }

    /// Carries out a line such as `/give 100`, between ticks. `/help` lists what the sender may use.
    /// Each has fuel of its own, so limit how often a player on another computer may give one.
    ///
    /// ```
    /// # use towbar::{Host, Prepared, Sender, Side, catalog::Plan};
    /// # let (mut game, prepared) = ((), Prepared::new(&Plan::default(), towbar::idl::api()));
    /// # let mut mods = Host::new(Side::Server, &prepared);
    /// let reply = mods.command(&mut game, "/fly", &Sender::TERMINAL);
    /// assert_eq!(reply.refusal.unwrap(), "there is no command `fly`");
    /// ```
    pub fn command(&mut self, game: &mut G, line: &str, sender: &Sender) -> Reply {
        self.require_no_call();
        let (name, id, declared, values) = match self.commands(sender.is_owner).read(line) {
            Ok(Typed::Command(manifest, command, values)) => {
                (manifest.name.clone(), manifest.id.clone(), command.clone(), values)
            }
            Ok(Typed::Help(lines)) => return Reply { lines, refusal: None },
            Err(problem) => return Reply::refused(problem.message()),
        };
        let Some(addressee) =
            self.find(&id).filter(|&it| self.is_running(it) && self.has_entered(it))
        else {
            return Reply::refused(format!("{name} is not running here"));
        };
        let hook = hooks::CommandGiven { name: declared.name.clone() };
        let (sender, replies) = (sender.player.clone(), Vec::new());
        self.side.command =
            Some(RunningCommand { sender, addressee, declared, values, replies }.into());
        let request = self.begin_request(None);
        let (answer, failure) = self.catching(|host| host.call(game, addressee, &hook));
        let lines = self.side.command.take().map(|it| it.replies).unwrap_or_default();
        self.end_request(game, request);
        let refusal = match answer {
            _ if !self.is_running(addressee) => Some(format!("{name} has been stopped")),
            None => failure.or(Some(format!("{name} has no hook `command_given`"))),
            Some(()) => failure,
        };
        Reply { lines, refusal }
    }

    /// Whether a line is for a mod that has only a client. A client gives it to its own
    /// [`command`](Self::command), and sends any other to the server.
    pub fn is_command_for_client(&self, line: &str) -> bool {
        self.commands(true).addressee(line).is_some_and(|it| !it.sides.contains(&Side::Server))
    }

    /// The ways in which the last word of a line may go on, for a console.
    pub fn complete_command(&self, line: &str, is_owner: bool) -> Vec<Completion> {
        self.commands(is_owner).complete(line)
    }
}
