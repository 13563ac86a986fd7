//! Draws a [`Show`]: shadows, the scene in high range, and then bloom and tone.

mod lamps;
mod passes;
mod pipelines;
mod readback;
mod targets;
mod uploads;
mod views;

use bytemuck::{bytes_of, cast_slice};
use glam::Vec3;
use serde::{Deserialize, Serialize};
use towbar_stage::{Blend, Draw, Show, Surface};
use wgpu::{Device, Queue, RenderPass, TextureView};

use lamps::Lamps;
pub use passes::over;
use pipelines::{Pipelines, Variant};
pub use readback::Readback;
use targets::Targets;
use uploads::{Buffers, Uploads};
use views::{CASCADES, View};

/// How much work a picture is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Quality {
    /// Half the resolution and coarse shadows, for a machine that draws in software.
    Fast,
    /// Full resolution, with smooth edges.
    Fine,
}

impl Quality {
    fn samples(self) -> u32 {
        if self == Self::Fine { 4 } else { 1 }
    }

    fn shadow_side(self) -> u32 {
        if self == Self::Fine { 2048 } else { 1024 }
    }
}

/// Draws meshes, lights, particles, lines, shadows and the sky.
///
/// ```
/// use towbar_render::{Quality, Renderer};
/// use towbar_stage::Show;
///
/// /// A game would keep the renderer, since that holds the meshes and textures on the card.
/// fn frame(device: &wgpu::Device, queue: &wgpu::Queue, quality: Quality, show: &Show) -> wgpu::TextureView {
///     Renderer::new(device, queue, quality).draw(show, [1920, 1080])
/// }
/// ```
///
/// # Errors
/// Drawing cannot fail. The stage has put placeholders where files were damaged, and has cut a frame to what a card can hold.
pub struct Renderer {
    device: Device,
    queue: Queue,
    /// It may change between frames.
    pub quality: Quality,
    pipelines: Pipelines,
    uploads: Uploads,
    targets: Option<Targets>,
    /// In the last frame.
    pub draw_calls: usize,
}

/// A draw, with all that the card has of it.
struct Ready<'a> {
    draw: &'a Draw,
    buffers: Buffers,
    material: wgpu::BindGroup,
    /// A ball around all its copies, where that is worth working out.
    ball: Option<(Vec3, f32)>,
}

impl Renderer {
    /// One that draws on the game's own device.
    pub fn new(device: &Device, queue: &Queue, quality: Quality) -> Self {
        let (pipelines, uploads) = (Pipelines::new(device, quality), Uploads::new(device, queue));
        Self {
            device: device.clone(),
            queue: queue.clone(),
            quality,
            pipelines,
            uploads,
            targets: None,
            draw_calls: 0,
        }
    }

