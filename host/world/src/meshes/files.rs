//! Mesh files, each read once for all the colliders and scenes that name it.

use std::sync::Arc;

use sha2::{Digest, Sha256};
use towbar::Ledger;
use towbar::catalog::Resource;
use towbar::catalog::text::fold;

use super::{MeshFile, MeshNode, Meshes, Payer};
use crate::quotas::MESH_MEMORY;
use crate::roster::Roster;

/// For each byte that decoding has unpacked.
const BYTE_FUEL: u64 = 4;

/// For the search for a path like one that is missing.
const MISS_FUEL: u64 = 1_000_000;

const NODE_BYTES: usize = 512;

pub struct File {
    sources: Vec<(String, Option<Resource>)>,
    content: Result<Arc<Content>, String>,
    payer: Payer,
    bytes: usize,
}

pub struct Content {
    pub nodes: Vec<MeshNode>,
    /// Of all that a shape is made from.
    pub digest: u64,
    /// What decoding it has unpacked.
    pub weight: usize,
}

impl File {
    fn is_current(&self, roster: &Roster) -> bool {
        self.sources.iter().all(|(path, then)| match (roster.resources().get(path), then) {
            (Some(now), Some(then)) => now.is(then),
            (now, then) => now.is_none() && then.is_none(),
        })
    }
}

fn digest_of(nodes: &[MeshNode]) -> u64 {
    let (mut hash, mut bytes) = (Sha256::new(), Vec::new());
    for MeshNode { name, axes, points, triangles, .. } in nodes {
        bytes.clear();
        bytes.extend_from_slice(name.as_bytes());
        let counts = [name.len(), points.len(), triangles.len()].map(|count| count as u32);
        let floats = axes.as_flattened().iter().chain(points.as_flattened()).map(|it| it.to_bits());
        for word in floats.chain(triangles.as_flattened().iter().copied()).chain(counts) {
            bytes.extend_from_slice(&word.to_le_bytes());
        }
        hash.update(&bytes);
    }
    hash.finalize().first_chunk().copied().map_or(0, u64::from_le_bytes)
}

/// The reader may be a game's own.
fn is_sound(nodes: &[MeshNode]) -> bool {
    nodes.iter().enumerate().all(|(place, node)| {
        node.parent.is_none_or(|parent| parent < place)
            && node.triangles.as_flattened().iter().all(|&it| (it as usize) < node.points.len())
    })
}

impl Meshes {
    /// The error is the rest of a sentence. `asker` pays for the work, and the file's mod for the memory.
    pub fn file(
        &mut self,
        (roster, ledger): (&Roster, &Ledger),
        asker: Payer,
        path: &str,
    ) -> Result<Arc<Content>, String> {
        let reader = self.reader.ok_or("this game does not read meshes")?;
        if let Err(missing) = roster.resource(path) {
            self.account(asker).spent += MISS_FUEL;
            return Err(missing.message().to_owned());
        }
        let key = fold(path);
        if let Some(known) = self.files.get(&key).filter(|it| it.is_current(roster)) {
            return known.content.clone();
        }
        self.drop_files(|known, _| *known == key);
        let MeshFile { nodes, flaw, sources, weight } = reader(roster.resources(), path);
        self.account(asker).spent += weight as u64 * BYTE_FUEL;
        let payer = roster.owner_of(path);
        let size = |it: &MeshNode| NODE_BYTES + 12 * (it.points.len() + it.triangles.len());
        let bytes = nodes.iter().map(size).sum();
        let content = match flaw {
            Some(flaw) => Err(flaw),
            None if !is_sound(&nodes) => Err("it is damaged".into()),
            None => self
                .require_room(ledger, payer, bytes)
                .map(|()| Arc::new(Content { digest: digest_of(&nodes), nodes, weight })),
        };
        let bytes = if content.is_ok() { bytes } else { 0 };
        self.account(payer).bytes += bytes;
        self.files.insert(key, File { sources, content: content.clone(), payer, bytes });
        content
    }

    pub(super) fn has_read(&self, path: &str) -> bool {
        self.files.contains_key(&fold(path))
    }

    /// Drops what nothing uses, if there is no room otherwise.
    pub(super) fn require_room(
        &mut self,
        ledger: &Ledger,
        payer: Payer,
        bytes: usize,
    ) -> Result<(), String> {
        let fits = |own: &mut Self| ledger.allows(&MESH_MEMORY, own.account(payer).bytes + bytes);
        if fits(self).is_err() {
            self.drop_unused_shapes(|it| it == payer);
        }
        if fits(self).is_err() {
            let is_idle =
                |it: &File| it.content.as_ref().is_ok_and(|it| Arc::strong_count(it) == 1);
            self.drop_files(|_, file| file.payer == payer && is_idle(file));
        }
        fits(self).map_err(|why| why.message().to_owned())
    }

    fn drop_files(&mut self, is_unwanted: impl Fn(&String, &File) -> bool) {
        for (_, file) in self.files.extract_if(.., |path, file| is_unwanted(path, file)) {
            self.accounts.entry(file.payer).or_default().bytes -= file.bytes;
        }
    }

    /// Forgets the files that have changed, and what was wrong with any.
    pub fn follow_mods(&mut self, roster: &Roster) {
        self.drop_files(|_, file| file.content.is_err() || !file.is_current(roster));
        self.drop_unused_shapes(|payer| {
            payer.is_some_and(|it| roster.numbered(it).is_none_or(|it| !it.is_running))
        });
        self.complained_of.clear();
    }
}
