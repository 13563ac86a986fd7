//! Bringing a picture back from the graphics card.

use std::fmt::Display;

use image::RgbaImage;
use towbar::catalog::Problem;

/// A copy of a texture that is on its way. Nothing waits for the card until [`wait`](Self::wait).
pub struct Readback {
    device: wgpu::Device,
    buffer: wgpu::Buffer,
    size: [u32; 2],
    row_bytes: u32,
}

impl Readback {
    /// It shows the texture as all that has been submitted leaves it.
    pub fn start(device: &wgpu::Device, queue: &wgpu::Queue, from: &wgpu::Texture) -> Self {
        let size = [from.width(), from.height()];
        let row_bytes = (size[0] * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer = device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: u64::from(row_bytes) * u64::from(size[1]),
            usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let layout =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row_bytes), ..Default::default() };
        let to = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
        let mut encoder = device.create_command_encoder(&Default::default());
        encoder.copy_texture_to_buffer(from.as_image_copy(), to, from.size());
        queue.submit([encoder.finish()]);
        Self { device: device.clone(), buffer, size, row_bytes }
    }

    /// Blocks until the card has made the copy.
    pub fn wait(self) -> Result<RgbaImage, Problem> {
        let failure =
            |cause: &dyn Display| Problem::new(format!("the picture could not be drawn: {cause}"));
        let (reply, mapped) = std::sync::mpsc::channel();
        self.buffer.map_async(wgpu::MapMode::Read, .., move |outcome| _ = reply.send(outcome));
        self.device.poll(wgpu::PollType::wait_indefinitely()).map_err(|it| failure(&it))?;
        // Another thread that polls may be the one that finishes the mapping.
        mapped.recv().map_err(|it| failure(&it))?.map_err(|it| failure(&it))?;
        let padded = self.buffer.get_mapped_range(..).map_err(|it| failure(&it))?;
        let [width, height] = self.size;
        let rows = padded.chunks(self.row_bytes as usize).map(|row| &row[..width as usize * 4]);
        Ok(RgbaImage::from_vec(width, height, Vec::from_iter(rows).concat())
            .expect("the buffer is of the picture's size"))
    }
}
