//! The console's lines, whether the server is here or elsewhere.

use towbar::Reply;
use towbar::catalog::Completion;
use towbar_net::{Heard, is_command};

use super::{News, Running};

impl Running {
    pub fn say(&mut self, line: &str) {
        let heard = match (&mut self.visit, &mut self.session) {
            (Some(visit), _) => return visit.client.say(line),
            (_, Some(session)) if is_command(line) => {
                let reply = session.command(line);
                self.note_play();
                Heard::Reply(reply.unwrap_or_else(|error| Reply::refused(error.message())))
            }
            _ => Heard::Chat(Some("You".into()), line.into()),
        };
        self.pass_on_heard(heard);
    }

    pub(super) fn pass_on_heard(&mut self, heard: Heard) {
        let heard = match heard {
            Heard::Reply(reply) => Heard::Reply(reply.translated(&self.translations())),
            chat => chat,
        };
        self.news.send(News::Heard(heard)).ok();
    }

    /// With their hints translated.
    pub fn complete(&mut self, line: String) -> Vec<Completion> {
        let (is_owner, translations) =
            (self.visit.is_none() || self.hosting.is_some(), self.translations());
        let all = self.with_client(|_, mods| mods.complete_command(&line, is_owner));
        let mut all = all.filter(|_| is_command(&line)).unwrap_or_default();
        all.iter_mut().for_each(|it| it.hint = translations.translate(&it.hint).into_owned());
        all
    }
}
