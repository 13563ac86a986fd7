//! How the mods of a running game are doing, and the page that shows it.

use std::collections::BTreeMap;

use egui::{Align, Frame, Label, Layout, Margin, Rect, RichText, ScrollArea, Ui, vec2};
use towbar::catalog::Listing;
use towbar::{Backend, Host, ModState};

use crate::action::Action;
use crate::parts::{badge, line, name_of, sentence};
use crate::theme::Palette;

const ROW_HEIGHT: f32 = 44.0;
const COLUMN: f32 = 110.0;

/// A look at a running game's mods. It can be sent to the thread that draws.
#[derive(Clone, Debug, Default)]
pub struct Live(BTreeMap<String, Use>);

#[derive(Clone, Debug)]
struct Use {
    state: ModState,
    reason: Option<String>,
    is_metered: bool,
    microseconds: Option<f64>,
    fuel: u64,
    memory_bytes: u64,
}

impl Live {
    /// The mods of one side. Times need [`Options::timing`](towbar::Options::timing).
    pub fn of<G: 'static>(host: &Host<G>) -> Self {
        let used = |(index, id): (_, &str)| {
            let status = host.status(index);
            let used = Use {
                state: status.state,
                reason: status.reason,
                is_metered: !matches!(status.backend, Backend::Native | Backend::None),
                microseconds: status.tick_us.map(|times| times.p50),
                fuel: status.fuel_per_tick,
                memory_bytes: status.memory_bytes,
            };
            (id.to_owned(), used)
        };
        Self(host.mods().map(used).collect())
    }

    /// Adds the other side. A mod that is stopped on either shows as stopped.
    pub fn and(mut self, other: Self) -> Self {
        for (id, more) in other.0 {
            let Some(own) = self.0.get_mut(&id) else {
                self.0.insert(id, more);
                continue;
            };
            own.microseconds = [own.microseconds, more.microseconds]
                .into_iter()
                .flatten()
                .reduce(|one, other| one + other);
            (own.fuel, own.memory_bytes) =
                (own.fuel + more.fuel, own.memory_bytes + more.memory_bytes);
            if own.state == ModState::Running {
                (own.state, own.reason) = (more.state, more.reason);
            }
        }
        self
    }

    pub(crate) fn why_stopped(&self, id: &str) -> Option<&str> {
        self.0.get(id).filter(|used| used.state == ModState::Stopped)?.reason.as_deref()
    }

    pub(crate) fn show(&self, ui: &mut Ui, listing: &Listing, actions: &mut Vec<Action>) {
        let time = |used: &Use| {
            used.microseconds.filter(|_| used.state == ModState::Running).unwrap_or(0.0)
        };
        let mut mods: Vec<_> = self.0.iter().collect();
        mods.sort_by(|(_, one), (_, other)| {
            time(other)
                .total_cmp(&time(one))
                .then((other.fuel, other.memory_bytes).cmp(&(one.fuel, one.memory_bytes)))
        });
        let longest = mods.first().map_or(0.0, |(_, used)| time(used)).max(f64::MIN_POSITIVE);
        Frame::NONE.inner_margin(Margin::symmetric(16, 10)).show(ui, |ui| {
            let heads = ["Memory", "Fuel a tick", "Time a tick"]
                .map(|head| RichText::new(head).small().weak());
            columns(ui, 22.0, heads, |ui| {
                _ = ui.label(RichText::new("Heaviest first").small().weak())
            });
            ScrollArea::vertical().auto_shrink(false).show_rows(
                ui,
                ROW_HEIGHT,
                mods.len(),
                |ui, visible| {
                    for &(id, used) in &mods[visible] {
                        let area = Rect::from_min_size(
                            ui.cursor().min,
                            vec2(ui.available_width(), ROW_HEIGHT),
                        );
                        ui.painter().rect_filled(area, 6, Palette::of(ui).panel);
                        let share = area.with_min_y(area.bottom() - 2.0).shrink2(vec2(6.0, 0.0));
                        let share = share.with_max_x(
                            share.left() + share.width() * (time(used) / longest) as f32,
                        );
                        ui.painter().rect_filled(share, 1, Palette::of(ui).accent);
                        columns(ui, ROW_HEIGHT, used.figures().map(RichText::new), |ui| {
                            used.show_state(ui, id, listing, actions)
                        });
                    }
                },
            );
        });
    }
}

impl Use {
    fn figures(&self) -> [String; 3] {
        if self.state != ModState::Running {
            return Default::default();
        }
        let metered = |text: String| if self.is_metered { text } else { "–".into() };
        [
            metered(format!("{:.1} MiB", self.memory_bytes as f64 / f64::from(1 << 20))),
            metered(self.fuel.to_string()),
            self.microseconds.map_or("–".into(), |time| format!("{time:.1} µs")),
        ]
    }

    fn show_state(&self, ui: &mut Ui, id: &str, listing: &Listing, actions: &mut Vec<Action>) {
        let palette = Palette::of(ui);
        let colour = if self.state == ModState::Running { palette.good } else { palette.error };
        badge(ui, &self.state.to_string(), colour);
        if ui.link(listing.get(id).map_or_else(|| line(id, 80), name_of)).clicked() {
            actions.push(Action::Reveal(id.into()));
        }
        if self.state == ModState::Stopped && ui.button("Restart").clicked() {
            actions.push(Action::Restart(id.into()));
        }
        if let Some(reason) = &self.reason {
            ui.add(Label::new(RichText::new(sentence(reason)).small().color(colour)).truncate());
        }
    }
}

/// Figures from the right, and what is left for `rest`.
fn columns(ui: &mut Ui, height: f32, figures: [RichText; 3], rest: impl FnOnce(&mut Ui)) {
    let from_right = Layout::right_to_left(Align::Center);
    ui.allocate_ui_with_layout(vec2(ui.available_width(), height), from_right, |ui| {
        ui.set_height(height);
        ui.add_space(12.0);
        for figure in figures {
            ui.allocate_ui_with_layout(vec2(COLUMN, height), from_right, |ui| {
                ui.set_width(COLUMN);
                ui.label(figure);
            });
        }
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            ui.add_space(12.0);
            rest(ui);
        });
    });
}
