//! The render passes of a frame.

use wgpu::{BindGroup, CommandEncoder, LoadOp, Operations, RenderPass, StoreOp, TextureView};

use super::pipelines::{Pipelines, Variant};
use super::targets::Targets;

fn begin<'e>(
    encoder: &'e mut CommandEncoder,
    colour: &[Option<wgpu::RenderPassColorAttachment<'_>>],
    depth: Option<(&TextureView, f32)>,
) -> RenderPass<'e> {
    let depth_stencil_attachment =
        depth.map(|(view, farthest)| wgpu::RenderPassDepthStencilAttachment {
            view,
            depth_ops: Some(Operations { load: LoadOp::Clear(farthest), store: StoreOp::Store }),
            stencil_ops: None,
        });
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments: colour,
        depth_stencil_attachment,
        ..Default::default()
    })
}

fn attachment(view: &TextureView, keeps: bool) -> wgpu::RenderPassColorAttachment<'_> {
    let load = if keeps { LoadOp::Load } else { LoadOp::Clear(wgpu::Color::BLACK) };
    wgpu::RenderPassColorAttachment {
        view,
        depth_slice: None,
        resolve_target: None,
        ops: Operations { load, store: StoreOp::Store },
    }
}

/// One that draws over what a texture has.
pub fn over<'e>(encoder: &'e mut CommandEncoder, view: &TextureView) -> RenderPass<'e> {
    begin(encoder, &[Some(attachment(view, true))], None)
}

pub fn shadow<'e>(encoder: &'e mut CommandEncoder, map: &TextureView) -> RenderPass<'e> {
    begin(encoder, &[], Some((map, 1.0)))
}

/// Depth is reversed here, so that it is fine enough all the way to the horizon.
pub fn scene<'e>(encoder: &'e mut CommandEncoder, targets: &Targets) -> RenderPass<'e> {
    let scene = &targets.levels[0].0;
    let mut colour = attachment(targets.multisampled.as_ref().unwrap_or(scene), false);
    colour.resolve_target = targets.multisampled.as_ref().map(|_| scene);
    begin(encoder, &[Some(colour)], Some((&targets.depth, 0.0)))
}

/// Blurs what glows down through the levels and up again, and then makes the picture.
pub fn finish(encoder: &mut CommandEncoder, targets: &Targets, pipelines: &mut Pipelines) {
    let mut fill = |variant, target, sources: &[&BindGroup]| {
        let mut pass =
            begin(encoder, &[Some(attachment(target, variant == Variant::Spread))], None);
        pass.set_pipeline(pipelines.get(variant));
        sources
            .iter()
            .zip(0..)
            .for_each(|(source, index)| pass.set_bind_group(index, *source, &[]));
        pass.draw(0..3, 0..1);
    };
    let levels = &targets.levels;
    fill(Variant::Glow, &levels[1].0, &[&levels[0].1]);
    levels[1..].windows(2).for_each(|pair| fill(Variant::Shrink, &pair[1].0, &[&pair[0].1]));
    levels[1..].windows(2).rev().for_each(|pair| fill(Variant::Spread, &pair[0].0, &[&pair[1].1]));
    fill(Variant::Tone, &targets.picture, &[&levels[0].1, &levels[1].1]);
}
