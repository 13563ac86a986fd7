use towbar::prelude::*;

/// The mod. The server and the client each have their own value of it. A field is not in a saved
/// game unless the hooks `save` and `load` carry it.
#[derive(Default)]
struct MyMod {}

#[export]
impl Mod for MyMod {
    fn start(&mut self) -> Result<()> {
        let side = if instance::side() == Side::Server { "server" } else { "client" };
        info!("hello from the {side}");
        Ok(())
    }

    fn server_tick(&mut self, _dt: f32) -> Result<()> {
        if time::tick() % 60 == 59 {
            info!("{} s of play", time::tick() / 60 + 1);
        }
        Ok(())
    }
}
