//! One mod that a source has.

use std::cmp::Reverse;
use std::fs;
use std::path::PathBuf;
use std::sync::Arc;

use towbar_catalog::text::fold;
use towbar_catalog::{
    About, Listing, Problem, Progress, Source, Wanted, check_title, limits, write_atomically,
};

use crate::format::{Blob, Listed, Picture, Release};
use crate::transport::Wish;

/// A source, and the home that it is fetched into.
#[derive(Debug)]
pub struct Origin {
    pub source: Source,
    pub home: PathBuf,
}

/// A mod with all its versions. Its text is anyone's, so show it with no markup.
#[derive(Debug)]
pub struct Offer {
    id: String,
    releases: Vec<Release>,
    shown: usize,
    pub(crate) origin: Arc<Origin>,
}

/// Among releases that are sorted: the latest that is neither withdrawn nor a preview, or the nearest to that.
pub fn place_of_shown(releases: &[Release]) -> usize {
    let rank =
        |it: &Release| (it.withdrawn.is_some(), !it.version().is_some_and(|it| it.is_release()));
    (0..releases.len()).min_by_key(|&place| rank(&releases[place])).unwrap_or(0)
}

impl Offer {
    /// None if this Towbar can make nothing of it.
    pub(crate) fn new(Listed { id, mut releases }: Listed, origin: &Arc<Origin>) -> Option<Self> {
        check_title(&id, limits::ID_LENGTH).ok()?;
        releases.retain(|it| it.version().is_some() && it.size() <= limits::UNPACKED_BYTES);
        releases.sort_by_cached_key(|it| Reverse(it.version()));
        let shown = place_of_shown(&releases);
        (!releases.is_empty()).then(|| Self { id, releases, shown, origin: origin.clone() })
    }

    /// In lower case: its name, and all that a search looks at.
    pub(crate) fn words(&self) -> [String; 2] {
        let texts = ["name", "author", "description"].map(|key| self.latest().text(key));
        let all = texts.into_iter().chain(self.latest().list("tags")).chain([&*self.id]);
        [fold(texts[0]), fold(&Vec::from_iter(all).join("\n"))]
    }

    /// The mod's id.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// What players call it.
    pub fn name(&self) -> &str {
        Some(self.latest().text("name")).filter(|it| !it.is_empty()).unwrap_or(&self.id)
    }

    /// Where it is from.
    pub fn source(&self) -> &Source {
        &self.origin.source
    }

    /// The wish for it, from this very source.
    pub fn wanted(&self) -> Wanted {
        let mut wanted = Wanted::new(&self.id);
        wanted.source = Some(self.source().name.clone());
        wanted
    }

    /// Whether the player has it, from this source.
    pub fn is_installed(&self, listing: &Listing) -> bool {
        listing.origin_of(&self.id) == Some(&self.source().key)
            && listing.get(&self.id).is_some_and(|it| it.files().is_some())
    }

    /// The version to show. It is a preview, or withdrawn, only if all are.
    pub fn latest(&self) -> &Release {
        &self.releases[self.shown]
    }

    /// Every version, from the highest down.
    pub fn releases(&self) -> &[Release] {
        &self.releases
    }

    /// The bytes of a PNG or a JPEG file. The first call waits for the network.
    pub fn picture(&self, picture: &Picture) -> Result<Vec<u8>, Problem> {
        self.fetch(&picture.file, &picture.path())
    }

    /// The page of its latest version. The first call waits for the network.
    pub fn about(&self) -> Result<About, Problem> {
        let Some(file) = &self.latest().about else { return Ok(About::default()) };
        serde_json::from_slice(&self.fetch(file, &file.as_file("json"))?)
            .map_err(|cause| Problem::new(format!("its page is damaged: {cause}")))
    }

    fn fetch(&self, file: &Blob, path: &str) -> Result<Vec<u8>, Problem> {
        if file.size > limits::ICON_BYTES {
            return Err(Problem::new(format!(
                "{path} is larger than {} MiB",
                limits::ICON_BYTES >> 20
            )));
        }
        let kept = self.origin.home.join("cache/sources").join(&file.sha256.0);
        if let Some(bytes) = fs::read(&kept).ok().and_then(|it| file.check(it, path).ok()) {
            return Ok(bytes);
        }
        let wish = Wish { source: self.source(), path, what: path, size: file.size };
        file.check(wish.read(&Progress::default())?, path)
            .inspect(|bytes| _ = write_atomically(&kept, bytes))
    }
}
