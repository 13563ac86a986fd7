//! Finding objects: by id, name, path and class.

use std::collections::{BTreeSet, HashMap};
use std::sync::Arc;

use towbar::{ErrorKind, Result};

use super::{Objects, alive, require_short};
use crate::replication::Change;
use crate::{Object, World};

/// The most that one object may be a member of.
pub const CLASSES: usize = 64;

/// It is never iterated, so its order shows nowhere.
#[derive(Default)]
pub struct Index(HashMap<Arc<str>, BTreeSet<Object>>);

impl Index {
    pub fn insert(&mut self, key: &Arc<str>, object: Object) {
        self.0.entry(key.clone()).or_default().insert(object);
    }

    pub fn remove(&mut self, key: &str, object: Object) {
        if self.0.get_mut(key).is_some_and(|members| members.remove(&object) && members.is_empty())
        {
            self.0.remove(key);
        }
    }

    fn get(&self, key: &str) -> impl Iterator<Item = Object> {
        self.0.get(key).into_iter().flatten().copied()
    }
}

/// Where a path of names, `.` and `..` leads. `None` stands for the top, on the way.
pub fn follow_path<N: Copy>(
    from: Option<N>,
    path: &str,
    parent: impl Fn(N) -> Option<N>,
    child: impl Fn(Option<N>, &str) -> Option<N>,
) -> Option<N> {
    let step = |at: Option<N>, name| match name {
        "" | "." => Some(at),
        ".." => at.map(&parent),
        _ => child(at, name).map(Some),
    };
    path.split('/').try_fold(from, step)?
}

impl Objects {
    pub fn with_id(&self, id: &str) -> Option<Object> {
        self.by_id.get(id).copied()
    }

    fn named(&self, name: &str) -> impl Iterator<Item = Object> {
        self.by_name.get(name).filter(|&object| self.is_awake(object))
    }

    pub fn at_path(&self, from: Option<Object>, path: &str) -> Option<Object> {
        let child = |at: Option<Object>, name: &str| match at.and_then(|at| self.identity(at)) {
            // A thousand prefabs each have a `Door`, and one level has a thousand children.
            Some(parent) if parent.children.len() < 64 => {
                let is_it = |it: &super::Identity| *it.name == *name && !it.is_dormant;
                parent.children.iter().copied().find(|&it| self.identity(it).is_some_and(is_it))
            }
            _ => self.named(name).find(|&object| self.parent(object) == at),
        };
        follow_path(from, path, |object| self.parent(object), child)
    }

    /// What text in a field means: a path from `near` if it starts with a dot; else an id, from
    /// the scene of `near` outwards; else a path or a name.
    pub fn look_up(&self, text: &str, near: Option<Object>) -> Option<Object> {
        if text.starts_with('.') {
            return self.at_path(Some(near?), text);
        }
        let own_id = near.and_then(|near| self.identity(near)).map_or("", |it| &it.id);
        let ends = own_id.match_indices('/').map(|(end, _)| end).chain([own_id.len()]);
        let mut within = ends.rev().map(|end| format!("{}/{text}", &own_id[..end]));
        // A whole id comes first, so that what `get` gave can be given back.
        (self.with_id(text).or_else(|| within.find_map(|id| self.with_id(&id))))
            .or_else(|| self.at_path(None, text))
            .or_else(|| self.named(text).next())
    }

    /// How many objects a search for this name may have to look at.
    pub fn namesakes(&self, name: &str) -> usize {
        self.by_name.0.get(name).map_or(0, BTreeSet::len)
    }
}

impl World {
    /// Every object that is not dormant, oldest first.
    pub fn objects(&self) -> impl Iterator<Item = Object> {
        self.objects.all.iter().copied().filter(|&object| self.objects.is_awake(object))
    }

    /// The oldest object with this name.
    pub fn find(&self, name: &str) -> Option<Object> {
        self.objects.named(name).next()
    }

    /// The object with this id, or else at this path, or else with this name.
    pub fn look_up(&self, text: &str) -> Option<Object> {
        self.objects.look_up(text, None).filter(|&object| self.objects.is_awake(object))
    }

    /// The members of a class, oldest first.
    pub fn in_class(&self, class: &str) -> impl Iterator<Item = Object> {
        self.objects.by_class.get(class).filter(|&object| self.objects.is_awake(object))
    }

    /// Makes an object a member of a class, or takes it out.
    pub fn set_class(&mut self, object: Object, class: &str, is_member: bool) -> Result {
        require_short("the name of a class", class)?;
        let classes = &mut alive(self.objects.identity_mut(object))?.classes;
        match (classes.binary_search_by(|it| (**it).cmp(class)), is_member) {
            (Err(_), true) if classes.len() >= CLASSES => {
                let message = format!("an object has at most {CLASSES} classes");
                return Err(ErrorKind::Quota.because(message));
            }
            (Err(place), true) => {
                let class = Arc::from(class);
                classes.insert(place, Arc::clone(&class));
                self.objects.by_class.insert(&class, object);
            }
            (Ok(place), false) => {
                classes.remove(place);
                self.objects.by_class.remove(class, object);
            }
            _ => return Ok(()),
        }
        self.tell(|| Change::Class { object: object.0, class: class.to_owned(), is_member });
        Ok(())
    }
}
