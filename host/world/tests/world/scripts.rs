//! Scripts on objects, as the Rusting engine has them, and what Towbar adds.

use towbar::catalog::Runtime;
use towbar::{FaultKind, ModStatus, Side};
use towbar_fixtures::{ModFolder, Mods, Playing, Yard};
use towbar_harness::Session;

const IMPORTS: &str = r#"
    (import "rusting" "log" (func $log (param i32 i32)))
    (import "rusting" "entity" (func $entity (result i64)))
    (import "rusting" "find" (func $find (param i32 i32) (result i64)))
    (import "rusting" "action" (func $action (param i32 i32) (result i32)))
    (import "rusting" "get" (func $get (param i64 i32 i32 i32 i32 i32 i32) (result i32)))
    (import "rusting" "set" (func $set (param i64 i32 i32 i32 i32 i32 i32) (result i32)))
    (import "rusting" "spawn" (func $spawn (param i32 i32 i32 i32 i32 i32) (result i64)))
    (import "rusting" "despawn" (func $despawn (param i64) (result i32)))
    (import "rusting" "emit" (func $emit (param i64 i32 i32 i32 i32) (result i32)))
    (import "rusting" "read" (func $read (param i32 i32 i32 i32) (result i32)))
    (memory (export "memory") 1)
    (func $show (param $number i32) (local $size i32)
      (local.set $size (select (i32.sub (i32.const 0) (local.get $number)) (local.get $number) (i32.lt_s (local.get $number) (i32.const 0))))
      (i32.store8 (i32.const 0) (select (i32.const 45) (i32.const 43) (i32.lt_s (local.get $number) (i32.const 0))))
      (i32.store8 (i32.const 1) (i32.add (i32.const 48) (i32.div_u (local.get $size) (i32.const 10))))
      (i32.store8 (i32.const 2) (i32.add (i32.const 48) (i32.rem_u (local.get $size) (i32.const 10))))
      (call $log (i32.const 0) (i32.const 3)))"#;

/// Each `'text'` in the body becomes a pointer and a length.
fn script(body: &str) -> String {
    let (mut code, mut data) = (String::new(), String::new());
    for (place, part) in body.split('\'').enumerate() {
        if place % 2 == 0 {
            code += part;
        } else {
            data += &format!("(data (i32.const {}) {part:?})", 1000 + place * 100);
            code += &format!("(i32.const {}) (i32.const {})", 1000 + place * 100, part.len());
        }
    }
    format!("(module {IMPORTS} {data} {code})")
}

fn scripted(name: &str, file: &str) -> String {
    format!(
        r#"{{"name": "{name}", "components": {{"rusting.script": {{"module": "m_res/{file}"}}}}}},"#
    )
}

fn lines(game: &mut Session<Yard>) -> Vec<String> {
    let all = game.take_log().into_iter();
    all.map(|line| line.text.trim_start_matches("[script m_res/a.wat] ").to_owned()).collect()
}

fn status(game: &mut Session<Yard>) -> ModStatus {
    game.inspect(Side::Server, |mods| mods.status(mods.find("m").unwrap()))
}

