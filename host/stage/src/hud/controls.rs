//! Using the HUD with keys or a gamepad, and keeping those from the game meanwhile.

use std::collections::BTreeMap;

use serde_json::Value;
use towbar::{Host, Result};

use super::navigation::{Direction, neighbour};
use super::widgets::TEXT_BYTES;
use super::{Focus, Sort};
use crate::numbers::within;
use crate::{HasStage, Stage};

/// The strength from which a control counts as held, as in the world.
const HELD: f32 = 0.5;

/// In seconds: until a direction that is held comes again, and then between two of them.
const FIRST_REPEAT: f32 = 0.4;
const NEXT_REPEAT: f32 = 0.08;

/// More presses than this between two frames are lost.
const WAITING: usize = 256;

/// What a gamepad can type.
const LETTERS: &str = "abcdefghijklmnopqrstuvwxyz 0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ.-";

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Mode {
    #[default]
    Pointing,
    Steering,
    Typing,
}

#[derive(Clone, Copy, PartialEq)]
enum Command {
    Move(Direction),
    Next,
    Page(i32),
    Use,
    Back,
    /// Between the game and the HUD.
    Switch,
    /// A button of the mouse, which a dialog keeps from the game.
    Point,
}

const fn direction(is_sideways: bool, sign: i32) -> Command {
    Command::Move(Direction { is_sideways, sign })
}

const COMMANDS: [(Command, &[&str]); 11] = [
    (direction(false, -1), &["Up", "PadUp", "LeftStickUp"]),
    (direction(false, 1), &["Down", "PadDown", "LeftStickDown"]),
    (direction(true, -1), &["Left", "PadLeft", "LeftStickLeft"]),
    (direction(true, 1), &["Right", "PadRight", "LeftStickRight"]),
    (Command::Next, &["Tab"]),
    (Command::Page(-1), &["PageUp", "LeftBumper"]),
    (Command::Page(1), &["PageDown", "RightBumper"]),
    (Command::Use, &["Enter", "Space", "PadSouth"]),
    (Command::Back, &["Escape", "PadEast"]),
    (Command::Switch, &["PadSelect"]),
    (Command::Point, &["MouseLeft", "MouseRight", "MouseMiddle", "WheelUp", "WheelDown"]),
];

/// A key, or a button that the HUD has a use for.
#[derive(Clone)]
struct Control {
    name: String,
    is_key: bool,
    command: Option<Command>,
}

impl Control {
    fn named(typed: &str) -> Option<Self> {
        let key = towbar::catalog::key_name(typed);
        let plain = key.clone().unwrap_or_else(|| typed.replace([' ', '_'], ""));
        let known = COMMANDS.iter().find_map(|(command, names)| {
            Some((*command, names.iter().find(|it| it.eq_ignore_ascii_case(&plain))?))
        });
        let (is_key, command) = (key.is_some(), known.map(|it| it.0));
        Some(Self { name: key.or(known.map(|it| it.1.to_string()))?, is_key, command })
    }
}

#[derive(Default)]
pub struct Controls {
    pub(super) focus: Option<u64>,
    pub(super) mode: Mode,
    pub(super) before_typing: Mode,
    focus_changes: u64,
    /// Each control that is pressed at all, how strongly, and whether the game has it.
    pressed: BTreeMap<String, (Control, f32, bool)>,
    /// A press has no way to the mods, so it waits for the next frame.
    waiting: Vec<Command>,
    /// The direction that is held, and the time until it comes again.
    repeat: Option<(Control, f32)>,
}

impl Stage {
    /// The widget that has the focus, unless that is hidden or lies below a dialog.
    pub(crate) fn focus(&self) -> Option<(u64, Focus)> {
        let key = self.controls.focus.filter(|&key| self.is_in_front(key))?;
        let focus = match self.controls.mode {
            Mode::Typing if self.is_enabled(key) => Focus::Typing,
            Mode::Steering => Focus::Steered,
            _ if self.top_dialog().is_some() => Focus::Marked,
            _ => Focus::Resting,
        };
        Some((key, focus))
    }

    pub(crate) fn is_focused(&self, widget: u64) -> bool {
        self.controls.focus == Some(widget)
    }

