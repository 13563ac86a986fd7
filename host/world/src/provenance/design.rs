//! An object's aspects side by side: as it is, or as its files would make it now.

use std::convert::Infallible;
use std::sync::Arc;

use towbar::catalog::text::fold;

use super::{Aspect, LEVEL, Played, Source};
use crate::components::TRANSFORM;
use crate::fields::{Row, Value};
use crate::objects::Connection;
use crate::objects::{Frame, Identity};
use crate::scenes::{Link, ROOT, Root, Sort, Template, Wiring, frame_in_world};
use crate::{Object, World};

#[derive(Clone, Default)]
pub struct Design {
    pub name: Arc<str>,
    pub parent: Option<Object>,
    /// On its parent's axes.
    pub frame: Option<Frame>,
    /// By table, in order, but for the transform.
    pub rows: Vec<(usize, Row)>,
    pub classes: Vec<Arc<str>>,
    pub connections: Vec<Connection>,
}

/// What the files give for one [`Placed`](super::Placed).
pub struct Pattern {
    pub root: Arc<str>,
    pub template: Arc<Template>,
    /// The node that was placed. A level has none.
    top: Option<usize>,
    /// By node, for those that stand for an object.
    pub identities: Vec<Option<Identity>>,
    /// By node: where it is in its template, as far as that has been worked out.
    frames: Vec<Option<Frame>>,
}

impl Design {
    pub fn row(&self, table: usize) -> Option<&Row> {
        self.rows.iter().find(|it| it.0 == table).map(|it| &it.1)
    }
}

/// Those that only one of two lists has.
fn in_one<'a, T: PartialEq>(one: &'a [T], other: &'a [T]) -> impl Iterator<Item = &'a T> {
    let only = |own: &'a [T], other: &'a [T]| own.iter().filter(move |it| !other.contains(it));
    only(one, other).chain(only(other, one))
}

impl World {
    pub(super) fn design_of(&self, object: Object) -> Option<Design> {
        let identity = self.objects.identity(object)?;
        let stays = |&&table: &&usize| table != TRANSFORM && !self.life.is_leaving(table, object);
        let tables = identity.tables.iter().filter(stays);
        Some(Design {
            name: identity.name.clone(),
            parent: identity.parent,
            frame: self.objects.placement(object).map(|placement| placement.local),
            rows: tables.filter_map(|&table| Some((table, self.row(table, object)?))).collect(),
            classes: identity.classes.clone(),
            connections: identity.connections.clone(),
        })
    }

    pub(super) fn differences(&self, one: &Design, other: &Design) -> Played {
        let mut found = Played::default();
        found.0.extend((one.name != other.name).then_some(Aspect::Name));
        found.0.extend((one.parent != other.parent).then_some(Aspect::Parent));
        found.0.extend(in_one(&one.classes, &other.classes).cloned().map(Aspect::Class));
        let connections = in_one(&one.connections, &other.connections);
        found.0.extend(connections.cloned().map(Aspect::Connection));
        if let Some((one, other)) = one.frame.zip(other.frame) {
            let parts = [
                ("position", one.position != other.position),
                ("rotation", one.rotation != other.rotation),
                ("scale", one.scale != other.scale),
            ];
            found
                .0
                .extend(parts.iter().filter(|it| it.1).map(|it| Aspect::field("transform", it.0)));
        }
        let only_other = other.rows.iter().filter(|(table, _)| one.row(*table).is_none());
        for &(table, _) in one.rows.iter().chain(only_other) {
            let schema = &self.components[table].schema;
            match one.row(table).zip(other.row(table)) {
                Some((one, other)) if one == other => {}
                Some((one, other)) => {
                    found.add_differing((&fold(&schema.name), &schema.members), [one, other], &[])
                }
                None => _ = found.0.insert(Aspect::Component(fold(&schema.name))),
            }
        }
        found
    }

    /// None while the files are not there, or are broken.
    pub(super) fn pattern(&mut self, id: &Arc<str>, source: &Source) -> Option<Pattern> {
        let top = self.objects.with_id(id).filter(|_| **id != *LEVEL);
        let own = top.and_then(|top| self.objects.identity(top).zip(self.objects.frame(top)));
        let own = own.map(|(it, frame)| (it.name.clone(), it.owner, it.blueprint.clone(), frame));
        let level =
            matches!(source, Source::Level | Source::Avatar).then(|| self.furnished_level());
        let (template, root) = match (source, &level, &own) {
            (Source::Level, Some(Some(level)), _) => (level.template.clone(), level.root()),
            (Source::Avatar, Some(Some(level)), Some((name, .., frame))) => {
                let node = level.template.with_id(level.avatar.as_ref()?)?;
                (level.template.clone(), Root::Copy { node, id, name, frame: *frame })
            }
            (Source::Blueprint(file) | Source::Scene(file), _, Some(own)) => {
                let sort =
                    if matches!(source, Source::Scene(_)) { Sort::Scene } else { Sort::Blueprint };
                let (name, owner, blueprint, frame) = (&own.0, own.1, own.2.clone(), own.3);
                (
                    self.existing_template(sort, file)?,
                    Root::Object { id, name, owner, frame, blueprint },
                )
            }
            _ => return None,
        };
        let (top, mut frames) = (root.top(), vec![None; template.nodes.len()]);
        frames[ROOT] = Some(template.nodes[ROOT].frame());
        let identity = |(place, node): (usize, &Arc<_>)| {
            root.makes(&template, place, node).then(|| root.identity(&template, place))
        };
        let identities = template.nodes.iter().enumerate().map(identity).collect();
        let top = (*source != Source::Level).then_some(top);
        Some(Pattern { root: id.clone(), template, top, identities, frames })
    }

