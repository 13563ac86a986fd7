//! An API that changes, and the mods that were built before it did.

use std::path::{Path, PathBuf};

use towbar::{Backend, Host, Prepared, Side};
use towbar_fixtures::ModFolder;
use towbar_lab::{Lab, lab, plan_on, play};

use crate::support::projects::{C, LANGUAGES, RUST, lab_game};
use crate::support::{Ran, Scratch};

/// The lab as it was. Since then it has gained much, and all of this has moved.
const VERSION_1: &str = "api lab 1;
    hooks { fn vote(turn: u32) -> bool; fn on_signal(number: u32); }
    class Thing { property name: string; static fn make(name: string) -> Thing; }
    module bench { fn signal(number: u32); }";

const VOTERS: [&str; 4] = [
    "use towbar::prelude::*;\n#[derive(Default)]\nstruct It;\n#[export]\nimpl Mod for It {}\n#[export]\nimpl LabHooks for It {
     fn vote(&mut self, _: u32) -> Result<bool> { Ok(Thing::make(\"yes\")?.name()?.len() == 3) } }",
    "#include <towbar.h>\nstatic tb_status vote(TB_UNUSED uint32_t turn, bool *out) { lab_Thing it; tb_str name;
     TB_TRY(lab_Thing_make(tb_text(\"yes\"), &it)); TB_TRY(lab_Thing_name(it, &name)); *out = name.size == 3; return TB_OK; }
     TB_HOOK(lab_Hook_vote, vote);",
    "#include <towbar.hpp>\nstruct It { towbar::Result<bool> vote(uint32_t) {
     return towbar::lab::Thing::make(\"yes\")->name()->size() == 3; } };\nTOWBAR_HOOK(It, lab, vote);",
    "const towbar = @import(\"towbar\");\npub fn vote(_: u32) !bool {
     return (try (try towbar.lab.Thing.make(\"yes\")).name(towbar.scratch())).len == 3; }",
];

fn game(scratch: &Scratch, idl: &str) -> PathBuf {
    scratch
        .write("old/lab.idl", idl)
        .write("old/game.json", r#"{ "id": "lab", "idl": "lab.idl" }"#);
    scratch.path("old/game.json")
}

/// What comes after them is the lab's own use of its channels.
fn votes(voter: &Path, backend: Backend) -> Vec<String> {
    play(&[voter], backend).trace.into_iter().take_while(|it| !it.starts_with("spot")).collect()
}

fn todays_idl() -> String {
    std::fs::read_to_string(xtask::shell::root().join("tools/lab/lab.idl")).unwrap()
}

#[test]
fn a_mod_of_version_1_runs_unchanged_on_version_2() {
    for (language, code) in LANGUAGES.into_iter().zip(VOTERS) {
        let scratch = Scratch::new();
        let path = scratch.build("voter", language, Some(&game(&scratch, VERSION_1)), code);
        for backend in towbar_lab::BACKENDS {
            assert_eq!(votes(&path, backend), ["vote: 1"; 3], "{}", language.name);
        }
    }
}

#[test]
fn rust_projects_that_share_a_target_folder_each_get_their_own_bindings() {
    let scratch = Scratch::new();
    let [old, new] = [game(&scratch, VERSION_1), lab_game()];
    scratch.build("newer", RUST, Some(&new), &VOTERS[0].replace("Ok(", "echo::bool("));
    scratch.build("older", RUST, Some(&old), VOTERS[0]);
    scratch.write("projects/newer/src/lib.rs", VOTERS[0].replace("Ok(", " echo::bool("));
    scratch.towbar_for(Some(&new), "build projects/newer").expect(0);
}

#[test]
fn a_missing_or_changed_function_is_refused_by_name() {
    for (function, cause) in [("whistle", "unknown"), ("signal", "has changed")] {
        let scratch = Scratch::new();
        let game =
            game(&scratch, &format!("api lab 1; module bench {{ fn {function}(number: i32); }}"));
        let code = format!(
            "#include <towbar.h>\nstatic tb_status start(void) {{ return lab_Bench_{function}(1); }}
            TB_HOOK(core_Hook_start, start);"
        );
        let path = scratch.build("caller", C, Some(&game), &code);
        for backend in towbar_lab::BACKENDS {
            let refusal = &play(&[&path], backend).trace[0];
            assert!(
                refusal.contains(&format!("lab.bench.{function}")) && refusal.contains(cause),
                "{refusal}"
            );
        }
    }
}

#[test]
fn diff_tells_safe_from_breaking_and_names_the_mods_that_break() {
    let scratch = Scratch::new();
    let game = game(&scratch, VERSION_1);
    scratch.build("voter", C, Some(&game), VOTERS[1]);
    scratch.talker("bystander").write("new.idl", todays_idl());
    scratch.towbar("idl diff old/lab.idl new.idl voter").expect(0).says("safe");

    scratch.write("new.idl", todays_idl().replace("make(name: string)", "make(name: bytes)"));
    let ran = scratch.towbar("idl diff old/lab.idl new.idl voter bystander");
    ran.expect(1).says("voter would break: lab.Thing.make").says("bystander keeps working");
}

#[test]
fn an_author_needs_only_the_games_sdk() {
    let scratch = Scratch::new();
    scratch.towbar_for(Some(&game(&scratch, VERSION_1)), "sdk --out kit").expect(0);
    std::fs::remove_dir_all(scratch.path("old")).unwrap();
    let with_kit = |arguments: &[&str]| {
        let mut command = scratch.command(scratch.path("kit/bin/towbar"));
        Ran::of(command.args(arguments).args(["--game", "kit"])).expect(0);
    };
    with_kit(&["new", "kitted", "--lang", "rust"]);
    scratch.write(&format!("kitted/{}", RUST.source), VOTERS[0]);
    with_kit(&["build", "kitted"]);
    assert_eq!(votes(&scratch.path("kitted/build/kitted"), Backend::Wamr), ["vote: 1"; 3]);
}

/// The lab before its functions, its event and its variant grew.
const BEFORE_GROWTH: &str = "api lab 1; use core;
    class Thing { static fn make(name: string) -> Thing; }
    variant Target { nothing }
    module bench { fn greet(name: string, times: u32 = 2) -> string; }
    module echo { fn target(value: Target) -> Target; }
    hooks { fn aim(target: Target); }
    event damage(target: Thing, mut amount: i32, mut tags: list<string>);";

const ELDERS: [&str; 4] = [
    "use towbar::prelude::*;\n#[derive(Default)]\nstruct It;\n#[export]\nimpl Mod for It {}\n#[export]\nimpl LabHooks for It {
     fn aim(&mut self, target: Target) -> Result<()> { echo::target(&target).map(drop) }
     fn damage(&mut self, it: &mut DamageEvent) -> Result<()> { it.tags[0] = bench::greet(\"old\")?; Ok(()) } }",
    "#include <towbar.h>\nstatic tb_status aim(lab_Target it) { return lab_Echo_target(it, &it); }\nTB_HOOK(lab_Hook_aim, aim);
     static tb_status damage(lab_DamageEvent *it) { static tb_str tag; it->tags.data = &tag; return lab_Bench_greet(tb_text(\"old\"), &tag); }
     TB_HOOK(lab_Hook_damage, damage);",
    "#include <towbar.hpp>\nusing namespace towbar::lab;\nstruct It { towbar::Result<> aim(const Target &it) { (void)echo::target(it); return {}; }
     towbar::Result<> damage(DamageEvent &it) { it.tags[0] = *bench::greet(\"old\"); return {}; } };
     TOWBAR_HOOK(It, lab, aim);\nTOWBAR_HOOK(It, lab, damage);",
    "const towbar = @import(\"towbar\");\nconst lab = towbar.lab;\nvar tags: [1][]const u8 = undefined;
     pub fn aim(it: lab.Target) !void { _ = try lab.echo.target(towbar.scratch(), it); }
     pub fn damage(it: *lab.DamageEvent) !void { tags[0] = try lab.bench.greet(towbar.scratch(), \"old\"); it.tags = &tags; }",
];

#[test]
fn a_mod_from_before_parameters_and_cases_were_added_runs_unchanged() {
    for (language, code) in LANGUAGES.into_iter().zip(ELDERS) {
        let scratch = Scratch::new();
        let path = scratch.build("elder", language, Some(&game(&scratch, BEFORE_GROWTH)), code);
        scratch
            .write("new.idl", todays_idl())
            .towbar("idl diff old/lab.idl new.idl elder")
            .expect(0);
        for backend in towbar_lab::BACKENDS {
            let prepared = Prepared::new(&plan_on(backend, &[&path]), lab::api());
            assert_eq!(prepared.mods()[0].skipped(), None);
            let (mut game, mut mods) = (Lab::default(), Host::new(Side::Server, &prepared));
            mods.start(&mut game);
            mods.emit(
                &mut game,
                &lab::hooks::Aim { target: lab::Target::Named("new".into()), is_sure: true },
            );
            let mut damage = lab::DamageEvent::new(game.make("x"), 3, vec![String::new()], true);
            mods.send(&mut game, &mut damage);
            let seen = [game.notes, damage.tags].concat();
            assert_eq!(
                seen,
                ["got Named(\"new\")", "old 2 ! 5"],
                "{} on {backend}: {:?}",
                language.name,
                mods.take_log()
            );
        }
    }
}