    /// Only the player starts typing, so that no mod can take the whole keyboard.
    pub(crate) fn give_focus(&mut self, widget: u64) {
        let controls = &mut self.controls;
        if controls.focus.replace(widget) != Some(widget) && controls.mode == Mode::Typing {
            controls.mode = controls.before_typing;
        }
        controls.focus_changes += 1;
        self.widgets[widget].last_focused = controls.focus_changes;
    }

    fn is_typing(&self) -> bool {
        matches!(self.focus(), Some((_, Focus::Typing)))
    }

    /// Whether the directions go to the HUD, and not to the game.
    pub(crate) fn has_controls(&self) -> bool {
        self.top_dialog().is_some() || self.focus().is_some_and(|it| it.1 != Focus::Resting)
    }

    fn takes(&self, control: &Control) -> bool {
        match control.command {
            _ if control.is_key && self.is_typing() => true,
            None | Some(Command::Switch) => false,
            Some(Command::Point) => self.top_dialog().is_some(),
            Some(_) => self.has_controls() || self.controls.waiting.contains(&Command::Switch),
        }
    }

    /// Call it in place of [`World::set_input`](towbar_world::World::set_input). It passes on each key
    /// and button but those with which the player is typing, or moving through widgets.
    pub fn set_input<G: HasStage>(game: &mut G, name: &str, strength: f32) -> Result {
        let Some(control) = Control::named(name) else {
            return game.world().set_input(name, strength);
        };
        let strength = within("an input's strength", strength, 0.0, 1.0)?;
        let (stage, world) = game.stage();
        let (is_taken, before) = (stage.takes(&control), stage.controls.pressed.get(&control.name));
        let is_new = strength >= HELD && before.is_none_or(|it| it.1 < HELD);
        let command = control.command.filter(|&command| match command {
            _ if !is_new => false,
            Command::Switch => !world.actions().any(|(_, bound)| bound.contains(&control.name)),
            // The other keys belong to the editor.
            _ if control.is_key && stage.is_typing() => {
                matches!(&*control.name, "Enter" | "Escape" | "Tab")
            }
            _ => is_taken,
        });
        let controls = &mut stage.controls;
        controls.repeat.take_if(|it| it.0.name == control.name && strength < HELD);
        if let Some(Command::Move(_) | Command::Page(_)) = command {
            controls.repeat = Some((control.clone(), FIRST_REPEAT));
        }
        controls.waiting.extend(command.filter(|_| controls.waiting.len() < WAITING));
        controls.pressed.insert(control.name.clone(), (control, strength, !is_taken));
        controls.pressed.retain(|_, it| it.1 > 0.0);
        game.world().set_input(name, if is_taken { 0.0 } else { strength })
    }

    /// The game lets go of what was held when the HUD took over.
    pub(super) fn release_taken<G: HasStage>(game: &mut G) {
        let (stage, _) = game.stage();
        let mut pressed = std::mem::take(&mut stage.controls.pressed);
        let mut taken = Vec::new();
        for (control, _, is_games) in pressed.values_mut().filter(|it| it.2 && stage.takes(&it.0)) {
            *is_games = false;
            taken.push(control.name.clone());
        }
        stage.controls.pressed = pressed;
        taken.iter().for_each(|name| _ = game.world().set_input(name, 0.0));
    }

    /// Carries out the presses that are waiting, `dt` seconds after it last did.
    pub(crate) fn obey_controls<G: HasStage>(game: &mut G, mods: &mut Host<G>, dt: f32) {
        let controls = &mut game.stage().0.controls;
        if let Some((control, wait)) = &mut controls.repeat {
            *wait -= dt;
            if *wait <= 0.0 {
                *wait = NEXT_REPEAT;
                controls.waiting.extend(control.command);
            }
        }
        for command in std::mem::take(&mut controls.waiting) {
            Self::obey(game, mods, command);
        }
        let (stage, _) = game.stage();
        if !matches!(stage.focus(), Some((_, Focus::Steered | Focus::Typing))) {
            stage.controls.mode = Mode::Pointing;
        }
        if stage.controls.repeat.is_some() && !stage.has_controls() {
            stage.controls.repeat = None;
        }
        Self::release_taken(game);
    }

