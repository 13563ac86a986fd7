//! Files that are passed on: what they give away, and what they can do to whoever opens them.

use std::fs;
use std::io::Read;

use flate2::bufread::DeflateDecoder;
use rmpv::Value as Packed;
use towbar::catalog::{Saves, sealed};
use towbar_fixtures::ModFolder;

use super::watched;
use crate::support::{Ran, Scratch, TOWBAR, built};

fn field<'a>(map: &'a mut Packed, name: &str) -> &'a mut Packed {
    let Packed::Map(entries) = map else { panic!("{map}") };
    &mut entries.iter_mut().find(|it| it.0.as_str() == Some(name)).unwrap().1
}

fn holds(bytes: &[u8], words: &str) -> bool {
    bytes.windows(words.len()).any(|it| it == words.as_bytes())
}

/// The bytes, and all that is compressed anywhere in them, to this depth.
fn unpacked(bytes: &[u8], depth: u32) -> Vec<u8> {
    let inflated = (0..bytes.len()).filter(|_| depth > 0).filter_map(|at| {
        let mut inner = Vec::new();
        DeflateDecoder::new(&bytes[at..]).read_to_end(&mut inner).ok().filter(|&size| size > 64)?;
        Some(unpacked(&inner, depth - 1))
    });
    [bytes.to_vec()].into_iter().chain(inflated).flatten().collect()
}

#[test]
fn no_file_for_sharing_names_the_players_folders() {
    let scratch = Scratch::new();
    let (own, home) = (scratch.path("Lovelace"), scratch.path("Lovelace/game"));
    let towbar = |arguments: &str| {
        let mut command = scratch.command(TOWBAR);
        command.args(arguments.split(' ')).env("HOME", &own).env("USERPROFILE", &own);
        Ran::of(command.env("TOWBAR_HOME", &home))
    };
    scratch.talker("talker").diarist("fragile", 2, "").wat("broken", "(unfinished");
    scratch.write("Lovelace/loose/mod.json", r#"{"version": "1"}"#);
    towbar("mods install talker fragile broken");
    towbar("run --ticks 1 --save s").expect(1);
    towbar("run --load s --ticks 5 --record a.replay --save s --trace a.json").expect(1);
    towbar(&format!("run {} --ticks 5 --record b.replay", own.join("loose").display())).expect(0);
    towbar("profile export default --out profile.json").expect(0);
    for file in ["a.replay", "b.replay", "a.json", "profile.json", "Lovelace/game/saves/s.save"] {
        let bytes = unpacked(&fs::read(scratch.path(file)).unwrap(), 2);
        assert!(holds(&bytes, if file == "b.replay" { "loose" } else { "talker" }), "{file}");
        assert!(!holds(&bytes, "Lovelace"), "{file}");
    }
    for replay in ["a.replay", "b.replay"] {
        towbar(&format!("replay {replay}")).says("The world is as it was recorded");
    }
    // Whoever gets it has another home, and the mods beside it.
    scratch.towbar("replay a.replay").says("The world is as it was recorded");
}

#[test]
fn no_built_mod_names_its_authors_folders() {
    let folders = [xtask::shell::root().to_owned(), std::env::home_dir().unwrap()];
    for project in ["flyingscout", "speedometer", "swarm", "zigscout"] {
        for file in
            built(&format!("mods/{project}")).read_dir().unwrap().map(|it| it.unwrap().path())
        {
            let bytes = fs::read(&file).unwrap_or_default();
            let is_named = folders.iter().any(|it| holds(&bytes, &it.join("").to_string_lossy()));
            assert!(!is_named, "{}", file.display());
        }
    }
}

/// The solver trusts its state, so only what this home has signed may reach it.
#[test]
fn a_forged_state_of_the_solver_is_never_used() {
    let scratch = Scratch::new();
    let game = "--level sandbox_res/levels/Playground.scene --hold vehicle.forward";
    watched(&scratch, &format!("{game} --ticks 30 --save a"), "Player");
    let (saves, mut random) = (Saves::in_home(scratch.path("home")), fastrand::Rng::with_seed(7));
    let forged = (0..4).map(|_| {
        let mut save: Packed = saves.read("a").unwrap();
        let part = field(field(&mut save, "server"), "game");
        let mut world: Packed = sealed::WORLD.unpack(part.as_slice().unwrap()).unwrap();
        let Packed::Binary(solver) = field(field(&mut world, "physics"), "solver") else {
            panic!()
        };
        for _ in 0..50 {
            let at = random.usize(..solver.len());
            solver[at] = random.u8(..128);
        }
        *part = sealed::WORLD.pack(&world).unwrap().into();
        saves.write("b", &save).unwrap();
        watched(&scratch, "--hold vehicle.forward --load b --ticks 10", "Player")["position"].take()
    });
    let forged = Vec::from_iter(forged);
    fs::remove_dir_all(scratch.path("home/keys")).unwrap();
    let foreign = watched(&scratch, "--hold vehicle.forward --load a --ticks 10", "Player");
    assert_eq!(forged, vec![foreign["position"].clone(); 4]);
}