    /// The picture is in sRGB, in a format that does not say so, as egui wants it.
    pub fn draw(&mut self, show: &Show, size: [u32; 2]) -> TextureView {
        let size = size.map(|side| {
            (side >> u32::from(self.quality == Quality::Fast))
                .clamp(1, self.device.limits().max_texture_dimension_2d)
        });
        let kept = self.targets.take().filter(|targets| targets.size == size);
        let targets =
            kept.unwrap_or_else(|| Targets::new(&self.device, &self.pipelines, self.quality, size));
        let mut ready = Vec::from_iter(
            show.draws.iter().map(|draw| self.uploads.ready(draw, show, &self.pipelines)),
        );
        self.uploads.forget_unused();
        let eye = Vec3::from(show.eye.position);
        let order = |it: &Ready<'_>| {
            let place = show.copies[it.draw.copies.start as usize].rows.map(|row| row[3]);
            let distance = eye.distance(it.ball.map_or(place.into(), |ball| ball.0)) as i64;
            if it.is_solid() { (false, distance) } else { (true, -distance) }
        };
        ready.sort_by_cached_key(order);
        let (copies, bones) =
            (self.uploads.vertices(cast_slice(&show.copies)), self.uploads.bones(&show.bones));
        let views = View::all(&show.eye, &show.daylight, size, self.quality);
        let lamps = Lamps::seen(&show.lamps, eye, views[0].globals.projection());
        let lamps = self.uploads.uniform(bytes_of(&lamps));
        let [seen, near, far] = views.map(|view| {
            let uniform = self.uploads.uniform(bytes_of(&view.globals));
            (view, self.pipelines.bind_view(&uniform, &bones, &lamps))
        });
        let mut encoder = self.device.create_command_encoder(&Default::default());
        self.draw_calls = 0;
        let lights: [_; CASCADES] = [near, far];
        for ((view, group), layer) in lights.iter().zip(&targets.shadows) {
            let mut pass = passes::shadow(&mut encoder, layer);
            pass.set_bind_group(0, group, &[]);
            pass.set_vertex_buffer(1, copies.slice(..));
            for it in ready.iter().filter(|it| it.is_solid() && view.sees(it.ball)) {
                self.issue(
                    &mut pass,
                    it,
                    Variant::Shadow { is_cut: it.draw.surface.blend == Blend::CutOut },
                );
            }
        }
        let mut pass = passes::scene(&mut encoder, &targets);
        pass.set_bind_group(0, &seen.1, &[]);
        pass.set_bind_group(2, &targets.shadow_group, &[]);
        pass.set_vertex_buffer(1, copies.slice(..));
        ready.retain(|it| seen.0.sees(it.ball));
        let (solid, clear) = ready.split_at(ready.partition_point(Ready::is_solid));
        solid.iter().for_each(|it| self.issue(&mut pass, it, it.variant()));
        pass.set_pipeline(self.pipelines.get(Variant::Sky));
        pass.draw(0..3, 0..1);
        clear.iter().for_each(|it| self.issue(&mut pass, it, it.variant()));
        self.draw_particles(&mut pass, show);
        self.draw_lines(&mut pass, show);
        drop(pass);
        passes::finish(&mut encoder, &targets, &mut self.pipelines);
        self.queue.submit([encoder.finish()]);
        self.targets.insert(targets).picture.clone()
    }

    fn issue(&mut self, pass: &mut RenderPass<'_>, it: &Ready<'_>, variant: Variant) {
        pass.set_pipeline(self.pipelines.get(variant));
        pass.set_bind_group(1, &it.material, &[]);
        pass.set_vertex_buffer(0, it.buffers.vertices.slice(..));
        pass.set_vertex_buffer(2, it.buffers.second_uvs.slice(..));
        pass.set_index_buffer(it.buffers.indices.slice(..), wgpu::IndexFormat::Uint32);
        pass.draw_indexed(0..it.draw.primitive.indices.len() as u32, 0, it.draw.copies.clone());
        self.draw_calls += 1;
    }

    /// One call for each texture, and one for all halos.
    fn draw_particles(&mut self, pass: &mut RenderPass<'_>, show: &Show) {
        let (eye, mut particles) = (Vec3::from(show.eye.position), show.particles.clone());
        particles.extend(show.lamps.iter().filter_map(|lamp| lamps::halo(lamp, eye)));
        let sprays = show.sprays.iter().map(|it| (it.picture.as_ref(), it.particles.clone()));
        let halos = (None, show.particles.len() as u32..particles.len() as u32);
        let calls = Vec::from_iter(sprays.chain([halos]).filter(|it| !it.1.is_empty()));
        if calls.is_empty() {
            return;
        }
        for (_, range) in &calls {
            // The bits of a float that is not negative sort as it does.
            particles[range.start as usize..range.end as usize]
                .sort_by_cached_key(|it| !eye.distance_squared(it.position.into()).to_bits());
        }
        pass.set_vertex_buffer(0, self.uploads.vertices(cast_slice(&particles)).slice(..));
        for (picture, range) in calls {
            let group = self.pipelines.bind_level(&self.uploads.picture(picture, true));
            pass.set_pipeline(
                self.pipelines.get(Variant::Particles { has_picture: picture.is_some() }),
            );
            pass.set_bind_group(1, &group, &[]);
            pass.draw(0..4, range);
            self.draw_calls += 1;
        }
    }

    fn draw_lines(&mut self, pass: &mut RenderPass<'_>, show: &Show) {
        if !show.lines.is_empty() {
            let ends = show.lines.iter().flat_map(|line| line.ends.map(|end| (end, line.colour)));
            let numbers =
                Vec::from_iter(ends.flat_map(|(end, colour)| end.into_iter().chain(colour)));
            pass.set_pipeline(self.pipelines.get(Variant::Lines));
            pass.set_vertex_buffer(0, self.uploads.vertices(cast_slice(&numbers)).slice(..));
            pass.draw(0..show.lines.len() as u32 * 2, 0..1);
            self.draw_calls += 1;
        }
    }
}

impl Ready<'_> {
    fn is_solid(&self) -> bool {
        matches!(self.draw.surface.blend, Blend::Opaque | Blend::CutOut)
    }

    fn variant(&self) -> Variant {
        let Draw { surface, pattern, .. } = self.draw;
        let has_pictures = surface.pictures().iter().any(Option::is_some);
        let has_relief = surface.normal_picture.is_some() || surface.occlusion_picture.is_some();
        let &Surface { blend, is_two_sided, is_unlit, .. } = surface;
        Variant::Surface {
            blend,
            is_two_sided,
            has_pictures,
            has_relief,
            is_unlit,
            pattern: *pattern as u8,
        }
    }
}
