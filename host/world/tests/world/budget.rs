//! Physics is paid for by the mod behind each body, and what is past its budget is held still.

use serde_json::json;
use towbar::{Level, PhysicsUse, Side};
use towbar_fixtures::{ModFolder, Mods, Server, Yard, entity};

fn prop(name: &str, blueprint: &str, position: [f32; 3]) -> String {
    json!({ "name": name, "blueprint": blueprint, "transform": { "position": position } })
        .to_string()
        + ","
}

fn use_of(server: &mut Server, id: &str) -> PhysicsUse {
    server.status(id).physics.unwrap_or_default()
}

fn heights(server: &mut Server, name: &str) -> Vec<f32> {
    let world = server.world();
    let all = world.objects().filter(|&it| world.name(it) == Some(name));
    all.map(|it| world.transform(it).unwrap().position.y).collect()
}

#[test]
fn a_crowd_in_one_place_is_let_go_a_few_at_a_time_and_none_falls_through_the_ground() {
    let mut server = Server::of(&prop("Barrel", "Props/Barrel", [0.0, 1.0, 0.0]).repeat(440));
    server.tick(1);
    let first = use_of(&mut server, "m");
    assert!(first.held > 420 && first.fuel_per_tick < 10_000_000, "{first:?}");
    let line = server.mods().take_log().remove(0);
    assert_eq!((line.level, line.mod_id.as_deref()), (Level::Warn, Some("m")));
    assert!(line.text.contains("budget of m, so `Barrel` (and 4"), "{}", line.text);
    server.tick(240);
    assert!(use_of(&mut server, "m").held < first.held);
    assert!(heights(&mut server, "Barrel").iter().all(|&height| height > 0.0));
}

/// Spawns 400 crates, and puts them all back on one spot in each of its first 30 ticks. Then it
/// spreads them out in the air.
const POOL: &str = r#"(module
  (import "world" "Blueprint.load" (func $load (param i32 i32 i32) (result i32)))
  (import "world" "Blueprint.spawn" (func $spawn (param i64 i32 i32 i32 i32) (result i32)))
  (import "world" "Object.teleport" (func $teleport (param i64 i32 i32) (result i32)))
  (memory (export "memory") 1) (global $tick (mut i32) (i32.const 0))
  (data (i32.const 0) "Props/Crate") (data (i32.const 60) "\00\00\80\3f")
  (func (export "enter") (param i32) (local $at i32)
    (f32.store (i32.const 68) (f32.const 5))
    (drop (call $load (i32.const 0) (i32.const 11) (i32.const 96)))
    (loop
      (drop (call $spawn (i64.load (i32.const 96)) (i32.const 0) (i32.const 5) (i32.const 64)
        (i32.add (local.get $at) (i32.const 128))))
      (br_if 0 (i32.lt_u (local.tee $at (i32.add (local.get $at) (i32.const 8))) (i32.const 3200)))))
  (func (export "server_tick") (param f32) (local $at i32)
    (global.set $tick (i32.add (global.get $tick) (i32.const 1)))
    (if (i32.gt_u (global.get $tick) (i32.const 31)) (then (return)))
    (loop
      (if (i32.eq (global.get $tick) (i32.const 31))
        (then (f32.store (i32.const 64) (f32.div (f32.convert_i32_u (local.get $at)) (f32.const 2)))))
      (drop (call $teleport (i64.load offset=128 (local.get $at)) (i32.const 64) (i32.const 48)))
      (br_if 0 (i32.lt_u (local.tee $at (i32.add (local.get $at) (i32.const 8))) (i32.const 3200))))))"#;

