//! Making a template's objects. All that can fail comes first, so that nothing is half made.

use std::collections::BTreeMap;
use std::sync::Arc;

use litemap::LiteMap;
use towbar::ModIndex;
use towbar::catalog::Problem;
use towbar::catalog::text::fold;

use super::Link;
use super::links::Finder;
use super::template::{Node, ROOT, Template, joined};
use crate::changes::Change;
use crate::components::TRANSFORM;
use crate::fields::{Row, Value};
use crate::objects::{Connection, Frame, Identity, Placement};
use crate::provenance::{Aspect, Design, LEVEL, Played, Provenance};
use crate::transform::TransformFields;
use crate::{Described, Object, World};

/// What the root of a template becomes.
pub enum Root<'a> {
    /// The parent of the rest.
    Object {
        id: &'a str,
        name: &'a str,
        owner: Option<ModIndex>,
        frame: Frame,
        blueprint: Option<Arc<str>>,
    },
    /// An object beside the rest, if it has anything to it. Nothing else is in the world.
    Level { name: &'a str },
    /// Nothing. One object of the level that is loaded is made again, with all below it.
    Copy { node: usize, id: &'a str, name: &'a str, frame: Frame },
}

/// Objects that are ready to be made.
pub struct Planned<'a> {
    template: &'a Template,
    root: Root<'a>,
    /// By node.
    objects: Vec<Option<Object>>,
    pub count: usize,
    /// By node, for the few that name other objects.
    linked: BTreeMap<usize, Linked>,
}

/// What a node has, with each link replaced by its object.
struct Linked {
    rows: LiteMap<usize, Row>,
    /// Each with whether a mod gave it in spawning.
    connections: Vec<(Connection, bool)>,
}

impl<'a> Planned<'a> {
    fn nodes(&self) -> impl Iterator<Item = (usize, &'a Node, Object)> {
        self.template.kept().filter_map(|(place, node)| Some((place, node, self.objects[place]?)))
    }

    fn rows(&self, place: usize) -> &LiteMap<usize, Row> {
        self.linked.get(&place).map_or(&self.template.nodes[place].rows, |linked| &linked.rows)
    }

    fn parent_of(&self, node: &Node) -> Option<Object> {
        let is_level = matches!(self.root, Root::Level { .. });
        self.objects[node.parent.filter(|&parent| !(is_level && parent == ROOT))?]
    }
}

impl Node {
    pub fn frame(&self) -> Frame {
        TransformFields::from_row(&self.rows[&TRANSFORM]).frame()
    }

    fn has_links(&self) -> bool {
        let has_link = |row: &Row| Value::any(row, |value| matches!(value, Value::Link(_)));
        !self.connections.is_empty() || self.rows.values().any(has_link)
    }

    pub fn is_bare(&self) -> bool {
        self.rows.len() == 1
            && self.foreign.is_empty()
            && self.classes.is_empty()
            && self.connections.is_empty()
    }
}

