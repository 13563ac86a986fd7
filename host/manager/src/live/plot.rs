//! What the heaviest mods used in each tick of the last few seconds.

use std::collections::BTreeMap;

use egui::{RichText, Ui};
use egui_plot::{GridMark, Line, Plot};
use towbar::catalog::Listing;

use super::measure::Measure;
use super::page::title;
use super::{PLOTTED, Use};
use crate::parts::line;
use crate::theme::Palette;

pub fn show(ui: &mut Ui, mods: &[(&String, &Use)], measure: Measure, listing: &Listing) {
    let Palette { accent, good, warning, native, error, weak, .. } = Palette::of(ui);
    let colours: [_; PLOTTED] = [accent, good, warning, native, error, weak];
    let mut plotted =
        Vec::from_iter(mods.iter().filter(|it| !it.1.history.is_empty()).take(PLOTTED));
    // So that a mod keeps its colour when another overtakes it.
    plotted.sort_by_key(|(id, _)| id);
    ui.horizontal_wrapped(|ui| {
        for ((id, _), colour) in plotted.iter().zip(colours) {
            let name =
                RichText::new(format!("— {}", line(&title(id, listing), 24))).small().color(colour);
            ui.add(egui::Label::new(name).extend());
        }
    });
    let plot = Plot::new("use by tick")
        .height((ui.available_height() * 0.35).min(220.0))
        .show_background(false)
        .show_grid([false, true])
        .grid_color(weak.gamma_multiply(0.4))
        .include_y(0.0)
        .y_grid_spacer(|input| {
            let step = 10f64.powf(input.bounds.1.max(1.0).log10().floor());
            let step = if input.bounds.1 / step > 4.0 { 2.0 * step } else { step / 2.0 };
            let values = (0..10).map(|it| f64::from(it) * step).filter(|it| *it < input.bounds.1);
            values.map(|value| GridMark { value, step_size: step }).collect()
        })
        .y_axis_min_width(70.0)
        .y_axis_formatter(
            |mark, _| if mark.value > 0.0 { measure.text(mark.value) } else { String::new() },
        )
        .x_axis_formatter(|mark, shown| {
            if shown.contains(&mark.value) { format!("tick {}", mark.value) } else { String::new() }
        })
        .sense(egui::Sense::hover())
        .allow_scroll(false)
        .allow_zoom(false)
        .show_x(false)
        .show_y(false);
    plot.show(ui, |plot| {
        for ((id, used), colour) in plotted.into_iter().zip(colours) {
            let mut sums = BTreeMap::<u64, f64>::new();
            used.history
                .iter()
                .for_each(|it| *sums.entry(it.tick).or_default() += measure.of_tick(it));
            let points = Vec::from_iter(sums.into_iter().map(|(tick, sum)| [tick as f64, sum]));
            plot.line(Line::new(title(id, listing), points).color(colour).width(1.5));
        }
    });
}
