//! Gathers a frame's meshes into as few draw calls as can be, within each mod's budget.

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
const TRIANGLES: usize = 8_000_000;
const PIECES: usize = 262_144;
const DRAWS: usize = 4096;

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
    used: FxHashMap<Option<ModIndex>, Used>,
}

#[derive(Default)]
struct Used {
    triangles: usize,
    pieces: usize,
    draws: usize,
    is_over: bool,
}

fn rows(matrix: Affine3A) -> [[f32; 4]; 3] {
    let columns = matrix.to_cols_array_2d();
    [0, 1, 2].map(|row| columns.map(|column| column[row]))
}

impl Painter {
    pub fn paint(&mut self, mesh: &MeshData, brush: &Brush<'_>, copies: &[Tinted]) {
        let copies = &copies[..self.afford(mesh, brush, copies.len())];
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
        self.used.entry(brush.owner).or_default().draws += self.groups.len() - known;
    }

    /// How many of these copies fit in what is left of their mod's budget.
    fn afford(&mut self, mesh: &MeshData, brush: &Brush<'_>, wanted: usize) -> usize {
        let used = self.used.entry(brush.owner).or_default();
        used.pieces += mesh.bone_count
            + brush.pose.map_or(0, |(clip, _)| clip.tracks.len() + mesh.at_rest.len());
        let room = |most: usize, used: usize, each: usize| most.saturating_sub(used) / each.max(1);
        let fitting = room(TRIANGLES, used.triangles, mesh.triangles).min(room(
            PIECES,
            used.pieces,
            mesh.parts.len(),
        ));
        let count = if used.draws < DRAWS { fitting.min(wanted) } else { 0 };
        used.triangles += count * mesh.triangles;
        used.pieces += count * mesh.parts.len();
        used.is_over |= count < wanted;
        count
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
        let text = || {
            format!(
                "not all is drawn: a mod has {TRIANGLES} triangles, {PIECES} parts and bones, and {DRAWS} draw calls in a frame"
            )
        };
        self.used
            .iter()
            .filter(|(_, used)| used.is_over)
            .filter_map(move |(owner, _)| Some(((*owner)?, text())))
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
