//! Reloading a mod in a game that is running.

use serde_json::Value;
use towbar::catalog::Plan;
use towbar::{Prepared, Side};
use towbar_fixtures::ModFolder;
use towbar_harness::{Game, Session, Setup};
use towbar_lab::{BACKENDS, plan_on};
use towbar_sandbox::Sandbox;

use crate::support::{Scratch, built};

fn start(plan: &Plan, level: Option<&str>, avatar: Option<&str>) -> Session<Sandbox> {
    let mut setup = Setup::default();
    (setup.level, setup.avatar) = (level.map(String::from), avatar.map(String::from));
    Session::start(&Prepared::with_options(plan, Sandbox::api(), Sandbox::options()), &setup)
        .unwrap()
}

fn reload(game: &mut Session<Sandbox>, plan: &Plan) -> Result<(), String> {
    game.reload(&game.prepared().next(plan)).map_err(|error| error.to_string())
}

fn tick(game: &mut Session<Sandbox>, ticks: u32) -> String {
    (0..ticks).for_each(|_| game.tick().unwrap());
    game.with_game(Side::Server, |game| game.world_hash())
}

fn component(game: &mut Session<Sandbox>, object: &str, name: &str) -> Value {
    game.describe(Side::Server, object).unwrap()["components"][name].take()
}

#[test]
fn the_jetpack_keeps_its_thrust_in_mid_air_and_flies_on_with_more_power() {
    let scratch = Scratch::new();
    let manifest = scratch.copy(&built("mods/flyingscout")).read("flyingscout/mod.json");
    for backend in BACKENDS {
        let plan = || plan_on(backend, &[&scratch.path("flyingscout")]);
        scratch.write("flyingscout/mod.json", &manifest);
        let mut games = [(); 2].map(|()| start(&plan(), None, Some("Vehicles/FlyingScout")));
        for game in &mut games {
            game.hold(&["vehicle.mod"]).unwrap();
            tick(game, 90);
        }
        scratch.write(
            "flyingscout/mod.json",
            manifest.replace(r#""default": 1.0"#, r#""default": 2.0"#),
        );
        reload(&mut games[1], &plan()).unwrap();
        assert_eq!(component(&mut games[1], "Player", "flyingscout.jetpack")["thrust"], 1.0);
        let [before, after] = games.map(|mut game| {
            tick(&mut game, 30);
            game.describe(Side::Server, "Player").unwrap()["position"][1].as_f64().unwrap()
        });
        assert!(before > 3.0 && after > before + 1.0, "{before}, {after}");
    }
}
