//! `bevy_ecs` with change detection, doing what a tick of Towbar's components does on two sides.
//! It has no sandbox, checks no value, and encodes nothing.

use bevy_ecs::prelude::*;
use towbar_bench::{Spinner, spin};

#[derive(Component)]
struct Spinning(Spinner);

/// The same object in the client's world.
#[derive(Component)]
struct Twin(Entity);

#[derive(Component)]
struct Angle(f32);

#[derive(Resource, Default)]
struct Outgoing(Vec<(Entity, f32)>);

fn tick(mut all: Query<&mut Spinning>) {
    all.iter_mut().for_each(|mut it| spin(&mut it.0, std::hint::black_box(1.0 / 60.0)));
}

fn send(changed: Query<(&Twin, &Spinning), Changed<Spinning>>, mut outgoing: ResMut<Outgoing>) {
    outgoing.0.extend(changed.iter().map(|(twin, spinning)| (twin.0, spinning.0.angle)));
}

pub fn spinners(count: usize) -> Box<dyn FnMut(u32)> {
    let (mut server, mut client, mut schedule) = (World::new(), World::new(), Schedule::default());
    server.init_resource::<Outgoing>();
    for _ in 0..count {
        server.spawn((Spinning(Spinner::default()), Twin(client.spawn(Angle(0.0)).id())));
    }
    schedule.add_systems((tick, send).chain());
    let mut angles = client.query::<&mut Angle>();
    Box::new(move |ticks| {
        for _ in 0..ticks {
            schedule.run(&mut server);
            let mut outgoing = server.resource_mut::<Outgoing>();
            assert_eq!(outgoing.0.len(), count);
            for (twin, angle) in outgoing.0.drain(..) {
                angles.get_mut(&mut client, twin).expect("each has its twin").0 = angle;
            }
        }
    })
}
