//! The picture that goes with a save.

use std::io::Cursor;
use std::sync::{Arc, Mutex, PoisonError};

use image::imageops::Triangle;
use image::{DynamicImage, ImageFormat};

use towbar_render::Readback;

const SIZE: [u32; 2] = [320, 180];

type Frame = (wgpu::Device, wgpu::Queue, wgpu::Texture);

/// Lets the game's thread take a picture of what the window's thread drew last.
#[derive(Clone, Default)]
pub struct Camera(Arc<Mutex<Option<Frame>>>);

/// A picture that has been taken, and has yet to be made a PNG.
pub struct Snapshot(Readback);

impl Camera {
    pub fn point_at(&self, device: &wgpu::Device, queue: &wgpu::Queue, frame: &wgpu::Texture) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) =
            Some((device.clone(), queue.clone(), frame.clone()));
    }

    /// It does not wait for the graphics card.
    pub fn snap(&self) -> Option<Snapshot> {
        let (device, queue, frame) = self.0.lock().ok()?.clone()?;
        Some(Snapshot(Readback::start(&device, &queue, &frame)))
    }
}

impl Snapshot {
    /// None if the card has failed, which must not keep the game from being saved.
    pub fn into_png(self) -> Option<Vec<u8>> {
        let (whole, mut png) = (DynamicImage::from(self.0.wait().ok()?), Cursor::new(Vec::new()));
        let small = whole.resize_to_fill(SIZE[0], SIZE[1], Triangle).into_rgb8();
        small.write_to(&mut png, ImageFormat::Png).ok()?;
        Some(png.into_inner())
    }
}
