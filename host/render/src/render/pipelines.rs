//! The shaders, what they are bound to, and the pipelines, each of which is made when it is first used.

use std::collections::HashMap;

use towbar_stage::{Blend, MeshCopy, Particle, Vertex};
use wgpu::{
    BindGroup, BindGroupLayout, BindingResource, BindingType, BlendState, Buffer, CompareFunction,
    Device,
};
use wgpu::{
    FilterMode, RenderPipeline, Sampler, SamplerBindingType, ShaderModule, TextureSampleType,
    TextureView,
};

use super::Quality;
use super::targets::{BRIGHT, DEPTH, PICTURE};

const ADD: wgpu::BlendComponent = wgpu::BlendComponent {
    src_factor: wgpu::BlendFactor::One,
    dst_factor: wgpu::BlendFactor::One,
    operation: wgpu::BlendOperation::Add,
};
const ADDING: BlendState = BlendState { color: ADD, alpha: ADD };

const MESH: &[Option<wgpu::VertexBufferLayout<'_>>] = &[
    Some(wgpu::VertexBufferLayout {
        array_stride: size_of::<Vertex>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x2, 3 => Float32x4, 4 => Uint16x4, 5 => Unorm16x4],
    }),
    Some(wgpu::VertexBufferLayout {
        array_stride: size_of::<MeshCopy>() as u64,
        step_mode: wgpu::VertexStepMode::Instance,
        attributes: &wgpu::vertex_attr_array![6 => Float32x4, 7 => Float32x4, 8 => Float32x4, 9 => Float32x4, 10 => Sint32],
    }),
    Some(wgpu::VertexBufferLayout {
        array_stride: size_of::<[f32; 2]>() as u64,
        step_mode: wgpu::VertexStepMode::Vertex,
        attributes: &wgpu::vertex_attr_array![11 => Float32x2],
    }),
];
const LINES: &[Option<wgpu::VertexBufferLayout<'_>>] = &[Some(wgpu::VertexBufferLayout {
    array_stride: size_of::<[f32; 7]>() as u64,
    step_mode: wgpu::VertexStepMode::Vertex,
    attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x4],
})];

const PARTICLES: &[Option<wgpu::VertexBufferLayout<'_>>] = &[Some(wgpu::VertexBufferLayout {
    array_stride: size_of::<Particle>() as u64,
    step_mode: wgpu::VertexStepMode::Instance,
    attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32, 2 => Float32x4, 3 => Float32, 4 => Float32],
})];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Variant {
    Shadow {
        is_cut: bool,
    },
    Surface {
        blend: Blend,
        is_two_sided: bool,
        has_pictures: bool,
        has_relief: bool,
        is_unlit: bool,
        pattern: u8,
    },
    Sky,
    Particles {
        has_picture: bool,
    },
    Lines,
    Glow,
    Shrink,
    Spread,
    Tone,
}

pub struct Pipelines {
    device: Device,
    samples: u32,
    scene: ShaderModule,
    finish: ShaderModule,
    view: BindGroupLayout,
    material: BindGroupLayout,
    shadows: BindGroupLayout,
    level: BindGroupLayout,
    made: HashMap<Variant, RenderPipeline>,
}

