//! A change as it is worked out, in memory. Committing it writes what differs.

use std::collections::BTreeMap;
use std::path::PathBuf;

use super::moves::Moves;
use super::undo::Record;
use crate::home::{Journal, Profile, State, Stored, keep_damaged, to_text};
use crate::reading::Reading;
use crate::{Done, Listing, Problem};

pub struct Draft<'a> {
    pub reading: &'a Reading,
    pub listing: &'a Listing,
    pub state: State,
    pub moves: Moves,
    pub done: Done,
    profiles: BTreeMap<String, Opened>,
}

struct Opened {
    before: Option<Profile>,
    now: Option<Profile>,
    is_sound: bool,
    damaged: Vec<PathBuf>,
}

impl<'a> Draft<'a> {
    pub fn new(reading: &'a Reading, listing: &'a Listing) -> Result<Self, Problem> {
        let stored = &reading.snapshot.state;
        // With the folder unreadable, every mod would look missing.
        if let Some(refusal) = stored.refusal.as_ref().or(reading.scan.problem.as_ref()) {
            return Err(refusal.clone());
        }
        let (state, done) = (stored.value.clone(), Done::default());
        Ok(Self {
            reading,
            listing,
            state,
            done,
            moves: Moves::default(),
            profiles: BTreeMap::new(),
        })
    }

    pub fn note(&mut self, note: String) {
        self.done.notes.push(note);
    }

    /// The profile of exactly this name, if there is one.
    pub fn profile(&mut self, name: &str) -> Result<&mut Option<Profile>, Problem> {
        if !self.profiles.contains_key(name) {
            let Reading { home, scan, snapshot, .. } = self.reading;
            let exists = snapshot.profiles.iter().any(|it| it == name);
            let stored = if name == snapshot.active {
                Stored { value: snapshot.profile.value.completed(scan), ..snapshot.profile.clone() }
            } else if exists {
                Stored::load(&home.profile(name))
            } else {
                Stored::default()
            };
            stored.refusal.map_or(Ok(()), Err)?;
            let before = exists.then_some(stored.value);
            let opened = Opened {
                now: before.clone(),
                before,
                is_sound: stored.is_sound,
                damaged: stored.damaged,
            };
            self.profiles.insert(name.to_owned(), opened);
        }
        Ok(&mut self.profiles.get_mut(name).expect("it has just been opened").now)
    }

    pub fn active(&mut self) -> Result<&mut Profile, Problem> {
        Ok(self.profile(&self.reading.snapshot.active)?.get_or_insert_default())
    }

    pub fn commit(mut self) -> Result<(Done, Option<Record>), Problem> {
        let Reading { home, snapshot, .. } = self.reading;
        let changed = self.profiles.iter().filter(|(_, it)| it.before != it.now);
        let record = Record {
            state: (snapshot.state.value.clone(), self.state.clone()),
            profiles: changed
                .map(|(name, it)| (name.clone(), it.before.clone(), it.now.clone()))
                .collect(),
            relocations: self.moves.all().to_vec(),
        };
        let state_changed = record.state.0 != record.state.1;
        if !state_changed && record.profiles.is_empty() && record.relocations.is_empty() {
            return Ok((self.done, None));
        }
        // The active profile may exist only in memory so far.
        self.profile(&snapshot.active).ok();
        let (mut writes, mut damaged) = (Vec::new(), Vec::new());
        if state_changed || snapshot.state.notice.is_some() {
            writes.push((home.state(), Some(to_text(&self.state)?)));
            damaged.extend(&snapshot.state.damaged);
        }
        for (name, opened) in &self.profiles {
            if opened.before != opened.now || (!opened.is_sound && *name == snapshot.active) {
                writes.push((home.profile(name), opened.now.as_ref().map(to_text).transpose()?));
                damaged.extend(&opened.damaged);
            }
        }
        for path in damaged {
            let kept = keep_damaged(path)?;
            self.done.notes.push(format!("The damaged file is kept as {}.", kept.display()));
        }
        Journal::new(home, self.moves.all(), writes).commit(home)?;
        self.done.has_changed = true;
        Ok((self.done, Some(record)))
    }
}
