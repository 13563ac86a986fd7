//! The window's frame: the scene, and all that lies beside it and over it.

mod input;

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::mpsc::Sender;
use std::time::{Duration, Instant};

use eframe::egui_wgpu::RenderState;
use egui::{CentralPanel, Color32, Frame, Panel, Rect, TextureId, Ui, ViewportCommand};
use towbar::LogEntry;
use towbar_manager::{Live, Manager, Request};
use towbar_net::Status;

use crate::Opening;
use crate::camera::Camera;
use crate::console::Console;
use crate::controls::Gamepads;
use crate::game::{Action, Link, News, Polled, Running, Saving, Sight, Visiting};
use crate::inspector::Inspector;
use crate::joining::Joining;
use crate::menu::{Menu, Surroundings};
use crate::notes::Notes;
use crate::preferences::Preferences;
use towbar_render::Hud;
use towbar_render::{Quality, Renderer};

const WELCOME: &str = "W A S D drive  ·  Space brakes  ·  R rights the car  ·  Esc menu  ·  F1 mods  ·  Enter console";
const OFTEN: Duration = Duration::from_millis(250);

pub struct App {
    link: Link,
    log: Sender<LogEntry>,
    losses: Sender<String>,
    must_end: fn() -> bool,
    camera: Camera,
    preferences: Preferences,
    sight: Polled<Sight>,
    live: Polled<Live>,
    actions: Polled<Vec<Action>>,
    visiting: Polled<Option<Visiting>>,
    graphics: RenderState,
    renderer: Renderer,
    picture: Option<TextureId>,
    #[cfg(feature = "sound")]
    mixer: Option<towbar_render::Mixer>,
    hud: Hud,
    notes: Notes,
    console: Console,
    menu: Menu,
    joining: Joining,
    manager: Manager,
    inspector: Inspector,
    shows_mods: bool,
    shows_inspector: bool,
    is_paused: bool,
    time_scale: f32,
    gamepads: Gamepads,
    /// The controls that are down, and those of them that the game has been told of.
    down: BTreeSet<String>,
    sent: BTreeSet<String>,
    /// When the HUD last had Escape.
    last_escape: Option<Instant>,
    is_pointer_on_scene: bool,
    has_captured_mouse: bool,
}

impl App {
    pub fn new(
        creation: &eframe::CreationContext<'_>,
        opening: Opening,
        losses: Sender<String>,
    ) -> Result<Self, String> {
        let Opening { home, plan, prepared, setup, label, server, manager, log, must_end } =
            opening;
        let graphics = creation.wgpu_render_state.clone().ok_or(towbar_render::NO_ADAPTER)?;
        // A card that is out of memory spoils a frame, which need not end the game.
        let complaint = std::sync::Once::new();
        graphics.device.on_uncaptured_error(Arc::new(move |error| {
            complaint.call_once(|| eprintln!("warning: {error}"))
        }));
        towbar_manager::set_style(&creation.egui_ctx);
        creation.egui_ctx.set_theme(egui::Theme::Dark);
        let ((preferences, notice), mut notes) = (Preferences::open(&home), Notes::default());
        notes.add(Ok(WELCOME.into()));
        notice.into_iter().for_each(|notice| notes.add(Err(notice.summary())));
        let is_software = graphics.adapter.get_info().device_type == wgpu::DeviceType::Cpu;
        let quality = preferences.quality().unwrap_or(if is_software {
            Quality::Fast
        } else {
            Quality::Fine
        });
        let (inspector, bindings) = (Inspector::new(&home), preferences.bindings());
        let camera = Camera::default();
        let saving = Saving::new(label, camera.clone());
        Ok(Self {
            link: Link::start(|news| {
                Running::new(home, (plan, prepared), (setup, saving, server), bindings, news)
            })?,
            log,
            losses,
            camera,
            must_end,
            preferences,
            sight: Polled::default(),
            live: Polled::default(),
            actions: Polled::default(),
            visiting: Polled::default(),
            renderer: Renderer::new(&graphics.device, &graphics.queue, quality),
            graphics,
            picture: None,
            #[cfg(feature = "sound")]
            mixer: towbar_render::Mixer::new(Default::default()),
            hud: Hud::default(),
            notes,
            console: Console::default(),
            menu: Menu::default(),
            joining: Joining::default(),
            manager,
            inspector,
            shows_mods: false,
            shows_inspector: false,
            is_paused: false,
            time_scale: 1.0,
            gamepads: Gamepads::new(),
            down: BTreeSet::new(),
            sent: BTreeSet::new(),
            last_escape: None,
            is_pointer_on_scene: false,
            has_captured_mouse: false,
        })
    }

