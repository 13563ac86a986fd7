//! The inspector's changes to the running game, and taking them back.

use serde_json::Value;
use towbar::Side;
use towbar_world::HasWorld;

use super::Running;
use super::running::words;

/// A new value for one field of one component.
#[derive(Clone)]
pub struct Edit {
    /// Its lasting id.
    pub object: String,
    pub component: String,
    pub field: String,
    pub value: Value,
    /// The edits of one drag are undone as one.
    pub gesture: u64,
}

/// Each edit is there with the value that it replaced.
#[derive(Default)]
pub struct History {
    pub done: Vec<(Edit, Value)>,
    pub undone: Vec<(Edit, Value)>,
    /// Those that were undone and can no longer be redone. A file may still have them.
    pub given_up: Vec<(Edit, Value)>,
    /// The level that they were made in.
    level: Option<String>,
}

impl Edit {
    fn continues(&self, earlier: &Self) -> bool {
        self.gesture == earlier.gesture
            && self.object == earlier.object
            && self.component == earlier.component
            && self.field == earlier.field
    }
}

impl Running {
    /// A mod may have changed the level since the last edit.
    pub fn history(&mut self) -> &mut History {
        let level = self
            .session()
            .ok()
            .and_then(|it| it.with_client(|game, _| game.world().level().map(String::from)));
        if self.history.level != level {
            self.history = History { level, ..History::default() };
        }
        &mut self.history
    }

    fn write(&mut self, edit: &Edit, value: &Value) -> Result<String, String> {
        let session = self.session()?;
        session
            .set(&edit.object, &edit.component, &format!("/{}", edit.field), value)
            .map_err(words)?;
        session.exchange().map(|()| String::new()).map_err(words)
    }

    pub fn edit(&mut self, edit: Edit) -> Result<String, String> {
        let described = self.session()?.describe(Side::Server, &edit.object).unwrap_or_default();
        let earlier = described["components"][&edit.component][&edit.field].clone();
        self.write(&edit, &edit.value)?;
        let History { done, undone, given_up, .. } = self.history();
        let earlier =
            done.pop_if(|(last, _)| edit.continues(last)).map_or(earlier, |(_, first)| first);
        done.push((edit, earlier));
        given_up.append(undone);
        self.note_play();
        Ok(String::new())
    }

    pub fn undo(&mut self) -> Result<String, String> {
        let Some((edit, earlier)) = self.history().done.pop() else { return Ok(String::new()) };
        self.write(&edit, &earlier).inspect(|_| self.history.undone.push((edit, earlier)))
    }

    pub fn redo(&mut self) -> Result<String, String> {
        let Some((edit, earlier)) = self.history().undone.pop() else { return Ok(String::new()) };
        self.write(&edit, &edit.value).inspect(|_| self.history.done.push((edit, earlier)))
    }
}
