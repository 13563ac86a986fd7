//! What physics does without because it is past a limit, for the log. No call asked for the step,
//! so there is none to refuse.

use std::collections::{BTreeMap, BTreeSet};

use crate::Object;
use crate::objects::Objects;

/// A limit may be passed in every step, and is told of once in this many ticks.
pub const QUIET_TICKS: u64 = 600;

#[derive(Clone, Copy, Eq, Ord, PartialEq, PartialOrd)]
pub enum Limit {
    Sweeps,
    Joints,
    LooseJoint,
    Links,
    Rays,
    Grounds,
    Meshes,
}

impl Limit {
    fn consequence(self) -> &'static str {
        match self {
            Self::Sweeps => {
                "too much is within reach, so fast bodies can pass through thin things, as can"
            }
            Self::Joints => "a body has too many joints, so nothing is held by that of",
            Self::LooseJoint => {
                "a joint needs a body on its object or above it, so nothing is held by that of"
            }
            Self::Links => "too many joints are articulated, so an ordinary one holds",
            Self::Rays => "wheels meet too many colliders, so there are no wheels under",
            Self::Grounds => "there are too many terrains, so a plain collider stands in for",
            Self::Meshes => {
                "making shapes from meshes takes more than the quota `mesh_fuel`, so there is a wait for"
            }
        }
    }
}

#[derive(Default)]
pub struct Excess {
    in_this_tick: BTreeMap<Limit, BTreeSet<Object>>,
    quiet_until: BTreeMap<Limit, u64>,
}

impl Excess {
    pub fn note(&mut self, limit: Limit, object: Object) {
        self.in_this_tick.entry(limit).or_default().insert(object);
    }

    /// What the log should say at the end of a tick.
    pub fn take_lines(&mut self, all: &Objects, tick: u64) -> Vec<String> {
        let mut lines = Vec::new();
        for (limit, objects) in std::mem::take(&mut self.in_this_tick) {
            let quiet_until = self.quiet_until.entry(limit).or_default();
            if tick >= *quiet_until {
                *quiet_until = tick + QUIET_TICKS;
                let objects = first_and_count(all, &Vec::from_iter(objects));
                lines.push(format!("{} {objects}", limit.consequence()));
            }
        }
        lines
    }
}

/// Such as "`Crate` (and 2 more)".
pub fn first_and_count(all: &Objects, objects: &[Object]) -> String {
    let name = objects.iter().find_map(|&it| Some(&*all.identity(it)?.name)).unwrap_or_default();
    match objects.len() {
        0 | 1 => format!("`{name}`"),
        count => format!("`{name}` (and {} more)", count - 1),
    }
}
