//! All that a player's sources have.

use std::collections::{BTreeMap, HashMap};
use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;
use towbar_catalog::text::fold;
use towbar_catalog::{Listing, Manifest, OfferedNames, Problem, Progress, Row, Source};

use crate::format::Listed;
use crate::offer::Origin;
use crate::refreshing::Mirror;
use crate::{Offer, Release};

/// The indexes of a catalog's sources, at one moment. Without a source, it contacts nothing.
///
/// # Errors
/// Making one cannot fail. A source that cannot be reached, or whose index is refused, has one of
/// the [`problems`](Self::problems), and its last good index serves until that expires.
#[derive(Clone, Default)]
pub struct Sources {
    shelves: Vec<Arc<Shelf>>,
}

struct Shelf {
    source: Source,
    /// By folded id.
    offers: BTreeMap<String, Arc<Offer>>,
    /// Those that are not withdrawn, each with where its name and its other words lie in `words`.
    listed: Vec<([Range<usize>; 2], Arc<Offer>)>,
    /// In one piece, so that a search reads memory in order.
    words: String,
    problem: Option<Problem>,
}

/// An installed mod whose source has a later version, or has withdrawn this one.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Outdated {
    /// Its id.
    pub id: String,
    /// The version that is installed.
    pub installed: String,
    /// The latest one that fits the game.
    pub latest: Option<String>,
    /// Why the installed one was withdrawn, if it was.
    pub withdrawn: Option<String>,
}

impl Shelf {
    fn new(
        listing: &Listing,
        source: &Source,
        mods: Result<Vec<Listed>, Problem>,
        failure: Option<Problem>,
    ) -> Arc<Self> {
        let problem = failure.or(mods.as_ref().err().cloned());
        let origin = Arc::new(Origin { source: source.clone(), home: listing.home().into() });
        let offers =
            mods.unwrap_or_default().into_par_iter().filter_map(|it| Offer::new(it, &origin));
        let offers: BTreeMap<_, _> = offers.map(|it| (fold(it.id()), Arc::new(it))).collect();
        let mut words = String::new();
        let mut place = |text: String| {
            words += &text;
            words.len() - text.len()..words.len()
        };
        let listed = offers.values().filter(|it| it.latest().withdrawn().is_none());
        let listed = listed.map(|it| (it.words().map(&mut place), it.clone())).collect();
        Arc::new(Self {
            source: source.clone(),
            offers,
            listed,
            words,
            problem: problem.map(|it| it.within(format!("the source {}", source.name))),
        })
    }
}

impl fmt::Debug for Sources {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.counts()).finish()
    }
}

impl OfferedNames for Sources {
    fn name_of(&self, listing: &Listing, id: &str) -> Option<&str> {
        // So that the name is held to the same rules as an installed mod's.
        let offer = self.find(listing, id).filter(|it| it.latest().read_manifest(it.id()).is_ok());
        offer.map(|it| it.name())
    }
}

impl Sources {
    /// As they were last fetched. It does not use the network.
    pub fn open(listing: &Listing) -> Self {
        let shelf =
            |source| Shelf::new(listing, source, Mirror::of(listing.home(), source).read(), None);
        Self { shelves: listing.sources().iter().map(shelf).collect() }
    }

    /// Fetches what has changed in each. It waits for the network.
    pub fn refresh(listing: &Listing, progress: &Progress) -> Self {
        let shelf = |source| {
            let mirror = Mirror::of(listing.home(), source);
            match mirror.refresh(progress) {
                Ok(mods) => Shelf::new(listing, source, Ok(mods), None),
                Err(problem) => Shelf::new(listing, source, mirror.read(), Some(problem)),
            }
        };
        // One that is silent must not hold up the others.
        let shelves = std::thread::scope(|scope| {
            let threads = Vec::from_iter(
                listing.sources().iter().map(|source| scope.spawn(move || shelf(source))),
            );
            threads.into_iter().filter_map(|it| it.join().ok()).collect()
        });
        Self { shelves }
    }

    /// Whether they are still the listing's.
    pub fn are_of(&self, listing: &Listing) -> bool {
        self.shelves.iter().map(|it| &it.source).eq(listing.sources())
    }

    /// What is wrong with any of them.
    pub fn problems(&self) -> impl Iterator<Item = &Problem> {
        self.shelves.iter().filter_map(|it| it.problem.as_ref())
    }

