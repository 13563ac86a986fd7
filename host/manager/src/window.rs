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
    let options = eframe::NativeOptions { viewport, persistence_path, ..Default::default() };
    let create = |creation: &eframe::CreationContext<'_>| {
        set_style(&creation.egui_ctx);
        Ok(Box::new(Window(manager)) as _)
    };
    eframe::run_native("Towbar", options, Box::new(create)).map_err(|cause| {
        Problem::new(format!("cannot open a window: {cause}"))
            .help("`towbar mods` does the same without one")
    })
}

struct Window(Manager);

impl eframe::App for Window {
    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        self.0.show(ui, None);
    }
}
