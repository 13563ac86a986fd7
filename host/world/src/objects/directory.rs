//! The objects that are awake, by name, place and class. No search passes over any, so each costs the same.

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::sync::Arc;

use super::Identity;
use crate::Object;

type Parent = Option<Object>;

/// Neither map is ever iterated, so their order shows nowhere.
#[derive(Default)]
pub struct Directory {
    by_name: HashMap<Arc<str>, Namesakes>,
    by_class: HashMap<Arc<str>, BTreeSet<Object>>,
}

/// Most names have one object, which then takes no memory of its own.
enum Namesakes {
    One(Object, Parent),
    Many(Box<Crowd>),
}

#[derive(Default)]
struct Crowd {
    by_age: BTreeMap<Object, Parent>,
    by_parent: BTreeSet<(Parent, Object)>,
}

impl Crowd {
    fn insert(&mut self, object: Object, parent: Parent) {
        self.remove(object);
        self.by_age.insert(object, parent);
        self.by_parent.insert((parent, object));
    }

    fn remove(&mut self, object: Object) {
        self.by_age.remove(&object).map(|parent| self.by_parent.remove(&(parent, object)));
    }
}

impl Directory {
    pub fn reserve(&mut self, objects: usize) {
        self.by_name.reserve(objects);
    }

    /// Puts an object in, or takes it out.
    pub fn list(&mut self, object: Object, identity: &Identity, is_in: bool) {
        match is_in {
            true => self.place(object, &identity.name, identity.parent),
            false => self.remove(object, &identity.name),
        }
        identity.classes.iter().for_each(|class| self.set_class(object, class, is_in));
    }

    /// Lists an object under its name, in place of where it was.
    pub fn place(&mut self, object: Object, name: &Arc<str>, parent: Parent) {
        let alone = || Namesakes::One(object, parent);
        let all = self.by_name.entry(name.clone()).or_insert_with(alone);
        match all {
            Namesakes::One(only, _) if *only == object => *all = alone(),
            Namesakes::One(other, its_parent) => {
                let mut crowd = Box::<Crowd>::default();
                crowd.insert(*other, *its_parent);
                crowd.insert(object, parent);
                *all = Namesakes::Many(crowd);
            }
            Namesakes::Many(crowd) => crowd.insert(object, parent),
        }
    }

    fn remove(&mut self, object: Object, name: &Arc<str>) {
        let Entry::Occupied(mut all) = self.by_name.entry(name.clone()) else { return };
        let is_empty = match all.get_mut() {
            Namesakes::One(only, _) => *only == object,
            Namesakes::Many(crowd) => {
                crowd.remove(object);
                crowd.by_age.is_empty()
            }
        };
        if is_empty {
            all.remove();
        }
    }

    pub fn set_class(&mut self, object: Object, class: &Arc<str>, is_in: bool) {
        let members = self.by_class.entry(class.clone()).or_default();
        _ = if is_in { members.insert(object) } else { members.remove(&object) };
        if members.is_empty() {
            self.by_class.remove(class);
        }
    }

    /// The oldest.
    pub fn named(&self, name: &str) -> Option<Object> {
        match self.by_name.get(name)? {
            Namesakes::One(only, _) => Some(*only),
            Namesakes::Many(crowd) => crowd.by_age.keys().next().copied(),
        }
    }

    pub fn in_class(&self, class: &str) -> impl Iterator<Item = Object> {
        self.by_class.get(class).into_iter().flatten().copied()
    }

    /// The oldest.
    pub fn child(&self, parent: Parent, name: &str) -> Option<Object> {
        let found = match self.by_name.get(name)? {
            &Namesakes::One(only, its_parent) => (its_parent, only),
            Namesakes::Many(crowd) => *crowd.by_parent.range((parent, Object(0))..).next()?,
        };
        (found.0 == parent).then_some(found.1)
    }
}
