//! The native mod that the benchmark enters. Its wasm twin is text, in the benchmark itself.

use std::hint::black_box;

use towbar::prelude::*;

#[derive(Default)]
struct Subject;

#[export]
impl Mod for Subject {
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
