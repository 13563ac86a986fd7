//! The sandbox in a window: controls, menus and an inspector around the game and `towbar-render`.
//!
//! It shows how an engine embeds Towbar, and uses nothing but the public API. The window's thread
//! only draws and listens. The game has a thread of its own, so it ticks at 60 Hz at any frame rate.

#![forbid(unsafe_code)]

mod app;
mod camera;
mod console;
mod controls;
mod game;
mod inspector;
mod joining;
mod menu;
mod notes;
mod preferences;
#[cfg(test)]
mod tests;

use std::path::PathBuf;
use std::sync::mpsc::{self, Sender};

use towbar::catalog::{Plan, Problem, SaveLabel};
use towbar::{LogEntry, Prepared};
use towbar_harness::Setup;
use towbar_manager::Manager;
use towbar_net::Destination;
use towbar_sandbox::Sandbox;

/// Where each play is recorded, in the home. The one before it is `previous.replay`.
pub const LATEST_REPLAY: &str = "logs/latest.replay";

/// What a play begins with.
pub struct Opening {
    /// Where saves, replays and the player's preferences are kept.
    pub home: PathBuf,
    /// The player's mods.
    pub plan: Plan,
    /// The same, ready to start.
    pub prepared: Prepared<Sandbox>,
    /// The level and the vehicle, or a save.
    pub setup: Setup,
    /// Which game that is.
    pub label: SaveLabel,
    /// A server to join at once. The player's own game starts only when they leave it.
    pub server: Option<Destination>,
    /// For the same home.
    pub manager: Manager,
    /// It is sent each line that is logged.
    pub log: Sender<LogEntry>,
    /// Once this is true, as after Ctrl+C, the window closes as if the player had closed it.
    pub must_end: fn() -> bool,
}

/// Plays until the window is closed, and returns what of the player's could not be kept. Call it
/// on the main thread.
pub fn play(opening: Opening) -> Result<Vec<String>, Problem> {
    let viewport = egui::ViewportBuilder::default()
        .with_title("Towbar sandbox")
        .with_app_id("towbar-sandbox")
        .with_inner_size([1280.0, 720.0])
        .with_min_inner_size([800.0, 480.0]);
    let persistence_path = Some(opening.home.join("cache").join("game-window.ron"));
    let options =
        eframe::NativeOptions { viewport, persistence_path, ..towbar_manager::window_options() };
    let (outbox, losses) = mpsc::channel();
    let create = |creation: &eframe::CreationContext<'_>| {
        Ok(Box::new(app::App::new(creation, opening, outbox)?) as _)
    };
    eframe::run_native("Towbar", options, Box::new(create)).map_err(|cause| {
        let problem = match cause {
            eframe::Error::AppCreation(cause) => return Problem::new(cause.to_string()),
            eframe::Error::Wgpu(_) => Problem::new(towbar_render::NO_ADAPTER),
            cause => towbar_manager::window_problem(&cause),
        };
        problem.help("`towbar run` runs the same mods with no window")
    })?;
    Ok(losses.try_iter().collect())
}
