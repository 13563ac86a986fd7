//! Finding objects: by id, name, path and class.

use towbar::{ErrorKind, Result};

use super::{Identity, Objects, alive, require_short};
use crate::Object;
use crate::changes::Change;

/// The most that one object may be a member of.
pub const CLASSES: usize = 64;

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

    pub fn at_path(&self, from: Option<Object>, path: &str) -> Option<Object> {
        let child = |at, name: &str| self.directory.child(at, name);
        follow_path(from, path, |object| self.parent(object), child)
    }

    /// What text in a field means: a path from `near` if it starts with a dot; else an id, from
    /// the scene of `near` outwards; else a path or a name.
    pub fn look_up(&self, text: &str, near: Option<Object>) -> Option<Object> {
        if text.starts_with('.') {
            return self.at_path(Some(near?), text);
        }
        // A whole id comes first, so that what `get` gave can be given back.
        (self.with_id(text).or_else(|| self.in_scenes_around(text, near?)))
            .or_else(|| self.at_path(None, text))
            .or_else(|| self.directory.named(text))
    }

    /// The same for text from a file, which means an object of its own scene before any other.
    pub fn look_up_around(&self, text: &str, near: Object) -> Option<Object> {
        self.in_scenes_around(text, near).or_else(|| self.look_up(text, Some(near)))
    }

    fn in_scenes_around(&self, id: &str, near: Object) -> Option<Object> {
        let own_id = &*self.identity(near)?.id;
        let ends = own_id.match_indices('/').map(|(end, _)| end).chain([own_id.len()]);
        ends.rev().find_map(|end| self.with_id(&format!("{}/{id}", &own_id[..end])))
    }

    /// The oldest that is awake.
    pub fn named(&self, name: &str) -> Option<Object> {
        self.directory.named(name)
    }

    /// Those that are awake, oldest first.
    pub fn in_class(&self, class: &str) -> impl Iterator<Item = Object> {
        self.directory.in_class(class)
    }

    pub fn set_class(&mut self, object: Object, class: &str, is_member: bool) -> Result {
        require_short("the name of a class", class)?;
        let Identity { classes, is_dormant, .. } = alive(self.identity_mut(object))?;
        let is_listed = is_member && !*is_dormant;
        let name = match (classes.binary_search_by(|it| (**it).cmp(class)), is_member) {
            (Err(_), true) if classes.len() >= CLASSES => {
                let message = format!("an object has at most {CLASSES} classes");
                return Err(ErrorKind::Quota.because(message));
            }
            (Err(place), true) => classes.insert_mut(place, class.into()).clone(),
            (Ok(place), false) => classes.remove(place),
            _ => return Ok(()),
        };
        self.directory.set_class(object, &name, is_listed);
        self.log.note_change(|| Change::Class { object: object.0, class, is_member });
        Ok(())
    }
}
