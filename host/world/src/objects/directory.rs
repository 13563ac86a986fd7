//! The objects that are awake, by name, place and class. No search passes over any, so each costs the same.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use super::Identity;
use crate::Object;

/// It is never iterated, so its order shows nowhere.
struct Index<T>(HashMap<Arc<str>, BTreeSet<T>>);

impl<T> Default for Index<T> {
    fn default() -> Self {
        Self(HashMap::new())
    }
}

impl<T: Copy + Ord> Index<T> {
    fn set(&mut self, key: &Arc<str>, member: T, is_in: bool) {
        if is_in {
            self.0.entry(key.clone()).or_default().insert(member);
        } else if self.0.get_mut(key).is_some_and(|all| all.remove(&member) && all.is_empty()) {
            self.0.remove(key);
        }
    }

    fn get(&self, key: &str) -> impl Iterator<Item = T> {
        self.0.get(key).into_iter().flatten().copied()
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
        self.by_place.0.get(name)?.range(own).next().map(|&(_, child)| child)
    }
}