    /// The object that a node of a pattern stands for, if it is there.
    pub(super) fn object_at(&self, pattern: &Pattern, place: usize) -> Option<Object> {
        let own = pattern.identities[place].as_ref();
        self.objects.with_id(own.map_or(&pattern.template.nodes[place].id, |it| &it.id))
    }

    /// What an object would be if it were made now. `own` is what it is.
    pub(super) fn design_in(&self, pattern: &mut Pattern, place: usize, own: &Design) -> Design {
        let (template, is_top) = (pattern.template.clone(), pattern.top == Some(place));
        let node = &template.nodes[place];
        let above = node.parent.filter(|&above| pattern.top.is_some() || above != ROOT);
        let parent = above.and_then(|above| self.object_at(pattern, above));
        let frame = match (own.frame, above) {
            // Whoever placed it has said where it is.
            (Some(own), _) if is_top && place == ROOT => {
                Frame { position: own.position, ..node.frame() }
            }
            (Some(own), _) if is_top => own,
            (_, Some(_)) => node.frame(),
            (_, None) => frame_in_world(&template, place, &mut pattern.frames),
        };
        let within =
            |link: &Link| self.object_at(pattern, template.with_id(&link.target(&node.id)?)?);
        let mut connections = Vec::new();
        for connection in node.connections.iter().filter_map(|it| self.connection(it, &within, own))
        {
            connections.extend((!connections.contains(&connection)).then_some(connection));
        }
        let rows = node.rows.iter().filter(|it| *it.0 != TRANSFORM);
        let identity = pattern.identities[place].as_ref();
        Design {
            name: identity.map_or(&own.name, |it| &it.name).clone(),
            parent: if is_top { own.parent } else { parent },
            frame: Some(frame),
            rows: rows.map(|(&it, row)| (it, self.linked(row, &within, own.row(it)))).collect(),
            classes: node.classes.iter().cloned().collect(),
            connections,
        }
    }

    fn connection(
        &self,
        Wiring { signal, target, handler, .. }: &Wiring,
        within: &dyn Fn(&Link) -> Option<Object>,
        own: &Design,
    ) -> Option<Connection> {
        let made =
            || own.connections.iter().find(|it| (&it.signal, &it.handler) == (signal, handler));
        let target =
            within(target).or_else(|| Some(made()?.target)).or_else(|| self.outside(target))?;
        Some(Connection { signal: signal.clone(), target, handler: handler.clone() })
    }

    fn outside(&self, link: &Link) -> Option<Object> {
        self.look_up(link.shown()).filter(|_| !link.is_bound())
    }

    /// A link whose object has gone stays as it is, and does not pass on to a namesake.
    fn linked(
        &self,
        row: &Row,
        within: &dyn Fn(&Link) -> Option<Object>,
        own: Option<&Row>,
    ) -> Row {
        let Ok(row) = Value::map_links::<Infallible>(row, &mut |link| {
            Ok(within(link).map_or_else(|| Value::Link(link.clone()), Value::Object))
        });
        if !Value::any(&row, |it| matches!(it, Value::Link(_))) {
            return row;
        }
        let field = |(place, value): (usize, &Value)| {
            let (mut is_lost, mut is_loose) = (false, false);
            let Ok(found) = Value::map_links::<Infallible>(&[value.clone()].into(), &mut |link| {
                let found = self.outside(link);
                (is_lost, is_loose) = (is_lost || found.is_none(), true);
                Ok(found.map_or(Value::Nothing, Value::Object))
            });
            let is_away =
                |it: &Value| matches!(*it, Value::Object(it) if !self.objects.is_awake(it));
            match own.map(|own| &own[place..=place]) {
                Some(own) if is_lost || (is_loose && Value::any(own, is_away)) => own[0].clone(),
                _ => found[0].clone(),
            }
        };
        row.iter().enumerate().map(field).collect()
    }
}
