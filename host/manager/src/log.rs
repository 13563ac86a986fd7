//! The log page.

use std::collections::{BTreeSet, VecDeque};

use egui::{Frame, Label, Margin, RichText, ScrollArea, TextStyle, Ui};
use towbar::{Level, LogEntry};

use crate::action::Action;
use crate::parts::{bisect_button, combo, line};
use crate::theme::Palette;
use crate::words::say;

/// How the line begins that tells of a game which ended without a word.
pub const CRASHED: &str = "error: it ended with";

const KEPT_LINES: usize = 20_000;
const REPORTED_LINES: usize = 200;

#[derive(Clone)]
pub struct Line {
    pub text: String,
    pub level: Level,
    pub mod_id: Option<String>,
}

impl From<LogEntry> for Line {
    fn from(entry: LogEntry) -> Self {
        Self { text: entry.to_string(), level: entry.level, mod_id: entry.mod_id }
    }
}

pub struct Log {
    lines: VecDeque<Line>,
    mods: BTreeSet<String>,
    only: Option<String>,
    least: Level,
    /// The first line about a fault or a crash.
    fault: Option<Line>,
    /// The lines that pass the filters. None once that is out of date.
    passing: Option<Vec<usize>>,
}

impl Default for Log {
    fn default() -> Self {
        Self {
            lines: VecDeque::new(),
            mods: BTreeSet::new(),
            only: None,
            least: Level::Info,
            fault: None,
            passing: None,
        }
    }
}

impl Log {
    pub fn extend(&mut self, lines: impl IntoIterator<Item = Line>) {
        for entry in lines {
            self.mods.extend(entry.mod_id.as_ref().filter(|id| !self.mods.contains(*id)).cloned());
            let is_fault = entry.level == Level::Error
                && [" was stopped: ", CRASHED].iter().any(|it| entry.text.contains(it));
            self.fault = self.fault.take().or_else(|| is_fault.then(|| entry.clone()));
            if self.lines.len() == KEPT_LINES {
                self.lines.pop_front();
            }
            self.lines.push_back(entry);
            self.passing = None;
        }
    }

    /// The latest lines, and before them the latest warnings and errors, which chatter would push out.
    pub fn for_report(&self) -> Vec<String> {
        let recent = self.lines.len().saturating_sub(REPORTED_LINES);
        let serious = self
            .lines
            .range(..recent)
            .rev()
            .filter(|it| it.level >= Level::Warn)
            .take(REPORTED_LINES);
        let lines = Vec::from_iter(serious).into_iter().rev().chain(self.lines.range(recent..));
        ["Log:".to_owned()].into_iter().chain(lines.map(|it| it.text.clone())).collect()
    }

    pub fn show(&mut self, ui: &mut Ui, can_bisect: bool, actions: &mut Vec<Action>) {
        Frame::NONE.inner_margin(Margin::symmetric(16, 10)).show(ui, |ui| {
            if let Some(Line { text, mod_id, .. }) = self.fault.as_ref().filter(|_| can_bisect) {
                ui.horizontal(|ui| {
                    bisect_button(ui, mod_id.as_deref(), actions);
                    let text = RichText::new(line(text.trim(), 300)).color(Palette::of(ui).error);
                    ui.add(Label::new(text).truncate());
                });
                ui.separator();
            }
            ui.horizontal(|ui| self.filters(ui));
            ui.add_space(6.0);
            let passes = |it: &Line| {
                it.level >= self.least && (self.only.is_none() || it.mod_id == self.only)
            };
            let passing = self.passing.get_or_insert_with(|| {
                (0..self.lines.len()).filter(|&at| passes(&self.lines[at])).collect()
            });
            if passing.is_empty() {
                let why =
                    if self.lines.is_empty() { say("log-empty") } else { say("no-line-passes") };
                ui.centered_and_justified(|ui| ui.weak(why));
                return;
            }
            let (palette, height) = (Palette::of(ui), ui.text_style_height(&TextStyle::Monospace));
            ui.spacing_mut().item_spacing.y = 3.0;
            ScrollArea::both().auto_shrink(false).stick_to_bottom(true).show_rows(
                ui,
                height,
                passing.len(),
                |ui, visible| {
                    for entry in passing[visible].iter().map(|&at| &self.lines[at]) {
                        let colour = match entry.level {
                            Level::Debug => palette.weak,
                            Level::Warn => palette.warning,
                            Level::Error => palette.error,
                            _ => palette.text,
                        };
                        ui.add(
                            Label::new(
                                RichText::new(line(&entry.text, 1000)).monospace().color(colour),
                            )
                            .extend(),
                        );
                    }
                },
            );
        });
    }

    fn filters(&mut self, ui: &mut Ui) {
        let before = (self.only.clone(), self.least);
        let label = ui.weak(say("log-mod"));
        let choice = combo(
            "log mod",
            180.0,
            self.only.as_deref().map_or_else(|| say("all"), |id| line(id, 24)),
        );
        let choice = choice.show_ui(ui, |ui| {
            ui.selectable_value(&mut self.only, None, say("all"));
            self.mods.iter().for_each(|id| {
                _ = ui.selectable_value(&mut self.only, Some(id.clone()), line(id, 64))
            });
        });
        choice.response.labelled_by(label.id);
        ui.separator();
        for (level, text) in Level::ALL.into_iter().zip([
            say("level-debug"),
            say("level-info"),
            say("level-warn"),
            say("level-error"),
        ]) {
            ui.selectable_value(&mut self.least, level, text);
        }
        self.passing.take_if(|_| before != (self.only.clone(), self.least));
    }
}
