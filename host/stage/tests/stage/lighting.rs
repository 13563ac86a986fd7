//! Lights, the sky, particles, and what mods make as they run.

use serde_json::json;
use towbar_fixtures::theatre::{self, shown};
use towbar_fixtures::{ModFolder, Playing, entity};
use towbar_stage::quotas::{EMITTERS, LIGHTS, MEDIA_MEMORY, PARTICLES};

use crate::scripted::{assert_said, scripted};

#[test]
fn lights_and_the_sky_come_from_data_and_from_code() {
    let lamp = json!({ "light": { "kind": "spot", "offset": [0, 4, 0], "rotation": [-std::f32::consts::FRAC_PI_2, 0, 0] } });
    let dusk = entity("Dusk", [0.0; 3], json!({ "sky": { "sun_elevation": -0.05 } }));
    let mods =
        theatre::level(&(entity("Lamp", [3.0, 0.0, 0.0], lamp) + &dusk)).with_quota(&LIGHTS, 2);
    let mut game = scripted(
        &mods,
        r#"local node = keep(Node.create())
        node:set_position(v(1, 0, 0))
        for _ = 1, 3 do keep(Light.point(v(1, 1, 1), 5, 10), node):set_position(v(0, 2, 0)) end
        local sky = keep(Sky.take())
        print(string.format("%.2f", sky:sun_elevation()))
        sky:set_sun_elevation(-1)
        keep(Widget.button("off", ""))
        function pressed.off() node:set_visible(false) sky:release() end"#,
    );
    let (show, stage) = (shown(game.after(1)), game.describe_stage());
    assert_eq!(
        Vec::from_iter(show.lamps.iter().map(|it| it.position)),
        [[3., 4., 0.], [1., 2., 0.], [1., 2., 0.]]
    );
    assert!(show.lamps[0].cone.unwrap().direction[1] < -0.999 && show.daylight.night == 1.0);
    assert_eq!([&stage["sky"]["mod"], &stage["lights"][0]["mod"]], ["it", "m"]);
    assert_said(game.after(1), &["-0.05", "not all lights shine"]);

    game.with_client(|game, mods| towbar_stage::Stage::click(game, mods, "it.off")).unwrap();
    game.set("Lamp", "light", "/brightness", &json!(7)).unwrap();
    let stage = game.after(2).describe_stage();
    assert_eq!(
        [&stage["sky"]["mod"], &stage["sky"]["sun_elevation"]],
        [&json!(null), &json!(-0.05)]
    );
    assert_eq!(
        [&stage["lights"][0]["brightness"], &stage["lights"][1]],
        [&json!(7.0), &json!(null)]
    );
}

#[test]
fn particles_fly_as_their_data_says_and_end() {
    let shot = json!({ "emitter": {
        "rate": 0, "burst": 3, "lifetime": 2, "speed": 10, "variation": 0, "spread": 0,
        "acceleration": [2, -10, 0], "looks": [{ "size": 1 }, { "size": 3, "opacity": 0 }],
    } });
    let mods = theatre::level(&entity("Shot", [0.0, 1.0, 0.0], shot));
    mods.resource(
        "blueprints/Smoke.blueprint",
        r#"{"components": {"emitter": {"rate": 30, "lifetime": 1}}}"#,
    )
    .resource("blueprints/Rock.blueprint", "{}");
    let mut game = scripted(
        &mods,
        r#"keep(Emitter.load("Smoke"))
        try(Emitter.load, "Rock")
        try(Emitter.load, "Smok")
        try(Emitter.create, { lifetime = 1 })"#,
    );
    assert_said(
        &mut game,
        &["has no component `emitter`", "did you mean", "1 to 8 `looks`, not 0"],
    );
    let first = shown(game.after(60)).particles[0];
    let found = [first.position[0], first.position[1], first.size, first.colour[3]];
    assert_eq!(found.map(|it| (it * 100.0).round() / 100.0), [1.0, 6.0, 2.0, 0.5]);
    assert_eq!(game.describe_stage()["particles"], 33);
    let later = game.after(70).describe_stage()["particles"].as_u64().unwrap();
    assert!((30..=31).contains(&later), "{later}");
}

#[test]
fn emitters_keep_to_their_mods_quotas() {
    let flood = entity("Flood", [0.0; 3], json!({ "emitter": { "rate": 1e6, "lifetime": 60 } }));
    let mods =
        theatre::level(&flood.repeat(3)).with_quota(&PARTICLES, 500).with_quota(&EMITTERS, 2);
    let mut game = scripted(
        &mods,
        r#"local puff = { lifetime = 9, looks = { { size = 1 } } }
        local first, second = keep(Emitter.create(puff)), keep(Emitter.create(puff))
        try(Emitter.create, puff)
        first:burst(4e9)
        second:burst(10)
        print(first:count(), second:count())
        first:release()
        second:burst(10)"#,
    );
    let said = Vec::from_iter(game.take_log().into_iter().map(|it| it.text)).join("\n");
    for words in
        ["not all emitters run", "not all particles appear", "(the quota `emitters`)", "500 0"]
    {
        assert!(said.contains(words), "{said}");
    }
    assert_eq!(game.after(5).describe_stage()["particles"], 510);
}

#[test]
fn a_mesh_or_a_texture_that_a_mod_makes_is_checked_and_counts_while_it_is_used() {
    let mods = theatre::level("").with_quota(&MEDIA_MEMORY, 1);
    let mut game = scripted(
        &mods,
        r#"local corners = { v(0, 0, 0), v(2, 0, 0), v(0, 3, 0) }
        local node, paint = keep(Node.create(Mesh.create({ positions = corners }))), Material.create(white)
        node:set_material(paint)
        try(Mesh.create, { positions = corners, indices = { 0, 1, 3 } })
        try(Mesh.create, { positions = corners, indices = { 0, 1 } })
        try(Mesh.create, { positions = corners, uvs = { v(0, 0) } })
        try(Mesh.create, { positions = { v(0, 0, 0), v(0 / 0, 0, 0), v(0, 3, 0) } })
        try(Texture.create, 2, 2, "abc")
        try(Texture.create, 65536, 65536, "")
        local pixels = buffer.create(400 * 400 * 4)
        local large = Texture.create(400, 400, pixels)
        paint:set_texture(large)
        large:release()
        try(Texture.create, 400, 400, pixels)
        paint:set_texture(Texture.create(1, 1, "abcd"))
        try(Texture.create, 400, 400, pixels)"#,
    );
    let causes =
        ["0 to 2, not 3", "there are 2", "but 1 `uvs`", "at corner 1", "take 16 bytes, not 3"];
    assert_said(
        &mut game,
        &[&causes[..], &["1 to 4096 pixels", "media_memory_mib", "done"]].concat(),
    );
    let draw = shown(&mut game).draws.remove(0);
    assert_eq!(
        (&draw.primitive.indices[..], draw.primitive.vertices[2].position),
        (&[0, 1, 2][..], [0., 3., 0.])
    );
    assert_eq!(draw.surface.colour_picture.unwrap().pixels, [*b"abcd"]);
}
