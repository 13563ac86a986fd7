//! Gathers a frame's meshes into as few draw calls as can be, within each mod's budget.

use std::collections::BTreeSet;
use std::rc::Rc;
use std::sync::Arc;

use glam::Affine3A;
use rustc_hash::FxHashMap;
use towbar::{Host, Ledger, Level, ModIndex};

use crate::batches::Tinted;
use crate::media::{Clip, MeshData, Pose};
use crate::numbers::linear;
use crate::quotas::{DRAW_CALLS, MESH_PARTS, TRIANGLES};
use crate::{Draw, MeshCopy, Pattern, Primitive, Show, materials};

/// All mods together may draw this many times what one may.
const SHARES: usize = 8;

/// So many fit in the largest buffer that every graphics card has.
const ALL_PIECES: usize = 2_000_000;

/// Blending morph targets counts as one part for so many vectors that it writes.
const BLENDED_PER_PART: usize = 16;

pub struct Brush<'a> {
    pub owner: Option<ModIndex>,
    pub material: Option<&'a materials::Shared>,
    pub pattern: Pattern,
    pub pose: Option<(&'a Clip, f32)>,
}

impl Brush<'_> {
    pub const PLAIN: Self =
        Self { owner: None, material: None, pattern: Pattern::None, pose: None };
}

#[derive(Default)]
pub struct Painter {
    groups: Vec<(Draw, Vec<MeshCopy>)>,
    /// By the addresses of the triangles and the material, and the pattern.
    places: FxHashMap<(usize, usize, u8), usize>,
    bones: Vec<[[f32; 4]; 3]>,
    /// The game's own meshes have a mod's share, since mods can place any number of them.
    most_of_one: Load,
    most_of_all: Load,
    by_owner: FxHashMap<Option<ModIndex>, Load>,
    in_all: Load,
    overdrawn: BTreeSet<ModIndex>,
}

#[derive(Default)]
struct Load {
    triangles: usize,
    /// Each part of a mesh, and each node, bone and track of an animation that is worked out.
    pieces: usize,
    draws: usize,
}

impl Load {
    /// How many copies of a mesh can be added within `most`, once its pose has been worked out.
    fn room(&self, most: &Self, mesh: &MeshData, posing: usize) -> usize {
        let fitting =
            |most: usize, used: usize, each: usize| most.saturating_sub(used) / each.max(1);
        let count = fitting(most.triangles, self.triangles, mesh.triangles).min(fitting(
            most.pieces,
            self.pieces + posing,
            mesh.instance_count,
        ));
        if self.draws < most.draws { count } else { 0 }
    }
}

fn rows(matrix: Affine3A) -> [[f32; 4]; 3] {
    let columns = matrix.to_cols_array_2d();
    [0, 1, 2].map(|row| columns.map(|column| column[row]))
}

fn mirrors(matrix: Affine3A) -> bool {
    matrix.matrix3.determinant() < 0.0
}

impl Painter {
    pub fn new(ledger: &Ledger) -> Self {
        let [triangles, pieces, draws] = [&TRIANGLES, &MESH_PARTS, &DRAW_CALLS]
            .map(|quota| usize::try_from(ledger.limit(quota)).unwrap_or(usize::MAX));
        let most_of_all = Load {
            triangles: triangles.saturating_mul(SHARES),
            pieces: ALL_PIECES,
            draws: draws.saturating_mul(SHARES),
        };
        Self { most_of_one: Load { triangles, pieces, draws }, most_of_all, ..Self::default() }
    }

    pub fn paint(&mut self, mesh: &MeshData, brush: &Brush<'_>, copies: &[Tinted]) {
        let posing = mesh.bone_count
            + brush.pose.map_or(0, |(clip, _)| clip.tracks.len() + mesh.nodes.len());
        let copies = self.fitting(mesh, brush.owner, posing, copies);
        if copies.is_empty() {
            return;
        }
        let posed = brush.pose.map(|(clip, time)| mesh.pose(&clip.tracks, time));
        let blending = posed.as_ref().map_or(0, |pose| {
            let morphs = mesh.parts.iter().filter_map(|part| part.morph_in(pose));
            morphs.map(|(morph, weights)| morph.cost(weights)).sum::<usize>() / BLENDED_PER_PART
        });
        let (copies, known) =
            (self.fitting(mesh, brush.owner, posing + blending, copies), self.groups.len());
        if !copies.is_empty() {
            self.paint_parts(mesh, posed.as_ref().unwrap_or(&mesh.at_rest), brush, copies);
        }
        let blending = if copies.is_empty() { 0 } else { blending };
        for load in [self.by_owner.entry(brush.owner).or_default(), &mut self.in_all] {
            load.triangles += copies.len() * mesh.triangles;
            load.pieces += copies.len() * mesh.instance_count + posing + blending;
            load.draws += self.groups.len() - known;
        }
    }

