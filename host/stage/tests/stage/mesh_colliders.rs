//! Colliders from meshes, and glTF files as scenes.

mod limits;
mod scenes;

use serde_json::{Value, json};
use towbar::{Side, TICK_SECONDS, Vec3};
use towbar_fixtures::gltf::{Triangle, block, glb_of, sheet};
use towbar_fixtures::theatre::{self, Theatre, shown};
use towbar_fixtures::{ModFolder, Playing, entity};
use towbar_harness::{Game, Session};
use towbar_world::idl::Filter;
use towbar_world::{HasWorld, Suspension, WheelInput, WheelMount};

fn collider(shape: &str, file: &str) -> Value {
    json!({ "shape": shape, "mesh": format!("m_res/{file}") })
}

fn fixed(name: &str, position: [f32; 3], shape: &str, file: &str) -> String {
    entity(name, position, json!({ "collider": collider(shape, file) }))
}

fn floor() -> String {
    fixed("Floor", [0.0; 3], "mesh", "Floor.glb")
}

/// Two metres wide and one high, with walls and a bottom of a quarter.
fn trough() -> Vec<Triangle> {
    let walls = [-1.0, 0.75].map(|x| block([x, 0.25, -1.0], [x + 0.25, 1.0, 1.0]));
    [block([-1.0, 0.0, -1.0], [1.0, 0.25, 1.0]), walls.concat()].concat()
}

fn vector(game: &mut Session<Theatre>, object: &str, field: &str) -> [f32; 3] {
    let object = game.describe(Side::Server, object).unwrap();
    serde_json::from_value(object[field].clone()).unwrap()
}

/// The height at which a ray from above meets something. Both sides must agree.
#[track_caller]
fn height_at(game: &mut Session<Theatre>, x: f32, z: f32) -> Option<f32> {
    let [server, client] = [Side::Server, Side::Client].map(|side| {
        game.with_game(side, move |game| {
            let (from, down) = (Vec3 { x, y: 50.0, z }, Vec3 { x: 0.0, y: -1.0, z: 0.0 });
            let hit = game.world().cast_ray(from, down, 100.0, &Filter::default()).unwrap();
            hit.map(|it| (it.point.y * 100.0).round() / 100.0)
        })
    });
    assert_eq!(server, client);
    server
}

#[test]
fn nothing_bumps_at_the_inner_edges_of_a_floor() {
    let mut triangles = sheet(60.0, 40, |_, _| 0.0);
    // Some faces are inside out, and some are there twice.
    triangles.iter_mut().step_by(3).for_each(|it| it.reverse());
    triangles.extend_from_within(..500);
    let sliding = |name, x, mut shape: Value| {
        shape["friction"] = 0.into();
        entity(
            name,
            [x, 0.5, -25.0],
            json!({ "body": { "velocity": [1, 0, 20] }, "collider": shape }),
        )
    };
    let mut slippery = collider("mesh", "Floor.glb");
    slippery["friction"] = 0.into();
    let level = [
        entity("Floor", [0.0; 3], json!({ "collider": slippery })),
        sliding("Crate", -10.0, json!({})),
        sliding("Ball", -5.0, json!({ "shape": "sphere" })),
        sliding("Hull", 0.0, collider("convex", "Cube.glb")),
        entity(
            "Car",
            [10.0, 0.6, 25.0],
            json!({ "body": { "mass": 500 }, "collider": { "size": [2, 0.4, 3] } }),
        ),
    ];
    let mods = theatre::level(&level.concat());
    mods.resource("Floor.glb", glb_of(triangles));
    let mut game = mods.resource("Cube.glb", glb_of(block([-0.5; 3], [0.5; 3]))).start("m");
    game.with_game(Side::Server, |game| {
        let (world, mut input) = (game.world(), WheelInput::default());
        let corners = [[-1.0, -1.2], [1.0, -1.2], [-1.0, 1.2], [1.0, 1.2]];
        let (car, mounts) =
            (world.find("Car").unwrap(), corners.map(|[x, z]| WheelMount::new([x, 0.0, z], 0.3)));
        world.set_wheels(car, mounts, &Suspension::default());
        input.drive = 500.0;
        world.drive_wheels(car, &[input; 4], TICK_SECONDS);
    });
    game.after(30);
    for tick in 30..130 {
        for name in ["Crate", "Ball", "Hull", "Car"] {
            let [_, rise, speed] = vector(&mut game, name, "velocity");
            assert!(rise.abs() < 0.1, "{name} rises at {rise} m/s in tick {tick}");
            assert!(name == "Car" || speed > 19.9, "{name} has slowed to {speed} m/s");
        }
        game.after(1);
    }
    let [_, height, z] = vector(&mut game, "Car", "position");
    assert!(height > 0.5 && z < 18.0, "{height} {z}");
    assert_eq!(game.said_on(Side::Server), [""; 0]);
}

