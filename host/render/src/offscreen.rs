//! Frames that are drawn with no window, and comparing them.

use std::sync::Arc;

use egui_system_font_provider::SystemFontProvider;
use image::{Rgba, RgbaImage};
use towbar::catalog::Problem;
use towbar_stage::Show;

use crate::hud::Hud;
use crate::render::{self, Quality, Readback, Renderer};

/// The stage's screen is 1280 by 720 points.
const SIZE: [u32; 2] = [960, 540];
const PIXELS_PER_POINT: f32 = 0.75;

/// How far a part of a pixel's colour may be off, out of 255. Graphics cards round differently.
const SHADE: u8 = 16;

/// Draws frames into pictures of 960 by 540 pixels.
///
/// ```no_run
/// let picture = towbar_render::Offscreen::new()?.picture(&towbar_stage::Show::default())?;
/// assert_eq!(picture.dimensions(), (960, 540));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// Making one fails if the computer has no graphics adapter, not even one in software.
pub struct Offscreen {
    device: wgpu::Device,
    queue: wgpu::Queue,
    renderer: Renderer,
    system_fonts: Arc<SystemFontProvider>,
}

impl Offscreen {
    /// Finds a graphics adapter, which may be one in software.
    pub fn new() -> Result<Self, Problem> {
        let setup = egui_wgpu::WgpuSetupCreateNew::without_display_handle();
        let instance = wgpu::Instance::new(setup.instance_descriptor);
        let adapter = pollster::block_on(instance.request_adapter(&Default::default()));
        let adapter = adapter.map_err(|_| Problem::new(crate::NO_ADAPTER))?;
        let opened =
            pollster::block_on(adapter.request_device(&(setup.device_descriptor)(&adapter)));
        let (device, queue) = opened.map_err(|cause| {
            Problem::new(format!("the graphics adapter cannot be used: {cause}"))
        })?;
        let renderer = Renderer::new(&device, &queue, Quality::Fine);
        Ok(Self { renderer, device, queue, system_fonts: Arc::default() })
    }

    /// What it draws with, for pictures of another size.
    pub fn parts(&mut self) -> (&wgpu::Device, &wgpu::Queue, &mut Renderer) {
        (&self.device, &self.queue, &mut self.renderer)
    }

    /// How many draw calls the last picture's meshes, particles and lines took, with their shadows.
    pub fn draw_calls(&self) -> usize {
        self.renderer.draw_calls
    }

    /// A frame with its HUD.
    pub fn picture(&mut self, show: &Show) -> Result<RgbaImage, Problem> {
        let view = self.renderer.draw(show, SIZE);
        let mut encoder = self.device.create_command_encoder(&Default::default());
        self.add_hud(&mut encoder, &view, show);
        self.queue.submit([encoder.finish()]);
        Readback::start(&self.device, &self.queue, view.texture()).wait()
    }

    fn add_hud(&self, encoder: &mut wgpu::CommandEncoder, view: &wgpu::TextureView, show: &Show) {
        let (context, mut hud, Self { device, queue, .. }) =
            (egui::Context::default(), Hud::default(), self);
        context.add_font_provider(self.system_fonts.clone());
        hud.use_fonts(&context, &show.fonts);
        let points = egui::Vec2::from(SIZE.map(|side| side as f32 / PIXELS_PER_POINT));
        let mut input = egui::RawInput {
            screen_rect: Some(egui::Rect::from_min_size(egui::Pos2::ZERO, points)),
            max_texture_side: Some(device.limits().max_texture_dimension_2d as usize),
            ..Default::default()
        };
        input.viewports.entry(input.viewport_id).or_default().native_pixels_per_point =
            Some(PIXELS_PER_POINT);
        let mut output = context.run_ui(input, |ui| drop(hud.paint(ui, &show.hud)));
        let options = egui_wgpu::RendererOptions { dithering: false, ..Default::default() };
        let mut painter = egui_wgpu::Renderer::new(device, view.texture().format(), options);
        for (id, changes) in &output.textures_delta.set {
            changes.iter().for_each(|change| painter.update_texture(device, queue, *id, change));
        }
        output.textures_delta.clear();
        let jobs = context.tessellate(output.shapes, PIXELS_PER_POINT);
        let screen = egui_wgpu::ScreenDescriptor {
            size_in_pixels: SIZE,
            pixels_per_point: PIXELS_PER_POINT,
        };
        painter.update_buffers(device, queue, encoder, &jobs, &screen);
        painter.render(&mut render::over(encoder, view).forget_lifetime(), &jobs, &screen);
    }
}

/// The part of two pictures of one size that differs, and a picture that marks it. An edge may have
/// moved by a pixel.
pub fn difference(stored: &RgbaImage, found: &RgbaImage) -> (f64, RgbaImage) {
    let is_near = |pixel: &Rgba<u8>, other: &RgbaImage, x: u32, y: u32| {
        let around = [0, -1, 1].into_iter().flat_map(|down| [0, -1, 1].map(|right| (right, down)));
        let mut others = around.filter_map(|(right, down)| {
            other.get_pixel_checked(x.checked_add_signed(right)?, y.checked_add_signed(down)?)
        });
        others.any(|other| (0..3).all(|part| pixel[part].abs_diff(other[part]) <= SHADE))
    };
    let (mut marked, mut count) = (found.clone(), 0_u32);
    let rows =
        stored.chunks(found.width() as usize * 4).zip(found.chunks(found.width() as usize * 4));
    for (_, y) in rows.zip(0..).filter(|((stored, found), _)| stored != found) {
        for x in (0..found.width()).filter(|&x| stored[(x, y)] != found[(x, y)]) {
            if !is_near(&stored[(x, y)], found, x, y) || !is_near(&found[(x, y)], stored, x, y) {
                (marked[(x, y)], count) = (Rgba([255, 0, 0, 255]), count + 1);
            }
        }
    }
    (f64::from(count) / f64::from(found.width() * found.height()), marked)
}
