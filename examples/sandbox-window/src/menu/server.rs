//! The menu's page for joining a server, and for seeing who and what is on it.

use egui::{Button, Grid, Key, TextEdit, Ui};
use towbar::catalog::text::Inert;
use towbar_net::Destination;

use super::Surroundings;
use crate::game::{Running, Visiting};

#[derive(Default)]
pub struct Server(Option<Destination>);

impl Server {
    /// Returns whether the player has chosen to join or to leave.
    pub fn show(&mut self, ui: &mut Ui, around: &mut Surroundings<'_>) -> bool {
        if let Some(visiting) = around.visiting {
            let leaves = show_visit(ui, visiting);
            leaves.then(|| around.link.attempt(Running::leave));
            return leaves;
        }
        let (to, mut is_entered) =
            (self.0.get_or_insert_with(|| around.preferences.server()), false);
        Grid::new("server").spacing([24.0, 14.0]).show(ui, |ui| {
            for (label, value, hint) in [
                ("Address", &mut to.address, "example.org, or 192.0.2.7:7461"),
                ("Your name", &mut to.name, "What the other players see"),
                ("Password", &mut to.password, "If the server has one"),
            ] {
                let field =
                    TextEdit::singleline(value).hint_text(hint).password(label == "Password");
                let label = ui.label(label);
                let field = ui.add_sized([380.0, 24.0], field).labelled_by(label.id);
                is_entered |= field.lost_focus() && ui.input(|it| it.key_pressed(Key::Enter));
                ui.end_row();
            }
        });
        ui.add_space(10.0);
        let has_address = !to.address.trim().is_empty();
        let joins =
            ui.add_enabled(has_address, Button::new("Join")).clicked() || is_entered && has_address;
        ui.weak("You are asked before any mod is downloaded. Your own game waits as it is.");
        if joins {
            around.preferences.set_server(to);
            let to = to.clone();
            around.link.attempt(|running| running.join(to));
        }
        joins
    }
}

fn show_visit(ui: &mut Ui, Visiting { to, players, mods, .. }: &Visiting) -> bool {
    ui.heading(Inert(&to.address).to_string());
    let leaves = ui.button("Leave").clicked();
    ui.weak("The game goes on while this menu is open.");
    ui.add_space(8.0);
    ui.strong("Players");
    ui.label(Inert(players.join(", ")).to_string());
    ui.add_space(8.0);
    ui.strong("Mods");
    for (id, remark) in mods {
        ui.horizontal_wrapped(|ui| {
            (ui.label(Inert(id).to_string()), ui.weak(Inert(remark).to_string()))
        });
    }
    leaves
}