    fn take_news(&mut self) {
        for news in self.link.news.try_iter() {
            match news {
                News::Line(line) => {
                    self.manager.log([line.clone()]);
                    self.log.send(line).ok();
                }
                News::Note(note) => {
                    self.notes.add(note);
                }
                News::Heard(heard) => self.console.add(heard),
                News::Loss(what) => _ = self.losses.send(what),
            }
        }
    }

    /// Whether the player is on the way to a server, or has lost it.
    fn is_joining(&self) -> bool {
        self.visiting.latest.as_ref().is_some_and(|it| !matches!(it.status, Status::Playing))
    }

    /// Time and the objects are the server's there.
    fn follow_visit(&mut self) {
        if self.visiting.poll(&self.link, OFTEN / 4, |running| Some(running.visiting())).is_some() {
            (self.is_paused, self.time_scale, self.shows_inspector) = (false, 1.0, false);
        }
        self.menu.is_open &= !self.is_joining();
        let is_guest =
            |it: &&Visiting| it.hosted_on.is_none() && matches!(it.status, Status::Playing);
        self.manager.set_server(
            self.visiting.latest.as_ref().filter(is_guest).map(|it| (&*it.to.address, &it.plan)),
        );
    }

    fn show_mods(&mut self, ui: &mut Ui) {
        let live = &*self.live.poll(&self.link, OFTEN, Running::live);
        let panel = Panel::right("mods").frame(Frame::NONE).default_size(640.0).min_size(560.0);
        let request = match self.shows_mods {
            true => panel.show(ui, |ui| self.manager.show(ui, Some(live))).inner,
            false => self.manager.show_closed(ui.ctx(), live),
        };
        match request {
            Some(Request::Apply(plan)) => self.link.attempt(|running| running.apply(plan)),
            Some(Request::Restart(id)) => self.link.attempt(move |running| running.restart(&id)),
            Some(Request::Save(name)) => self.link.attempt(move |running| running.save(&name)),
            Some(Request::Load { name, plan, .. }) => {
                self.link.attempt(move |running| running.load(&name, plan));
                self.menu.is_open = false;
            }
            _ => return,
        }
        self.live.invalidate();
    }

