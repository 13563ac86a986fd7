//! Calls every function of the sandbox's APIs, on both sides, and logs what each gave.

mod core_calls;
mod data_calls;
mod maths;
mod object_calls;
mod physics_calls;
mod stage_calls;
mod world_calls;

use std::sync::atomic::{AtomicU32, Ordering};

use towbar::prelude::*;

/// The tick at which the server's instance panics.
const LAST_TICK: u64 = 40;

/// Each side has its own, so both see it count from 0.
static STARTS: AtomicU32 = AtomicU32::new(0);

/// Logs an expression with its value.
#[macro_export]
macro_rules! trace {
    ($call:expr) => {
        info!("{} = {:?}", stringify!($call), $call)
    };
}

#[derive(Default)]
struct Conformance {
    scene: world_calls::Scene,
}

#[export]
impl Mod for Conformance {
    fn start(&mut self) -> Result<()> {
        trace!(STARTS.fetch_add(1, Ordering::Relaxed));
        core_calls::run();
        maths::run();
        data_calls::start()?;
        object_calls::start()?;
        self.scene.start()
    }

    fn enter(&mut self, reason: EnterReason) -> Result<()> {
        trace!(reason);
        self.scene.enter()
    }

    fn server_tick(&mut self, dt: f32) -> Result<()> {
        match time::tick() {
            0 => trace!(dt),
            1..=12 => return Err("the same failure again".into()),
            30 => self.scene.drive()?,
            31 => self.scene.despawn()?,
            32 => self.scene.look_at_what_is_gone()?,
            33 => trace!(levels::load("conformance_res/levels/Yard.scene")),
            34 => object_calls::change()?,
            35 => physics_calls::run()?,
            36 => data_calls::run()?,
            38 => object_calls::track()?,
            LAST_TICK => panic!("the end, at {} s", time::seconds()),
            _ => {}
        }
        Ok(())
    }

    fn client_tick(&mut self, dt: f32) -> Result<()> {
        if time::tick() == 32 {
            trace!((dt, Object::all()?.len()));
            self.scene.look()?;
        } else if time::tick() == 37 {
            object_calls::look()?;
            object_calls::listen()?;
            data_calls::run()?;
            object_calls::track()?;
        } else if time::tick() == 38 {
            stage_calls::run()?;
        }
        Ok(())
    }

    fn client_update(&mut self, dt: f32) -> Result<()> {
        if time::tick() == 0 {
            trace!(dt);
        }
        Ok(())
    }

    fn stop(&mut self) -> Result<()> {
        trace!(time::tick());
        Ok(())
    }
}

#[export]
impl WorldHooks for Conformance {
    fn level_loaded(&mut self, path: String) -> Result<()> {
        trace!((path, levels::current(), levels::all()));
        Ok(())
    }

    fn level_unloading(&mut self, path: String) -> Result<()> {
        trace!((path, Object::all()?.len()));
        Ok(())
    }

    fn player_joined(&mut self, avatar: Object) -> Result<()> {
        trace!((avatar.player_name(), Object::avatars()?.len()));
        Ok(())
    }

    fn player_left(&mut self, avatar: Object) -> Result<()> {
        trace!((avatar.name(), avatar.is_avatar()));
        Ok(())
    }

    fn timer_fired(&mut self, name: String) -> Result<()> {
        trace!((&name, timers::left(&name), timers::stop(&name)));
        Ok(())
    }

    fn message_received(
        &mut self,
        name: String,
        data: Vec<u8>,
        sender: Option<Object>,
    ) -> Result<()> {
        trace!((name, data, sender.map(|it| it.name())));
        Ok(())
    }
}
