//! Selecting, moving and switching mods from the keyboard.

use egui::{Key, Modifiers, Ui};
use towbar::catalog::{Edit, Listing, Place};

use super::List;
use crate::action::Action;

const PAGE: isize = 10;
const STEPS: [(Key, isize); 6] = [
    (Key::ArrowUp, -1),
    (Key::ArrowDown, 1),
    (Key::PageUp, -PAGE),
    (Key::PageDown, PAGE),
    (Key::Home, isize::MIN),
    (Key::End, isize::MAX),
];

impl List {
    pub(super) fn take_keys(&mut self, ui: &Ui, listing: &Listing, actions: &mut Vec<Action>) {
        if ui.memory(|memory| memory.focused().is_some()) {
            return;
        }
        let pressed = |modifiers: Modifiers, key: Key| {
            ui.input_mut(|input| input.consume_key(modifiers, key))
        };
        for (key, steps) in STEPS {
            if (pressed(Modifiers::ALT, key) || pressed(Modifiers::COMMAND, key))
                && !self.selected.is_empty()
            {
                self.follows_move = true;
                actions.push(Action::Edit(Edit::Move(
                    self.selected_ids(),
                    self.place_after(listing, steps),
                )));
            }
            for modifiers in
                [Modifiers::SHIFT, Modifiers::NONE].into_iter().filter(|&it| pressed(it, key))
            {
                let from = self.cursor.as_ref().and_then(|id| self.position(listing, id));
                let to = from
                    .map_or(0, |it| it.saturating_add_signed(steps))
                    .min(self.passing.len().saturating_sub(1));
                if let Some(id) = self.id_at(listing, to) {
                    self.select(listing, id, modifiers);
                    self.scrolls_to_cursor = true;
                }
            }
        }
        if pressed(Modifiers::COMMAND, Key::A) {
            self.selected =
                self.passing.iter().map(|&place| listing.rows()[place].id().to_owned()).collect();
        }
        if self.selected.is_empty() {
            return;
        }
        if pressed(Modifiers::NONE, Key::Space) {
            let are_on =
                self.selected.iter().filter_map(|id| listing.get(id)).all(|row| self.is_on(row));
            actions.push(Action::Edit(if are_on { Edit::Disable } else { Edit::Enable }(
                self.selected_ids(),
            )));
        }
        if pressed(Modifiers::NONE, Key::Delete) {
            actions.push(Action::Edit(Edit::Remove(self.selected_ids())));
        }
    }

    /// With a filter on, one step passes the next mod that can be seen.
    fn place_after(&self, listing: &Listing, steps: isize) -> Place {
        let positions = || self.selected.iter().filter_map(|id| self.position(listing, id));
        let neighbour = |position: Option<usize>| self.id_at(listing, position?).map(String::from);
        let place = match steps {
            _ if self.passing.len() == listing.rows().len() => None,
            -1 => neighbour(positions().min().and_then(|it| it.checked_sub(1)))
                .map(Place::Before)
                .or(Some(Place::By(0))),
            1 => neighbour(positions().max().map(|it| it + 1))
                .map(Place::After)
                .or(Some(Place::By(0))),
            _ => None,
        };
        place.unwrap_or(Place::By(steps))
    }
}
