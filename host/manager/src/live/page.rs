//! The page that shows a running game's mods, the heaviest first.

use egui::{Align, Frame, Label, Layout, Margin, Rect, RichText, ScrollArea, Ui, vec2};
use towbar::catalog::{Edit, Listing, Runtime};
use towbar::{Backend, HookUse, ModState, PhysicsUse, QuotaUse, Side};

use super::measure::Measure;
use super::{Live, Use, plot};
use crate::action::Action;
use crate::manager::NARROW;
use crate::parts::{badge, bisect_button, edged_button, line, name_of, sentence};
use crate::theme::Palette;
use crate::words::{say, say_count, say_of, say_with};

const ROW_HEIGHT: f32 = 36.0;
const COLUMN: f32 = 92.0;

#[derive(Default)]
pub struct Page {
    /// What is plotted, and sorted by.
    measure: Measure,
    /// The mod whose hooks and quotas are listed.
    opened: Option<String>,
}

enum Row<'a> {
    Mod(&'a str, &'a Use),
    Physics(PhysicsUse),
    Hook(Side, &'a HookUse),
    Quota(Side, &'a QuotaUse),
}

pub fn title(id: &str, listing: &Listing) -> String {
    listing.get(id).map_or_else(|| line(id, 80), name_of)
}

impl Row<'_> {
    /// That of a mod includes what physics does for it.
    fn weight(&self, measure: Measure) -> f64 {
        let physics = if let Self::Mod(_, used) = self { used.physics } else { None };
        self.figure(measure).into_iter().chain(physics.and_then(|it| measure.of_physics(&it))).sum()
    }

    fn figure(&self, measure: Measure) -> Option<f64> {
        match self {
            Self::Mod(_, used) => {
                used.figures[measure as usize].filter(|_| used.state == ModState::Running)
            }
            Self::Physics(physics) => measure.of_physics(physics),
            Self::Hook(_, hook) => Some(measure.of_hook(hook)),
            Self::Quota(..) => None,
        }
    }
}

impl Page {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        live: &Live,
        listing: &Listing,
        can_bisect: bool,
        actions: &mut Vec<Action>,
    ) {
        let measure = self.measure;
        let weight = |row: &Row<'_>| [measure, Measure::Fuel].map(|it| row.weight(it));
        let heavier = |one: &Row<'_>, other: &Row<'_>| {
            weight(other).partial_cmp(&weight(one)).unwrap_or(std::cmp::Ordering::Equal)
        };
        let mut mods = Vec::from_iter(&live.0);
        mods.sort_by(|one, other| heavier(&Row::Mod(one.0, one.1), &Row::Mod(other.0, other.1)));
        let mut rows = Vec::new();
        for &(id, used) in &mods {
            rows.push(Row::Mod(id, used));
            let physics = used.physics.filter(|it| it.fuel_per_tick > 0 || it.held > 0);
            rows.extend(physics.map(Row::Physics));
            if self.opened.as_ref() == Some(id) {
                let (first, mut quotas) = (rows.len(), Vec::from_iter(&used.quotas));
                rows.extend(used.hooks.iter().map(|it| Row::Hook(it.0, &it.1)));
                rows[first..].sort_by(heavier);
                quotas.sort_by(|one, other| share(&other.1).total_cmp(&share(&one.1)));
                rows.extend(quotas.into_iter().map(|it| Row::Quota(it.0, &it.1)));
            }
        }
        let most = rows.iter().map(|row| weight(row)[0]).fold(f64::MIN_POSITIVE, f64::max);
        Frame::NONE.inner_margin(Margin::symmetric(16, 10)).show(ui, |ui| {
            suggest_compiling(ui, &mods, listing, actions);
            if mods.iter().any(|it| !it.1.history.is_empty()) {
                plot::show(ui, &mods, measure, listing);
            }
            let mut head = |ui: &mut Ui, it: Measure| {
                ui.selectable_value(&mut self.measure, it, RichText::new(it.name()).small());
            };
            // Where all four would crowd out the names, the rows have only the one that is chosen.
            let shown = if ui.available_width() < NARROW { &[measure][..] } else { &Measure::ALL };
            if shown.len() == 1 {
                ui.horizontal(|ui| Measure::ALL.map(|it| head(ui, it)));
            } else {
                columns(ui, (26.0, shown), head, |ui| {
                    ui.add(
                        Label::new(RichText::new(say("heaviest-first")).small().weak()).truncate(),
                    );
                });
            }
            let area = ScrollArea::vertical().auto_shrink(false);
            area.show_rows(ui, ROW_HEIGHT, rows.len(), |ui, visible| {
                for row in &rows[visible] {
                    if let Row::Quota(side, quota) = *row {
                        show_quota(ui, side, quota);
                        continue;
                    }
                    paint_share(ui, (weight(row)[0] / most) as f32, matches!(row, Row::Mod(..)));
                    let figure = |ui: &mut Ui, it: Measure| {
                        ui.label(row.figure(it).map_or("–".into(), |figure| it.text(figure)));
                    };
                    columns(ui, (ROW_HEIGHT, shown), figure, |ui| match *row {
                        Row::Mod(id, used) => {
                            self.show_mod(ui, (id, used), listing, can_bisect, actions)
                        }
                        Row::Physics(physics) => show_physics(ui, physics),
                        Row::Hook(side, hook) => show_hook(ui, side, hook),
                        Row::Quota(..) => {}
                    });
                }
            });
        });
    }

    fn show_mod(
        &mut self,
        ui: &mut Ui,
        (id, used): (&str, &Use),
        listing: &Listing,
        can_bisect: bool,
        actions: &mut Vec<Action>,
    ) {
        let palette = Palette::of(ui);
        let colour = if used.state == ModState::Running { palette.good } else { palette.error };
        badge(ui, &used.state.to_string(), colour);
        if ui.link(title(id, listing)).clicked() {
            actions.push(Action::Reveal(id.into()));
        }
        if used.backend == Backend::Wasmtime {
            badge(ui, &say("is-compiled"), palette.accent);
        }
        let is_opened = self.opened.as_deref() == Some(id);
        if !(used.hooks.is_empty() && used.quotas.is_empty())
            && ui.selectable_label(is_opened, RichText::new(say("details")).small()).clicked()
        {
            self.opened = (!is_opened).then(|| id.into());
        }
        if used.state == ModState::Stopped && ui.button(say("restart")).clicked() {
            actions.push(Action::Restart(id.into()));
        }
        if used.has_fault && can_bisect {
            bisect_button(ui, Some(id), actions);
        }
        if let Some(reason) = &used.reason {
            ui.add(Label::new(RichText::new(sentence(reason)).small().color(colour)).truncate());
        }
    }
}

