//! A script is held to what any wasm mod is held to.

use towbar::catalog::Runtime;
use towbar::{Backend, FaultKind, Options};

use crate::luau::ticking;
use crate::rig::{Mods, Rig};

const BYSTANDER: &str = "return { server_tick = function() print('here') end }";

/// The second mod must run on.
fn run(body: &str) -> (Rig, Vec<String>) {
    let mods = Mods::of(&[]).and_code(r#""limits": {"fuel": 3000000},"#, "luau", ticking(body));
    let mut rig = mods.and_code("", "luau", BYSTANDER).on_both(Options::new());
    let mut log = rig.tick(2).log();
    let all = log.len();
    log.retain(|line| line != "here");
    assert_eq!(all - log.len(), 2, "{log:?}");
    (rig, log)
}

#[test]
fn an_endless_loop_stops_the_mod_wherever_it_hides() {
    for body in [
        "while true do end",
        "while true do pcall(function() while true do end end) end",
        "xpcall(error, function() while true do end end)",
        "coroutine.wrap(function() while true do end end)()",
        "table.sort({ 1, 2, 3 }, function() while true do end end)",
        "string.find(string.rep('a', 5000), string.rep('a*', 30) .. 'b')",
    ] {
        let fault = run(body).0.status(0).fault.unwrap_or_else(|| panic!("{body}"));
        assert_eq!((fault.kind, fault.tick), (FaultKind::Fuel, 0), "{body}");
        assert!(fault.stack[0].ends_with("(m0.luau:2)"), "{body}: {fault:?}");
    }
}

#[test]
fn running_out_of_stack_is_an_error_of_the_script() {
    for body in [
        "local function down() return 1 + down() end down()",
        "local function down() return pcall(down) end error(select(-1, down()))",
        "local function down() return string.gsub('a', 'a', down) end down()",
        "local function down() coroutine.wrap(down)() end down()",
        "local it = setmetatable({}, {}) getmetatable(it).__index = function(self) return self.a end print(it.a)",
    ] {
        let mods = Mods::of_luau(&[&ticking(body)]);
        let mut rig = mods.on_both(Options::new());
        let log = rig.tick(1).log().concat();
        assert!(log.contains("stack overflow") && rig.fault(0).is_none(), "{body}: {log}");
    }
}

#[test]
fn memory_ends_at_the_mods_limit() {
    let body = "local all = {} while true do table.insert(all, buffer.create(2 ^ 20)) end";
    let mods = Mods::of(&[]).and_code(r#""limits": {"memory_mib": 8},"#, "luau", ticking(body));
    let mut rig = mods.on_both(Options::new());
    let log = rig.tick(2).log().concat();
    assert!(log.contains("memory") && rig.status(0).memory_bytes <= 8 << 20, "{log}");
}

#[test]
fn a_script_reaches_nothing_outside() {
    let (_, log) = run(
        "print(io, loadstring, load, dofile, os.execute, os.date, debug.getregistry, getmetatable(log))",
    );
    assert!(log[0].starts_with("nil nil nil nil nil nil nil "), "{log:?}");
}

#[test]
fn bytecode_is_never_taken_from_a_mod() {
    let refusal =
        Mods::of(&[]).and_code("", "luau", b"\x06\x03\x01\x05print\x00\x01").refusal().unwrap();
    assert!(refusal.contains("Expected"), "{refusal}");
}

#[test]
fn text_that_is_made_to_break_a_compiler_is_refused() {
    for source in
        ["(".repeat(200_000), format!("return {}1", "1 + ".repeat(200_000)), "{".repeat(200_000)]
    {
        assert!(Mods::of_luau(&[&source]).refusal().is_some());
    }
    let refusal = Mods::of_luau(&[&" ".repeat(2 << 20)]).refusal().unwrap();
    assert!(refusal.contains("1 MiB"), "{refusal}");
}

#[test]
fn ten_thousand_simple_updates_fit_the_default_fuel() {
    let source = "local all = {}
        for index = 1, 10000 do all[index] = { at = vector.zero, speed = vector.one, age = 0 } end
        local function update(it, dt)
            it.at += it.speed * dt
            it.age += dt
            if it.age > 5 then it.age = 0 end
        end
        return { server_tick = function(dt) for _, it in all do update(it, dt) end end }";
    assert_eq!(Mods::of_luau(&[source]).on_both(Options::new()).tick(3).fault(0), None);
}

#[test]
fn a_script_moves_to_the_compiled_tier_and_goes_on_as_it_would_have() {
    let mods = Mods::of_luau(&[&ticking(
        "state[#state + 1] = tostring({}) print(#state, state[1], gcinfo())",
    )]);
    let prepared = mods.prepare(Runtime::Wamr, Options::new());
    let mut rig = Rig(Rig::of(&prepared).0.into_iter().chain(Rig::of(&prepared).0).collect());
    rig.tick(2).compile(0).unwrap();
    assert_eq!((rig.tick(2).log().len(), rig.status(0).backend), (4, Backend::Wasmtime));
}
