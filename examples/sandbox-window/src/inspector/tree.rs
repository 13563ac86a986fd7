//! The objects, each below its parent.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use egui::{Button, ScrollArea, TextEdit, Ui};
use towbar::Side;
use towbar::catalog::text::{Inert, fold};
use towbar_world::{HasWorld, World};

use crate::game::{Link, Polled};

pub struct Tree {
    /// Its id.
    pub chosen: String,
    rows: Polled<Vec<Row>>,
    /// By id.
    opened: HashSet<String>,
    search: String,
}

struct Row {
    id: String,
    name: String,
    depth: usize,
    has_children: bool,
}

impl Default for Tree {
    fn default() -> Self {
        let (rows, opened, search) = Default::default();
        Self { chosen: "Player".into(), rows, opened, search }
    }
}

fn rows_of(world: &World) -> Vec<Row> {
    let mut children: HashMap<_, Vec<_>> = HashMap::new();
    world
        .objects()
        .for_each(|object| children.entry(world.parent(object)).or_default().push(object));
    let mut below = |parent, depth| {
        children.remove(&parent).into_iter().flatten().rev().map(move |it| (it, depth))
    };
    let (mut waiting, mut rows) = (Vec::from_iter(below(None, 0)), Vec::new());
    while let Some((object, depth)) = waiting.pop() {
        let (count, [id, name]) = (
            waiting.len(),
            [world.id(object), world.name(object)].map(|it| it.unwrap_or_default().into()),
        );
        waiting.extend(below(Some(object), depth + 1));
        rows.push(Row { id, name, depth, has_children: waiting.len() > count });
    }
    rows
}

impl Tree {
    /// Returns whether another object was chosen.
    pub fn show(&mut self, ui: &mut Ui, link: &Link) -> bool {
        ui.add(
            TextEdit::singleline(&mut self.search)
                .hint_text("Search the objects")
                .desired_width(f32::INFINITY),
        );
        let all = self.rows.poll(link, Duration::from_millis(500), |running| {
            Some(running.session().ok()?.with_game(Side::Server, |game| rows_of(game.world())))
        });
        let (wanted, mut closed_at) = (fold(self.search.trim()), usize::MAX);
        let listed = Vec::from_iter(all.iter().filter_map(|row| {
            let is_open = self.opened.contains(&row.id);
            if wanted.is_empty() && row.depth <= closed_at {
                closed_at = if is_open { usize::MAX } else { row.depth };
                return Some((row, is_open));
            }
            (!wanted.is_empty() && fold(&row.id).contains(&wanted)).then_some((row, is_open))
        }));
        let earlier = self.chosen.clone();
        ui.spacing_mut().item_spacing.y = 0.0;
        ScrollArea::vertical().auto_shrink(false).show_rows(
            ui,
            ui.spacing().interact_size.y,
            listed.len(),
            |ui, range| {
                for &(row, is_open) in &listed[range] {
                    ui.horizontal(|ui| {
                        ui.add_space(row.depth.min(12) as f32 * 14.0);
                        let arrow = Button::new(if is_open { "⏷" } else { "⏵" }).frame(false);
                        if ui.add_visible(row.has_children, arrow).clicked()
                            && !self.opened.remove(&row.id)
                        {
                            self.opened.insert(row.id.clone());
                        }
                        let name =
                            Button::selectable(self.chosen == row.id, Inert(&row.name).to_string())
                                .truncate();
                        if ui.add(name).clicked() {
                            self.chosen.clone_from(&row.id);
                        }
                    });
                }
            },
        );
        self.chosen != earlier
    }
}
