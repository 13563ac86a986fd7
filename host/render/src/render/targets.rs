//! The textures that a frame is drawn into.

use wgpu::{BindGroup, Device, TextureFormat, TextureUsages, TextureView};

use super::Quality;
use super::pipelines::Pipelines;
use super::views::CASCADES;

pub const BRIGHT: TextureFormat = TextureFormat::Rgba16Float;
pub const DEPTH: TextureFormat = TextureFormat::Depth32Float;
pub const PICTURE: TextureFormat = TextureFormat::Rgba8Unorm;

const BLOOM_LEVELS: u32 = 4;

pub struct Targets {
    pub size: [u32; 2],
    pub shadows: [TextureView; CASCADES],
    pub shadow_group: BindGroup,
    pub depth: TextureView,
    pub multisampled: Option<TextureView>,
    /// The scene, and then ever smaller blurs of what glows in it. Each has a group that reads it.
    pub levels: Vec<(TextureView, BindGroup)>,
    pub picture: TextureView,
}

pub fn descriptor(
    [width, height]: [u32; 2],
    format: TextureFormat,
    usage: TextureUsages,
) -> wgpu::TextureDescriptor<'static> {
    wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d {
            width: width.max(1),
            height: height.max(1),
            depth_or_array_layers: 1,
        },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
    }
}

impl Targets {
    pub fn new(device: &Device, pipelines: &Pipelines, quality: Quality, size: [u32; 2]) -> Self {
        let (drawn, sample_count) = (TextureUsages::RENDER_ATTACHMENT, quality.samples());
        let read = drawn | TextureUsages::TEXTURE_BINDING;
        let view = |descriptor| device.create_texture(&descriptor).create_view(&Default::default());
        let sampled = |format| {
            view(wgpu::TextureDescriptor { sample_count, ..descriptor(size, format, drawn) })
        };
        let mut maps = descriptor([quality.shadow_side(); 2], DEPTH, read);
        maps.size.depth_or_array_layers = CASCADES as u32;
        let maps = device.create_texture(&maps);
        let layer = |index: usize| {
            maps.create_view(&wgpu::TextureViewDescriptor {
                dimension: Some(wgpu::TextureViewDimension::D2),
                base_array_layer: index as u32,
                array_layer_count: Some(1),
                ..Default::default()
            })
        };
        let level = |shift: u32| {
            let level = view(descriptor(size.map(|side| side >> shift), BRIGHT, read));
            (level.clone(), pipelines.bind_level(&level))
        };
        Self {
            size,
            shadows: std::array::from_fn(layer),
            shadow_group: pipelines.bind_shadows(&maps.create_view(&Default::default())),
            depth: sampled(DEPTH),
            multisampled: (sample_count > 1).then(|| sampled(BRIGHT)),
            levels: [0].into_iter().chain(2..2 + BLOOM_LEVELS).map(level).collect(),
            picture: view(descriptor(size, PICTURE, read | TextureUsages::COPY_SRC)),
        }
    }
}
