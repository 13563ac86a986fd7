//! What a player sees between choosing a server and playing on it, and when that ends.

use egui::{Button, Grid, Key, Label, Modal, ProgressBar, RichText, ScrollArea, TextEdit, Ui};
use towbar::catalog::text::Inert;
use towbar::catalog::{Difference, Remedy};
use towbar_net::{Ending, Status};

use crate::game::{Link, Running, Visiting};

const SANDBOXED: &str = "A server's mods cannot reach your files or the network. They are kept \
                         beside your own, and your profile stays as it is.";

#[derive(Default)]
pub struct Joining {
    password: String,
}

fn text(it: impl std::fmt::Display) -> RichText {
    RichText::new(Inert(it).to_string())
}

impl Joining {
    /// Returns whether the player has chosen something.
    pub fn show(&mut self, ui: &Ui, link: &Link, visiting: &Visiting) -> bool {
        let Visiting { to, status, differences, .. } = visiting;
        let modal = Modal::new(egui::Id::unique("joining")).frame(egui::Frame::window(ui.style()));
        let shown = modal.show(ui.ctx(), |ui| {
            ui.set_width(680.0);
            ui.heading(text(&to.address));
            ui.add_space(6.0);
            let mut is_entered = false;
            let offer = match status {
                Status::Asking => {
                    ui.label("This server has mods that you lack.");
                    show_differences(ui, differences);
                    ui.weak(SANDBOXED);
                    Some("Download and join")
                }
                Status::Lacking => {
                    ui.label(
                        "This server has native mods that you lack. Install them, and join again.",
                    );
                    show_differences(ui, differences);
                    Some("Try again")
                }
                &Status::Downloading(done, total) => {
                    let words = format!("{:.1} of {:.1} MB", done as f64 / 1e6, total as f64 / 1e6);
                    ui.label("Downloading the server's mods…");
                    ui.add(ProgressBar::new(done as f32 / total.max(1) as f32).text(words));
                    None
                }
                Status::Ended(ending) => {
                    is_entered = self.show_ending(ui, ending);
                    Some(ending.new_key().map_or("Try again", |_| "It is the same server: join"))
                }
                _ => {
                    ui.horizontal(|ui| (ui.spinner(), ui.label("Connecting…")));
                    None
                }
            };
            ui.add_space(8.0);
            ui.horizontal(|ui| {
                let (goes_on, leaves) = (
                    offer.is_some_and(|it| first_choice(ui, it)) || is_entered,
                    ui.button("Leave").clicked(),
                );
                let mut to = to.clone();
                match status {
                    _ if leaves => link.attempt(Running::leave),
                    _ if !goes_on => return false,
                    Status::Asking => link.send(Running::accept_mods),
                    _ => {
                        if matches!(status, Status::Ended(ending) if ending.wants_password()) {
                            to.password = std::mem::take(&mut self.password);
                        }
                        if let Status::Ended(ending) = status
                            && let Some(key) = ending.new_key()
                        {
                            to.accepted_key = key.into();
                        }
                        link.attempt(|running| running.join(to));
                    }
                }
                true
            })
            .inner
        });
        shown.inner
    }

    /// Returns whether a password has been entered.
    fn show_ending(&mut self, ui: &mut Ui, ending: &Ending) -> bool {
        let (mut message, help) =
            (ending.problem().message().to_owned(), ending.problem().next_step());
        message.truncate(message.floor_char_boundary(600));
        ui.label(text(sentence(&message)).color(ui.visuals().error_fg_color));
        help.into_iter().for_each(|help| _ = ui.weak(text(sentence(help))));
        if ending.new_key().is_some() {
            ui.weak("Ask its owner whether the key has changed before you join.");
        }
        if !ending.wants_password() {
            return false;
        }
        let field = ui.horizontal(|ui| {
            let label = ui.label("Password");
            ui.add(TextEdit::singleline(&mut self.password).password(true)).labelled_by(label.id)
        });
        let is_entered = field.inner.lost_focus() && ui.input(|it| it.key_pressed(Key::Enter));
        if ui.memory(|memory| memory.focused().is_none()) {
            field.inner.request_focus();
        }
        is_entered
    }
}

fn first_choice(ui: &mut Ui, words: &str) -> bool {
    let button = ui.add(Button::new(words).selected(true));
    // A gamepad moves on from whatever has the focus. A key that was held to drive must not agree.
    if ui.memory(|memory| memory.focused().is_none())
        && ui.input(|it| it.key_pressed(Key::ArrowDown))
    {
        button.request_focus();
    }
    button.clicked()
}

fn sentence(words: &str) -> String {
    let (first, rest) = words.split_at(words.ceil_char_boundary(1));
    format!("{}{rest}.", first.to_uppercase())
}

fn show_differences(ui: &mut Ui, differences: &[Difference]) {
    ui.add_space(6.0);
    ScrollArea::vertical().max_height(260.0).show(ui, |ui| {
        let grid = Grid::new("differences").num_columns(4).striped(true).spacing([18.0, 8.0]);
        grid.show(ui, |ui| {
            ["Mod", "The server has", "You have", ""].into_iter().for_each(|it| _ = ui.strong(it));
            ui.end_row();
            let (blocking, rest): (Vec<_>, Vec<_>) =
                differences.iter().partition(|it| it.remedy == Remedy::Install);
            for difference in blocking.into_iter().chain(rest) {
                ui.label(text(format_args!("{:.30}", difference.name)));
                difference.builds().into_iter().for_each(|build| _ = ui.label(text(build)));
                let remedy = text(sentence(&difference.remedy.to_string()));
                let remedy = match difference.remedy {
                    Remedy::Install => remedy.color(ui.visuals().error_fg_color),
                    Remedy::Download { .. } => remedy,
                    _ => remedy.weak(),
                };
                // The player agrees to each capability, so none may be out of sight.
                ui.add(Label::new(remedy).wrap());
                ui.end_row();
            }
        });
    });
    ui.add_space(6.0);
}
