//! What kind of game it is: `@one_side` and `@no_ticks`, before an `api` line.

use towbar_abi::Genre;

use super::Checker;
use super::attributes::{Place, marked};
use crate::model::Origin;

impl Checker<'_> {
    /// It comes before any function is checked.
    pub(super) fn read_genre(&mut self) {
        for source in self.sources {
            let preamble = &source.tree.preamble;
            self.attributes(
                preamble,
                if source.origin == Origin::Game { Place::Api } else { Place::ModApi },
            );
            let marks = ["one_side", "no_ticks"].map(|name| marked(preamble, name));
            let earlier = self.model.genre;
            self.model.genre = Genre::new(
                earlier.has_one_side || marks[0].is_some(),
                earlier.has_no_ticks || marks[1].is_some(),
            );
            let has_world =
                self.sources.iter().any(|it| it.built_in && it.tree.name.text == "world");
            for mark in marks.into_iter().flatten().filter(|_| has_world) {
                let message = format!("a game with the world cannot be `@{}`", mark.text);
                self.errors
                    .error(mark.span, message)
                    .help("the world ticks, on a server and its clients");
            }
        }
    }

    /// Takes from `core` what this game does not have, so that no SDK shows it.
    pub(super) fn fit_core_to_genre(&mut self) {
        let (genre, core) = (self.model.genre, &mut self.model.apis[0]);
        core.absent_hooks =
            core.hooks.extract_if(.., |hook| genre.lacks(&core.name, &hook.name)).collect();
        core.hooks
            .iter_mut()
            .filter(|_| genre.has_one_side)
            .for_each(|hook| hook.rules.side = None);
    }
}
