//! The manager's real widget, driven as a player drives it.

#![allow(dead_code, reason = "the command's tests use another part of this")]

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use egui_kittest::kittest::{NodeT, Queryable};
use egui_kittest::{Harness, Node};
use towbar::catalog::{Catalog, Saves};
use towbar::{Prepared, Side};
use towbar_harness::{Game, Session, Setup};
use towbar_manager::egui::{self, Key, Modifiers, Role, vec2};
use towbar_manager::{Live, Manager, Request};

/// Only so that a test which would hang fails instead.
const PATIENCE: Duration = Duration::from_secs(120);

/// The manager, the game beside it, and whether the manager is closed.
type State<G> = (Manager, Option<Session<G>>, bool);

pub struct Window<G: Game>(pub Harness<'static, State<G>>);

impl<G: Game> Window<G> {
    /// `equip` gives the manager what it launches, if anything.
    pub fn of(home: &Path, is_beside_game: bool, equip: impl FnOnce(Manager) -> Manager) -> Self {
        let mut catalog = Catalog::open(home).unwrap();
        let prepared = Prepared::with_options(&catalog.plan(), G::api(), G::options().timing(true));
        let game = is_beside_game.then(|| Session::start(&prepared, &Setup::default()).unwrap());
        catalog.check_with(prepared);
        let manager = equip(Manager::new("sandbox", catalog));
        let manager = if is_beside_game { manager.saving() } else { manager };
        let builder = Harness::builder()
            .with_size([1180.0, 740.0])
            .with_context_setup(towbar_manager::set_style);
        let mut window = Self(builder.build_ui_state(frame, (manager, game, false)));
        window.settle();
        window
    }

    pub fn until(&mut self, is_done: impl Fn(&Self) -> bool) -> &mut Self {
        let began = Instant::now();
        while !is_done(self) {
            assert!(began.elapsed() < PATIENCE, "{:#?}", self.0.root());
            std::thread::sleep(Duration::from_millis(5));
            self.0.step();
        }
        self
    }

    pub fn settle(&mut self) -> &mut Self {
        self.0.run_steps(2);
        self.until(|window| !window.0.state().0.is_busy()).0.run_steps(3);
        self
    }

    pub fn node<'a>(&'a self, role: Role, label: &'a str) -> Node<'a> {
        self.0.get_all_by_role_and_label(role, label).next().unwrap()
    }

    pub fn click(&mut self, role: Role, label: &str) -> &mut Self {
        self.node(role, label).click();
        self.settle()
    }

    pub fn button(&mut self, label: &str) -> &mut Self {
        self.click(Role::Button, label)
    }

    pub fn press(&mut self, modifiers: Modifiers, key: Key) -> &mut Self {
        self.0.key_press_modifiers(modifiers, key);
        self.settle()
    }

    pub fn type_in(&mut self, label: &str, text: &str) -> &mut Self {
        self.click(Role::TextInput, label)
            .press(Modifiers::COMMAND, Key::A)
            .node(Role::TextInput, label)
            .type_text(text);
        self.press(Modifiers::NONE, Key::Enter)
    }

    pub fn drag_above(&mut self, dragged: &str, target: &str) -> &mut Self {
        let [from, to] = [dragged, target].map(|label| self.node(Role::ListItem, label).rect());
        let to = to.center_top() + vec2(0.0, 4.0);
        self.0.hover_at(from.center());
        self.0.drag_at(from.center());
        self.0.hover_at(to);
        self.0.run_steps(2);
        self.0.drop_at(to);
        self.settle()
    }

    pub fn rows(&self) -> String {
        Vec::from_iter(
            self.0.query_all_by_role(Role::ListItem).filter_map(|row| row.accesskit_node().label()),
        )
        .join(" ")
    }

    pub fn shows(&self, words: &str) -> bool {
        self.0.query_all_by_label_contains(words).next().is_some()
    }
}

/// A game's frame: a tick, the widget, and what the widget asks for.
fn frame<G: Game>(ui: &mut egui::Ui, (manager, game, is_closed): &mut State<G>) {
    let Some(game) = game else { return assert!(manager.show(ui, None).is_none()) };
    game.tick().unwrap();
    manager.log(game.take_log());
    let live = game.inspect(Side::Server, Live::of).and(game.inspect(Side::Client, Live::of));
    let request = if *is_closed {
        manager.show_closed(ui.ctx(), &live)
    } else {
        manager.show(ui, Some(&live))
    };
    let saves = Saves::in_home(game.prepared().home().unwrap());
    let next = match request {
        Some(Request::Apply(plan)) => game.prepared().next(&plan),
        Some(Request::Restart(id)) => game.prepared().restarting(&id),
        Some(Request::Save(name)) => return saves.write(&name, &game.save().unwrap()).unwrap(),
        Some(Request::Load { name, plan, .. }) => {
            let mut setup = Setup::default();
            setup.save = Some(Arc::new(saves.read(&name).unwrap()));
            return *game = Session::start(&game.prepared().next(&plan), &setup).unwrap();
        }
        _ => return,
    };
    game.apply(&next).unwrap();
}
