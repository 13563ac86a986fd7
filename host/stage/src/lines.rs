//! Debug lines, which last for a tick or a frame.

use std::f32::consts::TAU;

use glam::{Quat, Vec3};
use rustc_hash::FxHashMap;
use towbar::{Call, ModIndex, Result};
use towbar_world::idl::{Shape, ShapeKind};

use crate::numbers::{each_within, known, within};
use crate::quotas::DEBUG_LINES;

const CIRCLE_SIDES: u8 = 24;

/// A thin line in the world.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Line {
    /// Its ends.
    pub ends: [[f32; 3]; 2],
    /// In sRGB, with its opacity.
    pub colour: [f32; 4],
}

#[derive(Default)]
pub struct Lines {
    of_tick: FxHashMap<ModIndex, Vec<Line>>,
    of_frame: FxHashMap<ModIndex, Vec<Line>>,
    is_in_frame: bool,
}

impl Lines {
    pub fn start_tick(&mut self) {
        self.of_tick.clear();
    }

    pub fn start_frame(&mut self) {
        self.of_frame.clear();
        self.is_in_frame = true;
    }

    pub fn finish_frame(&mut self) {
        self.is_in_frame = false;
    }

    pub fn of(&self, owner: ModIndex) -> impl Iterator<Item = &Line> {
        [&self.of_tick, &self.of_frame].into_iter().filter_map(move |all| all.get(&owner)).flatten()
    }

    pub fn add(&mut self, call: &Call<'_>, lines: &[[Vec3; 2]], colour: [f32; 4]) -> Result {
        let all = if self.is_in_frame { &mut self.of_frame } else { &mut self.of_tick };
        let own = all.entry(call.caller()).or_default();
        call.ledger().allows(&DEBUG_LINES, own.len() + lines.len())?;
        call.ledger().set(call.caller(), &DEBUG_LINES, own.len() + lines.len());
        own.extend(lines.iter().map(|ends| Line { ends: ends.map(Into::into), colour }));
        Ok(())
    }
}

pub fn outline(shape: Shape, position: Vec3, rotation: Quat) -> Result<Vec<[Vec3; 2]>> {
    let length = |value| within("a shape's length", value, 0.0, 1e5);
    let lines = match known(shape.kind, shape.kind.0, ShapeKind::Cylinder.0)? {
        ShapeKind::Cuboid => {
            edges(each_within("a shape's length", shape.size.to_array(), 0.0, 1e5)?.into())
        }
        ShapeKind::Sphere => round(length(shape.radius)?, 0.0, true),
        ShapeKind::Cylinder => round(length(shape.radius)?, length(shape.height)? / 2.0, false),
        _ => {
            let radius = length(shape.radius)?;
            round(radius, (length(shape.height)? / 2.0 - radius).max(0.0), true)
        }
    };
    Ok(lines.into_iter().map(|ends| ends.map(|end| position + rotation * end)).collect())
}

fn edges(size: Vec3) -> Vec<[Vec3; 2]> {
    let corner =
        |bits: u8| size * Vec3::from([1, 2, 4].map(|bit| f32::from(bits & bit != 0) - 0.5));
    let along =
        |bit: u8| (0..8).filter(move |from| from & bit == 0).map(move |from| [from, from | bit]);
    [1, 2, 4].into_iter().flat_map(along).map(|ends| ends.map(corner)).collect()
}

/// Two circles that are `half` above and below the middle, and what joins them.
fn round(radius: f32, half: f32, has_domes: bool) -> Vec<[Vec3; 2]> {
    let turned = |side: u8| (f32::from(side) * TAU / f32::from(CIRCLE_SIDES)).sin_cos();
    let mut lines = Vec::new();
    for side in 0..CIRCLE_SIDES {
        let ends = [side, side + 1].map(turned).map(|(sin, cos)| (sin * radius, cos * radius));
        lines.extend([half, -half].map(|y| ends.map(|(x, z)| Vec3::new(x, y, z))));
        let lift = if side < CIRCLE_SIDES / 2 { half } else { -half };
        let arcs =
            [Vec3::X, Vec3::Z].map(|out| ends.map(|(up, far)| out * far + Vec3::Y * (up + lift)));
        lines.extend(arcs.into_iter().filter(|_| has_domes));
    }
    let outwards = [Vec3::X, Vec3::Z, Vec3::NEG_X, Vec3::NEG_Z];
    lines.extend(outwards.map(|out| [half, -half].map(|y| out * radius + Vec3::Y * y)));
    lines
}
