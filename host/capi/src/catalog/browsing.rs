//! Getting mods from the catalog's sources. No function here waits for the network: each starts a
//! job, and `tb_catalog_poll` tells what has come of it.

use std::ffi::c_char;
use std::sync::Arc;

use towbar::Result;
use towbar::catalog::{Progress, Wanted};
use towbar_index::{Arrival, Browser, Offer, Proposal};

use super::reading::{describe, lend_of, lines, tb_problem};
use super::{refusal, tb_catalog};
use crate::boundary::{self, given, invalid, text};
use crate::value::tb_status;

#[derive(Default)]
pub(super) struct Browsing {
    browser: Browser,
    found: Vec<Arc<Offer>>,
    proposal: Option<Proposal>,
}

/// What a job has come to.
pub type tb_arrival = u32;
/// No job has ended.
pub const TB_ARRIVAL_NONE: tb_arrival = 0;
/// The sources have been read. Search again.
pub const TB_ARRIVAL_SOURCES: tb_arrival = 1;
/// Show the player `tb_catalog_proposal`.
pub const TB_ARRIVAL_PROPOSAL: tb_arrival = 2;
/// The mods are installed, as one change. `tb_catalog_message` tells of it.
pub const TB_ARRIVAL_INSTALLED: tb_arrival = 3;
/// Nothing has changed. `tb_last_error` has the cause.
pub const TB_ARRIVAL_FAILURE: tb_arrival = 4;

/// A place that mods come from.
#[repr(C)]
pub struct tb_source {
    pub name: *const c_char,
    pub url: *const c_char,
    /// Whether the game names it, so that the player cannot remove it.
    pub is_games: bool,
}

/// A mod that a source has, in its latest version. Its texts are anyone's, and may be empty.
#[repr(C)]
pub struct tb_offer {
    pub id: *const c_char,
    pub name: *const c_char,
    pub version: *const c_char,
    pub author: *const c_char,
    pub description: *const c_char,
    pub license: *const c_char,
    /// The name of its source.
    pub source: *const c_char,
    /// This and the next have an item on each line.
    pub tags: *const c_char,
    pub capabilities: *const c_char,
    /// The size of its download.
    pub bytes: u64,
    pub has_native_code: bool,
    /// Whether the player has it, from this source.
    pub is_installed: bool,
}

/// An installed mod that has an update, or has been withdrawn.
#[repr(C)]
pub struct tb_outdated {
    pub id: *const c_char,
    /// The version that an update would take, or null.
    pub latest: *const c_char,
    /// Why the installed one was withdrawn, or null.
    pub withdrawn: *const c_char,
}

/// What is about to be installed.
#[repr(C)]
pub struct tb_proposal {
    /// Each mod with its size and capabilities, in the player's language. It has several lines.
    pub text: *const c_char,
    /// The size of all downloads.
    pub bytes: u64,
    /// Whether it adds a capability or native code, or changes a mod's source. Never accept that unasked.
    pub needs_consent: bool,
    /// Whether it would change nothing.
    pub is_empty: bool,
}

/// Fetches what has changed in the sources. With no source, it contacts nothing.
#[unsafe(no_mangle)]
pub extern "C" fn tb_catalog_refresh_sources(catalog: Option<&mut tb_catalog>) -> tb_status {
    boundary::status(|| {
        given(catalog).map(|own| own.browsing.browser.refresh(own.catalog.listing()))
    })
}

/// The same the first time, and again once the sources are others. Call it each frame that the mods are shown.
#[unsafe(no_mangle)]
pub extern "C" fn tb_catalog_follow_sources(catalog: Option<&mut tb_catalog>) -> tb_status {
    boundary::status(|| {
        given(catalog).map(|own| own.browsing.browser.follow(own.catalog.listing()))
    })
}

impl tb_catalog {
    fn take_arrival(&mut self) -> Result<tb_arrival> {
        Ok(match self.browsing.browser.poll() {
            Some(Arrival::Sources) => {
                self.catalog.learn_names(self.browsing.browser.sources().clone());
                TB_ARRIVAL_SOURCES
            }
            Some(Arrival::Proposal(proposal)) => {
                self.browsing.proposal = Some(proposal);
                TB_ARRIVAL_PROPOSAL
            }
            Some(Arrival::Download(files)) => {
                self.last_change =
                    files.install(&mut self.catalog, &Progress::default()).map_err(refusal)?;
                TB_ARRIVAL_INSTALLED
            }
            Some(Arrival::Failure(problem)) => {
                return Err(refusal(problem.with_names(self.catalog.listing())));
            }
            _ => TB_ARRIVAL_NONE,
        })
    }
}

/// Call it each frame. It installs a download that has ended.
#[unsafe(no_mangle)]
pub extern "C" fn tb_catalog_poll(catalog: Option<&mut tb_catalog>) -> tb_arrival {
    boundary::value(|| given(catalog)?.take_arrival().map(Some)).unwrap_or(TB_ARRIVAL_FAILURE)
}

/// How far the job has come, from 0 to 1. It is -1 if there is none.
#[unsafe(no_mangle)]
pub extern "C" fn tb_catalog_progress(catalog: Option<&tb_catalog>) -> f32 {
    let activity = catalog.and_then(|own| own.browsing.browser.activity());
    activity.map_or(-1.0, |(_, progress)| progress.fraction().unwrap_or(0.0))
}