fn show_physics(ui: &mut Ui, physics: PhysicsUse) {
    ui.add_space(24.0);
    ui.label(say("its-physics"));
    if physics.held > 0 {
        badge(ui, &say_count("held-still", physics.held), Palette::of(ui).warning);
    }
}

fn show_hook(ui: &mut Ui, side: Side, hook: &HookUse) {
    ui.add_space(24.0);
    ui.label(RichText::new(line(&hook.hook, 40)).monospace());
    let about =
        say_with("hook-runs", [("side", side.to_string().into()), ("count", hook.calls.into())]);
    ui.add(Label::new(RichText::new(about).small().weak()).truncate());
}

fn share(quota: &QuotaUse) -> f32 {
    (quota.used as f32 / quota.limit.max(1) as f32).min(1.0)
}

fn show_quota(ui: &mut Ui, side: Side, quota: &QuotaUse) {
    paint_share(ui, share(quota), false);
    let size = vec2(ui.available_width(), ROW_HEIGHT);
    ui.allocate_ui_with_layout(size, Layout::right_to_left(Align::Center), |ui| {
        ui.set_height(ROW_HEIGHT);
        ui.add_space(12.0);
        let [used, limit] = [quota.used, quota.limit].map(|it| quota.unit.text(it).into());
        ui.label(say_with("quota-used", [("used", used), ("limit", limit)]));
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            ui.add_space(36.0);
            ui.label(RichText::new(line(&quota.name, 40)).monospace());
            let about = RichText::new(format!("{}, on the {side}", quota.what));
            ui.add(Label::new(about.small().weak()).truncate());
        });
    });
}

fn suggest_compiling(
    ui: &mut Ui,
    mods: &[(&String, &Use)],
    listing: &Listing,
    actions: &mut Vec<Action>,
) {
    let busy = mods.iter().find(|it| it.1.would_gain_from_compiling);
    let Some((id, _)) = busy.filter(|_| listing.runtime() == Runtime::Wamr) else { return };
    let palette = Palette::of(ui);
    let frame = Frame::NONE.fill(palette.tint(palette.accent)).corner_radius(6);
    frame.inner_margin(Margin::symmetric(12, 8)).show(ui, |ui| {
        ui.take_available_width();
        ui.horizontal_wrapped(|ui| {
            ui.label(say_of("would-gain", title(id, listing)));
            if edged_button(ui, &say("turn-on-compiling")).clicked() {
                actions.push(Action::Edit(Edit::SetRuntime(Runtime::Auto)));
            }
        });
    });
}

/// The next row's background, with a bar for its share.
fn paint_share(ui: &Ui, share: f32, is_filled: bool) {
    let area = Rect::from_min_size(ui.cursor().min, vec2(ui.available_width(), ROW_HEIGHT));
    if is_filled {
        ui.painter().rect_filled(area, 6, Palette::of(ui).panel);
    }
    let bar = area.with_min_y(area.bottom() - 2.0).shrink2(vec2(6.0, 0.0));
    let bar = bar.with_max_x(bar.left() + bar.width() * share);
    ui.painter().rect_filled(bar, 1, Palette::of(ui).accent);
}

/// A cell for each measure on the right, and what is left for `rest`.
fn columns(
    ui: &mut Ui,
    (height, measures): (f32, &[Measure]),
    mut cell: impl FnMut(&mut Ui, Measure),
    rest: impl FnOnce(&mut Ui),
) {
    let from_right = Layout::right_to_left(Align::Center);
    ui.allocate_ui_with_layout(vec2(ui.available_width(), height), from_right, |ui| {
        ui.set_height(height);
        ui.add_space(12.0);
        for &measure in measures.iter().rev() {
            ui.allocate_ui_with_layout(vec2(COLUMN, height), from_right, |ui| {
                ui.set_width(COLUMN);
                cell(ui, measure);
            });
        }
        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
            ui.shrink_clip_rect(ui.max_rect());
            ui.add_space(12.0);
            rest(ui);
        });
    });
}
