//! Thousands of agents, moved with a few calls a tick: channels carry them all at once, and one call
//! to the mod `neighbours` finds who is near whom.

mod drawing;
mod memory;
mod steering;

use towbar::prelude::*;

/// How many others an agent heeds, and from how far.
const HEEDED: usize = 4;
const SIGHT: f32 = 2.5;
/// The ground that each agent starts with, in square metres.
const ROOM: f32 = 8.0;

/// Surrounds its object with a swarm.
#[derive(Fields)]
pub struct Hive {
    /// How many agents it makes.
    #[range(0..=16_000)]
    agents: i64,
}

impl Default for Hive {
    fn default() -> Self {
        Self { agents: 10_000 }
    }
}

#[component]
impl Component for Hive {
    fn ready(&mut self, object: Object) -> Result<()> {
        if instance::side() == Side::Client {
            return Ok(());
        }
        let (midge, hive) = (Blueprint::load("Swarm/Midge")?, object.transform()?.position);
        let width = (self.agents as f32 * ROOM).sqrt();
        let mut born = Vec::new();
        for _ in 0..self.agents {
            let offset = Vec3::new(random::unit() - 0.5, 0.0, random::unit() - 0.5) * width;
            born.push((midge.spawn("Midge", hive + offset)?, Vec3::ZERO, hive));
        }
        enlist(born)
    }
}

/// Makes agents of objects, each with its velocity and its hive.
fn enlist(objects: Vec<(Object, Vec3, Vec3)>) -> Result<()> {
    let mut added = Vec::new();
    for (object, velocity, hive) in objects {
        added.push((agents::add(object)?, Agent { velocity, hive, place: object.track()? }));
    }
    let mut all = agents::fetch()?;
    added.into_iter().for_each(|(slot, agent)| all[slot.index as usize] = agent);
    agents::store(&all)
}

#[derive(Default)]
struct Swarm {
    /// What `load` was given, until the world is there.
    saved: Vec<u8>,
    clouds: Companions<drawing::Cloud>,
}

#[export]
impl Mod for Swarm {
    fn start(&mut self) -> Result<()> {
        register::<Hive>()
    }

    fn save(&mut self) -> Result<Vec<u8>> {
        if instance::side() == Side::Server { memory::of_agents() } else { Ok(Vec::new()) }
    }

    fn load(&mut self, data: Vec<u8>, _version: String) -> Result<()> {
        self.saved = data;
        Ok(())
    }

    fn enter(&mut self, _: EnterReason) -> Result<()> {
        let saved = std::mem::take(&mut self.saved);
        if saved.is_empty() { Ok(()) } else { enlist(memory::agents_in(&saved)?) }
    }

    fn client_tick(&mut self, dt: f32) -> Result<()> {
        self.clouds.update(dt)
    }

    fn server_tick(&mut self, dt: f32) -> Result<()> {
        let (mut all, generations) = (agents::fetch()?, agents::generations()?);
        let mut alive = Vec::from_iter(
            all.iter_mut().zip(&*generations).filter(|it| *it.1 != 0).map(|it| it.0),
        );
        if alive.is_empty() {
            return Ok(());
        }
        let mut places = transforms::fetch()?;
        let positions =
            Vec::from_iter(alive.iter().map(|it| places[it.place.index as usize].position));
        let velocities = Vec::from_iter(alive.iter().map(|it| it.velocity));
        let nearest = search::nearest(&positions, SIGHT, HEEDED as u32)?;
        let threats = threats_with_players()?;
        for (agent, nearest) in alive.iter_mut().zip(nearest.chunks_exact(HEEDED)) {
            let seen = nearest.iter().take_while(|&&it| it != NOBODY);
            let seen = seen.map(|&it| (positions[it as usize], velocities[it as usize]));
            let place = &mut places[agent.place.index as usize];
            agent.velocity = steering::velocity(agent, place.position, seen, &threats, dt);
            place.position += agent.velocity * dt;
            place.rotation = steering::heading(agent.velocity);
        }
        agents::store(&all)?;
        transforms::store(&places)
    }
}

fn threats_with_players() -> Result<Vec<Threat>> {
    let mut all = threats::receive()?.to_vec();
    for player in Object::avatars()? {
        all.push(Threat { at: player.transform()?.position, reach: 12.0 });
    }
    Ok(all)
}
