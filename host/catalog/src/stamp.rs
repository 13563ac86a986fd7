//! Which mods a save or a replay was made with, how a plan differs from those, and matching them.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::text::fold;
use crate::{
    Catalog, CodeFile, Done, Edit, Listing, Manifest, ModFiles, ModKind, Place, Plan, Problem,
};

/// One build of a mod.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[non_exhaustive]
pub struct Stamp {
    /// Its id.
    pub id: String,
    /// Its version, as its manifest has it.
    pub version: String,
    /// [The hash of its files](ModFiles::sha256). Empty if that is not known.
    pub sha256: String,
}

/// A way in which a plan is not what a save was made with.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
#[non_exhaustive]
pub enum Mismatch {
    /// The save has a mod that will not load.
    #[non_exhaustive]
    Missing {
        /// The save's.
        saved: Stamp,
    },
    /// The save lacks a mod that will.
    #[non_exhaustive]
    Added {
        /// The plan's.
        now: Stamp,
    },
    /// The save was made without a mod that will load, but has kept its data.
    #[non_exhaustive]
    Returning {
        /// The plan's.
        now: Stamp,
    },
    /// The mod's files are others.
    #[non_exhaustive]
    Changed {
        /// The save's.
        saved: Stamp,
        /// The plan's.
        now: Stamp,
    },
    /// The mods that both have are in another order.
    Reordered,
}

impl ModFiles {
    /// Its id, version and hash. This reads all its files.
    pub fn stamp(&self) -> Stamp {
        Stamp { sha256: self.sha256().unwrap_or_default(), ..Stamp::unhashed(self.manifest()) }
    }
}

impl Stamp {
    #[doc(hidden)]
    pub fn unhashed(Manifest { id, version, .. }: &Manifest) -> Self {
        Self { id: id.clone(), version: version.to_string(), sha256: String::new() }
    }

    /// Whether these are that very build's files.
    pub fn is_of(&self, files: &ModFiles) -> bool {
        files.manifest().version.to_string() == self.version && files.stamp() == *self
    }

    /// A mod that has left a running game before any save may never have been hashed.
    #[doc(hidden)]
    pub fn may_be(&self, build: &Self) -> bool {
        self == build
            || (self.sha256.is_empty() && (&self.id, &self.version) == (&build.id, &build.version))
    }

    fn find_in<'a>(&self, all: &'a [Self]) -> Option<&'a Self> {
        all.iter().find(|other| fold(&other.id) == fold(&self.id))
    }
}

impl Plan {
    /// How the mods that will load differ from those of a save, which also has `dormant` ones.
    /// A plan cannot tell which mods the game will refuse. A [listing](Listing::mismatches) can.
    pub fn mismatches(&self, saved: &[Stamp], dormant: &[Stamp]) -> Vec<Mismatch> {
        let may_run = |files: &&Arc<ModFiles>| {
            let allowed = |it: &CodeFile| self.check_library(&files.manifest().id, it.sha256()?);
            files.kind() != ModKind::Native || files.library().is_some_and(|it| allowed(it).is_ok())
        };
        let loading = self.entries().iter().filter_map(|it| it.files().ok()).filter(may_run);
        Mismatch::between(&Vec::from_iter(loading.map(|files| files.stamp())), saved, dormant)
    }
}

impl Mismatch {
    /// How the mods that load `now` differ from those of a save, which also has `dormant` ones.
    pub fn between(now: &[Stamp], saved: &[Stamp], dormant: &[Stamp]) -> Vec<Self> {
        let of_saved = saved.iter().cloned().filter_map(|saved| match saved.find_in(now) {
            None => Some(Mismatch::Missing { saved }),
            Some(now) => {
                (!saved.may_be(now)).then(|| Mismatch::Changed { saved, now: now.clone() })
            }
        });
        let added = now.iter().filter(|it| it.find_in(saved).is_none());
        let shared = |own: &[Stamp], other: &[Stamp]| {
            Vec::from_iter(own.iter().filter_map(|it| Some(fold(&it.find_in(other)?.id))))
        };
        of_saved
            .chain(added.cloned().map(|now| match now.find_in(dormant) {
                Some(_) => Mismatch::Returning { now },
                None => Mismatch::Added { now },
            }))
            .chain((shared(saved, now) != shared(now, saved)).then_some(Mismatch::Reordered))
            .collect()
    }
}

impl Listing {
    /// How the mods that will load differ from those of a save. One that cannot load is no difference.
    pub fn mismatches(&self, saved: &[Stamp], dormant: &[Stamp]) -> Vec<Mismatch> {
        let loading = self.rows().iter().filter(|row| row.will_load());
        let now = Vec::from_iter(loading.filter_map(|row| Some(row.files()?.stamp())));
        Mismatch::between(&now, saved, dormant)
    }

