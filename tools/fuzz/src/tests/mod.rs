//! Each target on its seeds and on seeded changes to them, and what fuzzing has found.

use fastrand::Rng;

use crate::TARGETS;

const CASES: usize = 30;

#[test]
fn no_seeded_input_breaks_a_target() {
    let mut random = Rng::with_seed(10);
    for target in &TARGETS {
        let seeds = (target.seeds)();
        for case in 0..CASES {
            println!("{} {case}", target.name);
            let mut below = |bound: usize| random.usize(..bound);
            let mut input = seeds[below(seeds.len())].clone();
            for _ in 0..below(3) {
                let at = below(input.len());
                input[at] = below(128) as u8;
            }
            (target.run)(&input);
        }
    }
}

#[test]
fn the_seeds_of_a_state_load_and_half_of_one_is_refused() {
    let said = |data| Vec::from_iter(crate::luau::load_state(data).into_iter().map(|it| it.text));
    for seed in &crate::luau::states() {
        assert_eq!(said(seed), ["walked"]);
        assert_ne!(said(&seed[..seed.len() / 2]), ["walked"]);
    }
}

#[test]
fn a_game_answers_each_request_of_the_seed() {
    let replies = crate::driving::replies_to(&crate::driving::conversations()[1]).unwrap();
    // The game lacks input, a hash and a description.
    let refusals = replies.iter().filter(|it| it.contains(r#""Err""#));
    assert_eq!((replies.len(), refusals.count()), (12, 3), "{replies:#?}");
}

#[test]
fn an_error_in_an_idl_file_quotes_it_as_text() {
    for active in ['\u{1b}', '\u{85}', '\u{9b}', '\u{2028}', '\u{202e}'] {
        crate::files::idl(format!("api a 1; {active} // {active}").as_bytes());
        crate::files::idl(
            format!("api a 1; /// {active}\nconst A: string = \"{active}\";").as_bytes(),
        );
    }
}

#[test]
fn a_save_without_its_player_is_refused() {
    let mut tree = crate::stored::SAVES[0].clone();
    *crate::editing::at(&mut tree, "server/game/players/seats/0/presence").unwrap() =
        rmpv::Value::Nil;
    let refusal = crate::stored::load(tree).err().unwrap();
    assert!(refusal.message().contains("its player is not in it"), "{refusal}");
}

#[test]
fn a_save_whose_solver_is_of_another_world_goes_on_from_its_fields() {
    use crate::editing::at;
    use crate::stored::{SAVES, SOLVER, load};

    let player = |tree| load(tree).unwrap().describe(towbar::Side::Server, "Player").unwrap();
    for solver in [at(&mut SAVES[1].clone(), SOLVER).unwrap().clone(), vec![7u8; 9].into()] {
        let mut tree = SAVES[0].clone();
        *at(&mut tree, SOLVER).unwrap() = solver;
        assert_eq!(player(tree.clone())["velocity"], player(SAVES[0].clone())["velocity"]);
        crate::game::play_on(load(tree).unwrap());
    }
}

#[test]
fn a_solver_that_has_a_body_in_the_wrong_island_does_not_end_the_game() {
    crate::stored::save(&[240, 31, 115, 240, 255, 255, 14, 255, 255, 46, 250, 115, 240, 102, 124]);
}

#[test]
fn a_solver_whose_rotation_has_a_length_does_not_end_the_game() {
    crate::stored::save(&[0xd0, 0xde, 0xf6, 0x0f, 0xef]);
}

#[test]
fn a_save_at_the_end_of_time_goes_on() {
    for tick in [i64::MAX as u64, u64::MAX] {
        let mut tree = crate::stored::SAVES[0].clone();
        for path in ["server/mods/tick", "client/mods/tick"] {
            *crate::editing::at(&mut tree, path).unwrap() = tick.into();
        }
        crate::game::play_on(crate::stored::load(tree).unwrap());
    }
}

#[test]
fn a_save_that_removes_a_parent_alone_leaves_no_orphan() {
    for side in ["server", "client"] {
        let mut tree = crate::stored::SAVES[1].clone();
        *crate::editing::at(&mut tree, &format!("{side}/game/life/doomed")).unwrap() =
            rmpv::Value::Array(vec![3.into()]);
        crate::game::play_on(crate::stored::load(tree).unwrap());
    }
}

#[test]
fn a_save_with_input_that_no_player_can_give_is_refused() {
    let cases = [
        ("client/game/input/own/next/actions/vehicle.forward/strength", "from 0 to 1"),
        ("client/game/input/own/now/actions/vehicle.forward/strength", "from 0 to 1"),
        ("client/game/input/given/vehicle.forward", "from 0 to 1"),
        ("client/game/input/own/next/mouse/0", "the mouse moves by a finite number"),
        ("server/game/players/seats/0/presence/input/now/mouse/1", "by a finite number"),
    ];
    for (path, cause) in cases {
        let mut tree = crate::stored::SAVES[0].clone();
        *crate::editing::at(&mut tree, path).unwrap() = f32::NAN.into();
        let refusal = crate::stored::load(tree).err().unwrap();
        assert!(refusal.message().contains(cause), "{refusal}");
    }
}
