//! The menu that Escape opens. The player's own game is paused while it is open.

mod bindings;
mod cards;
mod server;

use std::time::Duration;

use egui::{Button, Modal, RichText, ScrollArea, Slider, Ui, ViewportCommand};
use towbar::catalog::text::Inert;
use towbar_manager::Manager;

use crate::console::Console;
use crate::game::{Action, Choices, Link, Polled, Running, Visiting};
use crate::preferences::Preferences;
pub use bindings::Bindings;
use towbar_render::Quality;

#[derive(Clone, Copy, Default, PartialEq)]
enum Page {
    #[default]
    Levels,
    Vehicles,
    Saves,
    Server,
    Controls,
    Settings,
}

#[derive(Default)]
pub struct Menu {
    pub is_open: bool,
    pub bindings: Bindings,
    page: Page,
    choices: Polled<Choices>,
    cards: cards::Cards,
    server: server::Server,
}

/// What the menu shows and changes of the window.
pub struct Surroundings<'a> {
    pub link: &'a Link,
    pub manager: &'a mut Manager,
    pub console: &'a mut Console,
    pub preferences: &'a mut Preferences,
    pub actions: &'a [Action],
    pub visiting: Option<&'a Visiting>,
    pub quality: Quality,
    pub has_sound: bool,
    pub is_paused: &'a mut bool,
    pub time_scale: &'a mut f32,
    pub shows_mods: &'a mut bool,
    pub shows_inspector: &'a mut bool,
}

fn wide(ui: &mut Ui, is_chosen: bool, name: &str, remark: &str) -> egui::Response {
    let [name, remark] = [name, remark].map(|text| RichText::new(Inert(text).to_string()));
    let button =
        Button::selectable(is_chosen, name.size(16.0)).right_text(remark.weak()).truncate();
    ui.add(button.min_size([ui.available_width(), 32.0].into()))
}

impl Menu {
    pub fn show(&mut self, ui: &Ui, mut around: Surroundings<'_>) {
        self.choices.poll(around.link, Duration::from_millis(300), Running::choices);
        // Three cards in a row, if the window has room for them.
        let room = ui.ctx().content_rect().size();
        let (width, height) = ((room.x - 220.0).min(660.0), (room.y - 60.0).min(520.0));
        Modal::new(egui::Id::unique("menu")).frame(egui::Frame::window(ui.style())).show(
            ui.ctx(),
            |ui| {
                ui.horizontal_top(|ui| {
                    ui.vertical(|ui| {
                        ui.set_width(160.0);
                        self.show_pages(ui, &mut around);
                    });
                    ui.add_space(12.0);
                    ui.vertical(|ui| {
                        ui.set_width(width);
                        if self.page == Page::Saves {
                            ui.set_height(height);
                            return around.manager.show_saves(ui);
                        }
                        ScrollArea::vertical()
                            .auto_shrink(false)
                            .min_scrolled_height(height)
                            .max_height(height)
                            .show(ui, |ui| match self.page {
                                Page::Levels => self.show_levels(ui, around.link),
                                Page::Vehicles => self.show_vehicles(ui, around.link),
                                Page::Saves => {}
                                Page::Server => self.is_open &= !self.server.show(ui, &mut around),
                                Page::Controls => self.bindings.show(ui, &mut around),
                                Page::Settings => show_settings(ui, &mut around),
                            });
                    });
                });
            },
        );
    }

    fn show_pages(&mut self, ui: &mut Ui, around: &mut Surroundings<'_>) {
        ui.heading("Sandbox");
        let resume = wide(ui, false, "Resume", "Esc");
        self.is_open &= !resume.clicked();
        // A gamepad moves on from whatever has the focus.
        if ui.memory(|memory| memory.focused().is_none())
            && ui.input(|it| it.key_pressed(egui::Key::ArrowDown))
        {
            resume.request_focus();
        }
        let pages = [
            (Page::Levels, "Levels"),
            (Page::Vehicles, "Vehicles"),
            (Page::Saves, "Save and load"),
            (Page::Server, "Multiplayer"),
            (Page::Controls, "Controls"),
            (Page::Settings, "Settings"),
        ];
        let is_offered = |page| {
            around.visiting.is_none()
                || !matches!(page, Page::Levels | Page::Vehicles | Page::Saves)
        };
        if !is_offered(self.page) {
            self.page = Page::Server;
        }
        for (page, name) in pages.into_iter().filter(|(page, _)| is_offered(*page)) {
            if wide(ui, self.page == page, name, "").clicked() {
                self.page = page;
            }
        }
        for (is_shown, name, key) in [
            (&mut *around.shows_mods, "Mods", "F1"),
            (&mut *around.shows_inspector, "Inspector", "F2"),
        ] {
            if (key == "F1" || around.visiting.is_none()) && wide(ui, false, name, key).clicked() {
                (*is_shown, self.is_open) = (true, false);
            }
        }
        if wide(ui, false, "Console", "Enter").clicked() {
            around.console.open("");
            self.is_open = false;
        }
        if wide(ui, false, "Quit", "").clicked() {
            ui.ctx().send_viewport_cmd(ViewportCommand::Close);
        }
    }

    fn show_levels(&mut self, ui: &mut Ui, link: &Link) {
        if let Some(level) = self.cards.show(ui, &self.choices.latest.levels) {
            let path = level.id.clone();
            link.attempt(|running| running.enter(Some(path), None));
            self.is_open = false;
        }
    }

    fn show_vehicles(&mut self, ui: &mut Ui, link: &Link) {
        let Choices { levels, vehicles } = &self.choices.latest;
        ui.weak("The level starts again, with the vehicle that you choose.");
        if let Some(vehicle) = self.cards.show(ui, vehicles) {
            let level = levels.iter().find(|it| it.is_chosen).map(|it| it.id.clone());
            let name = vehicle.id.clone();
            link.attempt(|running| running.enter(level, Some(name)));
            self.is_open = false;
        }
    }
}

fn show_settings(ui: &mut Ui, around: &mut Surroundings<'_>) {
    ui.spacing_mut().slider_width = 260.0;
    egui::Grid::new("settings").spacing([24.0, 14.0]).show(ui, |ui| {
        if around.visiting.is_none() {
            show_time(ui, around);
        }
        ui.label("Picture");
        ui.horizontal(|ui| {
            for (quality, name) in [(Quality::Fast, "Fast"), (Quality::Fine, "Fine")] {
                if ui.radio(around.quality == quality, name).clicked() {
                    around.preferences.set_quality(quality);
                }
            }
        });
        ui.end_row();
        ui.label("Volume");
        let mut volume = around.preferences.volume();
        if !around.has_sound {
            ui.weak("There is no sound device.");
        } else if ui.add(Slider::new(&mut volume, 0.0..=1.0).max_decimals(2)).changed() {
            around.preferences.set_volume(volume);
        }
    });
}

fn show_time(ui: &mut Ui, around: &mut Surroundings<'_>) {
    ui.label("Time");
    ui.add(
        Slider::new(around.time_scale, 0.1..=4.0).logarithmic(true).max_decimals(2).suffix(" ×"),
    );
    ui.end_row();
    ui.label("");
    ui.horizontal(|ui| {
        ui.checkbox(around.is_paused, "Stay paused");
        if ui.button("Step a tick").clicked() {
            around.link.send(|running| running.clock.step());
        }
        if ui.button("Usual speed").clicked() {
            *around.time_scale = 1.0;
        }
    });
    ui.end_row();
}
