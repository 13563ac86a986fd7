//! The `terrain` component: hills around a level middle.

use glam::{FloatExt, Vec2, Vec3, Vec3Swizzles};
use towbar_world::{EngineComponent, Object, World, described};

/// Along each side.
pub const CELLS: usize = 120;

described! {
    /// Makes its collider into hills, which are as wide as the collider's `size`.
    pub struct Terrain {
        /// About that of the highest hills.
        height: f32 = 90.0 => unit("m") range(0.0, 1000.0),
        /// The part of its width that is level, in the middle.
        level: f32 = 0.3 => range(0.0, 1.0),
        /// Another number gives other hills.
        seed: i64 = 1,
    }
}

impl EngineComponent for Terrain {
    const NAME: &'static str = "terrain";
    const REQUIRES: &'static [&'static str] = &["collider"];

    fn apply(&self, _: Option<&Self>, world: &mut World, object: Object) {
        world.set_ground(object, || self.heights());
    }

    fn detach(world: &mut World, object: Object) {
        world.remove_ground(object);
    }
}

/// From 0 to 1.
pub fn random(seed: i64, x: i32, z: i32) -> f32 {
    let mixed = (seed as u32).wrapping_mul(0x9e37_79b9)
        ^ (x as u32).wrapping_mul(0x85eb_ca6b)
        ^ (z as u32).wrapping_mul(0xc2b2_ae35);
    ((mixed ^ mixed >> 15).wrapping_mul(0x2c1b_3c6d) >> 8) as f32 / (1 << 24) as f32
}

fn ease(along: f32) -> f32 {
    let along = along.clamp(0.0, 1.0);
    along * along * (3.0 - 2.0 * along)
}

pub fn noise(seed: i64, point: Vec2) -> f32 {
    let ([x, z], within) =
        (point.floor().to_array().map(|it| it as i32), (point - point.floor()).map(ease));
    let row = |z| random(seed, x, z).lerp(random(seed, x + 1, z), within.x);
    row(z).lerp(row(z + 1), within.y)
}

impl Terrain {
    /// At a point that goes from -1 to 1 along each side.
    pub fn height(&self, point: Vec2) -> f32 {
        let inland = ease((point.length() - self.level) / 0.55)
            * ease((1.0 - point.abs().max_element()) / 0.15);
        if inland == 0.0 {
            return 0.0;
        }
        let octave = |waves: f32| noise(self.seed, point * waves + waves);
        self.height
            * inland
            * (0.1 + octave(4.0) * octave(7.0) * 1.2 + octave(17.0) * 0.16 + octave(41.0) * 0.04)
    }

    /// In rows along x.
    pub fn heights(&self) -> Vec<f32> {
        let along = |index: usize| index as f32 / CELLS as f32 * 2.0 - 1.0;
        let row = |z| (0..=CELLS).map(move |x| self.height(Vec2::new(along(x), along(z))));
        (0..=CELLS).flat_map(row).collect()
    }
}

/// How wide an object's terrain is, along x and z.
pub fn size(world: &World, object: Object) -> Option<Vec2> {
    let size = serde_json::from_value::<[f32; 3]>(world.get(object, "collider", "/size").ok()?);
    Some(Vec3::from(size.ok()?).xz())
}

/// The highest hill at a point, as if no terrain were turned or scaled.
pub fn height_at(world: &World, point: Vec3) -> f32 {
    let height = |object| {
        let middle = Vec3::from(world.transform(object)?.position.to_array());
        let within = (point - middle).xz() * 2.0 / size(world, object)?;
        Some(middle.y + world.component::<Terrain>(object)?.height(within))
    };
    world.grounds().filter_map(height).fold(f32::MIN, f32::max)
}
