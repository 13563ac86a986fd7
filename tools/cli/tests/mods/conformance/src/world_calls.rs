//! The world's API and the sandbox's. On the client, much of it is refused.

use towbar::prelude::*;
use towbar::world::{Layout, Phases, components, scripts};

use crate::trace;

#[derive(Debug, Default, Fields)]
struct Probe {
    #[replicated]
    ticks: i64,
    #[replicated]
    label: String,
    height: f32,
    offset: Vec3,
    turn: Quat,
    is_seen: bool,
}

#[component]
impl Component for Probe {
    fn pre_tick(&mut self, _: Object, _dt: f32) -> Result<()> {
        self.ticks += 1;
        Ok(())
    }

    fn tick(&mut self, object: Object, _dt: f32) -> Result<()> {
        self.height = object.transform()?.position.y;
        if self.ticks == 5 {
            trace!(self);
        }
        Ok(())
    }

    fn client_tick(&mut self, _: Object, _dt: f32) -> Result<()> {
        if self.ticks == 5 {
            trace!(self);
        }
        self.is_seen = true;
        Ok(())
    }
}

/// Says when the closure that owns it is freed.
struct Farewell;

impl Drop for Farewell {
    fn drop(&mut self) {
        info!("a callback is freed");
    }
}

#[derive(Default)]
pub struct Scene {
    spawned: Vec<Object>,
    kept: Option<Blueprint>,
}

pub fn player() -> Result<Object> {
    Object::find("Player")?.ok_or("there is no player".into())
}

fn define(name: &str) -> Result<Subscription> {
    let (layout, farewell) = (Layout { name: name.into(), ..Layout::default() }, Farewell);
    components::define(&layout, 0, Phases::TICK, move |_, _, _, rows| {
        let _ = &farewell;
        Ok(rows)
    })
}

impl Scene {
    pub fn start(&mut self) -> Result<()> {
        trace!(Blueprint::load("Props/Crate"));
        trace!(define("not a name").map(drop));
        define("cancelled")?.cancel();
        trace!(scripts::serve("rhyme", |_, _, _, _| Ok(()), |_| Ok(())).map(drop));
        register::<Probe>()
    }

    pub fn enter(&mut self) -> Result<()> {
        trace!(define("late").map(drop));
        trace!(Blueprint::load("Tests/Prob"));
        let blueprint = Blueprint::load("Tests/Probe")?;
        self.kept = Some(blueprint.clone());
        trace!(blueprint.components());
        trace!(blueprint.spawn("Lost", Vec3::NAN));
        for (name, x) in [("Probe", 20.0), ("Doomed", 30.0)] {
            match blueprint.spawn(name, Vec3::new(x, 3.0, 0.0)) {
                Ok(object) => self.spawned.push(object),
                Err(error) => trace!(error),
            }
        }
        self.look()
    }

    pub fn look(&mut self) -> Result<()> {
        trace!(Object::find("Nobody"));
        for object in Object::all()? {
            trace!((object.id(), object.name(), object.cast::<Vehicle>().map(|it| it.speed())));
        }
        trace!(player()?.cast::<Body>().map(|it| it.mass()));
        trace!(player()?.transform());
        trace!(player()?.holds("vehicle.mod"));
        trace!(player()?.holds("vehicle.mud"));
        Ok(())
    }

    pub fn drive(&mut self) -> Result<()> {
        let vehicle: Vehicle = player()?.cast()?;
        trace!((vehicle.mass(), vehicle.velocity(), vehicle.angular_velocity()));
        trace!(vehicle.wheels());
        let controls = Controls { throttle: 0.5, steering: -0.25, brake: true };
        trace!((vehicle.set_controls(controls), vehicle.controls()));
        trace!(vehicle.set_controls(Controls { throttle: f32::NAN, ..controls }));
        trace!(vehicle.add_force(Vec3::Y * 9000.0, Vec3::X));
        trace!(vehicle.add_force(Vec3::INFINITY, Vec3::X));
        trace!(vehicle.add_torque(Vec3::Y * 500.0));
        trace!(self.spawned[0].teleport(Vec3::new(5.0, 6.0, 7.0), Quat::from_rotation_y(1.0)));
        trace!(self.spawned[0].teleport(Vec3::ZERO, Quat::from_xyzw(0.0, 0.0, 0.0, 0.0)));
        Ok(())
    }

    pub fn despawn(&mut self) -> Result<()> {
        trace!(player()?.despawn());
        let doomed = self.spawned[1];
        trace!((doomed.despawn(), doomed.name(), doomed.despawn()));
        Ok(())
    }

    pub fn look_at_what_is_gone(&mut self) -> Result<()> {
        let doomed = self.spawned[1];
        trace!((doomed.name(), doomed.despawn()));
        let forged = Object(doomed.0.saturating_add(1 << 40));
        trace!(forged.name());
        let resource = self.kept.as_ref().ok_or("the blueprint is gone")?;
        trace!(Object(resource.0).name());
        self.look()
    }
}
