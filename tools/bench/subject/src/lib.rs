//! The mod whose component the benchmark puts on many objects.

use towbar::prelude::*;

#[derive(Default, Fields)]
struct Spinner {
    #[replicated]
    angle: f32,
    turns: i64,
}

#[component]
impl Component for Spinner {
    fn tick(&mut self, _: Object, dt: f32) -> Result<()> {
        (self.angle, self.turns) = (self.angle + dt, self.turns + 1);
        Ok(())
    }
}

#[derive(Default)]
struct Subject;

#[export]
impl Mod for Subject {
    fn start(&mut self) -> Result<()> {
        register::<Spinner>()
    }
}