    fn obey<G: HasStage>(game: &mut G, mods: &mut Host<G>, command: Command) {
        let (stage, _) = game.stage();
        let (focus, dialog) = (stage.focus(), stage.top_dialog());
        match (command, focus) {
            (Command::Point, _) => {}
            (Command::Back | Command::Switch, Some((_, Focus::Typing))) => {
                stage.controls.mode = stage.controls.before_typing;
            }
            (Command::Switch, Some((_, Focus::Steered))) => stage.controls.mode = Mode::Pointing,
            (Command::Switch, _) => stage.steer(mods, command),
            _ if !stage.has_controls() => {}
            (Command::Back, _) => match dialog {
                Some(dialog) => Self::press(game, mods, dialog),
                None => stage.controls.mode = Mode::Pointing,
            },
            (Command::Use, Some((key, _))) if stage.is_enabled(key) => {
                Self::activate(game, mods, key);
            }
            (Command::Page(pages), Some((key, _))) if stage.turn_pages(key, pages) => {}
            (Command::Move(direction), Some((key, focus))) => {
                match stage.nudged(key, direction, focus == Focus::Typing) {
                    Some(value) => _ = Self::change(game, mods, key, &value),
                    None => stage.steer(mods, command),
                }
            }
            _ => stage.steer(mods, command),
        }
    }

    /// Scrolls the innermost list around a widget, if there is one.
    fn turn_pages(&mut self, widget: u64, pages: i32) -> bool {
        let list =
            self.around(widget).find(|it| matches!(it.1.sort, Sort::Scroll(_))).map(|it| it.0);
        if let Some(Sort::Scroll(turned)) = list.map(|key| &mut self.widgets[key].sort) {
            *turned = turned.wrapping_add(pages);
        }
        list.is_some()
    }

    /// The value that a direction gives an input, if that has a use for the direction.
    fn nudged(&mut self, key: u64, direction: Direction, is_typing: bool) -> Option<Value> {
        let (is_enabled, widget) = (self.is_enabled(key), &mut self.widgets[key]);
        match &widget.sort {
            Sort::TextInput(_) if is_typing => {
                widget.rewrites += 1;
                Some(spelled(widget.text.clone(), direction).into())
            }
            _ if !direction.is_sideways || !is_enabled => None,
            Sort::Slider(steps) => Some(steps.after(widget.value, direction.sign).into()),
            Sort::Choice(options) => {
                let next = widget.selected as i32 + direction.sign;
                Some(next.rem_euclid(options.all.len() as i32).into())
            }
            _ => None,
        }
    }

    /// Moves the focus as a command says, or to the first stop if it is at none.
    fn steer<G: 'static>(&mut self, mods: &Host<G>, command: Command) {
        let survey = self.survey(mods);
        let stops = survey.reachable();
        let from = stops.iter().position(|it| self.is_focused(it.key));
        let next = from.and_then(|from| match command {
            Command::Next => Some(stops[(from + 1) % stops.len()]),
            Command::Move(direction) => match self.widgets[stops[from].key].sort {
                // These keep left and right for themselves, so up and down must reach what is beside them.
                Sort::Slider(_) | Sort::Choice(_) if !direction.is_sideways => {
                    stops.get(from.checked_add_signed(direction.sign as isize)?).copied()
                }
                _ => neighbour(&stops, from, direction, |key| self.widgets[key].last_focused),
            },
            _ => None,
        });
        if let Some(stop) = next.or(stops.get(from.unwrap_or(0)).copied()) {
            self.give_focus(stop.key);
            self.controls.mode = Mode::Steering;
        }
    }
}

/// As in an arcade: right adds a letter, left takes one away, and up and down change the last.
fn spelled(mut text: String, Direction { is_sideways, sign }: Direction) -> String {
    let last = if is_sideways && sign > 0 { None } else { text.pop() };
    if (!is_sideways || sign > 0) && text.len() < TEXT_BYTES {
        let place = last.and_then(|it| LETTERS.find(it)).map_or(0, |place| place as i32 + sign);
        text.push(LETTERS.as_bytes()[place.rem_euclid(LETTERS.len() as i32) as usize].into());
    }
    text
}