impl Pipelines {
    pub fn new(device: &Device, quality: Quality) -> Self {
        let shader = |source: &'static str| {
            device.create_shader_module(wgpu::ShaderModuleDescriptor {
                label: None,
                source: wgpu::ShaderSource::Wgsl(source.into()),
            })
        };
        let layout = |types: &[BindingType]| {
            let entry = |(&ty, binding)| wgpu::BindGroupLayoutEntry {
                binding,
                visibility: wgpu::ShaderStages::VERTEX_FRAGMENT,
                ty,
                count: None,
            };
            let entries = Vec::from_iter(types.iter().zip(0..).map(entry));
            device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
                label: None,
                entries: &entries,
            })
        };
        let texture = |sample_type, view_dimension| BindingType::Texture {
            sample_type,
            view_dimension,
            multisampled: false,
        };
        let [numbers, picture] = [false, true].map(|filterable| {
            texture(TextureSampleType::Float { filterable }, wgpu::TextureViewDimension::D2)
        });
        let uniform = BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: false,
            min_binding_size: None,
        };
        let [filter, comparison] = [SamplerBindingType::Filtering, SamplerBindingType::Comparison]
            .map(BindingType::Sampler);
        Self {
            device: device.clone(),
            samples: quality.samples(),
            scene: shader(concat!(
                include_str!("view.wgsl"),
                include_str!("sky.wgsl"),
                include_str!("lamps.wgsl"),
                include_str!("surface.wgsl"),
                include_str!("particles.wgsl")
            )),
            finish: shader(include_str!("finish.wgsl")),
            view: layout(&[uniform, numbers, uniform]),
            material: layout(&[&[uniform], [[picture, filter]; 5].as_flattened()].concat()),
            shadows: layout(&[
                texture(TextureSampleType::Depth, wgpu::TextureViewDimension::D2Array),
                comparison,
            ]),
            level: layout(&[picture, filter]),
            made: HashMap::new(),
        }
    }

    fn bind<'a>(
        &self,
        layout: &BindGroupLayout,
        resources: impl IntoIterator<Item = BindingResource<'a>>,
    ) -> BindGroup {
        let entries = resources
            .into_iter()
            .zip(0..)
            .map(|(resource, binding)| wgpu::BindGroupEntry { binding, resource });
        self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout,
            entries: &Vec::from_iter(entries),
        })
    }

    fn smooth(&self, compare: Option<CompareFunction>) -> Sampler {
        let (mag_filter, min_filter) = (FilterMode::Linear, FilterMode::Linear);
        self.device.create_sampler(&wgpu::SamplerDescriptor {
            mag_filter,
            min_filter,
            compare,
            ..Default::default()
        })
    }

    pub fn bind_view(&self, globals: &Buffer, bones: &TextureView, lamps: &Buffer) -> BindGroup {
        let bones = BindingResource::TextureView(bones);
        self.bind(&self.view, [globals.as_entire_binding(), bones, lamps.as_entire_binding()])
    }

    pub fn bind_material(
        &self,
        numbers: &Buffer,
        pictures: &[(TextureView, Sampler); 5],
    ) -> BindGroup {
        let pictures = pictures.iter().flat_map(|(picture, sampler)| {
            [BindingResource::TextureView(picture), BindingResource::Sampler(sampler)]
        });
        self.bind(&self.material, [numbers.as_entire_binding()].into_iter().chain(pictures))
    }

    pub fn bind_shadows(&self, maps: &TextureView) -> BindGroup {
        let sampler = self.smooth(Some(CompareFunction::LessEqual));
        self.bind(
            &self.shadows,
            [BindingResource::TextureView(maps), BindingResource::Sampler(&sampler)],
        )
    }

    pub fn bind_level(&self, level: &TextureView) -> BindGroup {
        self.bind(
            &self.level,
            [BindingResource::TextureView(level), BindingResource::Sampler(&self.smooth(None))],
        )
    }

    pub fn get(&mut self, variant: Variant) -> &RenderPipeline {
        if !self.made.contains_key(&variant) {
            self.made.insert(variant, self.make(variant));
        }
        &self.made[&variant]
    }

    fn make(&self, variant: Variant) -> RenderPipeline {
        use Variant::*;
        let (layouts, buffers, vertex): (&[_], _, _) = match variant {
            Shadow { .. } => (&[&self.view, &self.material], MESH, "place"),
            Surface { .. } => (&[&self.view, &self.material, &self.shadows], MESH, "place"),
            Sky => (&[&self.view], &[][..], "backdrop"),
            Particles { .. } => (&[&self.view, &self.level], PARTICLES, "particle_corner"),
            Lines => (&[&self.view], LINES, "line_end"),
            Glow | Shrink | Spread => (&[&self.level], &[], "cover"),
            Tone => (&[&self.level, &self.level], &[], "cover"),
        };
        let (fragment, blend) = match variant {
            Shadow { is_cut } => (is_cut.then_some("cut_shadow"), None),
            Surface { blend: Blend::CutOut, .. } => (Some("cut_out"), None),
            Surface { blend: Blend::Translucent, .. } => {
                (Some("translucent"), Some(BlendState::ALPHA_BLENDING))
            }
            Surface { blend: Blend::Additive, .. } => (Some("additive"), Some(ADDING)),
            Surface { .. } => (Some("opaque"), None),
            Sky => (Some("sky"), None),
            Particles { .. } => (Some("speck"), Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING)),
            Lines => (Some("line"), Some(BlendState::ALPHA_BLENDING)),
            Glow => (Some("glow"), None),
            Shrink => (Some("blur"), None),
            Spread => (Some("blur"), Some(ADDING)),
            Tone => (Some("tone"), None),
        };
        let (is_shadow, is_scene) = (
            matches!(variant, Shadow { .. }),
            matches!(variant, Surface { .. } | Sky | Particles { .. } | Lines),
        );
        let module = if is_shadow || is_scene { &self.scene } else { &self.finish };
        let constants: &[_] = match variant {
            Surface { has_pictures, has_relief, is_unlit, pattern, .. } => &[
                ("has_relief", has_relief.into()),
                ("has_pictures", has_pictures.into()),
                ("is_unlit", is_unlit.into()),
                ("pattern", pattern.into()),
            ],
            Particles { has_picture } => &[("has_pictures", has_picture.into())],
            _ => &[],
        };
        let format = if variant == Tone { PICTURE } else { BRIGHT };
        let colour =
            [Some(wgpu::ColorTargetState { format, blend, write_mask: wgpu::ColorWrites::ALL })];
        let bind_group_layouts = &Vec::from_iter(layouts.iter().map(|it| Some(*it)));
        let layout = self.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            bind_group_layouts,
            ..Default::default()
        });
        self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: fragment,
            layout: Some(&layout),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some(vertex),
                compilation_options: Default::default(),
                buffers,
            },
            fragment: fragment.map(|entry| wgpu::FragmentState {
                module,
                entry_point: Some(entry),
                compilation_options: wgpu::PipelineCompilationOptions {
                    constants,
                    ..Default::default()
                },
                targets: if is_shadow { &[] } else { &colour },
            }),
            primitive: wgpu::PrimitiveState {
                topology: match variant {
                    Lines => wgpu::PrimitiveTopology::LineList,
                    Particles { .. } => wgpu::PrimitiveTopology::TriangleStrip,
                    _ => wgpu::PrimitiveTopology::TriangleList,
                },
                cull_mode: matches!(variant, Surface { is_two_sided: false, .. })
                    .then_some(wgpu::Face::Back),
                ..Default::default()
            },
            depth_stencil: (is_shadow || is_scene).then(|| wgpu::DepthStencilState {
                format: DEPTH,
                depth_write_enabled: Some(blend.is_none()),
                depth_compare: Some(if is_shadow {
                    CompareFunction::Less
                } else {
                    CompareFunction::GreaterEqual
                }),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: wgpu::MultisampleState {
                count: if is_scene { self.samples } else { 1 },
                ..Default::default()
            },
            multiview_mask: None,
            cache: None,
        })
    }
}
