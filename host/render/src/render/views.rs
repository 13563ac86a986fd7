//! What the player's eye and the sun each see.

use bytemuck::{Pod, Zeroable};
use glam::camera::rh::proj::directx::{orthographic, perspective_infinite_reverse};
use glam::camera::rh::view::look_to_mat4;
use glam::{Mat4, Quat, Vec3, Vec4, Vec4Swizzles};
use towbar_stage::{Daylight, Eye};

use super::Quality;

pub const CASCADES: usize = 2;

/// Half the width of each shadow map, and how far towards the sun it reaches, in metres.
const SHADOW_RADII: [f32; CASCADES] = [22.0, 130.0];
const SHADOW_DEPTH: f32 = 400.0;

const NEAR: f32 = 0.08;

/// As `view.wgsl` has it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Globals {
    to_screen: [[f32; 4]; 4],
    /// From a point of the screen to the way that it looks in.
    to_ray: [[f32; 4]; 4],
    to_shadow: [[[f32; 4]; 4]; CASCADES],
    eye: [f32; 4],
    /// Towards what casts the shadows.
    source: [f32; 4],
    /// The size of each shadow map's pixels in metres, and then in the map.
    shadow_pixels: [f32; 4],
    sky: [[f32; 4]; 10],
}

impl Globals {
    pub fn projection(&self) -> Mat4 {
        Mat4::from_cols_array_2d(&self.to_screen)
    }
}

fn sky(daylight: &Daylight) -> [[f32; 4]; 10] {
    let &Daylight { sun, direct, zenith, horizon, glare, ambient, cloud_colours, .. } = daylight;
    let ([above, below], [thin, thick]) = (ambient, cloud_colours);
    let vectors = [sun, direct, zenith, horizon, glare, above, below, thin, thick];
    let numbers = [daylight.clouds, daylight.twilight, daylight.night, daylight.visibility];
    std::array::from_fn(|place| vectors.get(place).map_or(numbers, |&[x, y, z]| [x, y, z, 0.0]))
}

pub struct View {
    pub globals: Globals,
    sides: [Vec4; 4],
}

impl View {
    /// The eye's, and then the sun's.
    pub fn all(
        eye: &Eye,
        daylight: &Daylight,
        [width, height]: [u32; 2],
        quality: Quality,
    ) -> [Self; 1 + CASCADES] {
        let source = Vec3::from(daylight.source);
        let (position, turn) = (Vec3::from(eye.position), Quat::from_array(eye.rotation));
        let (aspect, side) = (width as f32 / height as f32, quality.shadow_side() as f32);
        let seen = perspective_infinite_reverse(eye.field_of_view, aspect, NEAR)
            * Mat4::from_rotation_translation(turn, position).inverse();
        let (sunward, reach) =
            (look_to_mat4(Vec3::ZERO, -source, Vec3::Y), (eye.field_of_view / 2.0).tan());
        let pixels = SHADOW_RADII.map(|radius| 2.0 * radius / side);
        let [near, far] = [0, 1].map(|cascade| {
            let (radius, pixel) = (SHADOW_RADII[cascade], pixels[cascade]);
            // Whole pixels at a time, or the edges of shadows would crawl.
            let middle = (sunward.transform_point3(position + turn * Vec3::NEG_Z * radius * 0.7)
                / pixel)
                .round()
                * pixel;
            orthographic(-radius, radius, -radius, radius, -SHADOW_DEPTH, SHADOW_DEPTH)
                * Mat4::from_translation(-middle)
                * sunward
        });
        let mut globals = Globals {
            to_screen: seen.to_cols_array_2d(),
            to_ray: (Mat4::from_quat(turn)
                * Mat4::from_scale(Vec3::new(reach * aspect, reach, -1.0)))
            .to_cols_array_2d(),
            to_shadow: [near, far].map(|it| it.to_cols_array_2d()),
            eye: position.extend(1.0).into(),
            source: source.extend(0.0).into(),
            sky: sky(daylight),
            shadow_pixels: [pixels[0], pixels[1], 1.0 / side, 0.0],
        };
        [seen, near, far].map(|matrix| {
            let [x, y, w] = [0, 1, 3].map(|row| matrix.row(row));
            let sides = [w + x, w - x, w + y, w - y].map(|plane| plane / plane.xyz().length());
            globals.to_screen = matrix.to_cols_array_2d();
            Self { globals, sides }
        })
    }

    pub fn sees(&self, ball: Option<(Vec3, f32)>) -> bool {
        ball.is_none_or(|(middle, radius)| {
            self.sides.iter().all(|side| side.dot(middle.extend(1.0)) > -radius)
        })
    }
}
