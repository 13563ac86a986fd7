//! The menu's page for hosting or joining a server, and for seeing who and what is on it.

use egui::{Button, Grid, Key, TextEdit, Ui};
use towbar::catalog::text::Inert;
use towbar_net::{DEFAULT_PORT, Destination, Listening};

use super::Surroundings;
use crate::game::{Running, Visiting};

pub struct Server {
    to: Option<Destination>,
    listen_on: String,
    own_password: String,
}

impl Default for Server {
    fn default() -> Self {
        Self { to: None, listen_on: format!("0.0.0.0:{DEFAULT_PORT}"), own_password: String::new() }
    }
}

/// Each has its label, its value and its hint. Returns whether Enter was pressed in one.
fn fields<const N: usize>(ui: &mut Ui, all: [(&str, &mut String, &str); N]) -> bool {
    let mut is_entered = false;
    Grid::new(all[0].0).min_col_width(110.0).spacing([16.0, 8.0]).show(ui, |ui| {
        for (label, value, hint) in all {
            let field =
                TextEdit::singleline(value).hint_text(hint).password(label.ends_with("assword"));
            let label = ui.label(label);
            let field = ui.add_sized([380.0, 24.0], field).labelled_by(label.id);
            is_entered |= field.lost_focus() && ui.input(|it| it.key_pressed(Key::Enter));
            ui.end_row();
        }
    });
    is_entered
}

fn heading(ui: &mut Ui, title: &str) {
    ui.add_space(8.0);
    ui.separator();
    ui.strong(title);
}

fn button(ui: &mut Ui, is_enabled: bool, name: &str, remark: &str) -> bool {
    let row = ui.horizontal(|ui| {
        let button = ui.add_enabled(is_enabled, Button::new(name).min_size([110.0, 28.0].into()));
        ui.add_space(8.0);
        ui.weak(remark);
        button.clicked()
    });
    row.inner
}

impl Server {
    /// Returns whether the player has chosen to host, to join or to leave.
    pub fn show(&mut self, ui: &mut Ui, around: &mut Surroundings<'_>) -> bool {
        if let Some(visiting) = around.visiting {
            let leaves = show_visit(ui, visiting);
            leaves.then(|| around.link.attempt(Running::leave));
            return leaves;
        }
        let to = self.to.get_or_insert_with(|| around.preferences.server());
        fields(ui, [("Your name", &mut to.name, "What the other players see")]);

        heading(ui, "Play on a server");
        let address = ("Address", &mut to.address, "example.org, or 192.0.2.7:7461");
        let is_entered =
            fields(ui, [address, ("Password", &mut to.password, "If the server has one")]);
        let has_address = !to.address.trim().is_empty();
        let remark = "You are asked before any mod is downloaded. Your own game waits.";
        let joins = button(ui, has_address, "Join", remark) || is_entered && has_address;

        heading(ui, "Open your game to others");
        let password = (
            "Your password",
            &mut self.own_password,
            "Without one, anyone who can reach you may join",
        );
        fields(
            ui,
            [("Listen on", &mut self.listen_on, "An address, a UDP port, or both"), password],
        );
        let hosts =
            button(ui, true, "Host", "It goes on from here, and those who join get your mods.");

        if joins || hosts {
            around.preferences.set_server(to);
            let (to, listening) =
                (to.clone(), Listening::new().on(&self.listen_on).password(&self.own_password));
            around.link.attempt(move |running| {
                if joins { running.join(to) } else { running.host(listening, to.name) }
            });
        }
        joins || hosts
    }
}

fn show_visit(ui: &mut Ui, Visiting { to, hosted_on, players, mods, .. }: &Visiting) -> bool {
    match hosted_on {
        Some(address) if address.ip().is_unspecified() => {
            ui.heading("You are hosting");
            ui.label(format!(
                "Others join with this computer's name or address, on UDP port {}.",
                address.port()
            ));
        }
        Some(address) => _ = ui.heading(format!("You are hosting on {address}")),
        None => _ = ui.heading(Inert(&to.address).to_string()),
    }
    let leave = if hosted_on.is_some() { "Stop hosting" } else { "Leave" };
    let leaves = button(ui, true, leave, "The game goes on while this menu is open.");
    heading(ui, "Players");
    ui.label(Inert(players.join(", ")).to_string());
    heading(ui, "Mods");
    for (name, remark) in mods {
        ui.horizontal_wrapped(|ui| {
            (ui.label(Inert(name).to_string()), ui.weak(Inert(remark).to_string()))
        });
    }
    leaves
}
