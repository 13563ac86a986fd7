//! Pressing buttons and setting inputs, by whatever means.

use serde_json::Value;
use towbar::catalog::text::suggestion;
use towbar::{Host, Result};

use super::Sort;
use super::controls::Mode;
use super::reach::{Obstacle, Survey};
use crate::idl::hooks;
use crate::numbers::invalid;
use crate::{HasStage, Stage};

impl Stage {
    pub(super) fn survey<G: 'static>(&self, mods: &Host<G>) -> Survey {
        Survey::of(&self.fitting_hud(mods).0, self.frame.screen)
    }

    /// The key of the widget with a name. A real pointer has found it already, with the real
    /// fonts, so only a test needs `in_sight` to ask where it lies.
    fn usable<G: 'static>(&self, mods: &Host<G>, name: &str, in_sight: bool) -> Result<u64> {
        let survey = self.survey(mods);
        let Some(stop) = survey.stops.iter().find(|it| it.name.as_deref() == Some(name)) else {
            let mut all = self.widgets.iter().filter(|it| it.2.is_interactive());
            let more = match all
                .any(|(_, owner, it)| format!("{}.{}", mods.id(owner), it.name) == name)
            {
                true => ": it is hidden".into(),
                false => suggestion(name, survey.stops.iter().filter_map(|it| it.name.as_deref())),
            };
            return Err(invalid(format!("there is no button `{name}` on the screen{more}")));
        };
        let obstacle = survey.obstacle(stop).filter(|&it| in_sight || it == Obstacle::Dialog);
        match obstacle.or((!self.is_enabled(stop.key)).then_some(Obstacle::Disabled)) {
            Some(obstacle) => Err(invalid(format!("a player cannot use `{name}`: {obstacle}"))),
            None => Ok(stop.key),
        }
    }

    /// Says why a player could not use a button or an input, if they could not: it is hidden,
    /// disabled, covered by a higher layer, or off the screen with no way to scroll to it.
    pub fn check_reach<G: HasStage>(game: &mut G, mods: &mut Host<G>, widget: &str) -> Result {
        Self::obey_controls(game, mods, 0.0);
        game.stage().0.usable(mods, widget, true).map(drop)
    }

    /// Presses a button that is on the HUD, between ticks. `button` is its mod's id, a `.` and its name.
    /// A checkbox changes, and a choice goes to its next option. In a text input the player starts
    /// to type, or ends with Enter.
    pub fn click<G: HasStage>(game: &mut G, mods: &mut Host<G>, button: &str) -> Result {
        let key = Self::point_at(game, mods, button)?;
        Self::activate(game, mods, key);
        Self::release_taken(game);
        Ok(())
    }

    /// Sets an input as the player would, between ticks: a text input to a string, a checkbox to a
    /// boolean, a slider to a number, and a choice to an option or its place. Null ends typing in it.
    pub fn fill_in<G: HasStage>(
        game: &mut G,
        mods: &mut Host<G>,
        input: &str,
        value: &Value,
    ) -> Result {
        if value.is_null() {
            // The player may have gone on to another widget, which must keep the focus.
            let (stage, _) = game.stage();
            if Some(stage.usable(mods, input, false)?) == stage.controls.focus {
                stage.controls.mode = Mode::Pointing;
            }
            return Ok(());
        }
        let key = Self::point_at(game, mods, input)?;
        Self::change(game, mods, key, value)
            .map_err(|error| invalid(format!("`{input}` cannot be set: {}", error.message())))
    }

    fn point_at<G: HasStage>(game: &mut G, mods: &mut Host<G>, name: &str) -> Result<u64> {
        Self::obey_controls(game, mods, 0.0);
        let (stage, _) = game.stage();
        let key = stage.usable(mods, name, false)?;
        if stage.controls.focus != Some(key) || stage.controls.mode != Mode::Typing {
            stage.controls.mode = Mode::Pointing;
        }
        stage.give_focus(key);
        Ok(key)
    }

    /// Does what a click or Enter does.
    pub(super) fn activate<G: HasStage>(game: &mut G, mods: &mut Host<G>, key: u64) {
        let (stage, _) = game.stage();
        let (widget, controls) = (&stage.widgets[key], &mut stage.controls);
        let next = match &widget.sort {
            Sort::TextInput(_) if controls.mode != Mode::Typing => {
                (controls.before_typing, controls.mode) = (controls.mode, Mode::Typing);
                return;
            }
            Sort::TextInput(_) => {
                controls.mode = controls.before_typing;
                return Self::press(game, mods, key);
            }
            Sort::Button => return Self::press(game, mods, key),
            Sort::Checkbox => Value::from(!widget.is_checked),
            Sort::Choice(options) => ((widget.selected as usize + 1) % options.all.len()).into(),
            _ => return,
        };
        Self::change(game, mods, key, &next).ok();
    }

    pub(super) fn press<G: HasStage>(game: &mut G, mods: &mut Host<G>, key: u64) {
        let (stage, _) = game.stage();
        if let Some(owner) = stage.widgets.owner(key) {
            let hook = hooks::ButtonPressed { name: stage.widgets[key].name.clone() };
            mods.call(game, owner, &hook);
        }
    }

    /// Calls the input's hook if the value is a new one.
    pub(super) fn change<G: HasStage>(
        game: &mut G,
        mods: &mut Host<G>,
        key: u64,
        given: &Value,
    ) -> Result {
        let (stage, _) = game.stage();
        let Some(owner) = stage.widgets.owner(key) else { return Ok(()) };
        let widget = &mut stage.widgets[key];
        let name = widget.name.clone();
        let wrong = |wanted: &str| invalid(format!("it takes {wanted}, not {given}"));
        match &widget.sort {
            Sort::TextInput(_) => {
                let typed = given.as_str().ok_or_else(|| wrong("a string"))?;
                let text = super::text(typed)?.replace(char::is_control, "");
                if std::mem::replace(&mut widget.text, text.clone()) != text {
                    mods.call(game, owner, &hooks::TextChanged { name, text });
                }
            }
            Sort::Checkbox => {
                let checked = given.as_bool().ok_or_else(|| wrong("true or false"))?;
                if std::mem::replace(&mut widget.is_checked, checked) != checked {
                    mods.call(game, owner, &hooks::CheckboxChanged { name, checked });
                }
            }
            Sort::Slider(steps) => {
                let value =
                    steps.nearest(given.as_f64().ok_or_else(|| wrong("a number"))? as f32)?;
                if std::mem::replace(&mut widget.value, value) != value {
                    mods.call(game, owner, &hooks::SliderChanged { name, value });
                }
            }
            Sort::Choice(options) => {
                let is_meant = |&(option, place): &(&String, u32)| {
                    given.as_str() == Some(option) || given.as_f64() == Some(place.into())
                };
                let (_, selected) =
                    options.all.iter().zip(0..).find(is_meant).ok_or_else(|| {
                        let first = Value::from(&options.all[..options.all.len().min(8)]);
                        wrong(&format!("one of its options, such as {first}, or its place from 0"))
                    })?;
                if std::mem::replace(&mut widget.selected, selected) != selected {
                    mods.call(game, owner, &hooks::ChoiceChanged { name, selected });
                }
            }
            _ => return Err(invalid("it is a button, which is clicked")),
        }
        Ok(())
    }
}
