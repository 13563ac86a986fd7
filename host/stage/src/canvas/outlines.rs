//! A canvas's shapes, as convex polygons that run clockwise on the screen.

use std::f32::consts::TAU;

use glam::{Vec2, vec2};
use towbar::{Call, Result};

use super::{CanvasState, Corner};
use crate::numbers::{each_within, invalid, within};

const FURTHEST: f32 = 1e6;
const POLYGON_CORNERS: usize = 256;

pub type Outline = Vec<Corner>;

pub fn point(given: towbar::Vec2) -> Result<Vec2> {
    each_within("each part of a point", given.to_array(), -FURTHEST, FURTHEST).map(Vec2::from)
}

fn length(what: &str, given: f32) -> Result<f32> {
    within(what, given, 0.0, FURTHEST)
}

fn corner(at: Vec2, starts_edge: bool) -> Corner {
    Corner { at: at.into(), uv: [0.0; 2], starts_edge }
}

/// Below zero for one that runs anticlockwise.
pub fn area(outline: &[Corner]) -> f32 {
    let from_first = |it: &Corner| Vec2::from(it.at) - Vec2::from(outline[0].at);
    outline.windows(2).map(|it| from_first(&it[0]).perp_dot(from_first(&it[1]))).sum::<f32>() / 2.0
}

pub fn rectangle(corner: towbar::Vec2, size: towbar::Vec2) -> Result<Outline> {
    let (corner, size) =
        (point(corner)?, vec2(length("a width", size.x)?, length("a height", size.y)?));
    let uvs = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y];
    Ok(uvs.map(|uv| Corner::new((corner + size * uv).into(), uv.into())).into())
}

impl CanvasState {
    /// The directions to the corners of a circle, of which a larger one has more.
    fn spokes(&self, radius: f32) -> Vec<Vec2> {
        let count = ((radius * self.zoom()).sqrt() * 6.0).clamp(12.0, 64.0) as u8;
        let turned = |index| libm::sincosf(f32::from(index) * TAU / f32::from(count));
        (0..count).map(turned).map(|(sin, cos)| vec2(cos, sin)).collect()
    }

    pub fn circle(&self, centre: Vec2, radius: f32) -> Result<Outline> {
        let spokes = self.spokes(length("a radius", radius)?);
        Ok(spokes.into_iter().map(|it| corner(centre + it * radius, true)).collect())
    }

    pub fn ring(&self, centre: Vec2, radius: f32, width: f32) -> Result<Vec<Outline>> {
        let (spokes, half) =
            (self.spokes(length("a radius", radius)?), length("a width", width)? / 2.0);
        let (inner, outer) = ((radius - half).max(0.0), radius + half);
        let piece = |(&a, &b): (&Vec2, &Vec2)| {
            let corners =
                [(a * outer, true), (b * outer, false), (b * inner, true), (a * inner, false)];
            corners.map(|(at, starts_edge)| corner(centre + at, starts_edge)).into()
        };
        Ok(spokes.iter().zip(spokes.iter().cycle().skip(1)).map(piece).collect())
    }

    /// The pieces are made as they are asked for, so that fuel runs out before memory does.
    pub fn line(
        &self,
        points: &[towbar::Vec2],
        width: f32,
    ) -> Result<impl Iterator<Item = Outline> + use<>> {
        let half = length("a width", width)? / 2.0;
        let mut points = points.iter().map(|&it| point(it)).collect::<Result<Vec<_>>>()?;
        points.dedup();
        let bend = self.circle(Vec2::ZERO, half)?;
        Ok((1..points.len()).flat_map(move |index| {
            let (from, to) = (points[index - 1], points[index]);
            let side = (to - from).normalize_or_zero().perp() * half;
            let stretch =
                [from - side, to - side, to + side, from + side].map(|at| corner(at, true));
            let round = || bend.iter().map(|it| corner(from + Vec2::from(it.at), true)).collect();
            (index > 1).then(round).into_iter().chain([stretch.into()])
        }))
    }

    /// Cuts triangles off a polygon, one corner at a time, until what is left is convex.
    pub fn polygon(call: &mut Call<'_>, given: &[towbar::Vec2]) -> Result<Vec<Outline>> {
        if !(3..=POLYGON_CORNERS).contains(&given.len()) {
            let count = given.len();
            return Err(invalid(format!(
                "a polygon has 3 to {POLYGON_CORNERS} corners, not {count}"
            )));
        }
        let mut left =
            given.iter().map(|&it| Ok(corner(point(it)?, true))).collect::<Result<Outline>>()?;
        left.dedup_by_key(|it| it.at);
        if left.len() > 1 && left[0].at == left[left.len() - 1].at {
            left.pop();
        }
        if area(&left) < 0.0 {
            left.reverse();
        }
        let mut pieces = Vec::new();
        loop {
            let count = left.len();
            let around = |index: usize| [count - 1, 0, 1].map(|step| (index + step) % count);
            let at = |index: usize| Vec2::from(left[index].at);
            let bend = |[a, b, c]: [Vec2; 3]| (b - a).perp_dot(c - b);
            let dents = Vec::from_iter((0..count).filter(|&it| bend(around(it).map(at)) < 0.0));
            if dents.is_empty() {
                pieces.push(left);
                return Ok(pieces);
            }
            let is_ear = |&index: &usize| {
                let [a, b, c] = around(index).map(at);
                let is_inside = |point: Vec2| {
                    ![a, b, c].contains(&point)
                        && [[a, b], [b, c], [c, a]].iter().all(|&[a, b]| bend([a, b, point]) >= 0.0)
                };
                bend([a, b, c]) >= 0.0 && !dents.iter().any(|&it| is_inside(at(it)))
            };
            let ear = (0..count).find(is_ear);
            call.charge(((ear.unwrap_or(count) + 1) * dents.len() + count) as u64 * 10)?;
            let [a, b, c] = around(ear.ok_or_else(|| invalid("this polygon's edges cross"))?);
            pieces.push(vec![left[a], left[b], Corner { starts_edge: false, ..left[c] }]);
            left[a].starts_edge = false;
            left.remove(b);
        }
    }
}
