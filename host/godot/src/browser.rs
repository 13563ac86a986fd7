//! Getting mods from the catalog's sources, for the mods screen.

use std::cell::RefCell;

use godot::prelude::*;
use serde_json::{Value, json};
use towbar::catalog::text::file_size;
use towbar::catalog::{Edit, Problem, Progress, Source, Wanted};
use towbar_index::{Arrival, Browser, Proposal};

use crate::catalog::{TowbarCatalog, outcome, refusal};
use crate::values::from_json;

/// No method waits for the network. Each starts a job, and `poll` tells what has come of it.
#[derive(GodotClass)]
#[class(no_init, base = RefCounted)]
pub struct TowbarBrowser {
    catalog: Gd<TowbarCatalog>,
    browser: RefCell<Browser>,
    proposal: RefCell<Option<Proposal>>,
}

impl TowbarBrowser {
    fn with<T>(&self, work: impl FnOnce(&mut Browser, &mut towbar::catalog::Catalog) -> T) -> T {
        work(&mut self.browser.borrow_mut(), &mut self.catalog.bind().catalog.borrow_mut())
    }
}

#[godot_api]
impl TowbarBrowser {
    #[func]
    fn of(catalog: Gd<TowbarCatalog>) -> Gd<Self> {
        Gd::from_object(Self { catalog, browser: RefCell::default(), proposal: RefCell::default() })
    }

    /// Call it each frame that the mods are shown. The first call refreshes the sources. It returns null, or one of:
    /// `sources`; a `proposal` as text, with `is_empty` and `needs_consent`; and the `outcome` of a change.
    #[func]
    fn poll(&self) -> Variant {
        from_json(&self.with(|browser, catalog| {
            browser.follow(catalog.listing());
            match browser.poll() {
                Some(Arrival::Sources) => {
                    catalog.learn_names(browser.sources().clone());
                    json!({ "sources": true })
                }
                Some(Arrival::Proposal(it)) => {
                    let text = Vec::from_iter(it.lines(catalog.listing()).into_iter().map(|line| line.0)).join("\n");
                    let news = json!({ "proposal": text, "is_empty": it.is_empty(), "needs_consent": it.needs_consent() });
                    self.proposal.replace(Some(it));
                    news
                }
                Some(Arrival::Download(it)) => json!({ "outcome": outcome(it.install(catalog, &Progress::default()), catalog) }),
                Some(Arrival::Failure(problem)) => json!({ "outcome": outcome(Err(problem), catalog) }),
                _ => Value::Null,
            }
        }))
    }

    /// How far the job has come, from 0 to 1. It is -1 if there is none.
    #[func]
    fn get_progress(&self) -> f32 {
        self.browser.borrow().activity().map_or(-1.0, |it| it.1.fraction().unwrap_or(0.0))
    }

    #[func]
    fn refresh(&self) {
        self.with(|browser, catalog| browser.refresh(catalog.listing()));
    }

    /// The `count` of mods that have these words, and the tag unless that is empty. Then the first so many `mods`,
    /// all `tags`, the sources' `problems`, and the `updates` by id.
    #[func]
    fn search(&self, words: String, tag: String, most: u32) -> Variant {
        from_json(&self.with(|browser, catalog| {
            let (sources, listing) = (browser.sources(), catalog.listing());
            let found = sources.search(&words, Some(&*tag).filter(|it| !it.is_empty()));
            let mods = found.iter().take(most as usize).map(|offer| {
                let [version, author, description] = ["version", "author", "description"].map(|key| offer.latest().text(key));
                json!({
                    "id": offer.id(), "name": offer.name(), "version": version, "author": author, "description": description,
                    "source": offer.source().name, "size": file_size(offer.latest().size()), "is_installed": offer.is_installed(listing),
                })
            });
            let updates = sources.outdated(listing).into_iter().filter_map(|it| Some((it.id, it.latest?)));
            json!({
                "count": found.len(),
                "mods": Value::from_iter(mods),
                "tags": Value::from_iter(sources.tags().into_iter().map(|it| it.0)),
                "problems": Value::from_iter(sources.problems().map(Problem::summary)),
                "updates": Value::from_iter(updates),
            })
        }))
    }

    /// Asks for a proposal that gets a mod and all that it needs. An empty id is all that the profile lacks.
    /// An empty source is the one that the mod has come from, or else the first that has it.
    #[func]
    fn get_mod(&self, id: String, source: String) {
        self.with(|browser, catalog| {
            browser.get(catalog.listing(), Wanted::typed(catalog.listing(), &id, &source))
        });
    }

    /// Asks for a proposal that updates a mod, or with an empty id, all.
    #[func]
    fn update(&self, id: String) {
        self.with(|browser, catalog| {
            browser.update(catalog.listing(), Vec::from_iter((!id.is_empty()).then_some(id)))
        });
    }

    /// Begins to download the last proposal.
    #[func]
    fn accept(&self) {
        self.proposal.take().into_iter().for_each(|it| self.browser.borrow_mut().download(it));
    }

    #[func]
    fn cancel(&self) {
        self.browser.borrow_mut().cancel();
    }

    /// `key` is the last line of its public key file. This and the next return what a change to the catalog does.
    #[func]
    fn add_source(&self, name: String, url: String, key: String) -> Variant {
        match Source::new(&name, &url, &key, "".as_ref()) {
            Ok(source) => self.catalog.bind().apply(Edit::AddSource(source)),
            Err(problem) => refusal(problem.summary()),
        }
    }

    #[func]
    fn remove_source(&self, name: String) -> Variant {
        self.catalog.bind().apply(Edit::RemoveSource(name))
    }
}
