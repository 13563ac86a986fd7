//! The manager beside a running host, in a game that has only the core API.

use towbar::catalog::Catalog;
use towbar::{Clock, Host, Options, Prepared, Side};
use towbar_manager::{Live, Manager, Request, egui};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut catalog = Catalog::open(Catalog::default_home("core")?)?;
    let options = Options::new().timing(true);
    let mut prepared = Prepared::with_options(&catalog.plan(), towbar::idl::api(), options);
    catalog.check_with(prepared.clone());
    let mut manager = Manager::new("core", catalog);
    let (mut game, mut clock, mut mods) = ((), Clock::new(), Host::new(Side::Server, &prepared));
    mods.start(&mut game);

    let context = egui::Context::default();
    towbar_manager::set_style(&context);
    let frame = move |ui: &mut egui::Ui| {
        ui.ctx().request_repaint_after(clock.until_next_tick());
        clock.due().for_each(|dt| mods.tick(&mut game, dt));
        manager.log(mods.take_log());
        prepared = match manager.show(ui, Some(&Live::of(&mods))) {
            Some(Request::Apply(plan)) => prepared.next(&plan),
            Some(Request::Restart(id)) => prepared.restarting(&id),
            _ => return,
        };
        mods.apply(&mut game, &prepared);
    };
    let app = Box::new(|_: &eframe::CreationContext<'_>| Ok(Box::new(Game(frame)) as _));
    Ok(eframe::run_native_ext("In game", Default::default(), Some(context), app)?)
}

struct Game<F>(F);

impl<F: FnMut(&mut egui::Ui)> eframe::App for Game<F> {
    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        self.0(ui);
    }
}
