use towbar::prelude::*;

/// The mod. The server and the client each have their own value of it.
#[derive(Default)]
struct MyMod {
    seconds: u64,
}

#[export]
impl Mod for MyMod {
    fn start(&mut self) -> Result<()> {
        let side = if instance::side() == Side::Server { "server" } else { "client" };
        info!("hello from the {side}");
        Ok(())
    }

    fn server_tick(&mut self, _dt: f32) -> Result<()> {
        if time::tick() % 60 == 59 {
            self.seconds += 1;
            info!("{} s of play", self.seconds);
        }
        Ok(())
    }
}
