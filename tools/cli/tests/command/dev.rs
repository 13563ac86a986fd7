//! `towbar dev`, while its author saves files.

use std::io::{BufRead, BufReader, Lines, PipeReader};
use std::process::Child;

use towbar_fixtures::ModFolder;

use crate::support::projects::{C, ticking};
use crate::support::{Scratch, TOWBAR};

struct Dev(Child, Lines<BufReader<PipeReader>>);

impl Dev {
    fn start(scratch: &Scratch, arguments: &str) -> Self {
        let (printed, out) = std::io::pipe().unwrap();
        let mut command = scratch.command(TOWBAR);
        command.args(arguments.split(' ')).stderr(out.try_clone().unwrap()).stdout(out);
        Self(command.spawn().unwrap(), BufReader::new(printed).lines())
    }

    /// What it has printed up to these words. Each run ends by itself, so this cannot hang.
    #[track_caller]
    fn until(&mut self, words: &str) -> String {
        let mut said = String::new();
        for line in self.1.by_ref().map(Result::unwrap) {
            said += &format!("{line}\n");
            if line.contains(words) {
                return said;
            }
        }
        panic!(
            "expected `{words}` in:\n{}",
            &said[said.floor_char_boundary(said.len().saturating_sub(3000))..]
        );
    }
}

impl Drop for Dev {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).unwrap();
    }
}

#[test]
fn each_good_build_is_loaded_and_a_bad_one_is_shown_while_the_last_runs_on() {
    for flags in ["", " --native"] {
        let scratch = Scratch::new();
        let says = |word: &str| ticking(C, &format!(r#"tb_info("{word}");"#));
        scratch.towbar("new it --lang c").expect(0);
        scratch.write("it/src/mod.c", says("first"));
        let mut dev = Dev::start(&scratch, &format!("dev it --ticks 18000{flags}"));
        dev.until("first");
        scratch.towbar("dev it").expect(2).says("running on this project already");

        scratch.write("it/src/mod.c", says("second"));
        dev.until("Reloaded before tick");
        assert!(!dev.until("second").contains("first"));

        let trapping =
            "static tb_status start(void) { __builtin_trap(); } TB_HOOK(core_Hook_start, start);";
        for (file, text, cause) in [
            ("src/mod.c", says("third") + "oops", "did not compile"),
            ("src/mod.c", says("third") + trapping, "in start on the server"),
            ("mod.json", "{".into(), "mod.json"),
        ] {
            scratch.write(&format!("it/{file}"), text);
            let said = dev.until("The last good build keeps running");
            assert!(said.contains(cause) && !said.contains("] third"), "{said}");
            dev.until("] second");
        }
    }
}

#[test]
fn a_script_is_reloaded_with_its_state() {
    let scratch = Scratch::new();
    let says = |word: &str| {
        format!(
            "return {{ server_tick = function() state.first = state.first or '{word}' print(state.first, require('./lib/word')) end }}"
        )
    };
    scratch.towbar("new it --lang luau").expect(0);
    scratch.write("it/it.luau", says("old")).write("it/lib/word.luau", "return 'one'");
    let mut dev = Dev::start(&scratch, "dev it --ticks 18000");
    dev.until("old one");
    scratch.write("it/it.luau", says("new") + " oops(");
    assert!(dev.until("keeps running").contains("it/it.luau:1:"));
    scratch.write("it/it.luau", says("new")).write("it/lib/word.luau", "return 'two'");
    dev.until("old two");
}

#[test]
fn a_file_that_fails_keeps_its_last_good_value_and_a_setting_follows_the_profile() {
    let scratch = Scratch::new();
    let mass = |mass: &str| {
        let patch = format!(r#"{{"components": {{"body": {{"mass": {mass}}}}}}}"#);
        scratch.write("it/it_res/patches/Vehicles/Scout.patch", patch);
    };
    scratch.diarist("it", 0, "").towbar("mods install it").expect(0);
    mass("111");
    let mut dev = Dev::start(&scratch, "dev it --ticks 18000 --watch Player");
    dev.until(r#""mass":111"#);
    mass("222");
    dev.until(r#""mass":222"#);
    mass("-1");
    assert!(dev.until("keeps running").contains("Scout.patch"));
    dev.until(r#""mass":222"#);
    scratch.towbar("mods set it word fancy").expect(0);
    assert!(!dev.until("fancy").contains("bye"));
}

#[cfg(unix)]
#[test]
fn another_game_is_launched_and_told_of_each_build() {
    let game = r#"for build in 1 2; do
          for _ in $(seq 3000); do grep -q "\"build\": $build" "$TOWBAR_DEV" && break; sleep 0.1; done
          cat "$(grep -o '/.*/it' "$TOWBAR_DEV")/mod.json"; echo
          error=null; [ $build = 2 ] && error='"no room"'
          echo "{\"build\": $build, \"error\": $error}" > "$TOWBAR_DEV.answer"
        done"#;
    let scratch = Scratch::new();
    scratch.talker("it").write("game.sh", game).write("bare.idl", "api bare 1; use core;");
    scratch.write("game.json", r#"{"id": "bare", "idl": "bare.idl", "launch": ["sh", "game.sh"]}"#);
    let mut dev = Dev::start(&scratch, "dev it --game game.json");
    dev.until("The game has loaded the new build");
    scratch.manifest("it", r#""name": "Renamed","#);
    assert!(dev.until("error: no room").contains("Renamed"));
    dev.until("The game has ended");
}
