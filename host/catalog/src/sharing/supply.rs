//! A server's end: the list of its mods, and a parcel of each that a client may need.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::{Arc, Mutex, PoisonError};

use digest_io::IoWrapper;
use sha2::{Digest, Sha256};
use towbar_abi::Side;

use super::lineup::{self, Lineup, Listed, Needed, PART_BYTES, Parcel, Request};
use crate::package::write_mod;
use crate::text::fold;
use crate::{ModFiles, ModKind, PlanEntry, Problem};

/// So many that have left the list are still sent, to clients that have not heard of that yet.
const EARLIER_PARCELS: usize = 16;

const REQUEST_BYTES: u64 = 1 << 10;

/// What a server has for its clients. It has its own copy of the files, and is cheap to clone.
///
/// # Errors
/// Making one fails if a mod cannot be read. An answer fails if the request is not one that a [`Joining`](crate::Joining) makes.
#[derive(Clone)]
pub struct Supply {
    lineup: Arc<[u8]>,
    /// Those of the list come first.
    parcels: Vec<Arc<Packed>>,
}

struct Packed {
    content: String,
    parcel: Parcel,
    file: Mutex<File>,
}

impl Supply {
    /// For the mods that a server runs, in order. It reads all that clients need of them, but for
    /// what an `earlier` supply has already.
    pub fn new<'a>(
        mods: impl IntoIterator<Item = &'a PlanEntry>,
        earlier: Option<&Self>,
    ) -> Result<Self, Problem> {
        let mods = Vec::from_iter(mods.into_iter().filter_map(|it| Some((it.files().ok()?, it))));
        let earlier = earlier.map_or(&[][..], |earlier| &earlier.parcels);
        let (mut required, mut listed, mut parcels) = (HashSet::new(), Vec::new(), Vec::new());
        // A mod comes after all that it requires.
        for (files, entry) in mods.into_iter().rev() {
            let manifest = files.manifest();
            let is_on = |side| manifest.sides.contains(&side);
            let (id, version) = (manifest.id.clone(), manifest.version.to_string());
            let name =
                manifest.name[..manifest.name.floor_char_boundary(lineup::WORD_BYTES)].to_owned();
            if !is_on(Side::Client) {
                listed.push(Listed { id, name, version, needed: None });
            } else if is_on(Side::Server) || required.contains(&fold(&id)) {
                required.extend(manifest.dependencies.iter().map(|(id, _)| fold(id)));
                let refusal = |problem: Problem| problem.within(format!("{id} cannot be shared"));
                let content = files.content_sha256().map_err(refusal)?;
                let known = earlier.iter().find(|it| it.content == content).cloned();
                let packed = (files.kind() != ModKind::Native)
                    .then(|| known.map_or_else(|| Packed::of(files, &content), Ok));
                let packed = packed.transpose().map_err(refusal)?;
                let needed = Needed {
                    content,
                    capabilities: manifest.capabilities.clone(),
                    settings: entry.settings().chosen_among(|it| !it.is_per_player),
                    parcel: packed.as_ref().map(|packed| packed.parcel.clone()),
                };
                listed.push(Listed { id, name, version, needed: Some(needed) });
                parcels.extend(packed);
            }
        }
        listed.reverse();
        let is_gone = |old: &&Arc<Packed>| parcels.iter().all(|it| !Arc::ptr_eq(it, old));
        let gone = Vec::from_iter(earlier.iter().filter(is_gone).take(EARLIER_PARCELS).cloned());
        let lineup = lineup::encode(&Lineup::new(listed));
        // No client would take it otherwise.
        Lineup::read(&lineup)?;
        Ok(Self { lineup: lineup.into(), parcels: [parcels, gone].concat() })
    }

    /// What a client makes a [`Joining`](crate::Joining) of.
    pub fn lineup(&self) -> &[u8] {
        &self.lineup
    }

    /// The size of all that a client can ask for.
    pub fn bytes(&self) -> u64 {
        self.parcels.iter().map(|packed| packed.parcel.bytes).sum()
    }

    /// The answer to a client's [request](crate::Joining::request): at most 256 KiB of a mod.
    pub fn answer(&self, request: &[u8]) -> Result<Vec<u8>, Problem> {
        let Request { parcel, from } = lineup::decode("a request", request, REQUEST_BYTES)?;
        let found =
            self.parcels.iter().find(|it| it.parcel.sha256 == parcel && from < it.parcel.bytes);
        let found =
            found.ok_or_else(|| Problem::new("the server does not have what was asked for"))?;
        let (mut file, mut part) =
            (found.file.lock().unwrap_or_else(PoisonError::into_inner), Vec::new());
        let read = file
            .seek(SeekFrom::Start(from))
            .and_then(|_| (&*file).take(PART_BYTES).read_to_end(&mut part));
        read.map(|_| part)
            .map_err(|cause| Problem::new(format!("the server cannot read a mod: {cause}")))
    }
}

impl Packed {
    /// The same files give the same bytes, so a download goes on after the server has restarted.
    fn of(files: &ModFiles, content: &str) -> Result<Arc<Self>, Problem> {
        let folder = std::env::temp_dir();
        let failed = &Problem::cannot::<io::Error>("write to", &folder);
        let mut file = write_mod(files, Vec::new(), tempfile::tempfile().map_err(failed)?, failed)?;
        let mut hash = IoWrapper(Sha256::new());
        let bytes =
            file.flush().and_then(|()| file.rewind()).and_then(|()| io::copy(&mut file, &mut hash));
        let parcel =
            Parcel { bytes: bytes.map_err(failed)?, sha256: hex::encode(hash.0.finalize()) };
        if files.content_sha256()? != content {
            return Err(Problem::new("its files changed while they were being read"));
        }
        Ok(Arc::new(Self { content: content.to_owned(), parcel, file: Mutex::new(file) }))
    }
}
