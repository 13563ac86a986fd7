//! The console: chat, and mods' commands with their completion.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use egui::text::{CCursor, CCursorRange};
use egui::{
    Align2, Area, Color32, Frame, Key, Label, Modifiers, Order, Rect, RichText, ScrollArea,
    TextEdit, Ui,
};
use towbar::catalog::text::Inert;
use towbar::catalog::{Completion, limits};
use towbar_net::Heard;

use crate::game::{Link, Polled};

/// Each opens it, unless an action is bound to it.
pub const KEYS: [&str; 2] = ["Enter", "Slash"];

const KEPT_LINES: usize = 300;
const LINE_BYTES: usize = 1000;

/// While it is closed, so many new lines are shown for so long.
const NEW_LINES: usize = 6;
const NEW_TIME: Duration = Duration::from_secs(10);

const HINTS: usize = 8;
const WIDTH: f32 = 560.0;

const OF_PLAYER: Color32 = Color32::from_gray(235);
const OF_SERVER: Color32 = Color32::from_rgb(255, 214, 120);
const OF_MOD: Color32 = Color32::from_rgb(170, 215, 255);
const OF_REFUSAL: Color32 = Color32::from_rgb(255, 140, 130);

#[derive(Default)]
pub struct Console {
    pub is_open: bool,
    typed: String,
    has_replaced_text: bool,
    lines: VecDeque<(String, Color32, Instant)>,
    sent: Vec<String>,
    /// How many lines back Up has gone.
    recalled: usize,
    /// With the line that they are for.
    completions: Polled<(String, Vec<Completion>)>,
    /// Which of those Tab has taken last. They stay as they are until the player types on.
    taken: Option<usize>,
}

impl Console {
    pub fn open(&mut self, begun: &str) {
        (self.is_open, self.recalled, self.taken) = (true, 0, None);
        self.replace_text(begun.into());
    }

    /// It must have been translated.
    pub fn add(&mut self, heard: Heard) {
        match heard {
            Heard::Chat(Some(player), text) => {
                self.add_line(&format!("{player}: {text}"), OF_PLAYER)
            }
            Heard::Chat(None, text) => self.add_line(&text, OF_SERVER),
            Heard::Reply(reply) => {
                reply.lines.iter().for_each(|line| self.add_line(line, OF_MOD));
                reply.refusal.iter().for_each(|why| self.add_line(why, OF_REFUSAL));
            }
            _ => {}
        }
    }

    fn add_line(&mut self, text: &str, colour: Color32) {
        self.lines.drain(..self.lines.len().saturating_sub(KEPT_LINES - 1));
        let text = Inert(&text[..text.floor_char_boundary(LINE_BYTES)]).to_string();
        self.lines.push_back((text, colour, Instant::now()));
    }

    fn replace_text(&mut self, text: String) {
        (self.typed, self.has_replaced_text) = (text, true);
    }

    pub fn show(&mut self, ui: &Ui, scene: Rect, link: &Link) {
        let is_new = |line: &&(_, _, Instant)| line.2.elapsed() < NEW_TIME;
        let new = self.lines.iter().rev().take(NEW_LINES).take_while(is_new).count();
        if !self.is_open && new == 0 {
            return;
        }
        let area = Area::new(egui::Id::unique("console")).order(Order::Foreground);
        let area = area.interactable(self.is_open).pivot(Align2::CENTER_BOTTOM);
        area.fixed_pos(scene.center_bottom() - egui::vec2(0.0, 16.0)).show(ui.ctx(), |ui| {
            let fill = Color32::from_black_alpha(if self.is_open { 215 } else { 150 });
            Frame::NONE.fill(fill).corner_radius(8).inner_margin(10).show(ui, |ui| {
                ui.set_width(WIDTH.min(scene.width() - 52.0));
                ui.spacing_mut().item_spacing.y = 3.0;
                if !self.is_open {
                    return self.show_lines(ui, new);
                }
                let history = ScrollArea::vertical().max_height(scene.height() / 3.0);
                let history =
                    history.min_scrolled_height(scene.height() / 3.0).auto_shrink([false, true]);
                history.stick_to_bottom(true).show(ui, |ui| self.show_lines(ui, self.lines.len()));
                self.show_completions(ui, link);
                self.show_field(ui, link);
            });
        });
    }

