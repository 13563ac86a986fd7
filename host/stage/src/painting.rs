//! Gathers a frame's meshes into as few draw calls as can be, within each mod's budget.

use std::collections::BTreeSet;
use std::rc::Rc;
use std::sync::Arc;

use glam::Affine3A;
use rustc_hash::FxHashMap;
use towbar::ModIndex;

use crate::batches::Tinted;
use crate::media::{Clip, MeshData};
use crate::numbers::linear;
use crate::{Draw, MeshCopy, Pattern, Primitive, Show, materials};

/// What one mod may draw in a frame, and the game too, since mods can place any number of its meshes.
/// Each part of a mesh is a piece, and so is each node, bone and track of an animation that is worked out.
const OF_ONE: Load = Load { triangles: 8_000_000, pieces: 262_144, draws: 4096 };

/// The pieces then fit in the largest buffer that every graphics card has.
const OF_ALL: Load = Load { triangles: 64_000_000, pieces: 2_000_000, draws: 32_768 };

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
    by_owner: FxHashMap<Option<ModIndex>, Load>,
    in_all: Load,
    overdrawn: BTreeSet<ModIndex>,
}

#[derive(Default)]
struct Load {
    triangles: usize,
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
            mesh.parts.len(),
        ));
        if self.draws < most.draws { count } else { 0 }
    }
}

fn rows(matrix: Affine3A) -> [[f32; 4]; 3] {
    let columns = matrix.to_cols_array_2d();
    [0, 1, 2].map(|row| columns.map(|column| column[row]))
}

impl Painter {
    pub fn paint(&mut self, mesh: &MeshData, brush: &Brush<'_>, copies: &[Tinted]) {
        let posing = mesh.bone_count
            + brush.pose.map_or(0, |(clip, _)| clip.tracks.len() + mesh.at_rest.len());
        let own = self.by_owner.entry(brush.owner).or_default();
        let room = own.room(&OF_ONE, mesh, posing).min(self.in_all.room(&OF_ALL, mesh, posing));
        self.overdrawn.extend(brush.owner.filter(|_| room < copies.len()));
        let copies = &copies[..room.min(copies.len())];
        if copies.is_empty() {
            return;
        }
        let posed = brush.pose.map(|(clip, time)| mesh.pose(clip, time));
        let (pose, known) = (posed.as_ref().unwrap_or(&mesh.at_rest), self.groups.len());
        let first_bones = Vec::from_iter(mesh.skins.iter().map(|skin| {
            self.bones.extend(skin.iter().map(|&(node, unbind)| rows(pose[node] * unbind)));
            (self.bones.len() - skin.len()) as i32
        }));
        for part in &mesh.parts {
            let (inner, first_bone) = match part.skin {
                Some(skin) => (Affine3A::IDENTITY, first_bones[skin]),
                None => (pose[part.node], -1),
            };
            let (draw, drawn) = self.group(&part.primitive, brush);
            for (place, [red, green, blue, opacity]) in copies {
                let matrix = place.matrix() * inner;
                // A mirror turns triangles inside out.
                draw.surface.is_two_sided |= matrix.matrix3.determinant() < 0.0;
                let rgb = [*red, *green, *blue];
                let [red, green, blue] = if rgb == [1.0; 3] { rgb } else { linear(rgb) };
                let tint = [red, green, blue, opacity.min(1.0)];
                drawn.extend(matrix.is_finite().then(|| MeshCopy {
                    rows: rows(matrix),
                    tint,
                    first_bone,
                }));
            }
        }
        for load in [self.by_owner.entry(brush.owner).or_default(), &mut self.in_all] {
            load.triangles += copies.len() * mesh.triangles;
            load.pieces += copies.len() * mesh.parts.len() + posing;
            load.draws += self.groups.len() - known;
        }
    }

    fn group(
        &mut self,
        primitive: &Arc<Primitive>,
        brush: &Brush<'_>,
    ) -> &mut (Draw, Vec<MeshCopy>) {
        let material = brush.material.map_or(0, |it| Rc::as_ptr(it).addr());
        let key = (Arc::as_ptr(primitive).addr(), material, brush.pattern as u8);
        let place = *self.places.entry(key).or_insert_with(|| {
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
        });
        &mut self.groups[place]
    }

    /// Each mod that has gone over its budget, with a line for the log.
    pub fn overdrawn(&self) -> impl Iterator<Item = (ModIndex, String)> {
        let Load { triangles, pieces, draws } = OF_ONE;
        self.overdrawn.iter().map(move |&owner| {
            let own =
                format!("{triangles} triangles, {pieces} parts and bones, and {draws} draw calls");
            let text = format!(
                "not all is drawn: a mod has {own} in a frame, and all mods about 8 times that"
            );
            (owner, text)
        })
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
