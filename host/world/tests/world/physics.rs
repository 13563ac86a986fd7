//! Bodies, colliders, triggers, layers, casts and characters.

use towbar::Vec3;
use towbar_fixtures::{ModFolder, Mods, Server};
use towbar_world::idl::{Filter, Shape, ShapeKind};

#[test]
fn each_shape_comes_to_rest_at_its_own_height() {
    let falling = |name: &str, x: i32, more: &str| {
        format!(
            r#"{{"name": "{name}", "transform": {{"position": [{x}, 3, 0], "scale": [2, 2, 2]}},
            "components": {{"body": {{}}, "collider": {{"shape": "{name}" {more}}}}}}},"#
        )
    };
    let shapes = [
        falling("cuboid", 10, r#", "size": [1, 0.5, 1]"#),
        falling("sphere", 20, r#", "radius": 0.3"#),
        falling("cylinder", 30, r#", "height": 0.7"#),
        falling("capsule", 40, r#", "radius": 0.4, "rotation": [1.5708, 0, 0]"#),
    ];
    Mods::with_level(&shapes.concat()).steps(
        r#"{"tick": 200, "object": "cuboid", "field": "/position", "near": [10, 0.5, 0], "within": 0.02},
        {"object": "sphere", "field": "/position/1", "near": 0.6, "within": 0.02},
        {"object": "cylinder", "field": "/position/1", "near": 0.7, "within": 0.02},
        {"object": "capsule", "side": "client", "field": "/position/1", "near": 0.8, "within": 0.02},
        {"object": "sphere", "component": "collider", "field": "/touching", "equals": ["Ground"]},
        {"signal": "collision_started", "object": "Ground", "other": "cuboid", "count": 1}"#,
    );
}

#[test]
fn a_body_of_several_colliders_enters_a_trigger_once() {
    Mods::with_level(
        r#"{"name": "Net", "transform": {"position": [20, 10, 0]}, "components": {"collider": {"size": [9, 1, 9], "trigger": true}}},
        {"name": "Bar", "transform": {"position": [20, 14, 0]}, "components": {"body": {}}},
        {"name": "Left", "parent": "Bar", "transform": {"position": [-2, 0, 0]}, "components": {"collider": {}}},
        {"name": "Right", "parent": "Bar", "transform": {"position": [2, 0, 0]}, "components": {"collider": {}}}"#,
    )
    .steps(
        r#"{"tick": 54, "object": "Net", "component": "collider", "field": "/touching", "equals": ["Bar"]},
        {"tick": 200, "signal": "entered", "object": "Net", "other": "Bar", "count": 1},
        {"signal": "exited", "count": 1},
        {"signal": "collision_started", "object": "Bar", "other": "Ground", "count": 1},
        {"object": "Bar/Right", "field": "/position", "near": [22, 0.5, 0], "within": 0.02}"#,
    );
}

#[test]
fn a_layer_that_is_ignored_is_passed_through() {
    let ball = |name: &str, x: i32, collider: &str| {
        format!(
            r#"{{"name": "{name}", "transform": {{"position": [{x}, 7, 0]}}, "components": {{"body": {{}}, "collider": {collider}}}}},"#
        )
    };
    let shelf = r#"{"name": "Shelf", "transform": {"position": [20, 5, 0]},
        "components": {"collider": {"size": [20, 1, 5], "layer": "shelf", "ignores": ["ghost"]}}}"#;
    let balls = [
        ball("Solid", 15, "{}"),
        ball("Ghost", 20, r#"{"layer": "ghost"}"#),
        ball("Shy", 25, r#"{"ignores": ["Shelf"]}"#),
    ];
    Mods::with_level(&(balls.concat() + shelf)).steps(
        r#"{"tick": 200, "object": "Solid", "field": "/position/1", "near": 6, "within": 0.05},
        {"object": "Ghost", "field": "/position/1", "below": 1},
        {"object": "Shy", "field": "/position/1", "below": 1},
        {"object": "Solid", "component": "collider", "field": "/layer", "set": "ghost"},
        {"tick": 400, "object": "Solid", "field": "/position/1", "below": 1}"#,
    );
}

#[test]
fn a_kinematic_body_pushes_and_is_not_pushed() {
    Mods::with_level(
        r#"{"name": "Plough", "transform": {"position": [10, 1, 0]},
            "components": {"body": {"kind": "kinematic", "velocity": [2, 0, 0]}, "collider": {"size": [1, 2, 4]}}},
        {"name": "Crate", "blueprint": "Props/Crate", "transform": {"position": [12, 0.5, 0]}}"#,
    )
    .steps(
        r#"{"tick": 180, "object": "Plough", "field": "/position", "near": [16, 1, 0], "within": 0.001},
        {"object": "Crate", "field": "/position/0", "above": 16.9},
        {"object": "Plough", "component": "body", "set": {"kind": "fixed"}},
        {"tick": 240, "object": "Plough", "field": "/position/0", "near": 16, "within": 0.001}"#,
    );
}

#[test]
fn a_sleeping_body_falls_when_its_floor_is_moved() {
    Mods::with_level(
        r#"{"name": "Floor", "transform": {"position": [20, 5, 0]}, "components": {"collider": {"size": [4, 1, 4]}}},
        {"name": "Crate", "blueprint": "Props/Crate", "transform": {"position": [20, 6, 0]}}"#,
    )
    .steps(
        r#"{"tick": 400, "object": "Floor", "component": "transform", "field": "/position/0", "set": 40},
        {"tick": 600, "object": "Crate", "field": "/position/1", "below": 1},
        {"signal": "collision_ended", "object": "Floor", "other": "Crate", "count": 1}"#,
    );
}

#[test]
fn a_child_follows_its_parent_unless_physics_moves_both() {
    Mods::with_level(
        r#"{"name": "Cart", "transform": {"position": [20, 50, 0], "rotation": [0, 1.5707964, 0]}, "components": {"body": {}}},
        {"name": "Flag", "parent": "Cart", "transform": {"position": [0, 0, 2]}},
        {"name": "Balloon", "parent": "Cart", "components": {"body": {"gravity_scale": 0}}}"#,
    )
    .steps(
        r#"{"tick": 60, "object": "Flag", "field": "/position", "near": [22, 45.07, 0], "within": 0.05},
        {"object": "Balloon", "field": "/position/1", "equals": 50},
        {"object": "Balloon", "side": "client", "component": "transform", "field": "/position/1", "near": 4.93, "within": 0.05},
        {"object": "Cart", "component": "transform", "field": "/position/0", "set": 30},
        {"object": "Balloon", "field": "/position/0", "near": 30, "within": 0.001}"#,
    );
}

fn v(x: f32, y: f32, z: f32) -> Vec3 {
    Vec3 { x, y, z }
}

#[test]
fn casts_see_a_change_at_once() {
    let mut server = Server::of(
        r#"{"name": "Wall", "transform": {"position": [20, 2, 0]}, "components": {"collider": {"size": [2, 4, 4], "layer": "wall"}}},
        {"name": "Mist", "transform": {"position": [15, 2, 0]}, "components": {"collider": {"trigger": true}}}"#,
    );
    let (world, from) = (server.world(), v(10.0, 2.0, 0.0));
    let (wall, upright) =
        (world.find("Wall").unwrap(), towbar::Quat { x: 0.0, y: 0.0, z: 0.0, w: 1.0 });
    let mut ray = |filter: Filter| {
        world.cast_ray(from, v(3.0, 0.0, 0.0), 50.0, &filter).unwrap().map(|hit| hit.distance)
    };
    assert_eq!(ray(Filter::default()), Some(9.0));
    assert_eq!(ray(Filter { triggers: true, ..Filter::default() }), Some(4.5));
    assert_eq!(ray(Filter { layers: vec!["ground".into()], ..Filter::default() }), None);
    assert_eq!(ray(Filter { except: Some(wall), ..Filter::default() }), None);

    world.teleport(wall, v(30.0, 2.0, 0.0), upright).unwrap();
    let (ball, all) =
        (Shape { kind: ShapeKind::Sphere, radius: 1.0, ..Shape::default() }, Filter::default());
    let hit =
        world.cast_shape(ball, (from, upright), v(1.0, 0.0, 0.0), 50.0, &all).unwrap().unwrap();
    let found = [hit.distance, hit.point.x, hit.normal.x];
    assert!(
        found.iter().zip([18.0, 29.0, -1.0]).all(|(found, wanted)| (found - wanted).abs() < 0.01),
        "{hit:?}"
    );
    let ground = world.find("Ground").unwrap();
    assert_eq!(
        world.overlapping(ball, (v(30.0, 0.5, 0.0), upright), &all).unwrap(),
        [wall, ground]
    );
}

#[test]
fn a_character_takes_a_step_and_stops_at_a_wall() {
    let mut server = Server::of(
        r#"{"name": "Walker", "transform": {"position": [10, 1.02, 0]},
            "components": {"body": {"kind": "kinematic"}, "collider": {"shape": "capsule"}, "character": {}}},
        {"name": "Step", "transform": {"position": [17, 0.1, 0]}, "components": {"collider": {"size": [10, 0.2, 8]}}},
        {"name": "Wall", "transform": {"position": [16, 2, 0]}, "components": {"collider": {"size": [1, 4, 8]}}}"#,
    );
    let walker = server.world().find("Walker").unwrap();
    let mut last = None;
    for _ in 0..200 {
        last = server.world().walk(walker, v(0.05, -0.05, 0.0)).ok();
        server.tick(1);
    }
    let (last, at) = (last.unwrap(), server.world().transform(walker).unwrap().position);
    assert!(
        last.grounded && last.touched.contains(&server.world().find("Wall").unwrap()),
        "{last:?} {at:?}"
    );
    assert!((at.x - 15.0).abs() < 0.03 && (at.y - 1.2).abs() < 0.03, "{at:?}");
}

#[test]
fn a_push_pays_for_weighing_a_body_of_many_colliders() {
    let fuel = |children: usize| {
        let child = r#"{"name": "C", "parent": "H", "components": {"collider": {}}},"#;
        let level = Mods::with_level(
            &(r#"{"name": "H", "components": {"body": {}}},"#.to_owned() + &child.repeat(children)),
        );
        let pusher = r#"(module (import "world" "Object.find" (func $find (param i32 i32 i32) (result i32)))
            (import "world" "Body.add_torque" (func $push (param i64 i32) (result i32)))
            (memory 1) (data (i32.const 0) "H")
            (func (export "server_tick") (param f32)
              (drop (call $find (i32.const 0) (i32.const 1) (i32.const 8)))
              (drop (call $push (i64.load (i32.const 8)) (i32.const 16)))))"#;
        level.write("m/m.wat", pusher).run("m", 1).mods[0].status.fuel_used
    };
    assert_eq!(fuel(101) - fuel(1), 100 * 20);
}