    /// That very build, whether it is installed or in the store.
    pub fn build(&self, wanted: &Stamp) -> Option<Arc<ModFiles>> {
        self.builds(&wanted.id).find(|files| wanted.is_of(files)).cloned()
    }

    /// The installed one, and then the latest to leave.
    fn builds(&self, id: &str) -> impl Iterator<Item = &Arc<ModFiles>> {
        let row = self.get(id);
        let kept = row.into_iter().flat_map(|row| row.kept()).chain(self.removed());
        let kept = kept.filter_map(|kept| kept.found.files.as_ref().ok());
        let own = row.into_iter().flat_map(|row| row.files().into_iter().chain(&row.installed));
        let all = own.chain(kept);
        all.filter(move |files| files.manifest().id == id)
    }

    /// With no hash, it stands for the first build of its version.
    fn hashed(&self, wanted: &Stamp) -> Stamp {
        let is_it = |files: &&Arc<ModFiles>| Stamp::unhashed(files.manifest()) == *wanted;
        self.builds(&wanted.id).find(is_it).map_or_else(|| wanted.clone(), |files| files.stamp())
    }
}

impl Catalog {
    /// Switches to a copy of the active profile that has just these mods, in this order. Their
    /// versions come from the store, and the other profiles keep theirs. It returns the changes, and the mods that are not to be had.
    pub fn match_mods(
        &mut self,
        profile: &str,
        wanted: &[Stamp],
    ) -> Result<(Vec<Done>, Vec<Stamp>), Problem> {
        let wanted = &Vec::from_iter(wanted.iter().map(|it| self.listing().hashed(it)));
        // It may be the name of a save, which can be longer than that of a profile, or have a colon.
        let profile = String::from_iter(profile.replace(':', " ").chars().take(50));
        let profile = profile.trim_end_matches(['.', ' ']);
        let numbered = (2..).map(|number| format!("{profile} {number}"));
        let is_free = |name: &String| self.profiles().iter().all(|it| fold(it) != fold(name));
        let name =
            [profile.to_owned()].into_iter().chain(numbered).find(is_free).unwrap_or_default();
        let mut done = vec![
            self.apply(Edit::CopyProfile(self.profile().into(), name.clone()))?,
            self.apply(Edit::SwitchProfile(name))?,
        ];
        let installed =
            |catalog: &Self, stamp: &Stamp| catalog.listing().get(&stamp.id)?.files().cloned();
        for stamp in wanted {
            let is_there = installed(self, stamp).is_some_and(|files| stamp.is_of(&files));
            if !is_there && self.listing().build(stamp).is_some() {
                let is_removed = self.reading().copies_of(&stamp.id).is_empty();
                done.push(self.apply(if is_removed {
                    Edit::BringBack
                } else {
                    Edit::KeepBuild
                }(stamp.clone()))?);
            }
        }
        let lacking =
            wanted.iter().filter(|it| !installed(self, it).is_some_and(|files| it.is_of(&files)));
        let lacking = lacking.cloned().collect();
        let on = Vec::from_iter(
            wanted.iter().filter(|it| installed(self, it).is_some()).map(|it| it.id.clone()),
        );
        let rows = self.listing().rows().iter().filter(|row| row.is_enabled());
        let off = rows.filter(|row| on.iter().all(|id| fold(id) != fold(row.id())));
        let off = Vec::from_iter(off.map(|row| row.id().to_owned()));
        let moves = on.iter().zip(1..).map(|(id, at)| Edit::Move(vec![id.clone()], Place::At(at)));
        let turns = [
            (!off.is_empty()).then_some(Edit::Disable(off)),
            (!on.is_empty()).then(|| Edit::Enable(on.clone())),
        ];
        for edit in moves.chain(turns.into_iter().flatten()) {
            done.extend(Some(self.apply(edit)?).filter(Done::has_changed));
        }
        Ok((done, lacking))
    }
}

impl fmt::Display for Stamp {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.id, self.version)
    }
}

impl fmt::Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Missing { saved } => {
                write!(f, "{saved} is in the save, but will not load: its data lies dormant")
            }
            Self::Returning { now } => write!(f, "{now} is back, and gets its dormant data"),
            Self::Added { now } => write!(f, "{now} is not in the save"),
            Self::Changed { saved, now } if saved.version == now.version => {
                write!(f, "{now} has other files than when the game was saved")
            }
            Self::Changed { saved, now } => write!(f, "the save has {saved}, not {}", now.version),
            Self::Reordered => f.write_str("the save has its mods in another order"),
        }
    }
}