    fn show_scene(&mut self, ui: &mut Ui) {
        let rect = ui.max_rect();
        let (is_paused, time_scale) = (
            self.is_paused
                || (self.menu.is_open || self.manager.is_asking())
                    && self.visiting.latest.is_none()
                || self.is_joining(),
            self.time_scale,
        );
        let sight = self.sight.poll(&self.link, Duration::ZERO, move |running| {
            running.clock.set_paused(is_paused);
            running.clock.set_time_scale(time_scale.into());
            running.frame([rect.width(), rect.height()].into())
        });
        let RenderState { device, queue, renderer: painter, .. } = &self.graphics;
        if let Some(quality) = self.preferences.quality().filter(|&it| it != self.renderer.quality)
        {
            self.renderer = Renderer::new(device, queue, quality);
        }
        let view = self.renderer.draw(
            &sight.show,
            <[f32; 2]>::from(rect.size() * ui.pixels_per_point()).map(|side| side.round() as u32),
        );
        self.camera.point_at(device, queue, view.texture());
        let (mut painter, filter) = (painter.write(), wgpu::FilterMode::Linear);
        let picture = *self
            .picture
            .get_or_insert_with(|| painter.register_native_texture(device, &view, filter));
        painter.update_egui_texture_from_wgpu_texture(device, &view, filter, picture);
        ui.painter().image(
            picture,
            rect,
            Rect::from_x_y_ranges(0.0..=1.0, 0.0..=1.0),
            Color32::WHITE,
        );
        self.is_pointer_on_scene =
            ui.interact(rect, ui.scope_id().with("scene"), egui::Sense::CLICK).hovered();
        self.hud.use_fonts(ui.ctx(), &sight.show.fonts);
        if self.menu.is_open {
            self.hud.end_typing();
        }
        let click = self.hud.paint(ui, &sight.show.hud);
        for (input, value) in self.hud.take_values() {
            self.link.send(move |running| running.fill_in(&input, &value));
        }
        if let Some(button) = click {
            self.link.send(move |running| running.click(&button));
        }
        #[cfg(feature = "sound")]
        if let Some(mixer) = &mut self.mixer {
            mixer.start_anew_for(sight.session);
            mixer.follow(
                &sight.show,
                if is_paused { 0.0 } else { time_scale },
                self.preferences.volume(),
            );
        }
        let time = match (self.is_paused, time_scale) {
            (true, _) => {
                Some(format!("Paused at tick {}  ·  F6 goes on  ·  F7 steps", sight.ticks))
            }
            (_, scale) => (scale != 1.0).then(|| format!("Time runs at {scale:.2} ×")),
        };
        self.notes.show(ui, rect, time);
        self.console.is_open &= !self.menu.is_open;
        self.console.show(ui, rect, &self.link);
    }

    fn show_menu(&mut self, ui: &Ui) {
        #[cfg(feature = "sound")]
        let has_sound = self.mixer.is_some();
        #[cfg(not(feature = "sound"))]
        let has_sound = false;
        let Self { link, preferences, is_paused, time_scale, shows_mods, shows_inspector, .. } =
            self;
        let (actions, quality) = (&self.actions.latest[..], self.renderer.quality);
        self.menu.show(
            ui,
            Surroundings {
                link,
                manager: &mut self.manager,
                console: &mut self.console,
                preferences,
                actions,
                visiting: self.visiting.latest.as_ref(),
                quality,
                has_sound,
                is_paused,
                time_scale,
                shows_mods,
                shows_inspector,
            },
        );
    }
}

impl eframe::App for App {
    fn raw_input_hook(&mut self, context: &egui::Context, input: &mut egui::RawInput) {
        self.route(context, input);
    }

    /// It runs while the window is hidden, too.
    fn logic(&mut self, context: &egui::Context, _: &mut eframe::Frame) {
        if self.link.has_ended() || (self.must_end)() {
            context.send_viewport_cmd(ViewportCommand::Close);
        }
        context.request_repaint();
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.take_news();
        self.actions.poll(&self.link, OFTEN, Running::actions);
        self.follow_visit();
        self.show_mods(ui);
        if self.shows_inspector {
            Panel::left("inspector")
                .default_size(400.0)
                .min_size(300.0)
                .show(ui, |ui| self.inspector.show(ui, &self.link));
        }
        CentralPanel::default().frame(Frame::NONE).show(ui, |ui| self.show_scene(ui));
        if self.menu.is_open && !self.manager.is_asking() {
            self.show_menu(ui);
        }
        if let Some(visiting) = self.visiting.latest.as_ref().filter(|_| self.is_joining())
            && self.joining.show(ui, &self.link, visiting)
        {
            self.visiting.invalidate();
        }
        if ui.input(|it| !it.pointer.any_down()) {
            self.preferences
                .save()
                .err()
                .into_iter()
                .for_each(|problem| self.notes.add(Err(problem.summary())));
        }
        self.capture_mouse(ui.ctx());
    }

    fn persist_egui_memory(&self) -> bool {
        false
    }
}

impl Drop for App {
    fn drop(&mut self) {
        self.link.end();
        self.take_news();
    }
}
