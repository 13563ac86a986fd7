//! The manager in a window of its own.

use towbar::catalog::Problem;

use crate::{Manager, set_style};

/// Shows a manager until the player closes its window. Call it on the main thread.
pub fn open_window(mut manager: Manager) -> Result<(), Problem> {
    manager.owns_window = true;
    let viewport = egui::ViewportBuilder::default()
        .with_title(format!("Mods for {}", manager.game))
        .with_app_id("towbar-manager")
        .with_inner_size([1180.0, 740.0])
        .with_min_inner_size([780.0, 440.0]);
    let persistence_path = Some(manager.home.join("cache").join("window.ron"));
    let options = eframe::NativeOptions { viewport, persistence_path, ..window_options() };
    let create = |creation: &eframe::CreationContext<'_>| {
        set_style(&creation.egui_ctx);
        Ok(Box::new(Window(manager)) as _)
    };
    eframe::run_native("Towbar", options, Box::new(create))
        .map_err(|cause| window_problem(&cause).help("`towbar mods` does the same without one"))
}

/// For a window that shows a manager, with which mods can be dropped on it.
#[doc(hidden)]
pub fn window_options() -> eframe::NativeOptions {
    eframe::NativeOptions { event_loop_builder: prefer_x11(), ..Default::default() }
}

/// Why a window did not open, in words for a player.
#[doc(hidden)]
pub fn window_problem(cause: &eframe::Error) -> Problem {
    // winit puts its own source file and line before the cause.
    let cause = cause.to_string();
    Problem::new(format!("cannot open a window: {}", cause.rsplit(": ").next().unwrap_or_default()))
}

/// On Wayland, winit does not report a dropped file. Through XWayland it does.
#[cfg(target_os = "linux")]
fn prefer_x11() -> Option<eframe::EventLoopBuilderHook> {
    use winit::platform::x11::EventLoopBuilderExtX11;
    std::env::var_os("DISPLAY")
        .map(|_| Box::new(|it: &mut eframe::EventLoopBuilder<_>| _ = it.with_x11()) as _)
}

#[cfg(not(target_os = "linux"))]
fn prefer_x11() -> Option<eframe::EventLoopBuilderHook> {
    None
}

struct Window(Manager);

impl eframe::App for Window {
    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        self.0.show(ui, None);
    }
}