    /// Each source, with how many mods it has.
    pub fn counts(&self) -> impl Iterator<Item = (&Source, usize)> {
        self.shelves.iter().map(|it| (&it.source, it.offers.len()))
    }

    fn on_offer(&self) -> impl Iterator<Item = &Arc<Offer>> {
        self.shelves.iter().flat_map(|it| &it.listed).map(|it| &it.1)
    }

    /// The mods that have each word, and the tag if one is given. Those with the words in their names come first.
    pub fn search(&self, text: &str, tag: Option<&str>) -> Vec<Arc<Offer>> {
        let (text, tag) = (fold(text.trim()), tag.map(str::to_lowercase));
        let has_words = |within: &str| text.split_whitespace().all(|word| within.contains(word));
        let has_tag = |it: &Offer| {
            tag.as_ref().is_none_or(|tag| it.latest().list("tags").any(|it| it == tag))
        };
        let mut ranks = [const { Vec::new() }; 3];
        for Shelf { listed, words, .. } in self.shelves.iter().map(Arc::as_ref) {
            for (places, offer) in listed {
                let [name, all] = places.clone().map(|it| &words[it]);
                if has_words(all) && has_tag(offer) {
                    ranks[usize::from(name != text) + usize::from(!has_words(name))]
                        .push(offer.clone());
                }
            }
        }
        ranks.into_iter().flatten().collect()
    }

    /// Every tag with how many mods have it, the commonest first.
    pub fn tags(&self) -> Vec<(String, usize)> {
        let mut counts = HashMap::<&str, usize>::new();
        self.on_offer()
            .flat_map(|it| it.latest().list("tags"))
            .for_each(|tag| *counts.entry(tag).or_default() += 1);
        let mut tags =
            Vec::from_iter(counts.into_iter().map(|(tag, count)| (tag.to_owned(), count)));
        tags.sort_by(|one, other| other.1.cmp(&one.1).then(one.0.cmp(&other.0)));
        tags
    }

    pub(crate) fn all_with(&self, id: &str) -> impl Iterator<Item = &Arc<Offer>> {
        let id = fold(id);
        self.shelves.iter().filter_map(move |it| it.offers.get(&id))
    }

    pub(crate) fn ids(&self) -> impl Iterator<Item = &str> {
        self.on_offer().map(|it| it.id())
    }

    /// From the source that the mod has come from or, if it never has, from the first that has it.
    pub fn find(&self, listing: &Listing, id: &str) -> Option<&Arc<Offer>> {
        self.all_with(id).find(|it| listing.origin_of(id).is_none_or(|key| key == it.source().key))
    }

    /// The later versions of an installed mod that an update may take, from the highest down.
    pub(crate) fn later<'a>(
        &'a self,
        listing: &'a Listing,
        row: &'a Row,
    ) -> impl Iterator<Item = (&'a Arc<Offer>, &'a Release, Manifest)> {
        let is_free = listing.origin_of(row.id()).is_some()
            && row.kept_version().is_none()
            && !row.is_read_only();
        let both = self.find(listing, row.id()).filter(|_| is_free).zip(row.manifest());
        both.into_iter().flat_map(move |(offer, installed)| {
            let later = offer
                .releases()
                .iter()
                .take_while(|it| it.version().as_ref() > Some(&installed.version));
            later.filter(|it| it.withdrawn().is_none()).filter_map(move |release| {
                let manifest = release
                    .read_manifest(offer.id())
                    .ok()
                    .filter(|it| listing.check_fit(it).is_ok())?;
                (manifest.version.is_release() || !installed.version.is_release())
                    .then_some((offer, release, manifest))
            })
        })
    }

    /// In load order. A mod that the player has installed by hand, or keeps at a version, has no later one.
    pub fn outdated(&self, listing: &Listing) -> Vec<Outdated> {
        let outdated = |row: &Row| {
            let (installed, offer) = (
                &row.manifest()?.version,
                listing.origin_of(row.id()).and(self.find(listing, row.id()))?,
            );
            let own = offer.releases().iter().find(|it| it.version().as_ref() == Some(installed));
            let withdrawn = own.and_then(|it| it.withdrawn.clone());
            let latest = self.later(listing, row).next().map(|it| it.2.version.to_string());
            (latest.is_some() || withdrawn.is_some()).then(|| Outdated {
                id: row.id().into(),
                installed: installed.to_string(),
                latest,
                withdrawn,
            })
        };
        listing.rows().iter().filter_map(outdated).collect()
    }
}
