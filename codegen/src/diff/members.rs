//! Changes to the members of enums and flags, and to the cases of variants.

use super::Changes;
use crate::model::{Member, TypeId};

/// From this many on, members that have moved together are one change.
const TOGETHER: usize = 3;

/// A member's full name, its type, and itself before and after.
type Moved<'a> = (&'a str, TypeId, &'a Member, &'a Member);

impl Changes<'_> {
    pub(super) fn members(&mut self) {
        let (before, after) = (self.before, self.after);
        self.each(
            &before.members,
            &after.members,
            |old| before.users_of(old.0),
            |changes, name, old, new| {
                changes.deprecation(name, &old.1.about, &new.1.about);
            },
        );
        let both = before
            .members
            .iter()
            .filter_map(|(name, old)| Some((&**name, old.0, old.1, after.members.get(name)?.1)));
        let mut moved: Vec<Moved<'_>> = both.filter(|it| it.2.value != it.3.value).collect();
        moved.sort_by_key(|it| (it.1, it.2.value));
        for all in moved.chunk_by(|one, other| one.1 == other.1) {
            let (hits, first, last) = (before.users_of(all[0].1), all[0], all[all.len() - 1]);
            if all.len() >= TOGETHER {
                let shown =
                    |it: Moved<'_>| format!("`{}` ({} to {})", it.2.name, it.2.value, it.3.value);
                let summary = format!(
                    "{} members have other values, from {} to {}",
                    all.len(),
                    shown(first),
                    shown(last)
                );
                self.note(&before.type_name(first.1), true, summary).hits = hits;
                continue;
            }
            for (name, _, old, new) in all {
                self.note(name, true, format!("changed from `{}` to `{}`", old.value, new.value))
                    .hits = hits.clone();
            }
        }
    }

    pub(super) fn cases(&mut self) {
        let (before, after) = (self.before, self.after);
        self.each(
            &before.cases,
            &after.cases,
            |old| before.users_of(old.0),
            |changes, name, old, new| {
                if old.1.tag != new.1.tag {
                    changes.note(name, true, "what it holds has changed").hits =
                        before.users_of(old.0);
                }
                changes.deprecation(name, &old.1.about, &new.1.about);
            },
        );
    }
}