#[test]
fn a_mesh_that_moves_keeps_its_hollow_and_a_hull_does_not() {
    let moving = |name, x, shape| {
        entity(
            name,
            [x, 0.3, 0.0],
            json!({ "body": {}, "collider": collider(shape, "Trough.glb") }),
        )
    };
    let ball = json!({ "body": { "mass": 1 }, "collider": { "shape": "sphere", "radius": 0.2 } });
    let mut net = collider("mesh", "Cube.glb");
    net["trigger"] = true.into();
    let level = [
        floor(),
        moving("Open", 0.0, "mesh"),
        moving("Closed", 5.0, "convex"),
        entity("In", [0.0, 2.0, 0.0], ball.clone()),
        entity("On", [5.0, 2.0, 0.0], ball.clone()),
        entity("Net", [-5.0, 0.0, 0.0], json!({ "collider": net })),
        entity("Caught", [-5.0, 0.2, 0.0], ball),
        entity(
            "Later",
            [0.0, 1.0, 5.0],
            json!({ "body": { "kind": "fixed" }, "collider": collider("mesh", "Trough.glb") }),
        ),
        entity(
            "Sheet",
            [5.0, 1.0, 5.0],
            json!({ "body": {}, "collider": collider("convex", "Flat.glb") }),
        ),
    ];
    let mods = theatre::level(&level.concat());
    mods.resource("Floor.glb", glb_of(sheet(40.0, 4, |_, _| 0.0)))
        .resource("Flat.glb", glb_of(sheet(1.0, 1, |_, _| 0.0)))
        .resource("Cube.glb", glb_of(block([-1.0; 3], [1.0; 3])))
        .resource("Trough.glb", glb_of(trough()));
    let mut game = mods.start("m");
    game.after(2).set("Later", "body", "/kind", &json!("dynamic")).unwrap();
    game.after(90);
    for (name, height) in [("Open", 0.0), ("In", 0.45), ("On", 1.2), ("Later", 0.0), ("Sheet", 0.0)]
    {
        let found = vector(&mut game, name, "position")[1];
        assert!((found - height).abs() < 0.07, "{name} is at {found}");
    }
    let net = game.describe(Side::Server, "Net").unwrap();
    assert_eq!(net["components"]["collider"]["touching"], json!(["Caught"]));

    // It goes on to the last bit, also when a cast has moved the colliders since the last step.
    game.set("Open", "body", "/velocity", &json!([3, 2, 0])).unwrap();
    for casts in [false, true] {
        game.after(25);
        casts.then(|| height_at(&mut game, 15.0, 15.0));
        let mut loaded = mods.resume("m", &game.save().unwrap());
        let hashes = [&mut game, &mut loaded]
            .map(|game| game.after(10).with_game(Side::Server, |game| game.world_hash()));
        assert_eq!(hashes[0], hashes[1], "{casts}");
    }
}

