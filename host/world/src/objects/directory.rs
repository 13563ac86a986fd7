//! The objects that are awake, by name, place and class. No search passes over any, so each costs the same.

use std::collections::{BTreeSet, HashMap};
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::Identity;
use crate::Object;

/// It is never iterated, so its order shows nowhere.
struct Index<T>(HashMap<Arc<str>, Members<T>>);

/// Most names have one object, which then takes no memory of its own.
struct Members<T> {
    first: T,
    /// Each comes after it.
    rest: BTreeSet<T>,
}

impl<T: Copy + Ord> Members<T> {
    fn insert(&mut self, member: T) {
        if member != self.first {
            self.rest.insert(member.max(self.first));
            self.first = member.min(self.first);
        }
    }

    /// Returns whether any is left.
    fn remove(&mut self, member: T) -> bool {
        match member == self.first {
            true => self.rest.pop_first().map(|next| self.first = next).is_some(),
            false => {
                self.rest.remove(&member);
                true
            }
        }
    }

    fn first_within(&self, range: RangeInclusive<T>) -> Option<T> {
        if range.contains(&self.first) {
            Some(self.first)
        } else {
            self.rest.range(range).next().copied()
        }
    }
}

impl<T> Default for Index<T> {
    fn default() -> Self {
        Self(HashMap::new())
    }
}

impl<T: Copy + Ord> Index<T> {
    fn set(&mut self, key: &Arc<str>, member: T, is_in: bool) {
        if is_in {
            let alone = Members { first: member, rest: BTreeSet::new() };
            self.0.entry(key.clone()).or_insert(alone).insert(member);
        } else if self.0.get_mut(key).is_some_and(|all| !all.remove(member)) {
            self.0.remove(key);
        }
    }

    fn get(&self, key: &str) -> impl Iterator<Item = T> {
        self.0
            .get(key)
            .into_iter()
            .flat_map(|all| [&all.first].into_iter().chain(&all.rest))
            .copied()
    }
}

#[derive(Default)]
pub struct Directory {
    by_name: Index<Object>,
    /// The same, ordered by parent. The oldest of a name could be anywhere in this.
    by_place: Index<(Option<Object>, Object)>,
    by_class: Index<Object>,
}

impl Directory {
    /// Puts an object in, or takes it out.
    pub fn list(&mut self, object: Object, identity: &Identity, is_in: bool) {
        self.by_name.set(&identity.name, object, is_in);
        self.by_place.set(&identity.name, (identity.parent, object), is_in);
        identity.classes.iter().for_each(|class| self.by_class.set(class, object, is_in));
    }

    pub fn move_below(&mut self, object: Object, name: &Arc<str>, [from, to]: [Option<Object>; 2]) {
        self.by_place.set(name, (from, object), false);
        self.by_place.set(name, (to, object), true);
    }

    pub fn set_class(&mut self, object: Object, class: &Arc<str>, is_in: bool) {
        self.by_class.set(class, object, is_in);
    }

    pub fn named(&self, name: &str) -> Option<Object> {
        self.by_name.get(name).next()
    }

    pub fn in_class(&self, class: &str) -> impl Iterator<Item = Object> {
        self.by_class.get(class)
    }

    pub fn child(&self, parent: Option<Object>, name: &str) -> Option<Object> {
        let own = (parent, Object(0))..=(parent, Object(u64::MAX));
        self.by_place.0.get(name)?.first_within(own).map(|(_, child)| child)
    }
}
