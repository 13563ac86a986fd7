//! Mods from the player's sources: finding them, and getting or updating them.

mod offer_page;
mod proposal;
mod results;
mod sources;

use std::collections::HashMap;
use std::sync::Arc;

use towbar::catalog::{Listing, Problem};
use towbar_index::{Activity, Arrival, Browser, Offer, Outdated};

use crate::Manager;
use crate::dialogs::Dialog;
use crate::later::Later;
use crate::mod_page::ModPage;
use crate::words::say;
use crate::worker::{Job, Told};

pub use proposal::ask as ask_for_proposal;
pub use sources::SourcesForm;

/// The installed mods that have an update or were withdrawn, by id.
pub type Updates = HashMap<String, Outdated>;

#[derive(Default)]
pub struct Browse {
    pub browser: Browser,
    pub updates: Updates,
    search: String,
    tag: Option<String>,
    tags: Vec<(String, usize)>,
    found: Vec<Arc<Offer>>,
    chosen: Option<Arc<Offer>>,
    screenshot: usize,
    /// By the hash of the zip that each tells of.
    pages: Later<String, Result<ModPage, Problem>>,
}

impl Browse {
    pub fn find_updates(&mut self, listing: &Listing) {
        self.updates = self
            .browser
            .sources()
            .outdated(listing)
            .into_iter()
            .map(|it| (it.id.clone(), it))
            .collect();
    }

    /// What to call the job that is under way.
    pub fn label(&self) -> Option<String> {
        Some(say(match self.browser.activity()?.0 {
            Activity::Refreshing => "refreshing",
            Activity::Choosing => "choosing",
            Activity::Downloading => "downloading",
        }))
    }

    fn search(&mut self) {
        self.found = self.browser.sources().search(&self.search, self.tag.as_deref());
        let is_chosen = |it: &&Arc<Offer>| {
            self.chosen
                .as_ref()
                .is_some_and(|old| old.id() == it.id() && old.source() == it.source())
        };
        self.chosen = self.found.iter().find(is_chosen).or(self.found.first()).cloned();
    }
}

impl Manager {
    pub(crate) fn take_arrivals(&mut self) {
        let Some(shown) = self.shown.clone() else { return };
        while let Some(arrival) = self.browse.browser.poll() {
            let note = |key| Ok(Told { notes: vec![say(key)], ..Told::default() });
            match arrival {
                Arrival::Proposal(it) if it.is_empty() => {
                    self.messages.tell(
                        note("nothing-to-get")
                            .map(|told| Told { warnings: it.warnings().to_vec(), ..told }),
                    );
                }
                Arrival::Proposal(it) => self.dialog = Some(Dialog::Proposal(it)),
                Arrival::Download(it) => self.worker.send(Job::Install(it)),
                Arrival::Failure(problem) => {
                    self.messages.tell(Err(problem.with_names(&shown.listing)))
                }
                Arrival::Cancelled => self.messages.tell(note("cancelled")),
                _ => {
                    (self.browse.tags, self.browse.pages) =
                        (self.browse.browser.sources().tags(), Later::default());
                    self.worker.send(Job::LearnNames(self.browse.browser.sources().clone()));
                    self.thumbnails.forget_offers();
                    self.browse.search();
                    self.browse.find_updates(&shown.listing);
                    self.list.follow(&shown.listing, &self.browse.updates);
                }
            }
        }
    }
}