#[test]
fn a_heightmap_comes_from_a_mesh_or_a_picture_and_is_drawn() {
    let mut picture = collider("heightmap", "Slope.png");
    picture["size"] = json!([20, 10, 20]);
    let level = [
        fixed("Grid", [0.0; 3], "heightmap", "Grid.glb"),
        fixed("Odd", [100.0, 0.0, 0.0], "heightmap", "Odd.glb"),
        entity("Picture", [200.0, 1.0, 0.0], json!({ "collider": picture })),
        entity("Crate", [0.0, 1.0, 0.0], json!({ "body": {}, "collider": {} })),
    ];
    let slope =
        image::ImageBuffer::from_fn(3, 3, |x, z| image::Luma([(x * 6553 + z * 13_107) as u16]));
    let mut png = std::io::Cursor::new(Vec::new());
    slope.write_to(&mut png, image::ImageFormat::Png).unwrap();
    let islands = [block([0.0; 3], [3.3, 2.0, 10.0]), block([7.77, 0.0, 0.0], [10.0, 5.0, 9.13])];
    let mods = theatre::level(&level.concat());
    mods.resource("Grid.glb", glb_of(sheet(20.0, 10, |x, z| 0.1 * x + 0.05 * z)))
        .resource("Odd.glb", glb_of(islands.concat()))
        .resource("Slope.png", png.into_inner());
    let mut game = mods.start("m");
    game.after(60);
    let cases = [
        ([5.0, -8.0], Some(0.1)),
        ([101.0, 5.0], Some(2.0)),
        ([109.0, 5.0], Some(5.0)),
        ([105.0, 5.0], None),
        ([205.0, -5.0], Some(3.5)),
        ([211.0, 0.0], None),
    ];
    for ([x, z], height) in cases {
        assert_eq!(height_at(&mut game, x, z), height, "{x} {z}");
    }
    assert!((vector(&mut game, "Crate", "position")[1] - 0.5).abs() < 0.05);
    let triangles = shown(&mut game).draws.into_iter().map(|it| it.primitive.indices.len() / 3);
    assert_eq!(Vec::from_iter(triangles), [200, 24, 8, 12]);
}

#[test]
fn a_collider_follows_its_file_its_scale_and_a_save_that_lacks_its_triangles() {
    let crate_on_it = entity("Crate", [0.0, 1.5, 0.0], json!({ "body": {}, "collider": {} }));
    let mods = theatre::level(&(floor() + &crate_on_it));
    let save_with = |cells| {
        mods.resource("Floor.glb", glb_of(sheet(40.0, cells, |x, z| 1.0 + (x * z).sin() / 1e3)));
        mods.start("m").after(5).save().unwrap()
    };
    let sizes = [2, 60].map(|it| towbar::catalog::sealed::SAVE.pack(&save_with(it)).unwrap().len());
    assert!(sizes[1] < sizes[0] + 2000, "{sizes:?}");

    let (save, mut game) = (save_with(2), mods.start("m"));
    assert_eq!(height_at(game.after(1), 10.0, 0.0), Some(1.0));
    mods.resource("Floor.glb", glb_of(sheet(40.0, 2, |x, _| x / 5.0)));
    mods.change(&mut game, "m");
    assert_eq!(height_at(game.after(1), 10.0, 0.0), Some(2.0));
    assert_eq!(height_at(mods.resume("m", &save).after(1), 10.0, 0.0), Some(2.0));
    game.set("Floor", "transform", "/scale", &json!([-1, 3, 1])).unwrap();
    assert_eq!(height_at(game.after(1), 10.0, 0.0), Some(-6.0));
}

#[test]
fn a_character_walks_up_a_mesh_and_stops_at_its_wall() {
    let walker = json!({ "body": { "kind": "kinematic" }, "collider": { "shape": "capsule" }, "character": {} });
    let mods = theatre::level(&(floor() + &entity("Walker", [0.0, 1.1, 0.0], walker)));
    let ground = [sheet(20.0, 10, |x, _| x / 4.0), block([6.0, 0.0, -5.0], [7.0, 9.0, 5.0])];
    let mut game = mods.resource("Floor.glb", glb_of(ground.concat())).start("m");
    game.with_game(Side::Server, |game| {
        let (step, walker) =
            (Vec3 { x: 0.2, y: -0.02, z: 0.0 }, game.world().find("Walker").unwrap());
        (0..50).for_each(|_| _ = game.world().walk(walker, step).unwrap());
    });
    let [x, y, _] = vector(&mut game, "Walker", "position");
    assert!((x - 5.5).abs() < 0.05 && (y - 2.4).abs() < 0.1, "{x} {y}");
}
