//! The places in the picture that mods hang meshes on.

use std::rc::Rc;

use towbar::Result;
use towbar_world::{Angles, Object, World};

use crate::media::{Loaded, MeshData};
use crate::numbers::{Place, invalid};
use crate::{Stage, materials};

/// The most nodes, or widgets, from a root down. What lies deeper is not shown.
pub const DEPTH: usize = 32;

pub struct NodeState {
    pub mesh: Option<Rc<Loaded<MeshData>>>,
    pub material: Option<materials::Shared>,
    pub axes: Axes,
    pub place: Place,
    pub tint: [f32; 4],
    pub is_visible: bool,
    pub movement: Option<Movement>,
    pub loops: bool,
    pub time: f32,
    pub speed: f32,
}

#[derive(Clone, Copy)]
pub enum Axes {
    /// Or of the world.
    Object(Option<Object>),
    Node(u64),
}

/// Where a light or an emitter is.
#[derive(Clone, Copy)]
pub struct Mount {
    pub axes: Axes,
    pub place: Place,
}

impl Mount {
    pub const ORIGIN: Self = Self { axes: Axes::Object(None), place: Place::ORIGIN };

    pub fn on(object: Object, offset: [f32; 3], rotation: Angles) -> Self {
        Self { axes: Axes::Object(Some(object)), place: Place::of_fields(offset, rotation) }
    }
}

/// An animation goes by its name, so that it follows its file when that is reloaded.
#[derive(Clone)]
pub struct Movement {
    pub source: Rc<Loaded<MeshData>>,
    pub name: Rc<str>,
}

impl Movement {
    pub fn seconds(&self) -> f32 {
        self.source.data().clip(&self.name).map_or(0.0, |clip| clip.seconds)
    }
}

impl NodeState {
    pub fn new(mesh: Option<Rc<Loaded<MeshData>>>) -> Self {
        Self {
            mesh,
            material: None,
            axes: Axes::Object(None),
            place: Place::ORIGIN,
            tint: [1.0; 4],
            is_visible: true,
            movement: None,
            loops: false,
            time: 0.0,
            speed: 1.0,
        }
    }

    pub fn advance(&mut self, dt: f32) {
        if let Some(seconds) = self.movement.as_ref().map(Movement::seconds) {
            let time = self.time + dt * self.speed;
            self.time = if self.loops && seconds > 0.0 {
                time.rem_euclid(seconds)
            } else {
                time.clamp(0.0, seconds)
            };
        }
    }
}

impl Stage {
    /// A node and those above it, as far as they are there.
    fn line_of(&self, node: u64) -> impl Iterator<Item = (u64, &NodeState)> {
        let found = |key| Some((key, self.nodes.get(key)?));
        let above = move |(_, node): &(u64, &NodeState)| match node.axes {
            Axes::Node(parent) => found(parent),
            Axes::Object(_) => None,
        };
        std::iter::successors(found(node), above).take(DEPTH)
    }

    pub(crate) fn hang(&mut self, node: u64, axes: Axes) -> Result {
        if let Axes::Node(parent) = axes {
            if self.line_of(parent).any(|(above, _)| above == node) {
                return Err(invalid("a node cannot be put below itself"));
            } else if self.line_of(parent).count() == DEPTH {
                return Err(invalid(format!("nodes are nested at most {DEPTH} deep")));
            }
        }
        self.nodes[node].axes = axes;
        Ok(())
    }

    /// In the world, unless what it is on is hidden or has gone.
    pub(crate) fn mounted(&self, world: &World, mount: &Mount) -> Option<Place> {
        let axes = match mount.axes {
            Axes::Object(object) => Place::of(world, object, self.frame.fraction)?,
            Axes::Node(node) => self.locate(world, node).filter(|it| it.1)?.0,
        };
        Some(axes.then(&mount.place)).filter(Place::is_finite)
    }

    /// Where a node is in the world, and whether it is drawn.
    pub(crate) fn locate(&self, world: &World, node: u64) -> Option<(Place, bool)> {
        let (mut line, mut is_visible) = ([None; DEPTH], true);
        let mut top = Axes::Node(node);
        for (slot, (_, node)) in line.iter_mut().zip(self.line_of(node)) {
            (*slot, top, is_visible) =
                (Some(&node.place), node.axes, is_visible && node.is_visible);
        }
        let Axes::Object(object) = top else { return None };
        let root = Place::of(world, object, self.frame.fraction)?;
        let place = line.iter().rev().flatten().fold(root, |outer, inner| outer.then(inner));
        place.is_finite().then_some((place, is_visible))
    }
}
