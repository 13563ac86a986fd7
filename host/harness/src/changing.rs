//! What reaches a session from outside between ticks, all of which a replay keeps.

use std::sync::Arc;

use serde_json::Value;
use towbar::catalog::Storage;
use towbar::{Prepared, Result, Side, Vec2};

use crate::half::Half;
use crate::replay::Entry;
use crate::{Driver, Game, Save, Session, Setup};

const SIDES: [Side; 2] = [Side::Server, Side::Client];

impl<G: Game> Session<G> {
    /// Sets the actions that the player holds from the next tick on.
    pub fn hold(&mut self, actions: &[&str]) -> Result {
        Driver::hold(self, actions)
    }

    /// Refuses an action that the game lacks, and leaves it held or not as it is.
    pub fn check_action(&mut self, name: &str) -> Result {
        Driver::check_action(self, name)
    }

    /// Sets how strongly the player presses one action or control, from 0 to 1.
    pub fn set_input(&mut self, name: &str, strength: f32) -> Result {
        self.record(|| Entry::Input(name.to_owned(), strength));
        self.client.game.set_input(name, strength)
    }

    /// Moves the player's mouse.
    pub fn move_mouse(&mut self, by: Vec2) -> Result {
        self.record(|| Entry::Mouse([by.x, by.y]));
        self.client.game.move_mouse(by)
    }

    /// Binds an action to keys and buttons, or to its own again.
    pub fn bind(&mut self, action: &str, controls: Option<&[&str]>) -> Result {
        self.record(|| {
            Entry::Bind(
                action.to_owned(),
                controls.map(|all| all.iter().map(|&it| it.to_owned()).collect()),
            )
        });
        self.client.game.bind(action, controls)
    }

    /// Says how large the screen is, in points.
    pub fn resize(&mut self, size: Vec2) -> Result {
        self.record(|| Entry::Screen(size.to_array()));
        self.client.game.resize(size)
    }

    /// Presses a button of a mod's HUD.
    pub fn click(&mut self, button: &str) -> Result {
        let button = button.to_owned();
        self.record(|| Entry::Click(button.clone()));
        self.on(Side::Client, move |Half { game, mods, .. }| game.click(mods, &button))
    }

    /// Sets an input of a mod's HUD.
    pub fn fill_in(&mut self, input: &str, value: &Value) -> Result {
        let (input, value) = (input.to_owned(), value.clone());
        self.record(|| Entry::Fill(input.clone(), value.clone()));
        self.on(Side::Client, move |Half { game, mods, .. }| game.fill_in(mods, &input, &value))
    }

    /// Says why the player could not get to a button or an input, if they could not.
    pub fn check_reach(&mut self, widget: &str) -> Result {
        let widget = widget.to_owned();
        self.on(Side::Client, move |Half { game, mods, .. }| game.check_reach(mods, &widget))
    }

    /// Runs a frame on the client, `dt` seconds of the game's time after the last, and at a
    /// `fraction` of the way from the tick before the last to the last.
    pub fn frame(&mut self, dt: f32, fraction: f32) -> Result {
        if !(0.0..=60.0).contains(&dt) || !(0.0..=1.0).contains(&fraction) {
            return Err(
                "a frame takes from 0 to 60 seconds, and its fraction goes from 0 to 1".into()
            );
        }
        self.record(|| Entry::Frame(dt, fraction));
        self.on(Side::Client, move |client| client.frame(dt, fraction));
        Ok(())
    }

    /// Has each side take in what the other has for it, with no tick, as after an edit in a pause.
    pub fn exchange(&mut self) -> Result {
        self.record(|| Entry::Exchange);
        self.deliver()
    }

    /// Sets a field of a component by a JSON pointer, on the server.
    pub fn set(&mut self, object: &str, component: &str, pointer: &str, value: &Value) -> Result {
        let ([object, component, pointer], value) =
            ([object, component, pointer].map(str::to_owned), value.clone());
        self.record(|| {
            Entry::Set(object.clone(), component.clone(), pointer.clone(), value.clone())
        });
        self.with_game(Side::Server, move |game| game.set(&object, &component, &pointer, &value))
    }

