//! What the graphics card keeps of meshes, pictures and materials.

use std::collections::HashMap;
use std::sync::Arc;

use bytemuck::cast_slice;
use glam::{Mat4, Vec3, Vec4};
use towbar_stage::{Draw, Picture, Primitive, Show, Wrap};
use wgpu::util::DeviceExt;
use wgpu::{
    BindGroup, Buffer, BufferUsages, Device, Queue, Sampler, TextureFormat, TextureUsages,
    TextureView,
};

use super::Ready;
use super::pipelines::Pipelines;
use super::targets::descriptor;
use crate::mirrored::Mirrored;

/// In each row of their texture, as `view.wgsl` has it.
const BONES_PER_ROW: usize = 256;

/// With more copies than this, a draw is not worth checking against the view.
const CHECKED_COPIES: usize = 32;

#[derive(Clone)]
pub struct Buffers {
    pub vertices: Buffer,
    pub second_uvs: Buffer,
    pub indices: Buffer,
    ball: (Vec3, f32),
}

/// A material's numbers as bits, and its pictures.
type Look = ([u32; 16], [(TextureView, Sampler); 5]);

pub struct Uploads {
    device: Device,
    queue: Queue,
    primitives: Mirrored<Primitive, Buffers>,
    /// Of plain numbers, and of colours.
    pictures: [Mirrored<Picture, TextureView>; 2],
    white: TextureView,
    /// By how they wrap, and whether they are pixelated.
    samplers: HashMap<([Wrap; 2], bool), Sampler>,
    materials: HashMap<Look, (BindGroup, bool)>,
}

fn texture(
    device: &Device,
    queue: &Queue,
    descriptor: &wgpu::TextureDescriptor<'_>,
    bytes: &[u8],
) -> TextureView {
    device
        .create_texture_with_data(queue, descriptor, Default::default(), bytes)
        .create_view(&Default::default())
}

fn buffer(device: &Device, usage: BufferUsages, contents: &[u8]) -> Buffer {
    // An empty buffer cannot be bound.
    let contents = if contents.is_empty() { &[0; 4] } else { contents };
    device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label: None, contents, usage })
}

impl Uploads {
    pub fn new(device: &Device, queue: &Queue) -> Self {
        let pixel = descriptor([1; 2], TextureFormat::Rgba8Unorm, TextureUsages::TEXTURE_BINDING);
        Self {
            device: device.clone(),
            queue: queue.clone(),
            primitives: Mirrored::default(),
            pictures: Default::default(),
            white: texture(device, queue, &pixel, &[255; 4]),
            samplers: HashMap::new(),
            materials: HashMap::new(),
        }
    }

    pub fn vertices(&self, contents: &[u8]) -> Buffer {
        buffer(&self.device, BufferUsages::VERTEX, contents)
    }

    pub fn uniform(&self, contents: &[u8]) -> Buffer {
        buffer(&self.device, BufferUsages::UNIFORM, contents)
    }

    /// In a texture, since older cards have no storage buffers.
    pub fn bones(&self, bones: &[[[f32; 4]; 3]]) -> TextureView {
        let rows = bones
            .len()
            .div_ceil(BONES_PER_ROW)
            .clamp(1, self.device.limits().max_texture_dimension_2d as usize);
        let mut padded = bones.to_vec();
        padded.resize(rows * BONES_PER_ROW, Default::default());
        let size = [BONES_PER_ROW * 3, rows].map(|side| side as u32);
        let descriptor =
            descriptor(size, TextureFormat::Rgba32Float, TextureUsages::TEXTURE_BINDING);
        texture(&self.device, &self.queue, &descriptor, cast_slice(&padded))
    }