/// One of the game's sources, or then of the player's.
#[unsafe(no_mangle)]
pub extern "C" fn tb_catalog_source(
    catalog: Option<&mut tb_catalog>,
    index: usize,
) -> *const tb_source {
    lend_of(catalog, |own, strings| {
        let it = own.catalog.listing().sources().get(index)?;
        Some(tb_source {
            name: strings.keep(Some(&it.name)),
            url: strings.keep(Some(&it.url)),
            is_games: it.is_games,
        })
    })
}

/// Why a source could not be refreshed.
#[unsafe(no_mangle)]
pub extern "C" fn tb_catalog_source_problem(
    catalog: Option<&mut tb_catalog>,
    index: usize,
) -> *const tb_problem {
    lend_of(catalog, |own, strings| {
        Some(describe(own.browsing.browser.sources().problems().nth(index)?, false, strings))
    })
}

/// Finds the mods that have each of these words, and the tag unless that is empty. Returns how many.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_catalog_search(
    catalog: Option<&mut tb_catalog>,
    words: *const c_char,
    tag: *const c_char,
) -> usize {
    boundary::value(|| {
        // SAFETY: the engine's promise.
        let (own, words, tag) =
            unsafe { (&mut given(catalog)?.browsing, text(words)?, text(tag)?) };
        own.found = own.browser.sources().search(words, Some(tag).filter(|it| !it.is_empty()));
        Ok(own.found.len())
    })
}

/// A mod that the last search has found.
#[unsafe(no_mangle)]
pub extern "C" fn tb_catalog_offer(
    catalog: Option<&mut tb_catalog>,
    index: usize,
) -> *const tb_offer {
    lend_of(catalog, |own, strings| {
        let (offer, release) = own.browsing.found.get(index).map(|it| (it, it.latest()))?;
        let [version, author, description, license] =
            ["version", "author", "description", "license"]
                .map(|key| strings.keep(Some(release.text(key))));
        Some(tb_offer {
            id: strings.keep(Some(offer.id())),
            name: strings.keep(Some(offer.name())),
            version,
            author,
            description,
            license,
            source: strings.keep(Some(&offer.source().name)),
            tags: lines(strings, release.list("tags")),
            capabilities: lines(strings, release.list("capabilities")),
            bytes: release.size(),
            has_native_code: release.has_native_code(),
            is_installed: offer.is_installed(own.catalog.listing()),
        })
    })
}

/// An installed mod that is out of date, in load order.
#[unsafe(no_mangle)]
pub extern "C" fn tb_catalog_outdated(
    catalog: Option<&mut tb_catalog>,
    index: usize,
) -> *const tb_outdated {
    lend_of(catalog, |own, strings| {
        let it = own
            .browsing
            .browser
            .sources()
            .outdated(own.catalog.listing())
            .into_iter()
            .nth(index)?;
        let [id, latest, withdrawn] =
            [Some(it.id), it.latest, it.withdrawn].map(|it| strings.keep(it.as_deref()));
        Some(tb_outdated { id, latest, withdrawn })
    })
}

/// Asks for a proposal that gets a mod and all that it needs. An empty `id` is all that the profile
/// lacks. An empty `source` is the one that the mod has come from, or else the first that has it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_catalog_get(
    catalog: Option<&mut tb_catalog>,
    id: *const c_char,
    source: *const c_char,
) -> tb_status {
    boundary::status(|| {
        // SAFETY: the engine's promise.
        let (own, id, source) = unsafe { (given(catalog)?, text(id)?, text(source)?) };
        let listing = own.catalog.listing();
        own.browsing.browser.get(listing, Wanted::typed(listing, id, source));
        Ok(())
    })
}

/// Asks for a proposal that updates a mod, or with an empty `id`, all.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tb_catalog_update(
    catalog: Option<&mut tb_catalog>,
    id: *const c_char,
) -> tb_status {
    boundary::status(|| {
        // SAFETY: the engine's promise.
        let (own, id) = (given(catalog)?, unsafe { text(id) }?);
        own.browsing
            .browser
            .update(own.catalog.listing(), Vec::from_iter((!id.is_empty()).then(|| id.into())));
        Ok(())
    })
}

/// The proposal that waits for the player's answer, or null.
#[unsafe(no_mangle)]
pub extern "C" fn tb_catalog_proposal(catalog: Option<&mut tb_catalog>) -> *const tb_proposal {
    lend_of(catalog, |own, strings| {
        let it = own.browsing.proposal.as_ref()?;
        let text = lines(strings, it.lines(own.catalog.listing()).into_iter().map(|line| line.0));
        Some(tb_proposal {
            text,
            bytes: it.bytes(),
            needs_consent: it.needs_consent(),
            is_empty: it.is_empty(),
        })
    })
}

/// Begins to download the proposal.
#[unsafe(no_mangle)]
pub extern "C" fn tb_catalog_accept(catalog: Option<&mut tb_catalog>) -> tb_status {
    boundary::status(|| {
        let own = &mut given(catalog)?.browsing;
        own.proposal
            .take()
            .map(|it| own.browser.download(it))
            .ok_or_else(|| invalid("there is no proposal"))
    })
}

/// Gives up the proposal and every job. A download goes on from where it was, the next time.
#[unsafe(no_mangle)]
pub extern "C" fn tb_catalog_cancel(catalog: Option<&mut tb_catalog>) -> tb_status {
    boundary::status(|| {
        let own = &mut given(catalog)?.browsing;
        own.proposal = None;
        own.browser.cancel();
        Ok(())
    })
}