    /// Changes to another plan on both sides, as [`Host::apply`](towbar::Host::apply) describes.
    pub fn apply(&mut self, prepared: &Prepared<G>) -> Result {
        self.record_plan(prepared, Entry::Apply);
        self.change_to(prepared)
    }

    /// The same, but only if all that the plan starts does start on both sides. After an error,
    /// which says why, the mods go on as they were.
    pub fn reload(&mut self, prepared: &Prepared<G>) -> Result {
        self.record_plan(prepared, Entry::Reload);
        for side in SIDES {
            let offered = prepared.clone();
            if let Err(refusal) =
                self.on(side, move |half| half.mods.offer(&mut half.game, &offered))
            {
                self.on(Side::Server, |server| server.mods.withdraw(&mut server.game));
                return Err(refusal);
            }
        }
        self.change_to(prepared)
    }

    fn change_to(&mut self, prepared: &Prepared<G>) -> Result {
        self.prepared = prepared.clone();
        let [for_server, for_client] = [prepared.clone(), prepared.clone()];
        let changes = self.on(Side::Server, move |server| server.apply_on_server(&for_server))?;
        self.on(Side::Client, move |client| client.apply(&for_client, Some(&changes)))?;
        self.step_guests(|guest, changes| guest.apply(prepared, changes.as_ref()).map(|()| None))
    }

    /// The game as it is now. It goes on as if it had not been saved.
    pub fn save(&mut self) -> Result<Save> {
        self.record(|| Entry::Save);
        self.deliver()?;
        let [server, client] = SIDES.map(|side| self.on(side, Half::save_mods));
        // A `save` hook should change nothing, but may have.
        self.deliver()?;
        let save_with = |mods: Result<_>| move |half: &mut Half<G>| half.save_game(mods?);
        let [server, client] = self.on_both_at_once(save_with(server), save_with(client));
        let (server, client) = (server?, client?);
        let level = self.with_game(Side::Server, |game| game.level());
        Ok(Save {
            server,
            client: Some(client),
            held: self.held.clone(),
            level,
            is_games_own: false,
        })
    }

    /// Leaves nothing on its way between the sides.
    pub(crate) fn deliver(&mut self) -> Result {
        let input = self.to_server.take();
        let changes = self.on(Side::Server, move |server| {
            input.iter().try_for_each(|input| server.take_in(input)).map(|()| server.packet())
        })?;
        self.on(Side::Client, move |client| client.take_in(&changes))
    }

    /// Another session that goes on from a save of this one, with a copy of its storage.
    /// What its mods log as they start is left out. Further players leave this one, and join that.
    pub(crate) fn saved_and_loaded(&mut self, setup: &Setup) -> Result<Self> {
        let guests = Vec::from_iter(self.guests.iter().map(|it| it.name.clone()));
        guests.iter().try_for_each(|name| self.leave(name))?;
        let (save, prepared) = (Some(Arc::new(self.save()?)), self.prepared.clone());
        let mut next = Self::new(&prepared)?;
        prepared.mods().iter().for_each(|it| next.set_storages(it.id(), self.storages_of(it.id())));
        next.begin(&Setup { save, ..setup.clone() })?;
        guests.iter().try_for_each(|name| next.join(name))?;
        next.log.splice(..0, self.take_log());
        next.log.retain(|line| line.level == towbar::Level::Error);
        Ok(next)
    }

    pub(crate) fn storages_of(&mut self, id: &str) -> [Storage; 2] {
        SIDES.map(|side| {
            let id = id.to_owned();
            self.inspect(side, move |mods| mods.storage_of(&id))
        })
    }

    pub(crate) fn set_storages(&mut self, id: &str, both: [Storage; 2]) {
        for (side, storage) in SIDES.into_iter().zip(both) {
            let id = id.to_owned();
            self.on(side, move |half| half.mods.set_storage(&id, storage));
        }
    }
}
