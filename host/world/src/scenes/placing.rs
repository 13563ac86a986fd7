//! Making a template's objects. All that can fail comes first, so that nothing is half made.

use std::collections::BTreeMap;
use std::sync::Arc;

use towbar::ModIndex;
use towbar::catalog::Problem;
use towbar::catalog::text::fold;

use super::Link;
use super::links::Finder;
use super::template::{Node, ROOT, Template, joined};
use crate::components::TRANSFORM;
use crate::fields::{Row, Value};
use crate::objects::{Frame, Identity, Placement, TransformFields};
use crate::provenance::{Aspect, Design, LEVEL, Played, Provenance};
use crate::replication::Change;
use crate::signals::Connection;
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

/// An object that is ready to be made.
pub struct Planned {
    object: Object,
    identity: Identity,
    placement: Placement,
    rows: Vec<(usize, Row)>,
}

impl Node {
    pub fn frame(&self) -> Frame {
        TransformFields::from_row(&self.rows[&TRANSFORM]).frame()
    }

    pub fn is_bare(&self) -> bool {
        self.rows.len() == 1
            && self.foreign.is_empty()
            && self.classes.is_empty()
            && self.connections.is_empty()
    }
}

impl World {
    pub(super) fn plan(
        &self,
        template: &Template,
        root: &Root<'_>,
    ) -> Result<Vec<Planned>, Problem> {
        let is_level = matches!(root, Root::Level { .. });
        let is_made = |&(place, node): &(usize, &Node)| root.makes(template, place, node);
        let mut objects = vec![None; template.nodes.len()];
        for ((place, _), key) in template.kept().filter(is_made).zip(self.objects.last_key + 1..) {
            objects[place] = Some(Object(key));
        }
        let (top, (id, frame)) = (
            root.top(),
            match *root {
                Root::Object { id, frame, .. } | Root::Copy { id, frame, .. } => (id, frame),
                Root::Level { .. } => (LEVEL, template.nodes[ROOT].frame()),
            },
        );
        let root_id = Arc::<str>::from(id);
        let (mut frames, mut planned) = (vec![None; objects.len()], Vec::new());
        frames[top] = Some(frame);
        for (place, node) in template.kept() {
            let Some(object) = objects[place] else { continue };
            let resolve = |link: &Arc<Link>| {
                let found = match link.target(&node.id) {
                    Some(id) => template.with_id(&id).and_then(|node| {
                        objects[node].or_else(|| self.objects.with_id(&id).filter(|_| top != ROOT))
                    }),
                    None => self.look_up(link.shown()).filter(|_| !is_level),
                };
                found
                    .ok_or_else(|| link.problem(node, &Finder::new(template).missing(link.shown())))
            };
            let (mut identity, mut played) = (root.identity(template, place), node.played.clone());
            identity.parent =
                node.parent.filter(|&it| !(is_level && it == ROOT)).and_then(|it| objects[it]);
            for wiring in &node.connections {
                let (signal, handler) = (wiring.signal.clone(), wiring.handler.clone());
                let connection = Connection { signal, target: resolve(&wiring.target)?, handler };
                played.0.extend(wiring.is_played.then(|| Aspect::Connection(connection.clone())));
                if !identity.connections.contains(&connection) {
                    identity.connections.push(connection);
                }
            }
            let linked = |(&table, row)| {
                Ok((table, Value::map_links(row, &mut |link| resolve(link).map(Value::Object))?))
            };
            let rows: Vec<_> = node.rows.iter().map(linked).collect::<Result<_, Problem>>()?;
            let world = frame_in_world(template, place, &mut frames);
            let local = if identity.parent.is_some() { node.frame() } else { world };
            let given = self.starting_design(&identity, local, &rows, &played);
            identity.provenance = Some(Provenance::new(root_id.clone(), played, given));
            planned.push(Planned {
                object,
                identity,
                placement: Placement::new(local, world),
                rows,
            });
        }
        Ok(planned)
    }

    /// It leaves out the values that a mod gave in spawning, which no quota counts once they change.
    fn starting_design(
        &self,
        identity: &Identity,
        frame: Frame,
        rows: &[(usize, Row)],
        played: &Played,
    ) -> Design {
        let of_files = |(table, row): &(usize, Row)| {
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
            parent: identity.parent,
            frame: Some(frame),
            rows: rows.iter().filter(|it| it.0 != TRANSFORM).map(of_files).collect(),
            classes: identity.classes.clone(),
            connections: identity.connections.clone(),
        }
    }

    pub(super) fn require_room_for(&self, planned: &[Planned]) -> towbar::Result {
        let mut growth = BTreeMap::new();
        for (table, row) in planned.iter().flat_map(|it| &it.rows) {
            let entry = growth.entry(self.components[*table].owner()).or_insert((*table, 0));
            entry.1 += Value::weigh(row);
        }
        growth
            .into_values()
            .try_for_each(|(table, bytes)| self.components.require_room(table, bytes))
    }

    /// Returns the first. Every object is there before any has a component that might name it.
    pub(super) fn make(&mut self, planned: Vec<Planned>) -> Option<Object> {
        let mut made = Vec::with_capacity(planned.len());
        for Planned { object, mut identity, placement, rows } in planned {
            made.push((object, identity.parent.take(), identity.foreign.clone(), rows));
            self.create(object, identity, placement);
        }
        for &(object, parent, ..) in made.iter().filter(|it| it.1.is_some()) {
            self.link(object, parent);
        }
        let first = made.first().map(|it| it.0);
        for (object, _, foreign, rows) in made {
            rows.into_iter().for_each(|(table, row)| self.attach_row(table, object, row));
            for (component, json) in foreign {
                self.tell(|| Change::foreign(object, &component, &json));
            }
        }
        first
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
