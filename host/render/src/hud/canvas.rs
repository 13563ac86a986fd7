//! Fills a canvas's shapes, and writes its words.

use std::sync::Arc;

use egui::emath::Rot2;
use egui::epaint::{TextShape, Vertex, WHITE_UV};
use egui::{Color32, Galley, Mesh, Painter, Pos2, Rect, TextureId, Ui, Vec2, vec2};
use towbar_stage::{Clip, Corner, Drawing, Mark, Words};

use super::{Hud, Spot, colour};

impl Hud {
    pub(super) fn paint_canvas(
        &mut self,
        spot: &Spot<'_>,
        rect: Rect,
        drawing: &Drawing,
        tint: Color32,
    ) {
        let (painter, mut mesh) = (spot.painter.with_clip_rect(rect), Mesh::default());
        let flush = |mesh: &mut Mesh, next: TextureId| {
            let done = std::mem::replace(mesh, Mesh::with_texture(next));
            painter.extend((!done.is_empty()).then(|| done.into()));
        };
        for mark in drawing.marks.iter() {
            match mark {
                Mark::Shape(corners, fill, picture) => {
                    let picture = picture.and_then(|place| drawing.pictures.get(place));
                    let texture =
                        picture.map_or(TextureId::default(), |it| self.texture(spot.ui, it));
                    if texture != mesh.texture_id {
                        flush(&mut mesh, texture);
                    }
                    let vertex = |it: &Corner| Vertex {
                        pos: rect.min + Vec2::from(it.at),
                        uv: if picture.is_some() { it.uv.into() } else { WHITE_UV },
                        color: colour(*fill) * tint,
                    };
                    add_polygon(&mut mesh, corners, vertex, 1.0 / spot.ui.pixels_per_point());
                }
                Mark::Text(words) => {
                    flush(&mut mesh, TextureId::default());
                    self.paint_words(spot.ui, &painter, rect.min, words, tint);
                }
                _ => {}
            }
        }
        flush(&mut mesh, TextureId::default());
    }

    fn paint_words(&self, ui: &Ui, painter: &Painter, origin: Pos2, words: &Words, tint: Color32) {
        let mut galley = self.lettering.lay_out(ui, &words.text, words.size, f32::INFINITY);
        let angle = words.along.map_or(0.0, |along| Vec2::from(along).angle());
        let (turn, fill) = (Rot2::from_angle(angle), colour(words.colour) * tint);
        let corner = Vec2::from(words.at) - turn * galley.size() / 2.0;
        if let Some(clip) = &words.clip {
            cut_letters(Arc::make_mut(&mut galley), clip, corner, turn);
        }
        let shadow = Color32::from_black_alpha(fill.a() / 3 * 2);
        for (shift, colour) in [(vec2(0.7, 1.0), shadow), (Vec2::ZERO, fill)] {
            painter.add(
                TextShape::new(origin + corner + shift, galley.clone(), colour).with_angle(angle),
            );
        }
    }
}

fn add_fan(mesh: &mut Mesh, vertices: impl Iterator<Item = Vertex>) {
    let first = mesh.vertices.len() as u32;
    mesh.vertices.extend(vertices);
    (first + 2..mesh.vertices.len() as u32)
        .for_each(|last| mesh.add_triangle(first, last - 1, last));
}

/// Each edge fades out over a pixel. egui's own smoothing would show the seams between pieces, and
/// make spikes of the slivers that clipping leaves.
fn add_polygon(
    mesh: &mut Mesh,
    corners: &[Corner],
    vertex: impl Fn(&Corner) -> Vertex,
    pixel: f32,
) {
    add_fan(mesh, corners.iter().map(&vertex));
    for (from, to) in
        corners.iter().zip(corners.iter().cycle().skip(1)).filter(|it| it.0.starts_edge)
    {
        let (from, to) = (vertex(from), vertex(to));
        let outwards = (to.pos - from.pos).normalized().rot90() * pixel;
        let faded =
            |it: Vertex| Vertex { pos: it.pos + outwards, color: Color32::TRANSPARENT, ..it };
        add_fan(mesh, [from, to, faded(to), faded(from)].into_iter());
    }
}

/// `corner` and `turn` put the galley on its canvas.
fn cut_letters(galley: &mut Galley, clip: &Clip, corner: Vec2, turn: Rot2) {
    for placed in &mut galley.rows {
        let start = corner + turn * placed.pos.to_vec2();
        let mesh = &mut Arc::make_mut(&mut placed.row).visuals.mesh;
        for triangle in std::mem::take(&mut mesh.indices).as_chunks::<3>().0 {
            let vertices = triangle.map(|index| mesh.vertices[index as usize]);
            let on_canvas =
                |it: Vertex| Corner::new((start + turn * it.pos.to_vec2()).into(), it.uv.into());
            let mut corners = Vec::from(vertices.map(on_canvas));
            // egui finds the letters that have colours of their own by their vertices, so whole ones keep them.
            if clip.cut(&mut corners) == 0 && !corners.is_empty() {
                mesh.indices.extend(triangle);
                continue;
            }
            let in_row = |it: &Corner| {
                let pos = (turn.inverse() * (Vec2::from(it.at) - start)).to_pos2();
                Vertex { pos, uv: it.uv.into(), color: vertices[0].color }
            };
            add_fan(mesh, corners.iter().map(in_row));
        }
    }
}
