//! A siege: waves of walkers close in on the players, the first of whom has a cannon.

mod cannon;
mod effects;
mod walkers;

use towbar::prelude::*;

/// In ticks, before each wave.
const RESPITE: i64 = 120;
const BEST: &str = "best score";
/// The button that starts the siege anew, and the message that it sends.
const AGAIN: &str = "again";

/// Makes its level a siege.
#[derive(Fields)]
pub struct Siege {
    /// How many more walkers each wave has than the last.
    #[range(1..=50)]
    growth: i64,
    #[replicated]
    wave: i64,
    #[replicated]
    score: i64,
    #[replicated]
    best: i64,
    /// The siege is lost when this has fallen from 1 to 0.
    #[replicated]
    #[range(0.0..=1.0)]
    health: f32,
    /// The walker that the cannon is on.
    #[replicated]
    target: Option<Object>,
    /// How many shots have been fired, and where the last one ended.
    #[replicated]
    shots: i64,
    #[replicated]
    impact: Vec3,
    /// The ticks until the cannon is loaded, and until the next wave.
    loading: i64,
    respite: i64,
}

impl Default for Siege {
    fn default() -> Self {
        let (wave, score, best, target, shots, impact, loading) = Default::default();
        Self {
            growth: 6,
            wave,
            score,
            best,
            health: 1.0,
            target,
            shots,
            impact,
            loading,
            respite: RESPITE,
        }
    }
}

#[component]
impl Component for Siege {
    fn ready(&mut self, _: Object) -> Result<()> {
        if instance::side() == Side::Server {
            self.best = storage::get(BEST)?.and_then(|text| text.parse().ok()).unwrap_or(0);
        }
        Ok(())
    }

    fn pre_tick(&mut self, _: Object, dt: f32) -> Result<()> {
        let players = Object::avatars()?;
        let Some(&gunner) = players.first().filter(|_| self.health > 0.0) else {
            return Ok(());
        };
        let all = Object::in_class("walker")?;
        if all.is_empty() {
            return self.await_wave(gunner);
        }
        let clash = walkers::chase(&all, &players, 3.0 + 0.4 * self.wave.min(12) as f32, dt)?;
        self.health = (self.health - clash.harm).max(0.0);
        let shot = self.work_cannon(gunner, &all)?.filter(|hit| !clash.run_down.contains(hit));
        clash.run_down.into_iter().chain(shot).try_for_each(|walker| self.fell(walker))
    }
}

impl Siege {
    fn await_wave(&mut self, player: Object) -> Result<()> {
        self.respite -= 1;
        if self.respite > 0 {
            return Ok(());
        }
        (self.wave, self.respite) = (self.wave + 1, RESPITE);
        info!("wave {}", self.wave);
        walkers::surround(player.transform()?.position, self.wave * self.growth)
    }

    fn fell(&mut self, walker: Object) -> Result<()> {
        self.score += 10 * self.wave;
        if self.score > self.best {
            self.best = self.score;
            storage::set(BEST, &self.best.to_string())?;
        }
        walker.despawn()
    }
}

#[derive(Default)]
struct Horde {
    effects: Companions<effects::Effects>,
}

#[export]
impl Mod for Horde {
    fn start(&mut self) -> Result<()> {
        register::<Siege>()
    }

    fn client_update(&mut self, dt: f32) -> Result<()> {
        self.effects.update(dt)
    }
}

#[export]
impl StageHooks for Horde {
    fn button_pressed(&mut self, name: String) -> Result<()> {
        messages::send(&name, &[], Delivery::Reliable)
    }
}

#[export]
impl WorldHooks for Horde {
    fn message_received(&mut self, _again: String, _: Vec<u8>, _: Option<Object>) -> Result<()> {
        // A client can send anything, at any time.
        for object in Object::having::<Siege>()? {
            if object.read::<Siege>()?.is_some_and(|siege| siege.health == 0.0) {
                levels::load(&levels::current()?.ok_or("there is no level")?)?;
            }
        }
        Ok(())
    }
}