    fn show_lines(&self, ui: &mut Ui, latest: usize) {
        for (text, colour, _) in self.lines.range(self.lines.len() - latest..) {
            ui.add(Label::new(RichText::new(text).color(*colour)).wrap());
        }
    }

    fn show_completions(&mut self, ui: &mut Ui, link: &Link) {
        if self.taken.is_none() && self.completions.latest.0 != self.typed {
            let line = self.typed.clone();
            self.completions
                .poll(link, Duration::ZERO, |running| Some((line.clone(), running.complete(line))));
        }
        let (line, all) = &self.completions.latest;
        let is_current = self.taken.is_some() || *line == self.typed;
        let first = self.taken.map_or(0, |it| it.saturating_sub(HINTS - 1));
        if !all.is_empty() && !self.lines.is_empty() {
            ui.separator();
        }
        for (place, Completion { hint, .. }) in all.iter().enumerate().skip(first).take(HINTS) {
            let text =
                RichText::new(Inert(&hint[..hint.floor_char_boundary(LINE_BYTES)]).to_string());
            ui.add(
                Label::new(if self.taken == Some(place) { text.strong() } else { text.weak() })
                    .truncate(),
            );
        }
        if pressed(ui, Key::Tab) && is_current && !all.is_empty() {
            let next = self.taken.map_or(0, |it| (it + 1) % all.len());
            // After the only one, the next Tab is for the next word.
            self.taken = Some(next).filter(|_| all.len() > 1);
            self.replace_text(all[next].line.clone());
        }
    }

    fn show_field(&mut self, ui: &mut Ui, link: &Link) {
        let step =
            isize::from(pressed(ui, Key::ArrowUp)) - isize::from(pressed(ui, Key::ArrowDown));
        if step != 0 {
            (self.recalled, self.taken) =
                (self.recalled.saturating_add_signed(step).min(self.sent.len()), None);
            self.replace_text(
                self.sent.get(self.sent.len() - self.recalled).cloned().unwrap_or_default(),
            );
        }
        self.is_open &= !pressed(ui, Key::Escape);
        let is_entered = pressed(ui, Key::Enter);
        let field = TextEdit::singleline(&mut self.typed)
            .hint_text("Say something, or type / for a command");
        let field =
            field.char_limit(limits::LINE_BYTES).lock_focus(true).desired_width(f32::INFINITY);
        let mut output = field.margin(6).show(ui);
        // A slow frame has the last letters together with Enter.
        if is_entered {
            self.send(link);
        }
        let id = output.response.id;
        ui.ctx().accesskit_node_builder(id, |node| node.set_label("Console"));
        self.taken.take_if(|_| output.response.changed());
        if std::mem::take(&mut self.has_replaced_text) {
            let end = CCursor::new(self.typed.chars().count());
            output.state.cursor.set_char_range(Some(CCursorRange::one(end)));
            output.state.store(ui.ctx(), id);
        }
        match self.is_open {
            true if !output.response.has_focus() => output.response.request_focus(),
            true => {}
            false => output.response.surrender_focus(),
        }
    }

    fn send(&mut self, link: &Link) {
        let line = std::mem::take(&mut self.typed).trim().to_owned();
        self.is_open = false;
        if !line.is_empty() {
            self.sent.retain(|earlier| *earlier != line);
            self.sent.push(line.clone());
            link.send(move |running| running.say(&line));
        }
    }
}

fn pressed(ui: &Ui, key: Key) -> bool {
    ui.input_mut(|input| input.consume_key(Modifiers::NONE, key))
}
