//! Which lamps may shine on each tile of the screen, so that a pixel works out only those.

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec3, Vec4, Vec4Swizzles};
use towbar_stage::{Lamp, Particle};

/// As `lamps.wgsl` has them. Together they fit in the smallest uniform buffer that a card may have.
const LAMPS: usize = 128;
const COLUMNS: usize = 32;
const ROWS: usize = 18;

/// A lamp of brightness 1 gives this much light 1 m away, as the sun does at noon.
const SUNLIGHT: f32 = 2.3;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Lamps {
    /// Its position and range, its light and how its cone fades, and its direction and where that begins.
    lamps: [[[f32; 4]; 3]; LAMPS],
    /// A bit for each lamp.
    tiles: [[[u32; 4]; COLUMNS]; ROWS],
}

/// A ball around all that it lights.
fn reach(lamp: &Lamp) -> (Vec3, f32) {
    let position = Vec3::from(lamp.position);
    match lamp.cone.filter(|it| it.angles[1] < 1.0) {
        Some(cone) => {
            let radius = lamp.range / (2.0 * cone.angles[1].cos());
            (position + Vec3::from(cone.direction) * radius, radius)
        }
        None => (position, lamp.range),
    }
}

/// The strips of the screen, along one of its axes, that a ball touches.
fn strips(count: usize, [axis, depth]: [Vec4; 2], (middle, radius): (Vec3, f32)) -> Vec<usize> {
    let beyond = |edge: usize| {
        let plane = axis - depth * (2.0 * edge as f32 / count as f32 - 1.0);
        plane.dot(middle.extend(1.0)) / plane.xyz().length()
    };
    (0..count).filter(|&strip| beyond(strip) > -radius && beyond(strip + 1) < radius).collect()
}

fn packed(lamp: &Lamp) -> [[f32; 4]; 3] {
    let (direction, [inner, outer]) =
        lamp.cone.map_or(([0.0; 3], [-1.0, -2.0]), |it| (it.direction, it.angles.map(f32::cos)));
    let light = Vec3::from(lamp.colour) * lamp.brightness * SUNLIGHT;
    [
        Vec3::from(lamp.position).extend(lamp.range),
        light.extend(1.0 / (inner - outer).max(1e-4)),
        Vec3::from(direction).extend(outer),
    ]
    .map(Into::into)
}

impl Lamps {
    /// Of those in view, the nearest.
    pub fn seen(all: &[Lamp], eye: Vec3, to_screen: Mat4) -> Self {
        let mut nearest = Vec::from_iter(all.iter().filter(|it| it.brightness > 0.0));
        nearest.sort_by_cached_key(|it| (eye.distance(it.position.into()) - it.range) as i64);
        let [x, y, depth] = [0, 1, 3].map(|row| to_screen.row(row));
        let in_view = nearest.into_iter().filter_map(|lamp| {
            let ball = reach(lamp);
            let (columns, rows) =
                (strips(COLUMNS, [x, depth], ball), strips(ROWS, [y, depth], ball));
            let is_ahead = depth.dot(ball.0.extend(1.0)) > -ball.1;
            (is_ahead && !columns.is_empty() && !rows.is_empty()).then_some((lamp, columns, rows))
        });
        let mut lamps = Self::zeroed();
        for (place, (lamp, columns, rows)) in in_view.take(LAMPS).enumerate() {
            lamps.lamps[place] = packed(lamp);
            for (row, column) in rows.iter().flat_map(|row| columns.iter().map(move |it| (row, it)))
            {
                lamps.tiles[*row][*column][place / 32] |= 1 << (place % 32);
            }
        }
        lamps
    }
}

/// The glow around a lamp. That of a spot is seen only from ahead of it.
pub fn halo(lamp: &Lamp, eye: Vec3) -> Option<Particle> {
    let position = Some(Vec3::from(lamp.position)).filter(|_| lamp.halo > 0.0)?;
    let eyeward = (eye - position).normalize_or_zero();
    let facing = lamp.cone.map_or(1.0, |cone| {
        (eyeward.dot(cone.direction.into()) * 0.8 + 0.2).clamp(0.0, 1.0).powi(2)
    });
    Some(Particle {
        // Or the lamp's own housing would cut it in half.
        position: (position + eyeward * (lamp.halo / 2.0).min(eye.distance(position) / 2.0)).into(),
        size: lamp.halo,
        colour: (Vec3::from(lamp.colour) * lamp.brightness.sqrt().min(2.0)).extend(facing).into(),
        angle: 0.0,
        glow: 1.0,
    })
}
