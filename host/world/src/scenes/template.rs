//! A blueprint or a scene once it is checked: all that making its objects needs.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use serde_json::Value as Json;

use super::Link;
use crate::World;
use crate::components::TRANSFORM;
use crate::fields::Row;
use crate::provenance::Played;

/// The object that a file describes itself, and that holds all its entities.
pub const ROOT: usize = 0;

#[derive(Clone)]
pub struct Template {
    pub nodes: Vec<Node>,
    pub by_id: HashMap<Arc<str>, usize>,
    /// The nodes of the last file's `entities`, in their order.
    pub entities: Vec<usize>,
    /// The last mod that had a part in it.
    pub owner: Option<String>,
    /// The [weight](Node::weight) that its files have added, with that of the ids.
    pub bytes: usize,
    /// How many files lie within each other below it, or extend each other.
    pub depth: usize,
}

#[derive(Clone)]
pub struct Node {
    /// Within the template. That of the root is empty.
    pub id: Arc<str>,
    pub name: Arc<str>,
    pub parent: Option<usize>,
    /// By table.
    pub rows: BTreeMap<usize, Row>,
    pub foreign: Vec<(String, Json)>,
    pub classes: BTreeSet<Arc<str>>,
    pub connections: Vec<Wiring>,
    pub blueprint: Option<Arc<str>>,
    /// An override has taken it, or an object above it, away.
    pub is_removed: bool,
    /// What a mod has said of it in spawning it, which no file's change may undo.
    pub played: Played,
}

/// A connection whose target has not been made.
#[derive(Clone)]
pub struct Wiring {
    pub signal: Arc<str>,
    pub target: Arc<Link>,
    pub handler: Arc<str>,
    pub is_played: bool,
}

/// The id that `inner` has where the object `outer` places its scene.
pub fn joined(outer: &str, inner: &str) -> String {
    let between = if outer.is_empty() || inner.is_empty() { "" } else { "/" };
    [outer, between, inner].concat()
}

impl Template {
    pub fn empty(world: &World) -> Self {
        let root = Node {
            id: "".into(),
            name: "".into(),
            parent: None,
            rows: [(TRANSFORM, world.components[TRANSFORM].schema.defaults.clone())].into(),
            foreign: Vec::new(),
            classes: BTreeSet::new(),
            connections: Vec::new(),
            blueprint: None,
            is_removed: false,
            played: Played::default(),
        };
        Self {
            by_id: [(root.id.clone(), ROOT)].into(),
            nodes: vec![root],
            entities: Vec::new(),
            owner: None,
            bytes: 0,
            depth: 0,
        }
    }

    pub fn with_id(&self, id: &str) -> Option<usize> {
        self.by_id.get(id).copied().filter(|&node| !self.nodes[node].is_removed)
    }

    pub fn kept(&self) -> impl Iterator<Item = (usize, &Node)> {
        self.nodes.iter().enumerate().filter(|(_, node)| !node.is_removed)
    }

    /// The node, its parent, and so on. It goes on for ever in a loop of parents.
    pub fn line(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(node), |&node| self.nodes[node].parent)
    }

    /// Adds another template's nodes under the root. Returns the place of its own root.
    pub fn nest(&mut self, inner: &Self, id: &str, name: &str) -> usize {
        let first = self.nodes.len();
        for node in &inner.nodes {
            let id = Arc::<str>::from(joined(id, &node.id));
            if !node.is_removed {
                self.by_id.insert(id.clone(), self.nodes.len());
            }
            let parent = Some(node.parent.map_or(ROOT, |parent| first + parent));
            self.nodes.push(Node { id, parent, ..node.clone() });
        }
        self.nodes[first].name = name.into();
        self.owner = inner.owner.clone().or(self.owner.take());
        first
    }

    /// What lies below a removed node goes with it.
    pub fn spread_removals(&mut self) {
        for node in 0..self.nodes.len() {
            let is_removed = self.line(node).any(|above| self.nodes[above].is_removed);
            self.nodes[node].is_removed = is_removed;
        }
    }
}
