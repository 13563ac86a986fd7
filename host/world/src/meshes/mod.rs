//! The triangles of mesh files, and the shapes that colliders make of them. The world decodes no
//! file itself: a stage, or the game, gives it a [`MeshReader`].

mod decomposition;
mod files;
mod heights;
mod hulls;
mod shapes;
mod triangles;

use std::collections::{BTreeMap, BTreeSet};

use towbar::catalog::{Resource, Resources};
use towbar::{Host, Ledger, Level, ModIndex};

use crate::quotas::{MESH_FUEL, MESH_MEMORY, MESH_TRIANGLES};
use crate::{Object, Transform, World};
pub use shapes::{Method, MustWait, Order};

/// A mod that has spent all its fuel for meshes has it back after this many ticks.
const RECOVERY_TICKS: u64 = 1000;

/// The log tells of no more unusable meshes than this, until the mods change.
const COMPLAINTS: usize = 64;

/// Decodes the mesh at a resource path. It must not panic, and must give the same on any machine.
pub type MeshReader = fn(&Resources, &str) -> MeshFile;

/// What a [`MeshReader`] has found.
#[derive(Default)]
#[non_exhaustive]
pub struct MeshFile {
    /// Each comes after its parent.
    pub nodes: Vec<MeshNode>,
    /// Why the file cannot be used, if it cannot.
    pub flaw: Option<String>,
    /// Each path that was asked for, and what it led to.
    pub sources: Vec<(String, Option<Resource>)>,
    /// About how many bytes were read and unpacked.
    pub weight: usize,
}

/// One node of a [`MeshFile`].
#[non_exhaustive]
pub struct MeshNode {
    /// No other node of its file has it. If the file gives none, it is `#` and a number.
    pub name: String,
    /// Its parent's place in the list.
    pub parent: Option<usize>,
    /// Where it is on its parent's axes.
    pub transform: Transform,
    /// Its three axes and its origin, on the file's axes.
    pub axes: [[f32; 3]; 4],
    /// The corners of its own triangles, on its own axes.
    pub points: Vec<[f32; 3]>,
    /// Three places in `points` for each.
    pub triangles: Vec<[u32; 3]>,
}

impl MeshNode {
    /// One with no triangles yet.
    pub fn new(
        name: String,
        parent: Option<usize>,
        transform: Transform,
        axes: [[f32; 3]; 4],
    ) -> Self {
        Self { name, parent, transform, axes, points: Vec::new(), triangles: Vec::new() }
    }
}

fn ends_with(path: &str, ending: &str) -> bool {
    let tail = path.len().checked_sub(ending.len()).and_then(|start| path.get(start..));
    tail.is_some_and(|tail| tail.eq_ignore_ascii_case(ending))
}

pub fn is_gltf(path: &str) -> bool {
    ends_with(path, ".glb") || ends_with(path, ".gltf")
}

/// A picture of heights is one unit large, and takes its collider's `size`.
pub fn is_picture(path: &str) -> bool {
    ends_with(path, ".png")
}

/// Splits `Town.glb#Bridge` into the file's path and the name of one of its nodes.
///
/// ```
/// assert_eq!(towbar_world::file_and_node("a_res/Town.glb#Bridge"), ("a_res/Town.glb", Some("Bridge")));
/// assert_eq!(towbar_world::file_and_node("a_res/Car #2.glb"), ("a_res/Car #2.glb", None));
/// ```
pub fn file_and_node(path: &str) -> (&str, Option<&str>) {
    let mark = path.match_indices('#').map(|(at, _)| at).find(|&at| is_gltf(&path[..at]));
    mark.map_or((path, None), |at| (&path[..at], Some(&path[at + 1..])))
}

/// The mod that pays. None is the game.
type Payer = Option<ModIndex>;

#[derive(Default)]
pub struct Meshes {
    reader: Option<MeshReader>,
    /// By folded path.
    files: BTreeMap<String, files::File>,
    shapes: BTreeMap<shapes::Recipe, shapes::Made>,
    /// The colliders that name a mesh, and have been made.
    pub placed: BTreeMap<Object, Placed>,
    accounts: BTreeMap<Payer, Account>,
    complaints: Vec<(Payer, String)>,
    complained_of: BTreeSet<String>,
}

/// A collider that names a mesh.
#[derive(Clone, Copy, Default)]
pub struct Placed {
    /// That of the file as the shape was made from it. None if a plain cuboid stands in.
    pub digest: Option<u64>,
    /// It has come from a save, which leaves out its shape.
    pub awaits_shape: bool,
    payer: Payer,
    /// Its triangles, cells or hulls, and how many of those are hulls.
    parts: usize,
    hulls: usize,
}

#[derive(Default)]
struct Account {
    bytes: usize,
    parts: usize,
    hulls: usize,
    /// The fuel that it has spent lately.
    spent: u64,
}

impl World {
    /// Lets colliders be made from meshes, and glTF files be placed as scenes. A stage does this itself.
    pub fn set_mesh_reader(&mut self, reader: MeshReader) {
        self.meshes.reader = Some(reader);
    }
}

impl Meshes {
    pub fn has_reader(&self) -> bool {
        self.reader.is_some()
    }

    fn account(&mut self, payer: Payer) -> &mut Account {
        self.accounts.entry(payer).or_default()
    }

    fn place(&mut self, object: Object, placed: Placed) {
        self.remove(object);
        let account = self.account(placed.payer);
        account.parts += placed.parts;
        account.hulls += placed.hulls;
        self.placed.insert(object, placed);
    }

    pub fn remove(&mut self, object: Object) {
        if let Some(Placed { payer, parts, hulls, .. }) = self.placed.remove(&object) {
            let account = self.account(payer);
            account.parts -= parts;
            account.hulls -= hulls;
        }
    }

    pub fn await_shape(&mut self, object: Object, digest: Option<u64>) {
        self.place(object, Placed { digest, awaits_shape: digest.is_some(), ..Placed::default() });
    }

    /// The triangles, cells and hulls of all colliders, and how many of those are hulls.
    pub fn parts_and_hulls(&self) -> (usize, usize) {
        self.accounts.values().fold((0, 0), |sum, it| (sum.0 + it.parts, sum.1 + it.hulls))
    }

    /// For work that no mod can ask for over and over.
    pub fn restore_all_fuel(&mut self) {
        self.accounts.values_mut().for_each(|account| account.spent = 0);
    }

    fn complain(&mut self, payer: Payer, text: String) {
        if self.complained_of.len() < COMPLAINTS && self.complained_of.insert(text.clone()) {
            self.complaints.push((payer, text));
        }
    }

    /// Call it at the end of each tick.
    pub fn report<G: 'static>(&mut self, ledger: &Ledger, mods: &mut Host<G>) {
        for (&payer, account) in &mut self.accounts {
            if payer.is_some() {
                ledger.set(payer, &MESH_MEMORY, account.bytes);
                ledger.set(payer, &MESH_TRIANGLES, account.parts);
                ledger.set(payer, &MESH_FUEL, account.spent as usize);
            }
            if account.spent > 0 {
                let regained = ledger.limit(&MESH_FUEL).div_ceil(RECOVERY_TICKS);
                account.spent = account.spent.saturating_sub(regained);
            }
        }
        for (payer, text) in std::mem::take(&mut self.complaints) {
            // The server's log has the same.
            if mods.side() == towbar::Side::Server {
                mods.log(payer, Level::Warn, text);
            }
        }
    }
}
