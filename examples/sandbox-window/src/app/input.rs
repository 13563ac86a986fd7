//! Who gets what the player presses: the window itself, its panels, or the game.

use std::time::{Duration, Instant};

use egui::{Context, CursorGrab, Event, RawInput, ViewportCommand};

use super::App;
use crate::console;
use crate::controls::{self, Change, RESERVED};

const QUICKSAVE: &str = "quicksave";
const HELD: f32 = 0.5;

/// A second Escape within this time opens the menu, so that no mod's dialog can keep a player from it.
const DOUBLE_PRESS: Duration = Duration::from_millis(500);

impl App {
    /// Leaves in `input` what is for the panels. They never get a key that drives the game.
    pub(super) fn route(&mut self, context: &Context, input: &mut RawInput) {
        let is_covered = self.menu.is_open
            || self.console.is_open
            || self.is_joining()
            || self.manager.is_asking();
        let has_keys = input.focused && !is_covered && !context.text_edit_focused();
        let has_mouse =
            input.focused && (self.has_captured_mouse || self.is_pointer_on_scene) && !is_covered;
        let (mut motion, has_panel) = (egui::Vec2::ZERO, self.shows_mods || self.shows_inspector);
        let had_console = self.console.is_open;
        input.events.retain(|event| {
            // The key that has opened it.
            if self.console.is_open && !had_console && matches!(event, Event::Text(_)) {
                return false;
            }
            if let Event::MouseMoved(by) = event {
                motion += *by;
            }
            // Ctrl+Z is for the panel that is open, whatever its key is bound to.
            if has_panel && matches!(event, Event::Key { pressed: true, modifiers, key: egui::Key::Z | egui::Key::Y, .. } if modifiers.command) {
                return true;
            }
            let taken = controls::changes_in(event).into_iter().map(|change| {
                let is_for_game =
                    if controls::is_of_mouse(&change.0) { has_mouse } else { has_keys };
                self.take(context, change, is_for_game)
            });
            !taken.fold(false, |any, is_taken| any | is_taken)
        });
        for (control, strength) in self.gamepads.take_changes() {
            let key = controls::menu_key(&control).filter(|_| is_covered && strength >= HELD);
            if !self.take(context, (control, strength), input.focused && !is_covered) {
                let event = |key, pressed| Event::Key {
                    key,
                    physical_key: None,
                    pressed,
                    repeat: false,
                    modifiers: Default::default(),
                };
                input
                    .events
                    .extend(key.into_iter().flat_map(|key| [event(key, true), event(key, false)]));
            }
        }
        if has_mouse && motion != egui::Vec2::ZERO {
            self.link.send(move |running| running.move_mouse([motion.x, motion.y].into()));
        }
        if !input.focused || is_covered {
            // The window may never hear that these were let go.
            self.down.retain(|_| input.focused);
            std::mem::take(&mut self.sent)
                .into_iter()
                .for_each(|control| self.tell_game((control, 0.0)));
        }
    }

    /// Returns whether the panels must not get it.
    fn take(&mut self, context: &Context, (control, strength): Change, is_for_game: bool) -> bool {
        let is_new = !self.down.remove(&control) && strength >= HELD;
        self.down.extend((strength >= HELD).then(|| control.clone()));
        let bindings = &mut self.menu.bindings;
        if is_new && self.menu.is_open && bindings.listening.is_some() {
            bindings.listening.take_if(|_| control == "Escape");
            bindings.heard = bindings.listening.as_ref().map(|_| control);
            return true;
        }
        if RESERVED.iter().any(|(key, _)| *key == control) {
            let is_closing_something = control == "Escape"
                && (context.text_edit_focused()
                    || self.console.is_open
                    || egui::Popup::is_any_open(context)
                    || self.manager.is_asking());
            if (is_new || control == "F7" && strength > 0.0) && !is_closing_something {
                self.obey(context, &control);
            }
            return !is_closing_something;
        }
        let is_bound = self.actions.latest.iter().any(|action| action.controls.contains(&control));
        let is_free = is_for_game && !is_bound && !self.sight.latest.show.hud_has_controls;
        let has_panel = self.shows_mods || self.shows_inspector;
        if is_new && is_free && !has_panel && console::KEYS.contains(&&*control) {
            self.console.open(if control == "Slash" { "/" } else { "" });
            return true;
        }
        let is_taken =
            is_for_game && is_bound && !controls::is_of_mouse(&control) && strength > 0.0;
        // A key that is held keeps coming, and need not be sent again.
        let is_news = match strength {
            0.0 => self.sent.remove(&control),
            _ => {
                is_for_game
                    && (self.sent.insert(control.clone())
                        || control.contains("Stick")
                        || control.contains("Trigger"))
            }
        };
        if is_news {
            self.tell_game((control, strength));
        }
        is_taken
    }

    fn tell_game(&self, (control, strength): Change) {
        self.link.send(move |running| running.press(control, strength));
    }

    fn obey(&mut self, context: &Context, control: &str) {
        match control {
            "F2" | "F6" | "F7" | "F9" if self.visiting.latest.is_some() => {
                self.link.attempt(|running| running.session().map(|_| String::new()))
            }
            "F1" => (self.shows_mods, self.menu.is_open) = (!self.shows_mods, false),
            "F2" => (self.shows_inspector, self.menu.is_open) = (!self.shows_inspector, false),
            "F5" => self.link.attempt(|running| running.save(QUICKSAVE)),
            "F9" => self.manager.load(QUICKSAVE),
            "F6" => self.is_paused = !self.is_paused,
            "F7" if self.is_paused => self.link.send(|running| running.clock.step()),
            "F7" => self.is_paused = true,
            "F11" => {
                let is_full = context.input(|it| it.viewport().fullscreen == Some(true));
                context.send_viewport_cmd(ViewportCommand::Fullscreen(!is_full));
            }
            "Escape" if self.shows_mods && !self.menu.is_open => self.shows_mods = false,
            "Escape" if self.is_escape_for_hud() => {
                self.last_escape = Some(Instant::now());
                [1.0, 0.0]
                    .into_iter()
                    .for_each(|strength| self.tell_game((control.into(), strength)));
            }
            _ => (self.menu.is_open, self.menu.bindings) = (!self.menu.is_open, Default::default()),
        }
    }

    fn is_escape_for_hud(&self) -> bool {
        self.sight.latest.show.hud_has_controls
            && !self.menu.is_open
            && self.last_escape.is_none_or(|it| it.elapsed() > DOUBLE_PRESS)
    }

    /// No mod keeps the pointer from a player who has opened anything, or whom a toast asks something.
    pub(super) fn capture_mouse(&mut self, context: &Context) {
        let is_needed = self.menu.is_open
            || self.console.is_open
            || self.is_joining()
            || self.shows_mods
            || self.shows_inspector
            || self.manager.has_toasts();
        let captures =
            self.sight.latest.show.captures_mouse && !is_needed && context.input(|it| it.focused);
        if std::mem::replace(&mut self.has_captured_mouse, captures) != captures {
            // Each system has only one of the two ways.
            let grab =
                if cfg!(target_os = "macos") { CursorGrab::Locked } else { CursorGrab::Confined };
            context.send_viewport_cmd(ViewportCommand::CursorGrab(if captures {
                grab
            } else {
                CursorGrab::None
            }));
            context.send_viewport_cmd(ViewportCommand::CursorVisible(!captures));
        }
    }
}
