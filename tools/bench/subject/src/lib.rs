//! The mod that the benchmark enters, and whose component it puts on many objects.

use std::hint::black_box;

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

    fn server_tick(&mut self, _dt: f32) -> Result<()> {
        Ok(())
    }

    fn client_tick(&mut self, _dt: f32) -> Result<()> {
        for _ in 0..1000 {
            black_box(time::tick());
        }
        Ok(())
    }
}
