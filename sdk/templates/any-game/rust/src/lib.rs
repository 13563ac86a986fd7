use towbar::prelude::*;

/// The mod. A field is not in a saved game unless the hooks `save` and `load` carry it.
#[derive(Default)]
struct MyMod {}

// The game's reference lists every hook.
#[export]
impl Mod for MyMod {
    fn start(&mut self) -> Result<()> {
        info!("hello from {{id}}");
        Ok(())
    }
}