    pub fn ready<'a>(&mut self, draw: &'a Draw, show: &Show, pipelines: &Pipelines) -> Ready<'a> {
        let buffers = self.primitives.of(&draw.primitive, |primitive| {
            let upload = |bytes| buffer(&self.device, BufferUsages::VERTEX, bytes);
            let vertices = upload(cast_slice(&primitive.vertices));
            Buffers {
                // Where no picture uses them, any buffer that is long enough will do.
                second_uvs: match primitive.second_uvs.as_slice() {
                    [] => vertices.clone(),
                    uvs => upload(cast_slice(uvs)),
                },
                vertices,
                indices: buffer(&self.device, BufferUsages::INDEX, cast_slice(&primitive.indices)),
                ball: around(primitive.vertices.iter().map(|it| (it.position.into(), 0.0))),
            }
        });
        let copies = &show.copies[draw.copies.start as usize..draw.copies.end as usize];
        let balls = copies.iter().map(|copy| {
            let [x, y, z] = copy.rows.map(Vec4::from);
            let matrix = Mat4::from_cols(x, y, z, Vec4::W).transpose();
            let stretch =
                Vec3::from(Vec3::AXES.map(|axis| matrix.transform_vector3(axis).length())).length();
            (matrix.transform_point3(buffers.ball.0), buffers.ball.1 * stretch)
        });
        let ball =
            (copies.len() <= CHECKED_COPIES && copies[0].first_bone < 0).then(|| around(balls));
        Ready { draw, material: self.material(draw, pipelines), buffers, ball }
    }

    fn material(&mut self, Draw { surface, .. }: &Draw, pipelines: &Pipelines) -> BindGroup {
        let pictures = std::array::from_fn(|slot| {
            // The first two are the colour and the glow.
            let picture = self.picture(surface.pictures()[slot], slot < 2);
            (picture, self.sampler(surface.mappings[slot].wrap, surface.is_pixelated))
        });
        let ([red, green, blue], mappings) = (surface.glow, surface.mappings);
        let second_uvs =
            mappings.iter().rfold(0, |bits, it| bits << 1 | u32::from(it.uses_second_uvs));
        let normal_strength =
            surface.normal_picture.as_ref().map_or(0.0, |_| surface.normal_strength);
        let numbers = bytemuck::cast([
            surface.colour,
            [red, green, blue, surface.roughness],
            [surface.metalness, surface.cutoff, normal_strength, surface.occlusion_strength],
            [f32::from_bits(second_uvs); 4],
        ]);
        let (group, is_used) =
            self.materials.entry((numbers, pictures)).or_insert_with_key(|(numbers, pictures)| {
                let numbers = buffer(&self.device, BufferUsages::UNIFORM, cast_slice(numbers));
                (pipelines.bind_material(&numbers, pictures), true)
            });
        *is_used = true;
        group.clone()
    }

    fn sampler(&mut self, wrap: [Wrap; 2], is_pixelated: bool) -> Sampler {
        use wgpu::{AddressMode, FilterMode};
        let [address_mode_u, address_mode_v] = wrap.map(|wrap| match wrap {
            Wrap::Repeat => AddressMode::Repeat,
            Wrap::Clamp => AddressMode::ClampToEdge,
            Wrap::Mirror => AddressMode::MirrorRepeat,
        });
        let made = self.samplers.entry((wrap, is_pixelated)).or_insert_with(|| {
            self.device.create_sampler(&wgpu::SamplerDescriptor {
                address_mode_u,
                address_mode_v,
                mag_filter: if is_pixelated { FilterMode::Nearest } else { FilterMode::Linear },
                min_filter: FilterMode::Linear,
                mipmap_filter: wgpu::MipmapFilterMode::Linear,
                ..Default::default()
            })
        });
        made.clone()
    }

    pub fn picture(&mut self, picture: Option<&Arc<Picture>>, is_colour: bool) -> TextureView {
        let Some(picture) = picture else { return self.white.clone() };
        self.pictures[usize::from(is_colour)].of(picture, |picture| {
            let smaller = Vec::from_iter(std::iter::successors(picture.halved(), Picture::halved));
            let levels = Vec::from_iter(
                [picture].into_iter().chain(&smaller).map(|it| it.pixels.as_flattened()),
            );
            let format =
                if is_colour { TextureFormat::Rgba8UnormSrgb } else { TextureFormat::Rgba8Unorm };
            let mut descriptor = descriptor(picture.size, format, TextureUsages::TEXTURE_BINDING);
            descriptor.mip_level_count = levels.len() as u32;
            texture(&self.device, &self.queue, &descriptor, &levels.concat())
        })
    }

    pub fn forget_unused(&mut self) {
        self.materials.retain(|_, (_, is_used)| std::mem::take(is_used));
        self.primitives.forget_dropped();
        self.pictures.iter_mut().for_each(Mirrored::forget_dropped);
    }
}

fn around(balls: impl Iterator<Item = (Vec3, f32)>) -> (Vec3, f32) {
    let grow = |(min, max): (Vec3, Vec3), (middle, radius): (Vec3, f32)| {
        (min.min(middle - radius), max.max(middle + radius))
    };
    let (min, max) = balls.fold((Vec3::MAX, Vec3::MIN), grow);
    (min.midpoint(max), min.distance(max) / 2.0)
}
