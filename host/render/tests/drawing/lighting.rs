//! Lamps, particles and the sky, as components give them.

use image::RgbaImage;
use serde_json::{Value, json};
use towbar_fixtures::{Playing, entity, theatre};
use towbar_render::Offscreen;
use towbar_stage::{Eye, Show};

use crate::square::picture;

/// From 6 m before a grey wall, at night.
fn shown(things: &[([f32; 3], Value)]) -> Show {
    let wall = json!({ "collider": { "size": [40, 40, 0.2] }, "sky": { "sun_elevation": -0.5 } });
    let all = things.iter().map(|(at, components)| entity("It", *at, components.clone()));
    let all = Vec::from_iter(all.chain([entity("Wall", [0.0; 3], wall)]));
    let mut game = theatre::level(&all.concat()).start("m");
    game.after(30);
    let mut show = theatre::shown(&mut game);
    show.eye = Eye::new([0.0, 0.0, 6.0], [0.0, 0.0, 0.0, 1.0], 2.0 * 0.5_f32.atan());
    show
}

/// A metre of the wall takes 90 pixels.
fn at(picture: &RgbaImage, x: f32, y: f32) -> [u8; 4] {
    picture[((480.0 + x * 90.0) as u32, (270.0 - y * 90.0) as u32)].0
}

#[test]
fn a_lamp_lights_what_is_in_its_range_and_a_spot_what_is_in_its_cone() {
    let lamp = json!({ "light": { "colour": [1, 0, 0], "brightness": 2, "range": 2 } });
    let spot =
        json!({ "light": { "kind": "spot", "colour": [0, 1, 0], "brightness": 8, "angle": 0.3 } });
    let (dark, lit) = (
        picture(&shown(&[])),
        picture(&shown(&[([-3.0, 1.5, 1.0], lamp), ([3.0, -1.5, 2.0], spot)])),
    );
    assert!(matches!(at(&lit, -3.0, 1.5), [180..=255, ..130, ..]), "{:?}", at(&lit, -3.0, 1.5));
    assert!(matches!(at(&lit, 3.0, -1.5), [..130, 180..=255, ..]), "{:?}", at(&lit, 3.0, -1.5));
    for (x, y) in [(-3.0, -1.5), (3.0, 0.5), (0.0, 0.0)] {
        assert!((0..3).all(|part| at(&lit, x, y)[part].abs_diff(at(&dark, x, y)[part]) < 8));
    }
}

#[test]
fn the_sky_darkens_as_the_sun_sets() {
    let overhead = |elevation: f32| {
        let sky = json!({ "sky": { "sun_elevation": elevation, "clouds": 0 } });
        let mut game = theatre::level(&entity("Sky", [0.0; 3], sky)).start("m");
        game.after(1);
        picture(&theatre::shown(&mut game))[(480, 20)][2]
    };
    let [day, dusk, night] = [0.5, -0.05, -0.4].map(overhead);
    assert!(day > dusk + 30 && dusk > night + 30, "{day} {dusk} {night}");
}

#[test]
fn fifty_thousand_particles_take_as_many_draw_calls_as_fifty() {
    let mut offscreen = Offscreen::new().unwrap();
    let calls = [(1, 50), (50, 1000)].map(|(emitters, burst)| {
        let looks = json!([{ "size": 0.05, "colour": [1, 0, 0] }]);
        let sparks = json!({ "emitter": { "rate": 0, "burst": burst, "speed": 0, "glows": true, "area": [0.05, 0.05, 0], "looks": looks } });
        let places = (0..emitters).map(|it| ([it as f32 / 20.0, 0.0, 1.0], sparks.clone()));
        let show = shown(&Vec::from_iter(places));
        assert_eq!(show.particles.len(), emitters * burst);
        assert!(at(&offscreen.picture(&show).unwrap(), 0.0, 0.0)[0] > 200);
        offscreen.draw_calls()
    });
    assert_eq!(calls[0], calls[1]);
}
