//! A blueprint or a scene once it is checked: all that making its objects needs.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use litemap::LiteMap;
use serde_json::Value as Json;
use towbar::ModIndex;

use super::Link;
use crate::World;
use crate::components::TRANSFORM;
use crate::fields::{RemovedItems, Row};
use crate::objects::id_and_name;
use crate::provenance::Played;

/// The object that a file describes itself, and that holds all its entities.
pub const ROOT: usize = 0;

#[derive(Clone)]
pub struct Template {
    /// A copy of a template shares each node until it [changes](Self::node_mut) that.
    pub nodes: Vec<Arc<Node>>,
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
    pub rows: LiteMap<usize, Row>,
    pub removed_items: RemovedItems,
    pub foreign: Vec<(String, Json)>,
    pub classes: BTreeSet<Arc<str>>,
    pub connections: Vec<Wiring>,
    pub blueprint: Option<Arc<str>>,
    /// An override has taken it, or an object above it, away.
    pub is_removed: bool,
    /// What a mod has said of it in spawning it, which no file's change may undo.
    pub played: Played,
    /// The mod whose file has added it, or has given it work to do in each tick.
    pub supplier: Option<ModIndex>,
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

impl Node {
    fn bare(world: &World, (id, name): (Arc<str>, Arc<str>), parent: Option<usize>) -> Self {
        // Most have one component beside this.
        let mut rows = LiteMap::with_capacity(2);
        rows.insert(TRANSFORM, world.components[TRANSFORM].schema.defaults.clone());
        let (foreign, classes, connections, blueprint) = Default::default();
        let (is_removed, played, supplier) = Default::default();
        Self {
            id,
            name,
            parent,
            rows,
            removed_items: RemovedItems::default(),
            foreign,
            classes,
            connections,
            blueprint,
            is_removed,
            played,
            supplier,
        }
    }
}

impl Template {
    pub fn empty(world: &World) -> Self {
        let root = Node::bare(world, id_and_name("", ""), None);
        Self {
            by_id: [(root.id.clone(), ROOT)].into(),
            nodes: vec![root.into()],
            entities: Vec::new(),
            owner: None,
            bytes: 0,
            depth: 0,
        }
    }

    pub fn node_mut(&mut self, node: usize) -> &mut Node {
        Arc::make_mut(&mut self.nodes[node])
    }

    pub fn with_id(&self, id: &str) -> Option<usize> {
        self.by_id.get(id).copied().filter(|&node| !self.nodes[node].is_removed)
    }

    pub fn kept(&self) -> impl Iterator<Item = (usize, &Node)> {
        self.nodes.iter().map(|node| &**node).enumerate().filter(|(_, node)| !node.is_removed)
    }

    /// The node, its parent, and so on. It goes on for ever in a loop of parents.
    pub fn line(&self, node: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(node), |&node| self.nodes[node].parent)
    }

    /// Adds a node with nothing to it under the root. Returns its place.
    pub fn add_bare(&mut self, world: &World, id: &str, name: &str) -> usize {
        let node = Node::bare(world, id_and_name(id, name), Some(ROOT));
        self.by_id.insert(node.id.clone(), self.nodes.len());
        self.nodes.push(node.into());
        self.nodes.len() - 1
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
            self.nodes.push(Node { id, parent, ..Node::clone(node) }.into());
        }
        let top = self.node_mut(first);
        top.name = if id == name { top.id.clone() } else { name.into() };
        self.owner = inner.owner.clone().or(self.owner.take());
        first
    }

    /// What lies below a removed node goes with it.
    pub fn spread_removals(&mut self) {
        for node in 0..self.nodes.len() {
            let is_removed = self.line(node).any(|above| self.nodes[above].is_removed);
            if is_removed != self.nodes[node].is_removed {
                self.node_mut(node).is_removed = is_removed;
            }
        }
    }
}
