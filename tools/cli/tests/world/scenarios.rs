//! `towbar test`, and `cargo test` in a mod.

use serde_json::json;
use towbar_fixtures::ModFolder;
use xtask::shell::root;

use crate::support::{Ran, Scratch, built};

#[test]
fn every_example_passes_its_scenarios_on_each_back_end() {
    let scratch = Scratch::new();
    built("mods/neighbours");
    for (id, runs) in [
        ("flyingscout", 3),
        ("ringrace", 6),
        ("fpcamera", 3),
        ("horde", 3),
        ("truck", 2),
        ("doors", 1),
        ("swarm", 3),
        ("courier", 6),
        ("bakery", 2),
    ] {
        let path = built(&format!("mods/{id}"));
        scratch
            .towbar(&format!("test {} --native", path.display()))
            .expect(0)
            .says(&format!("{runs} passed, 0 failed"));
    }
    let ran = scratch.towbar(&format!("test {} --only TOWER", built("mods/ringrace").display()));
    ran.expect(0).says("2 passed").says("note: native code is left out; add --native");
}

#[test]
fn the_camera_stays_before_a_wall_that_is_a_mesh() {
    use towbar_fixtures::gltf::{block, glb_of};
    let camera_is =
        |expected: &str| format!(r#"{{"tick": 60, "stage": "camera/position/2", {expected}}}"#);
    Scratch::with_level("").steps(&camera_is(r#""above": 5"#));
    let wall = r#"{"name": "Wall", "components": {"collider": {"shape": "mesh", "mesh": "m_res/Wall.glb"}}}"#;
    let scratch = Scratch::with_level(wall);
    scratch
        .resource("Wall.glb", glb_of(block([-9.0, 0.0, 4.0], [9.0, 9.0, 4.5])))
        .steps(&camera_is(r#""below": 3.8"#));
}

#[test]
fn a_rust_mod_is_tested_with_plain_cargo() {
    let scratch = Scratch::new();
    built("mods/ringrace");
    // A copy, since other tests build the projects meanwhile.
    for id in ["flyingscout", "ringrace"] {
        for entry in walkdir::WalkDir::new(root().join("mods").join(id))
            .into_iter()
            .filter_entry(|it| it.file_name() != "target")
        {
            let path = entry.unwrap().into_path();
            let relative = path.strip_prefix(root().join("mods")).unwrap().to_str().unwrap();
            if path.is_file() {
                scratch.write(relative, std::fs::read(&path).unwrap());
            }
        }
    }
    let mut cargo = scratch.command(env!("CARGO"));
    Ran::of(cargo.arg("test").current_dir(scratch.path("ringrace")))
        .expect(0)
        .says("the_first_lap_begins_at_the_line ... ok");
}

#[test]
fn a_failure_shows_the_tick_what_was_expected_and_what_was_there() {
    let scratch = Scratch::with_level(
        r#"{"name": "It", "components": {"timer": {"seconds": 0, "repeats": true}}}"#,
    );
    let ran = scratch.try_steps(
        r#"{"tick": 3, "object": "It", "component": "timer", "field": "repeats", "equals": false},
        {"object": "It", "component": "body", "field": "/mass", "above": 1},
        {"tick": 5, "signal": "timeout", "object": "It", "count": 1},
        {"object": "Nobody", "exists": true},
        {"log": "hello"},
        {"press": "vehicle.forwards"}"#,
    );
    insta::assert_snapshot!(ran.expect(1).stdout);
    let failure =
        scratch.towbar("test m --json").expect(1).json()["results"][0]["failures"][0].take();
    assert_eq!(json!([failure["tick"], failure["found"]]), json!([3, "true"]));
}

#[test]
fn a_stopped_mod_or_an_unexpected_error_fails_a_scenario() {
    let scratch = Scratch::with_level(
        r#"{"name": "It", "components": {"rusting.script": {"module": "m_res/none.wat"}}}"#,
    );
    let check = r#"{"tick": 2, "object": "It", "exists": true}"#;
    scratch.try_steps(check).expect(1).says("expected no error in the log");
    scratch.steps(r#"{"tick": 2, "log": "none.wat stopped"}"#);
    scratch.level("").wat("m", r#"(func (export "client_tick") (param f32) unreachable)"#);
    scratch
        .try_steps(r#"{"tick": 2, "object": "Player", "exists": true}"#)
        .expect(1)
        .says("at tick 1: expected m to run");
}

#[test]
fn a_scenario_that_cannot_mean_anything_is_refused() {
    let scratch = Scratch::with_level("");
    scratch.towbar("test m").expect(2).says("m has no scenarios");
    let cases = [
        (r#"{"press": "W"}"#, "it checks nothing"),
        (r#"{"object": "Player"}"#, "needs `set`, `equals`"),
        (r#"{"object": "Player", "near": 1}"#, "`near` needs a `within`"),
        (r#"{"press": "W", "log": "x"}"#, "`log` has no meaning in this step"),
        (r#"{"object": "Player", "equal": 1}"#, "unknown field `equal`"),
        (r#"{"tick": 1000000000, "log": "x"}"#, "216000"),
    ];
    for (step, cause) in cases {
        scratch.try_steps(step).expect(1).says(cause);
    }
    scratch
        .manifest("m", r#""dependencies": {"gone": "*"},"#)
        .towbar("test m")
        .expect(2)
        .says("name its folder with --with");
}

#[test]
fn a_count_may_be_written_with_a_decimal_point() {
    let scratch = Scratch::with_level("");
    scratch.steps(r#"{"tick": 2.0, "log": "nothing says this", "since": 1.0, "count": 0.0}"#);
    scratch.try_steps(r#"{"tick": 1.5, "log": "x"}"#).expect(1).says("1.5 is not a whole number");
}

#[test]
fn a_level_of_a_mod_with_a_broken_file_is_refused_with_that_cause() {
    let scratch = Scratch::with_level("");
    scratch.resource("blueprints/Bad.blueprint", r#"{"components": {"body": {"mas": 1}}}"#);
    let ran = scratch.try_steps(r#"{"object": "Player", "exists": true}"#);
    ran.says("belongs to m, which was stopped: ").says("`mas`");
}

#[test]
fn a_scenario_changes_a_setting_and_adds_a_player_whose_client_runs_the_mod() {
    let scratch = Scratch::with_level("");
    scratch.luau(
        "m",
        "return {
            setting_changed = function(name) print(name, settings.integer(name)) end,
            player_joined = function(avatar) print(avatar:player_name(), 'has joined') end,
            player_left = function() print('one has left') end,
            enter = function() if instance.side() == 'client' then messages.send('hello', '', 'reliable') end end,
            message_received = function(_, _, sender) print(sender:player_name(), 'says hello') end,
        }",
    );
    scratch.manifest("m", r#""settings": {"laps": {"type": "integer", "default": 3}},"#);
    scratch.steps(
        r#"{"tick": 2, "join": "Bo"},
           {"tick": 5, "log": "Bo has joined", "side": "server", "count": 1},
           {"log": "Bo says hello", "count": 1},
           {"press": "vehicle.forward", "player": "Bo"},
           {"tick": 90, "object": "Player", "field": "/velocity/2", "near": 0, "within": 0.1},
           {"object": "Player 2", "player": "Bo", "field": "/position/2", "below": -3},
           {"setting": "m.laps", "set": 5},
           {"log": "laps 5", "count": 3},
           {"save_and_load": true},
           {"tick": 95, "leave": "Bo"},
           {"tick": 97, "log": "one has left", "side": "server", "since": 95, "count": 1}"#,
    );
    for step in [
        r#""leave": "Cy""#,
        r#""setting": "laps", "set": "many""#,
        r#""press": "x", "player": "Cy""#,
    ] {
        scratch.try_steps(&format!(r#"{{{step}}}, {{"log": "x", "count": 0}}"#)).expect(1);
    }
}

/// `m` puts each player in a vehicle of its own, as they join.
fn dealer() -> Scratch {
    let scratch = Scratch::with_level("");
    scratch.luau(
        "m",
        "return { player_joined = function(avatar)
            local function buy(name)
                avatar:hand_over(Blueprint.load('Vehicles/Scout'):spawn(name, vector.create(20 * #Object.avatars(), 1, 0)))
            end
            if avatar:player_id() == 'local' then Object.find('Player'):add_class('first') return end
            print(pcall(avatar.hand_over, avatar, Object.avatars()[1]))
            buy('Van')
        end, server_tick = function()
            if time.tick() == 60 then
                Object.find('Player'):hand_over(Blueprint.load('Vehicles/Scout'):spawn('Truck', vector.create(-20, 1, 0)))
            end
        end }",
    );
    scratch.manifest("m", r#""capabilities": ["spawn"],"#);
    scratch
}

#[test]
fn a_mod_gives_players_other_vehicles() {
    dealer().steps(
        r#"{"press": "vehicle.forward"},
           {"tick": 10, "join": "Bo"},
           {"tick": 12, "log": "`Player` is another player's avatar", "count": 1},
           {"press": "vehicle.forward", "player": "Bo"},
           {"tick": 59, "object": "Player", "field": "/velocity/2", "below": -1},
           {"tick": 180, "object": "Van", "field": "/velocity/2", "below": -5},
           {"object": "Player 2", "field": "/velocity/2", "near": 0, "within": 0.2},
           {"object": "Player", "field": "/velocity/2", "near": 0, "within": 0.2},
           {"leave": "Bo"},
           {"save_and_load": true},
           {"press": "vehicle.forward"},
           {"tick": 240, "object": "Truck", "field": "/velocity/2", "below": -8}"#,
    );
}

#[test]
fn a_player_keeps_their_id_and_gets_an_avatar_back_when_its_mod_goes() {
    let scratch = dealer();
    scratch.luau(
        "watcher",
        "local function tell(what) return function(it) print(what, it:name(), it:player_id()) end end
        return { player_joined = tell('joined'), player_left = tell('left') }",
    );
    let level = "--level m_res/levels/L.scene";
    let bought = scratch.towbar(&format!("run m watcher {level} --ticks 70 --save shop"));
    bought.expect(0).says("left Player local").says("joined Truck local");
    scratch.towbar("run watcher --load shop --ticks 2").expect(0).says("joined Player local");
}
