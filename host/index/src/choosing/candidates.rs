//! The versions of one mod that could be used, with the one that is preferred first.

use std::sync::Arc;

use towbar_catalog::text::{fold, suggestion};
use towbar_catalog::{Listing, Manifest, Row, Version, Wanted};

use crate::{Offer, Release, Sources};

pub struct Candidate {
    pub manifest: Manifest,
    /// None for the one that is installed.
    pub from: Option<(Arc<Offer>, Release)>,
}

/// What is asked of a mod.
#[derive(Clone)]
pub enum Wish {
    /// It is on, and must go on loading.
    Stay,
    Get(Wanted),
    /// Its latest version that fits the rest.
    Update,
    /// Its very latest, to learn why that does not fit.
    Latest,
}

pub struct Candidates {
    pub name: String,
    pub all: Vec<Candidate>,
    /// Why there are no others.
    pub limits: Vec<String>,
}

impl Candidates {
    pub fn of(sources: &Sources, listing: &Listing, id: &str, wish: Option<&Wish>) -> Self {
        let row = listing.get(id).filter(|it| it.manifest().is_some());
        let name =
            row.map(Row::name).or(sources.find(listing, id).map(|it| it.name())).unwrap_or(id);
        let mut found = Self { name: name.into(), all: Vec::new(), limits: Vec::new() };
        let wanted = if let Some(Wish::Get(wanted)) = wish { wanted } else { &Wanted::new(id) };
        if wanted.source.is_none() {
            found.all.extend(
                row.and_then(Row::manifest)
                    .map(|it| Candidate { manifest: it.clone(), from: None }),
            );
        }
        match row {
            Some(row) if wanted.source.is_none() && wanted.version.is_none() => {
                found.add_later(sources, listing, row)
            }
            _ => found.add_offered(sources, listing, wanted),
        }
        let exact = wanted.version.as_ref().and_then(|it| it.parse::<Version>().ok());
        found.all.sort_by_key(
            |Candidate { manifest: Manifest { version, .. }, from }| match wish {
                Some(Wish::Update | Wish::Latest) => (from.is_none(), false, false),
                _ => (Some(version) != exact.as_ref(), from.is_some(), !version.is_release()),
            },
        );
        found
    }

    fn add_later(&mut self, sources: &Sources, listing: &Listing, row: &Row) {
        let later = sources.later(listing, row);
        self.all.extend(later.map(|(offer, release, manifest)| Candidate {
            manifest,
            from: Some((offer.clone(), release.clone())),
        }));
        let (name, offer) = (&self.name, sources.all_with(row.id()).next());
        if let Some(version) = row.kept_version() {
            self.limits.push(format!("this profile keeps {name} at {version}"));
        } else if let Some(offer) = offer.filter(|_| listing.origin_of(row.id()).is_none()) {
            let source = &offer.source().name;
            self.limits.push(format!("{name} did not come from a source, so it is replaced only if you get it from {source} by name"));
        }
    }

    fn add_offered(
        &mut self,
        sources: &Sources,
        listing: &Listing,
        Wanted { id, source, .. }: &Wanted,
    ) {
        let offer = match source {
            Some(name) => sources.all_with(id).find(|it| fold(&it.source().name) == fold(name)),
            None => sources.find(listing, id),
        };
        let Some(offer) = offer else {
            return self.limits.push(match (source, sources.all_with(id).next()) {
                (Some(source), _) => format!("the source {source} has no mod `{id}`"),
                (_, Some(other)) => format!(
                    "{id} stays with the source that it came from, which does not have it now, so get it from {} by name if you trust that",
                    other.source().name
                ),
                _ => format!("no source has a mod `{id}`{}", suggestion(id, sources.ids())),
            });
        };
        for release in offer.releases() {
            let usable = release
                .read_manifest(offer.id())
                .and_then(|it| listing.check_fit(&it).map(|()| it));
            let title = format!("{} {}", self.name, release.text("version"));
            match (release.withdrawn(), usable) {
                (Some(""), _) => self.limits.push(format!("{title} has been withdrawn")),
                (Some(why), _) => self.limits.push(format!("{title} has been withdrawn ({why})")),
                (_, Err(why)) => {
                    self.limits.push(format!("{title} cannot be used, since {}", why.message()))
                }
                (_, Ok(manifest)) => self
                    .all
                    .push(Candidate { manifest, from: Some((offer.clone(), release.clone())) }),
            }
        }
    }
}
