//! The parts of an object that either its files or play can decide.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use towbar::catalog::text::fold;

use super::Design;
use crate::fields::{Kind, Member, Row, Schema, Value, find_member};
use crate::objects::Connection;

/// Past this many, it is forgotten which classes and connections play has taken away.
const MOST_ASPECTS: usize = 1024;

/// Groups nest no deeper.
const DEPTH: usize = 8;

/// Components go by their folded names.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
pub enum Aspect {
    /// With the names that lead to it through any groups.
    Field(String, Vec<String>),
    /// Whether the object has it. One that play has added has no field from a file.
    Component(String),
    Class(Arc<str>),
    Connection(Connection),
    Name,
    Parent,
}

/// The aspects of one object that play has decided.
#[derive(Clone, Default, Deserialize, Serialize)]
pub struct Played(pub BTreeSet<Aspect>);

impl Aspect {
    pub fn field(component: &str, name: &str) -> Self {
        Self::Field(component.into(), vec![name.into()])
    }

    pub fn component(&self) -> Option<&str> {
        if let Self::Field(name, _) | Self::Component(name) = self { Some(name) } else { None }
    }
}

impl crate::fields::Type {
    pub(super) fn is_group(&self) -> bool {
        matches!(self.without_option().kind, Kind::Record(..))
    }
}

/// The members of a group, if both values are one.
fn group<'a>(member: &'a Member, both: [&Value; 2]) -> Option<&'a [Member]> {
    match (&member.ty.without_option().kind, both) {
        (Kind::Record(members, _), [Value::Record(_), Value::Record(_)]) => Some(members),
        _ => None,
    }
}

impl Played {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether [`with`](Self::with) may soon forget some, which depends on the object.
    pub fn is_full(&self) -> bool {
        self.0.len() > MOST_ASPECTS / 2
    }

    pub fn has(&self, aspect: &Aspect) -> bool {
        self.0.contains(aspect)
    }

    pub fn has_component(&self, component: &str) -> bool {
        !self.is_empty() && self.has(&Aspect::Component(component.into()))
    }

    /// The way to each played field of a component.
    pub fn fields<'a>(&'a self, component: &'a str) -> impl Iterator<Item = &'a [String]> {
        self.0.iter().filter_map(move |aspect| match aspect {
            Aspect::Field(name, path) if name == component => Some(&path[..]),
            _ => None,
        })
    }

    pub fn of_component(&self, component: &str) -> Self {
        Self(self.0.iter().filter(|it| it.component() == Some(component)).cloned().collect())
    }

    /// Drops what concerns the components and the handlers with such a name.
    pub fn forget(&mut self, is_such: &dyn Fn(&str) -> bool) {
        self.0.retain(|aspect| match aspect {
            Aspect::Connection(connection) => !is_such(&connection.handler),
            other => !other.component().is_some_and(is_such),
        });
    }

    /// With more, for an object that is now as `own` says.
    pub fn with(mut self, more: Self, own: &Design) -> Self {
        self.0.extend(more.0);
        if self.0.len() > MOST_ASPECTS {
            self.0.retain(|aspect| match aspect {
                Aspect::Class(class) => own.classes.contains(class),
                Aspect::Connection(connection) => own.connections.contains(connection),
                _ => true,
            });
        }
        self
    }

    /// Adds each field that some JSON for a component gives.
    pub fn add_given(&mut self, component: &str, json: &Json, path: &[String]) {
        match json.as_object().filter(|_| path.len() < DEPTH) {
            Some(fields) => fields.iter().for_each(|(name, inner)| {
                self.add_given(component, inner, &[path, std::slice::from_ref(name)].concat())
            }),
            None => _ = self.0.insert(Aspect::Field(component.into(), path.to_vec())),
        }
    }

    /// Adds each field in which two rows differ.
    pub fn add_differing(
        &mut self,
        (component, members): (&str, &[Member]),
        [one, other]: [&[Value]; 2],
        path: &[String],
    ) {
        let fields = members.iter().zip(one.iter().zip(other));
        for (member, (one, other)) in fields.filter(|(it, (a, b))| !it.is_read_only && a != b) {
            let path = [path, std::slice::from_ref(&member.name)].concat();
            match group(member, [one, other]) {
                Some(inner) => {
                    self.add_differing((component, inner), [one.inner(), other.inner()], &path)
                }
                None => _ = self.0.insert(Aspect::Field(component.into(), path)),
            }
        }
    }

    /// The row `own` with `given`'s value in each field that play has not decided.
    pub fn merge(&self, schema: &Schema, own: &Row, given: &Row) -> Row {
        if own == given {
            return own.clone();
        }
        let component = fold(&schema.name);
        merge(&schema.members, &Vec::from_iter(self.fields(&component)), own, given)
    }

    /// Follows the fields of a component to their new names.
    pub fn migrate(&mut self, schema: &Schema) {
        let component = fold(&schema.name);
        let is_its = |it: &Aspect| matches!(it, Aspect::Field(name, _) if *name == component);
        for mut aspect in Vec::from_iter(self.0.extract_if(.., is_its)) {
            if let Aspect::Field(_, path) = &mut aspect
                && let Some(first) = path.first_mut()
                && let Ok(Some(place)) = find_member(&schema.members, &schema.migrations, first)
            {
                first.clone_from(&schema.members[place].name);
            }
            self.0.insert(aspect);
        }
    }
}

fn merge(members: &[Member], played: &[&[String]], own: &[Value], given: &[Value]) -> Row {
    let field = |(member, (own, given)): (&Member, (&Value, &Value))| {
        let ways = played.iter().filter_map(|path| path.split_first());
        let within = Vec::from_iter(ways.filter(|it| *it.0 == member.name).map(|it| it.1));
        match group(member, [own, given]) {
            _ if member.is_read_only || within.iter().any(|rest| rest.is_empty()) => own.clone(),
            Some(inner) => Value::Record(merge(inner, &within, own.inner(), given.inner())),
            None => if within.is_empty() { given } else { own }.clone(),
        }
    };
    members.iter().zip(own.iter().zip(given)).map(field).collect()
}