fn with_pool(entities: &str) -> Mods {
    let level = Mods::with_level(entities);
    level.manifest("pool", r#""capabilities": ["spawn"],"#).write("pool/pool.wat", POOL);
    level
}

#[test]
fn the_mod_that_spawned_a_crowd_pays_for_it_and_gets_it_back_when_there_is_room() {
    let mut server =
        Server::with(with_pool(&prop("Own", "Props/Crate", [-30.0, 3.0, 0.0])), "pool m");
    server.tick(30);
    let (pool, map) = (use_of(&mut server, "pool"), use_of(&mut server, "m"));
    assert!(pool.held > 350 && pool.fuel_per_tick < 10_000_000, "{pool:?}");
    assert!(map.held == 0 && (1..10_000).contains(&map.fuel_per_tick), "{map:?}");
    assert!(heights(&mut server, "Own")[0] < 2.0);
    server.tick(5);
    assert_eq!(use_of(&mut server, "pool").held, 0);
    server.tick(200);
    let heights = heights(&mut server, "Props");
    assert!(
        heights.len() == 400 && heights.iter().all(|it| (0.4..1.0).contains(it)),
        "{heights:?}"
    );
}

#[test]
fn an_honest_stack_of_ten_thousand_crates_is_not_held() {
    let at = |it: u16| [it % 50, it / 2500, it / 50 % 50].map(|along| f32::from(along) + 0.5);
    let mut server =
        Server::of(&String::from_iter((0..10_000).map(|it| prop("C", "Props/Crate", at(it)))));
    server.tick(2);
    assert_eq!((use_of(&mut server, "m").held, server.mods().take_log()), (0, Vec::new()));
}

#[test]
fn past_the_games_limit_the_newest_bodies_wait_in_the_air_until_the_oldest_rest() {
    let crates = (0..10u8).map(|it| prop("Crate", "Props/Crate", [f32::from(it) * 3.0, 2.0, 0.0]));
    let level = Mods::with_level(&String::from_iter(crates))
        .with_quota(&towbar_world::quotas::PHYSICS_FUEL, 13_000);
    let mut server = Server::with(level, "m");
    server.tick(10);
    let is_held = Vec::from_iter(heights(&mut server, "Crate").iter().map(|&height| height == 2.0));
    assert_eq!(is_held, [[false; 6].as_slice(), &[true; 4]].concat());
    server.tick(900);
    assert_eq!(use_of(&mut server, "m").held, 0);
    assert!(heights(&mut server, "Crate").iter().all(|height| (height - 0.5).abs() < 0.05));
}

#[test]
fn bodies_that_are_held_stay_so_in_a_save_and_lose_nothing() {
    let level = Mods::with_level(&prop("Crate", "Props/Crate", [0.0, 1.0, 0.0]).repeat(200));
    let mut game = level.start("m");
    game.tick().unwrap();
    let mut loaded = level.resume("m", &game.save().unwrap());
    let hashes = [&mut game, &mut loaded].map(|game| {
        (0..20).for_each(|_| game.tick().unwrap());
        game.with_game(Side::Server, |game| towbar_harness::Game::world_hash(game))
    });
    assert_eq!(hashes[0], hashes[1]);
}

#[test]
fn a_joint_takes_hold_again_when_its_body_is_let_go() {
    let crowd = prop("Crate", "Props/Crate", [0.0, 9.0, 0.0]).repeat(100);
    let hung =
        json!({ "body": {}, "collider": {}, "joint": { "kind": "ball", "anchor": [0, 2, 0] } });
    let mut server = Server::of(&(crowd + &entity("Lamp", [0.0, 9.0, 0.0], hung)));
    server.tick(600);
    assert_eq!(use_of(&mut server, "m").held, 0);
    assert!(heights(&mut server, "Lamp")[0] > 8.9);
}

#[test]
fn a_world_without_physics_runs_scenes_and_refuses_bodies() {
    let mods = Mods::<Yard<false>>::for_game(&entity("A", [0.0, 5.0, 0.0], json!({})));
    let mut game = mods.start("m");
    (0..5).for_each(|_| game.tick().unwrap());
    assert_eq!(game.describe(Side::Client, "A").unwrap()["position"], json!([0.0, 5.0, 0.0]));
    let refusal = mods.level(&entity("A", [0.0; 3], json!({ "body": {} }))).refusal("m");
    assert!(refusal.contains("no component `body`"));
}
