//! Making a template's objects. All that can fail comes first, so that nothing is half made.

use std::collections::BTreeMap;
use std::sync::Arc;

use towbar::ModIndex;
use towbar::catalog::Problem;

use super::Link;
use super::links::Finder;
use super::template::{Node, ROOT, Template, joined};
use crate::components::TRANSFORM;
use crate::fields::{Row, Value};
use crate::objects::{Frame, Identity, Placement, TransformFields};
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
        let is_made = |&(place, node): &(usize, &Node)| match root {
            Root::Copy { node: top, .. } => template.line(place).any(|above| above == *top),
            _ => !(is_level && place == ROOT && node.is_bare()),
        };
        let mut objects = vec![None; template.nodes.len()];
        for ((place, _), key) in template.kept().filter(is_made).zip(self.objects.last_key + 1..) {
            objects[place] = Some(Object(key));
        }
        let (top, frame) = match *root {
            Root::Object { frame, .. } => (ROOT, frame),
            Root::Level { .. } => (ROOT, template.nodes[ROOT].frame()),
            Root::Copy { node, frame, .. } => (node, frame),
        };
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
            let mut identity = node.identity(place, root, &template.nodes[top].id);
            identity.parent =
                node.parent.filter(|&it| !(is_level && it == ROOT)).and_then(|it| objects[it]);
            for wiring in &node.connections {
                let (signal, handler) = (wiring.signal.clone(), wiring.handler.clone());
                let connection = Connection { signal, target: resolve(&wiring.target)?, handler };
                if !identity.connections.contains(&connection) {
                    identity.connections.push(connection);
                }
            }
            let linked = |(&table, row)| {
                Ok((table, Value::map_links(row, &mut |link| resolve(link).map(Value::Object))?))
            };
            let rows = node.rows.iter().map(linked).collect::<Result<_, Problem>>()?;
            let world = frame_in_world(template, place, &mut frames);
            let local = if identity.parent.is_some() { node.frame() } else { world };
            planned.push(Planned {
                object,
                identity,
                placement: Placement::new(local, world),
                rows,
            });
        }
        Ok(planned)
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

impl Node {
    fn identity(&self, place: usize, root: &Root<'_>, top_id: &str) -> Identity {
        let mut own = Identity {
            id: self.id.clone(),
            name: self.name.clone(),
            classes: self.classes.iter().cloned().collect(),
            blueprint: self.blueprint.clone(),
            foreign: self.foreign.clone(),
            ..Identity::default()
        };
        match root {
            Root::Object { id, name, owner, blueprint, .. } => {
                (own.id, own.owner) = (joined(id, &self.id).into(), *owner);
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
                let within = self.id.strip_prefix(top_id).and_then(|it| it.strip_prefix('/'));
                own.id = joined(id, within.unwrap_or(&self.id)).into();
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