impl World {
    pub(super) fn plan<'a>(
        &self,
        template: &'a Template,
        root: Root<'a>,
    ) -> Result<Planned<'a>, Problem> {
        let (mut objects, mut count) = (vec![None; template.nodes.len()], 0);
        for (place, _) in template.kept().filter(|&(place, it)| root.makes(template, place, it)) {
            count += 1;
            objects[place] = Some(Object(self.objects.last_key + count as u64));
        }
        let planned = Planned { template, root, objects, count, linked: BTreeMap::new() };
        let with_links = planned.nodes().filter(|(_, node, _)| node.has_links());
        let linked =
            with_links.map(|(place, node, _)| Ok((place, self.link_node(&planned, node)?)));
        Ok(Planned { linked: linked.collect::<Result<_, Problem>>()?, ..planned })
    }

    fn link_node(&self, planned: &Planned<'_>, node: &Node) -> Result<Linked, Problem> {
        let Planned { template, root, objects, .. } = planned;
        let resolve = |link: &Arc<Link>| {
            let found = match link.target(&node.id) {
                Some(id) => template.with_id(&id).and_then(|node| {
                    objects[node]
                        .or_else(|| self.objects.with_id(&id).filter(|_| root.top() != ROOT))
                }),
                None => self.look_up(link.shown()).filter(|_| !matches!(root, Root::Level { .. })),
            };
            found.ok_or_else(|| link.problem(node, &Finder::new(template).missing(link.shown())))
        };
        let mut linked = Linked { rows: node.rows.clone(), connections: Vec::new() };
        for wiring in &node.connections {
            let (signal, handler) = (wiring.signal.clone(), wiring.handler.clone());
            let connection = Connection { signal, target: resolve(&wiring.target)?, handler };
            linked.connections.push((connection, wiring.is_played));
        }
        for (_, row) in linked.rows.iter_mut() {
            *row = Value::map_links(row, &mut |link| resolve(link).map(Value::Object))?;
        }
        Ok(linked)
    }

    /// It leaves out the values that a mod gave in spawning, which no quota counts once they change.
    fn starting_design(
        &self,
        identity: &Identity,
        (parent, frame): (Option<Object>, Frame),
        rows: &LiteMap<usize, Row>,
        played: &Played,
    ) -> Design {
        let of_files = |(table, row): (&usize, &Row)| {
            let schema = &self.components[*table].schema;
            match played.is_empty() {
                true => (*table, row.clone()),
                false if played.has_component(&fold(&schema.name)) => {
                    (*table, schema.defaults.clone())
                }
                false => (*table, played.merge(schema, &schema.defaults, row)),
            }
        };
        Design {
            name: identity.name.clone(),
            parent,
            frame: Some(frame),
            rows: rows.iter().skip(TRANSFORM + 1).map(of_files).collect(),
            classes: identity.classes.clone(),
            connections: identity.connections.clone(),
        }
    }

    pub(super) fn require_room_for(&self, planned: &Planned<'_>) -> towbar::Result {
        let mut growth = BTreeMap::new();
        for (table, row) in planned.nodes().flat_map(|(place, ..)| planned.rows(place).iter()) {
            let Some(owner) = self.components[*table].owner() else { continue };
            let entry = growth.entry(owner).or_insert((*table, 0));
            entry.1 += Value::weigh(row);
        }
        growth
            .into_values()
            .try_for_each(|(table, bytes)| self.components.require_room(table, bytes))
    }

    /// Returns the first. Every object is there before any has a component that might name it.
    pub(super) fn make(&mut self, planned: Planned<'_>) -> Option<Object> {
        let Planned { template, root, .. } = &planned;
        let mut frames = vec![None; template.nodes.len()];
        let root_id: Arc<str> = match *root {
            Root::Object { id, frame, .. } | Root::Copy { id, frame, .. } => {
                frames[root.top()] = Some(frame);
                id.into()
            }
            Root::Level { .. } => {
                frames[ROOT] = Some(template.nodes[ROOT].frame());
                LEVEL.into()
            }
        };
        self.objects.reserve(planned.count);
        for (place, node, object) in planned.nodes() {
            let (mut identity, mut played) = (root.identity(template, place), node.played.clone());
            for (connection, is_played) in
                planned.linked.get(&place).iter().flat_map(|it| &it.connections)
            {
                played.0.extend(is_played.then(|| Aspect::Connection(connection.clone())));
                if !identity.connections.contains(connection) {
                    identity.connections.push(connection.clone());
                }
            }
            let (parent, world) =
                (planned.parent_of(node), frame_in_world(template, place, &mut frames));
            let local = if parent.is_some() { node.frame() } else { world };
            let given =
                self.starting_design(&identity, (parent, local), planned.rows(place), &played);
            let provenance = Provenance::new(root_id.clone(), played, given);
            identity.provenance.insert(provenance).supplier = node.supplier;
            self.objects.create(object, identity, Placement::new(local, world));
        }
        for (_, node, object) in planned.nodes() {
            planned.parent_of(node).inspect(|&parent| self.objects.link(object, Some(parent)));
        }
        for (place, node, object) in planned.nodes() {
            planned
                .rows(place)
                .iter()
                .for_each(|(&it, row)| self.attach_row(it, object, row.clone()));
            for (component, json) in &node.foreign {
                self.objects.log.note_change(|| Change::foreign(object, component, json));
            }
        }
        planned.nodes().next().map(|(.., first)| first)
    }
}

impl Root<'_> {
    /// The node that is placed.
    pub fn top(&self) -> usize {
        if let Self::Copy { node, .. } = self { *node } else { ROOT }
    }

    pub fn makes(&self, template: &Template, place: usize, node: &Node) -> bool {
        !node.is_removed
            && match self {
                Self::Object { .. } => true,
                Self::Level { .. } => place != ROOT || !node.is_bare(),
                Self::Copy { node: top, .. } => template.line(place).any(|above| above == *top),
            }
    }

    pub fn identity(&self, template: &Template, place: usize) -> Identity {
        let (made_of, top_id) = (&template.nodes[place], &*template.nodes[self.top()].id);
        let mut own = Identity {
            id: made_of.id.clone(),
            name: made_of.name.clone(),
            classes: made_of.classes.iter().cloned().collect(),
            blueprint: made_of.blueprint.clone(),
            foreign: made_of.foreign.clone(),
            ..Identity::default()
        };
        match self {
            Root::Object { id, name, owner, blueprint, .. } => {
                (own.id, own.owner) = (joined(id, &made_of.id).into(), *owner);
                if place == ROOT {
                    (own.name, own.blueprint) = ((*name).into(), blueprint.clone());
                }
            }
            Root::Level { name } if place == ROOT => {
                (own.id, own.name) = ("#level".into(), (*name).into())
            }
            Root::Level { .. } => {}
            Root::Copy { node, id, name, .. } if place == *node => {
                (own.id, own.name) = ((*id).into(), (*name).into())
            }
            Root::Copy { id, .. } => {
                let within = made_of.id.strip_prefix(top_id).and_then(|it| it.strip_prefix('/'));
                own.id = joined(id, within.unwrap_or(&made_of.id)).into();
            }
        }
        own
    }
}

pub fn frame_in_world(template: &Template, node: usize, known: &mut [Option<Frame>]) -> Frame {
    known[node].unwrap_or_else(|| {
        let own = &template.nodes[node];
        let frame = frame_in_world(template, own.parent.unwrap_or(ROOT), known).then(&own.frame());
        *known[node].insert(frame)
    })
}