#[test]
fn each_import_gives_what_rusting_gives() {
    let joint = r#"{"name": "Twin", "components": {"body": {}, "joint": {}}}, {"name": "Twin"}"#;
    let mods = Mods::with_level(&(scripted("Own", "a.wat") + joint));
    let get = |object: &str, rest: &str| {
        format!("(call $get {object} {rest} (i32.const 100) (i32.const 50))")
    };
    let (own, twin) = ("(call $entity)", "(call $find 'Twin')");
    let cases: [(String, &[&str]); 19] = [
        (format!("(i32.wrap_i64 (i64.sub {twin} {own}))"), &["+01"]),
        ("(i32.wrap_i64 (call $find 'twin'))".into(), &["-01"]),
        (format!("(i64.eq {twin} (call $find '../Twin'))"), &["+01"]),
        ("(call $action 'jump')".into(), &["+00"]),
        (format!("(call $set {own} 'transform' '/position' '[1, 2.5, 3]')"), &["+00"]),
        (
            format!(
                "(call $log (i32.const 100) {}) (i32.const 0)",
                get(own, "'transform' '/position'")
            ),
            &["[1.0,2.5,3.0]", "+00"],
        ),
        (
            format!("(call $get {own} 'transform' '/scale' (i32.const 200) (i32.const 12))"),
            &["+13"],
        ),
        ("(i32.load8_u (i32.const 200))".into(), &["+00"]),
        (
            format!(
                "(call $set {own} 'transform' '/rotation/1' '4') (call $log (i32.const 100) {})",
                get(own, "'transform' '/rotation'")
            ),
            &["[0.0,4.0,0.0]", "+00"],
        ),
        (format!(r#"(call $set {own} 'transform' '' '{{"scale": [2, 2, 2]}}')"#), &["+00"]),
        (get(own, "'transform' ''"), &["+73"]),
        (get("(i64.const -1)", "'nothing' ''"), &["-01"]),
        (get(own, "'body' '/mass'"), &["-02"]),
        (get(twin, "'joint' '/motor/speed'"), &["-02"]),
        (format!("(call $set {own} 'body' '/mass' '1')"), &["-02"]),
        (
            get(own, "'bodi' ''"),
            &["get: there is no component `bodi`; did you mean `body`?", "-03"],
        ),
        (
            get(own, "'transform' '/position/3'"),
            &["get: `transform` has nothing at `/position/3`", "-03"],
        ),
        (
            format!("(call $set {own} 'transform' '/scale' '[1,')"),
            &["set: this is not valid JSON", "-03"],
        ),
        (
            format!("(call $set {own} 'transform' '/scale' 'true')"),
            &["set: `transform.scale` must be a list of 3 numbers, not true", "-03"],
        ),
    ];
    let body = String::from_iter(cases.iter().map(|(call, _)| format!("{call} (call $show)")));
    mods.resource("a.wat", script(&format!(r#"(func (export "start") {body})"#)));
    let expected = Vec::from_iter(cases.iter().flat_map(|case| case.1));
    let found = lines(mods.start("m").after(2));
    assert!(
        found.len() == expected.len()
            && found.iter().zip(&expected).all(|(line, start)| line.starts_with(**start)),
        "{found:#?}"
    );
}

#[test]
fn an_action_has_its_three_bits() {
    let mods = Mods::with_level(&scripted("Own", "a.wat"));
    mods.resource(
        "a.wat",
        script(r#"(func (export "update") (param f32) (call $show (call $action 'm.honk')))"#),
    );
    let mut game = mods.resource("keys.actions", r#"{"actions": {"honk": ["h"]}}"#).start("m");
    game.after(1).hold(&["m.honk"]).unwrap();
    game.after(2).hold(&[]).unwrap();
    assert_eq!(lines(game.after(3)), ["+00", "+00", "+03", "+01", "+04", "+00"]);
}

#[test]
fn a_fault_stops_one_script_and_says_why() {
    let update = |body: &str| script(&format!(r#"(func (export "update") (param f32) {body})"#));
    let cases = [
        (update("(loop (br 0))"), "it ran out of fuel, as in an endless loop (its limit is 10000000 units a call)"),
        (update("unreachable"), "unreachable"),
        (update("(call $log (i32.const 65536) (i32.const 1))"), "a pointer outside its memory"),
        (update("(if (i32.lt_s (memory.grow (i32.const 256)) (i32.const 0)) (then unreachable))"), ""),
        (r#"(module (import "core" "log.info" (func (param i32 i32))) (memory (export "memory") 1))"#.into(), "core.log.info"),
        (r#"(module (memory (export "memory") 257))"#.into(), "16 MiB"),
        (r#"(module (memory (export "memory") 1) (func (export "update")))"#.into(), "must have (f32)"),
        ("(module".into(), "expected"),
        (script(&"(global (mut i32) (i32.const 0))".repeat(257)), "256 mutable globals"),
    ];
    for (bad, cause) in cases {
        let mods = Mods::with_level(
            &(scripted("Bad", "bad.wat")
                + &scripted("Good", "a.wat")
                + &scripted("Lost", "lost.wat")),
        );
        mods.resource("bad.wat", bad).resource("a.wat", update("(call $log 'fine')"));
        let found = lines(mods.start("m").after(3));
        assert!(
            found[0].starts_with("script m_res/bad.wat stopped: ") && found[0].contains(cause),
            "{found:?}"
        );
        assert!(
            found[2].starts_with("script m_res/lost.wat stopped: there is no resource"),
            "{found:?}"
        );
        assert_eq!([&found[1], &found[3], &found[4]], ["fine"; 3]);
    }
}

#[test]
fn each_object_has_its_own_instance_until_its_path_changes() {
    let mods = Mods::with_level(&(scripted("One", "a.wat") + &scripted("Two", "a.wat")));
    let counting = r#"(global $n (mut i32) (i32.const 0)) (func (export "start") (call $log 'start'))
        (func (export "update") (param f32) (global.set $n (i32.add (global.get $n) (i32.const 1))) (call $show (global.get $n)))"#;
    mods.resource("a.wat", script(counting))
        .write("m/m_res/b.wasm", wat::parse_str(script(counting)).unwrap())
        .steps(
            r#"{"tick": 2, "log": "[script m_res/a.wat] +02", "count": 2},
        {"object": "One", "component": "rusting.script", "field": "/module", "set": "m_res/b.wasm"},
        {"object": "Two", "component": "rusting.script", "field": "/module", "set": "m_res/a.wat"},
        {"tick": 3, "log": "[script m_res/b.wasm] +01", "count": 1},
        {"log": "+03", "count": 1},
        {"log": "start", "count": 3}"#,
        );
}

#[test]
fn a_nan_has_the_canonical_bits() {
    let mods = Mods::with_level(&scripted("Own", "a.wat"));
    let nan = "(i32.reinterpret_f32 (f32.div (f32.mul (local.get 0) (f32.const 0)) (f32.const 0)))";
    mods.resource("a.wat", script(&format!(r#"(func (export "update") (param f32) (call $show (i32.eq {nan} (i32.const 0x7fc00000))))"#)));
    assert_eq!(lines(mods.start("m").after(1)), ["+01"]);
}

#[test]
fn a_script_spawns_emits_reads_and_removes_itself() {
    let own = r#"{"name": "Own", "components": {"rusting.script": {"module": "m_res/a.wat"}}, "connections": [{"signal": "done", "handler": "log"}]}"#;
    let mods = Mods::with_level(own);
    let body = r#"(func (export "update") (param f32)
        (call $show (i64.gt_s (call $spawn 'Props/Crate' 'New' '{"transform": {"position": [9, 5, 0]}}') (i64.const 0)))
        (call $log (i32.const 100) (call $read 'm_res/words.txt' (i32.const 100) (i32.const 50)))
        (call $show (call $read 'm_res/none.txt' (i32.const 100) (i32.const 50)))
        (drop (call $emit (call $entity) 'done' 'at last'))
        (call $show (call $despawn (call $entity))))"#;
    mods.resource("a.wat", script(body)).resource("words.txt", "héllo");
    assert_eq!(
        lines(mods.start("m").after(3)),
        ["+01", "héllo", "-02", "+00", "Own: done at last"]
    );
    mods.steps(
        r#"{"tick": 1, "object": "m#1", "side": "client", "field": "/position", "near": [9, 5, 0], "within": 0.1},
        {"object": "Own", "exists": false}, {"log": "Own: done at last", "count": 1}"#,
    );
    mods.manifest("m", "")
        .start("m")
        .after(1)
        .says("spawn: its mod's manifest lacks the capability `spawn`");
}

#[test]
fn scripts_count_toward_their_mod_under_the_ceiling() {
    let mods = Mods::with_level(&scripted("Busy", "a.wat").repeat(40));
    let busy = r#"(func (export "update") (param f32) (local i32)
        (loop (memory.fill (i32.const 0) (i32.const 0) (i32.const 65536))
          (br_if 0 (i32.lt_u (local.tee 1 (i32.add (local.get 1) (i32.const 1))) (i32.const 1000)))))"#;
    let report = mods.resource("a.wat", script(busy)).run("m", 200);
    assert_eq!(report.mods[0].status.fault.as_ref().unwrap().kind, FaultKind::Ceiling);
}

#[test]
fn a_scripts_tables_count_toward_its_mod_also_after_a_load() {
    let mods = Mods::with_level(&scripted("Wide", "a.wat").repeat(2));
    mods.resource("a.wat", script(&"(table 100000 funcref)".repeat(8)));
    let mut game = mods.start("m");
    let (save, at_first) = (game.after(1).save().unwrap(), status(&mut game).memory_bytes);
    assert!(at_first > 12 << 20, "{at_first}");
    assert_eq!(status(mods.resume("m", &save).after(1)).memory_bytes, at_first);
}

#[test]
fn a_save_holds_only_so_much_of_a_mods_scripts() {
    let mods = Mods::with_level(&scripted("A", "full.wat").repeat(9));
    let fill = "(module (memory (export \"memory\") 256) (func (export \"update\") (param f32)
        (local $at i32) (loop $next (i32.store8 (local.get $at) (i32.const 1))
          (br_if $next (i32.lt_u (local.tee $at (i32.add (local.get $at) (i32.const 256))) (i32.const 16777216))))))";
    mods.resource("full.wat", fill);
    let mut game = mods.start("m");
    let save = game.after(1).save().unwrap();
    game.says("128 MiB of scripts' memory in a save");
    assert_eq!(mods.resume("m", &save).after(1).mods_that_are_out(), [].into());
}

#[test]
fn busy_scripts_move_to_the_compiled_tier_with_their_state_and_give_the_same_results() {
    let body = r#"(global $ticks (mut i32) (i32.const 0)) (global $sum (mut f64) (f64.const 0))
        (func (export "update") (param f32) (local $turn i32)
          (loop (global.set $sum (f64.add (global.get $sum) (f64.const 0.001)))
            (br_if 0 (i32.lt_u (local.tee $turn (i32.add (local.get $turn) (i32.const 1))) (i32.const 5000))))
          (global.set $ticks (i32.add (global.get $ticks) (i32.const 1)))
          (i32.store (i32.const 16) (i32.add (i32.load (i32.const 16)) (i32.const 2)))
          (if (i32.eq (global.get $ticks) (i32.const 45)) (then
            (call $show (i32.load (i32.const 16)))
            (call $show (i32.trunc_f64_s (f64.div (global.get $sum) (f64.const 7))))
            unreachable)))"#;
    let mods = Mods::with_level(&(scripted("A", "a.wat").repeat(3) + &scripted("B", "b.wat")));
    mods.resource("a.wat", script(body));
    mods.resource("b.wat", script(r#"(func (export "update") (param f32))"#));
    let [interpreted, compiled] = [Runtime::Wamr, Runtime::Wasmtime].map(|runtime| {
        let plan = mods.plan("m").with_runtime(runtime);
        let mut early = mods.try_start(&plan, None).unwrap();
        let mut late = mods.try_start(&plan, Some(&early.after(20).save().unwrap())).unwrap();
        let fuel = [&mut early, late.after(30)].map(|it| status(it).fuel_used);
        (status(&mut early).compiled_scripts, fuel, lines(&mut late).join("\n"))
    });
    assert_eq!((interpreted.0, compiled.0), (0, 3));
    assert!(compiled.2.starts_with("+90\n+32\nscript m_res/a.wat stopped"), "{}", compiled.2);
    assert_eq!((interpreted.1, interpreted.2), (compiled.1, compiled.2));
}
