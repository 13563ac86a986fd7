//! A sound graph, once its file has been checked.

use std::fmt;
use std::sync::Arc;

use towbar::Vec2;

use super::nodes::{Block, FRAMES};
use crate::Audio;

/// The most that a graph has, and that a voice's own curves have.
pub const PARAMETERS: usize = 16;
pub const CURVE_POINTS: usize = 64;

/// What a `.sound` file describes.
pub struct Graph {
    pub(super) parameters: Vec<Parameter>,
    /// Each takes only earlier ones, and the last is heard. There is at least one.
    pub(super) nodes: Vec<Node>,
    pub(super) seconds: f32,
}

pub struct Parameter {
    pub name: String,
    pub start: f32,
    /// In about how many seconds it follows a change.
    pub glide: f32,
}

pub struct Node {
    pub kind: Kind,
    /// The nodes whose sum it works on.
    pub inputs: Vec<usize>,
    pub gain: Amount,
}

pub enum Kind {
    Sample { audio: Arc<Audio>, loops: bool, pitch: Amount },
    Noise(Noise),
    Oscillator { wave: Wave, frequency: Amount },
    Filter { pass: Pass, frequency: Amount, resonance: Amount },
    Distortion { shape: Distortion, drive: Amount },
    Mix,
}

#[derive(Clone, Copy)]
pub enum Noise {
    White,
    Pink,
    Brown,
}

#[derive(Clone, Copy)]
pub enum Wave {
    Sine,
    Triangle,
    Saw,
    Square,
}

#[derive(Clone, Copy)]
pub enum Pass {
    Low,
    High,
    Band,
    Notch,
}

#[derive(Clone, Copy)]
pub enum Distortion {
    Soft,
    Hard,
    Fold,
}

/// A number of a node. It is within that number's range, as each point of its curve is.
pub enum Amount {
    Fixed(f32),
    Driven(Driver, Vec<Vec2>),
}

#[derive(Clone, Copy)]
pub enum Driver {
    Time,
    Parameter(usize),
    Node(usize),
}

/// All that a node may read.
pub struct Signals<'a> {
    pub parameters: &'a [f32],
    pub time: f32,
    pub earlier: &'a [Block],
}

impl Amount {
    pub fn now(&self, signals: &Signals<'_>) -> f32 {
        match self {
            Self::Fixed(number) => *number,
            Self::Driven(Driver::Time, curve) => along(curve, signals.time),
            Self::Driven(Driver::Parameter(it), curve) => along(curve, signals.parameters[*it]),
            Self::Driven(Driver::Node(it), curve) => along(curve, signals.earlier[*it][FRAMES - 1]),
        }
    }
}

/// A curve is level beyond its ends.
pub fn along(curve: &[Vec2], x: f32) -> f32 {
    let next = curve.partition_point(|point| point.x <= x);
    let (from, to) = (curve[next.saturating_sub(1)], curve[next.min(curve.len() - 1)]);
    if from.x == to.x {
        from.y
    } else {
        from.y + (to.y - from.y) * ((x - from.x) / (to.x - from.x))
    }
}

impl Graph {
    /// How long it plays if it does not loop.
    pub fn seconds(&self) -> f32 {
        self.seconds
    }

    /// The work of playing it grows with this.
    pub fn node_count(&self) -> usize {
        self.nodes.len()
    }

    /// The name of each parameter, with the value that it starts with.
    pub fn parameters(&self) -> impl Iterator<Item = (&str, f32)> {
        self.parameters.iter().map(|it| (&*it.name, it.start))
    }

    /// Those that are not `given` are as they start.
    pub(crate) fn parameter_values(
        &self,
        given: impl Fn(&str) -> Option<f32>,
    ) -> [f32; PARAMETERS] {
        let mut values = self.parameters().map(|(name, start)| given(name).unwrap_or(start));
        std::array::from_fn(|_| values.next().unwrap_or(0.0))
    }
}

impl fmt::Debug for Graph {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Graph({} nodes)", self.nodes.len())
    }
}
