//! The keys of an animation, and what lies between them.

use std::sync::Arc;

use glam::{Quat, Vec4};
use gltf::animation::{Interpolation, Property};

use crate::numbers::Place;

pub struct Clip {
    pub name: String,
    pub seconds: f32,
    pub tracks: Vec<Track>,
}

pub struct Track {
    pub node: String,
    pub property: Property,
    /// Which weight it changes, if that is its property.
    pub morph_target: usize,
    pub interpolation: Interpolation,
    /// Rising, and never empty.
    pub times: Arc<[f32]>,
    /// One for each time. A spline has three: the slope in, the value and the slope out.
    pub values: Vec<Vec4>,
}

impl Track {
    pub fn apply(&self, time: f32, place: &mut Place, weights: &mut Vec<f32>) {
        let value = self.at(time);
        match self.property {
            Property::Translation => place.position = value.truncate(),
            Property::Rotation => place.rotation = Quat::from_vec4(value.normalize_or(Vec4::W)),
            Property::Scale => place.scale = value.truncate(),
            Property::MorphTargetWeights => {
                weights.resize(weights.len().max(self.morph_target + 1), 0.0);
                weights[self.morph_target] = value.x;
            }
        }
    }

    fn at(&self, time: f32) -> Vec4 {
        let next = self.times.partition_point(|&key| key <= time);
        let (from, to) = (next.saturating_sub(1), next.min(self.times.len() - 1));
        let span = self.times[to] - self.times[from];
        let along = if span > 0.0 { (time - self.times[from]) / span } else { 0.0 };
        match self.interpolation {
            Interpolation::Step => self.values[from],
            Interpolation::Linear if self.property == Property::Rotation => {
                let [from, to] =
                    [from, to].map(|key| Quat::from_vec4(self.values[key].normalize_or(Vec4::W)));
                from.slerp(to, along).into()
            }
            Interpolation::Linear => self.values[from].lerp(self.values[to], along),
            Interpolation::CubicSpline => {
                // The same curve in Bézier's form.
                let [start, end] = [from, to].map(|key| self.values[3 * key + 1]);
                let leaving = start + self.values[3 * from + 2] * span / 3.0;
                let arriving = end - self.values[3 * to] * span / 3.0;
                let middle = leaving.lerp(arriving, along);
                let halves = [
                    start.lerp(leaving, along).lerp(middle, along),
                    middle.lerp(arriving.lerp(end, along), along),
                ];
                halves[0].lerp(halves[1], along)
            }
        }
    }
}
