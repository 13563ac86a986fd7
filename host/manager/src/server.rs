//! The mods of the server that the player is on.

use egui::{Frame, Margin, RichText, ScrollArea, Sense, Ui, vec2};
use towbar::catalog::{Edit, Plan};

use crate::Manager;
use crate::action::Action;
use crate::bars::Tab;
use crate::parts::{banner, line};
use crate::thumbnails::Thumbnails;
use crate::words::{say, say_of};

const ROW_HEIGHT: f32 = 44.0;

pub struct Server {
    name: String,
    plan: Plan,
}

impl Manager {
    /// Says which server the player is on, and the plan that it has given. The manager then shows those
    /// mods, and offers to keep them. None is for the player's own game.
    pub fn set_server(&mut self, server: Option<(&str, &Plan)>) {
        match (&self.server, server) {
            (None, Some(_)) => self.tab = Tab::Server,
            (Some(_), None) if self.tab == Tab::Server => self.tab = Tab::Mods,
            _ => {}
        }
        self.server = server.map(|(name, plan)| Server { name: name.into(), plan: plan.clone() });
    }
}

impl Server {
    pub fn show(&self, ui: &mut Ui, thumbnails: &mut Thumbnails, actions: &mut Vec<Action>) {
        let mods = Vec::from_iter(self.plan.entries().iter().filter_map(|it| it.found()));
        let name = line(&self.name, 60);
        if mods.is_empty() {
            ui.centered_and_justified(|ui| ui.weak(say_of("server-has-none", name)));
            return;
        }
        Frame::NONE.inner_margin(Margin::symmetric(16, 10)).show(ui, |ui| {
            if banner(ui, &say_of("server-mods", name), &say("keep-mods"))
                .on_hover_text(say("keep-mods-hint"))
                .clicked()
            {
                actions.push(Action::Edit(Edit::keeping(&self.name, &self.plan)));
            }
            ScrollArea::vertical().auto_shrink(false).show_rows(
                ui,
                ROW_HEIGHT,
                mods.len(),
                |ui, visible| {
                    for files in &mods[visible] {
                        let manifest = files.manifest();
                        ui.horizontal(|ui| {
                            let (area, _) =
                                ui.allocate_exact_size(vec2(40.0, ROW_HEIGHT), Sense::hover());
                            thumbnails.paint_files(ui, files, area.shrink2(vec2(3.0, 5.0)));
                            ui.label(RichText::new(line(&manifest.name, 40)).size(15.0));
                            ui.label(
                                RichText::new(line(&manifest.version.to_string(), 16))
                                    .small()
                                    .weak(),
                            );
                            let about =
                                manifest.description.as_deref().and_then(|it| it.lines().next());
                            ui.add(
                                egui::Label::new(
                                    RichText::new(line(about.unwrap_or(""), 200)).weak(),
                                )
                                .truncate(),
                            );
                        });
                    }
                },
            );
        });
    }
}