    /// As many of `copies` as their owner has room for.
    fn fitting<'a>(
        &mut self,
        mesh: &MeshData,
        owner: Option<ModIndex>,
        posing: usize,
        copies: &'a [Tinted],
    ) -> &'a [Tinted] {
        let own = self.by_owner.entry(owner).or_default();
        let shared_room = self.in_all.room(&self.most_of_all, mesh, posing);
        let room = own.room(&self.most_of_one, mesh, posing).min(shared_room);
        self.overdrawn.extend(owner.filter(|_| room < copies.len()));
        &copies[..room.min(copies.len())]
    }

    fn paint_parts(&mut self, mesh: &MeshData, pose: &Pose, brush: &Brush<'_>, copies: &[Tinted]) {
        let bone = |&(node, unbind): &(usize, Affine3A)| pose.matrices[node] * unbind;
        let first_bones = Vec::from_iter(mesh.skins.iter().map(|skin| {
            self.bones.extend(skin.iter().map(bone).map(rows));
            (self.bones.len() - skin.len()) as i32
        }));
        for part in &mesh.parts {
            let (inner, first_bone) = match part.skin {
                Some(skin) => (Affine3A::IDENTITY, first_bones[skin]),
                None => (pose.matrices[part.node], -1),
            };
            let root_bone = part.skin.and_then(|skin| mesh.skins[skin].first());
            let bones_mirror = root_bone.map(bone).is_some_and(mirrors);
            let blended = part.morph_in(pose).map(|(it, weights)| Arc::new(it.blended(weights)));
            let (primitive, mut groups) = (blended.as_ref().unwrap_or(&part.primitive), [None; 2]);
            for &instance in part.instances.iter() {
                let inner = inner * instance;
                for (place, [red, green, blue, opacity]) in copies {
                    let matrix = place.matrix() * inner;
                    let is_mirrored = mirrors(matrix) != bones_mirror;
                    let group = *groups[usize::from(is_mirrored)].get_or_insert_with(|| {
                        self.group(
                            if is_mirrored { primitive.reversed() } else { primitive },
                            brush,
                        )
                    });
                    let rgb = [*red, *green, *blue];
                    let [red, green, blue] = if rgb == [1.0; 3] { rgb } else { linear(rgb) };
                    let tint = [red, green, blue, opacity.min(1.0)];
                    let copy = MeshCopy { rows: rows(matrix), tint, first_bone };
                    self.groups[group].1.extend(matrix.is_finite().then_some(copy));
                }
            }
        }
    }

    /// Its place in `groups`.
    fn group(&mut self, primitive: &Arc<Primitive>, brush: &Brush<'_>) -> usize {
        let material = brush.material.map_or(0, |it| Rc::as_ptr(it).addr());
        let key = (Arc::as_ptr(primitive).addr(), material, brush.pattern as u8);
        *self.places.entry(key).or_insert_with(|| {
            let surface = brush
                .material
                .map_or_else(|| primitive.surface.clone(), |it| it.borrow().surface());
            let draw = Draw {
                primitive: primitive.clone(),
                surface,
                pattern: brush.pattern,
                copies: 0..0,
            };
            self.groups.push((draw, Vec::new()));
            self.groups.len() - 1
        })
    }

    /// Tells the ledger what each mod has drawn, and the log which ones have gone over.
    pub fn report<G: 'static>(&self, mods: &mut Host<G>) {
        for (&owner, load) in &self.by_owner {
            mods.ledger().set(owner, &TRIANGLES, load.triangles);
            mods.ledger().set(owner, &MESH_PARTS, load.pieces);
            mods.ledger().set(owner, &DRAW_CALLS, load.draws);
        }
        let Load { triangles, pieces, draws } = self.most_of_one;
        for &owner in &self.overdrawn {
            let text = format!(
                "not all is drawn: in a frame a mod has {triangles} triangles, {pieces} parts and \
                 bones, and {draws} draw calls (the quotas `triangles`, `mesh_parts` and \
                 `draw_calls`), and all mods together about {SHARES} times that"
            );
            mods.log_folded(owner, Level::Warn, &text);
        }
    }

    pub fn finish(self) -> Show {
        let mut show = Show { bones: self.bones, ..Show::default() };
        for (draw, copies) in self.groups.into_iter().filter(|(_, copies)| !copies.is_empty()) {
            let first = show.copies.len() as u32;
            show.copies.extend(copies);
            show.draws.push(Draw { copies: first..show.copies.len() as u32, ..draw });
        }
        show
    }
}
