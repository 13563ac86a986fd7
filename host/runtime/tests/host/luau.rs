//! Mods in Luau: their files, their errors, their state and their dealings with each other.

use towbar::catalog::Runtime;
use towbar::{Host, Level, Options, Side, TICK_SECONDS};

use crate::rig::{Mods, Rig};

pub fn ticking(body: &str) -> String {
    format!("return {{ server_tick = function(dt)\n{body}\nend }}")
}

fn log_of(mods: &Mods, ticks: u32) -> Vec<String> {
    mods.on_both(Options::new()).tick(ticks).log()
}

#[test]
fn require_finds_files_from_its_own_and_runs_each_once() {
    let mods = Mods::of_luau(&["print(require('./lib').name, require('./lib/deep') == require('./LIB/deep.luau'))
        for _, path in { '../m1/m1', './gone', 'lib', './round' } do print(select(2, pcall(require, path))) end"])
    .with_file("lib/init.luau", "return { name = require('@self/deep').name }")
    .with_file("lib/deep.luau", "print('deep') return require('../top')")
    .with_file("top.luau", "return { name = 'top' }")
    .with_file("round.luau", "return require('./round')");
    assert_eq!(
        log_of(&mods, 0),
        [
            "deep",
            "top true",
            "m0.luau:2: `../m1/m1` leads out of the mod",
            "m0.luau:2: this mod has no script `gone.luau`",
            "m0.luau:2: a path for `require` starts with ./ or ../, as in \"./lib\"",
            "round.luau:1: files require each other in a circle",
        ]
    );
}

#[test]
fn an_error_is_logged_with_its_stack_and_the_mod_goes_on() {
    let source = "local function inner(it)\n return it.missing.field\nend
        local hooks = {}
        function hooks.server_tick()
            if time.tick() == 0 then inner({}) elseif time.tick() == 1 then random.below(0) end
            print('fine')
        end
        return hooks";
    for mut host in Mods::of_luau(&[source]).on_both(Options::new()).tick(3).0.drain(..) {
        assert_eq!(
            Vec::from_iter(host.take_log().iter().map(|it| it.message().into_owned())),
            [
                "m0.luau:2: attempt to index nil with 'field'; in inner (m0.luau:2), from server_tick (m0.luau:6)",
                "random.below: no number is below 0; in server_tick (m0.luau:6)",
                "fine"
            ]
        );
    }
}

#[test]
fn a_refusal_and_a_wrong_argument_are_errors_that_pcall_catches() {
    let source = "local _, refusal = pcall(random.below, 0)
        print(refusal.kind, refusal.message, 'so ' .. refusal)
        print(pcall(random.below, -1))
        print(pcall(function() log:info('x') end))
        print(pcall(function() log.info = nil end))";
    assert_eq!(
        log_of(&Mods::of_luau(&[source]), 0),
        [
            "invalid_argument random.below: no number is below 0 so m0.luau:1: random.below: no number is below 0",
            "false m0.luau:3: random.below: bound must be a whole number from 0 up that fits 32 bits, not -1",
            "false m0.luau:4: log.info takes 1 arguments, not 2; call it with `.`",
            "false m0.luau:5: attempt to modify a readonly table",
        ]
    );
}

#[test]
fn a_slip_in_the_main_file_is_named() {
    let refusal =
        Mods::of_luau(&["local a = 1\nif a = 2 then end"]).prepare(Runtime::Wamr, Options::new());
    let summary = refusal.mods()[0].skipped().unwrap().summary();
    assert!(summary.contains("m0.luau:2:6") && summary.contains("Expected 'then'"), "{summary}");
    for (source, words) in [
        ("function server_tick() end", "as in `return { server_tick = server_tick }`"),
        ("return 3", "must return a table of hooks, not number"),
        ("return { start = 3 }", "the hook `start` must be a function"),
        ("return { server_tik = function() end }", "did you mean `server_tick`"),
        ("error('early')", "m0.luau:1: early"),
    ] {
        let log = log_of(&Mods::of_luau(&[source]), 1).concat();
        assert!(log.contains(words), "{source}: {log}");
    }
}

#[test]
fn a_file_runs_however_it_was_saved() {
    let clean = "print([[é\nb]])\nerror('x')\n";
    let expected = log_of(&Mods::of_luau(&[clean]), 0);
    assert!(expected[0] == "é\nb" && expected[1].contains("m0.luau:3: x"), "{expected:?}");
    let wide = Vec::from_iter(format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes));
    let saved =
        [format!("\u{feff}{clean}"), clean.replace('\n', "\r\n"), clean.replace('\n', "\r")];
    for bytes in saved.map(String::into_bytes).into_iter().chain([wide]) {
        assert_eq!(log_of(&Mods::of(&[]).and_code("", "luau", bytes), 0), expected);
    }
    let refusal = Mods::of(&[]).and_code("", "luau", b"print('\xe9')").refusal().unwrap();
    assert!(refusal.contains("not UTF-8"), "{refusal}");
}

#[test]
fn time_and_chance_are_the_games() {
    let source = ticking("print(os.clock() == time.seconds(), math.random(1000000), tostring({}))");
    let mods = Mods::of_luau(&[&source]);
    let with = |seed| mods.on_both(Options::new().seed(seed)).tick(2).log();
    assert!(with(1) == with(1) && with(1) != with(2) && with(1)[1].starts_with("true"));
}

/// A server that goes on from a save of the first mods with the second, and all that it logs.
fn across_a_save(before: &Mods, after: &Mods) -> (Vec<(Level, String)>, Vec<String>) {
    let mut earlier = Rig::of(&before.prepare(Runtime::Wamr, Options::new()));
    let saved = earlier.tick(2).0[0].save(&mut ()).unwrap();
    let mut host = Host::new(Side::Server, &after.prepare(Runtime::Wasmtime, Options::new()));
    host.restore(&saved).unwrap();
    host.start(&mut ());
    host.tick(&mut (), TICK_SECONDS);
    (
        earlier.0[0].take_log().into_iter().map(|it| (it.level, it.text)).collect(),
        Rig(vec![host]).log(),
    )
}

#[test]
fn state_comes_back_whole_and_a_new_version_keeps_its_new_defaults() {
    let before = "state.gone, state.count = true, 0
        return { server_tick = function()
            local shared = { 1, 'two', vector.create(1, 2, 3), buffer.fromstring('b'), towbar.quat.identity }
            state.count += 1
            state.gone, state.own, state[shared], state.big = nil, state, shared, towbar.integer('9007199254740993')
            state.order = towbar.map({ { 'z', 1 }, { 'a', 2 } })
            state.shared = shared
        end }";
    let after = "state.gone, state.count, state.added = true, 0, 'new'
        return { server_tick = function()
            local it = state.shared
            print(state.count, state.gone, state.added, state.own == state, state[it] == it, state.big)
            print(it[1], it[2], it[3], buffer.tostring(it[4]), it[5])
            for key in state.order do print(key) end
        end }";
    let (said, log) = across_a_save(&Mods::of_luau(&[before]), &Mods::of_luau(&[after]));
    assert_eq!(said, []);
    assert_eq!(
        log,
        ["2 nil new true true 9007199254740993", "1 two 1, 2, 3 b 0, 0, 0, 1", "z", "a"]
    );
}

#[test]
fn what_cannot_be_saved_is_named_by_its_path_and_the_rest_is_kept() {
    let before = ticking("state.players = { { name = 'Ada', ['on hit'] = print } }");
    let after = ticking("print(state.players[1].name, state.players[1]['on hit'])");
    let (said, log) = across_a_save(&Mods::of_luau(&[&before]), &Mods::of_luau(&[&after]));
    let complaint = r#"state.players[1]["on hit"] cannot be saved, since it is of type function"#;
    assert_eq!((said, log), (vec![(Level::Error, complaint.into())], vec!["Ada nil".into()]));
}

#[test]
fn state_may_nest_without_limit() {
    let before = ticking("for _ = 1, 2000 do state.chain = { next = state.chain } end");
    let after = ticking(
        "local links, it = 0, state.chain while it do links += 1 it = it.next end print(links)",
    );
    assert_eq!(across_a_save(&Mods::of_luau(&[&before]), &Mods::of_luau(&[&after])).1, ["4000"]);
}

#[test]
fn scripts_serve_each_other() {
    let idl = "api m0 1; use core;
        record Offer { price: u32, note: string }
        service shop { fn quote(item: string, count: u32) -> Offer; }";
    let server = "return { shop_quote = function(item, count)
            assert(count > 0, 'none')
            return { price = count * 3, note = item }
        end }";
    let client = ticking(
        "local offer = shop.quote('rope', 2) print(offer.price, offer.note, (pcall(shop.quote, 'rope', 0)))",
    );
    let mods = Mods::of_luau(&[server]).with_file("m0.idl", idl);
    let log = log_of(&mods.and_code(r#""dependencies": {"m0": "*"},"#, "luau", client), 1);
    assert_eq!(log.last().unwrap(), "6 rope false", "{log:?}");
}

#[test]
fn one_that_is_stopped_for_anothers_fault_is_not_said_to_have_lost_data() {
    let mods = Mods::of_luau(&[&ticking("while time.tick() == 2 do end")]);
    let log = log_of(&mods.and_code(r#""dependencies": {"m0": "*"},"#, "luau", ticking("")), 3);
    let count = |words| log.iter().filter(|line| line.contains(words)).count();
    assert_eq!([count("was stopped: "), count("starts afresh")], [2, 1], "{log:?}");
}

#[test]
fn a_profile_counts_each_function() {
    let source = "local function heavy()\n for _ = 1, 1000 do end\nend
        local function light() end
        local hooks = {}
        function hooks.server_tick() heavy() light() light() end
        return hooks";
    let mut rig =
        Rig::of(&Mods::of_luau(&[source]).prepare(Runtime::Wamr, Options::new().profiling()));
    let functions = rig.tick(5).status(0).functions;
    let of = |name: &str| {
        functions.iter().find(|it| it.function == name).unwrap_or_else(|| panic!("{functions:#?}"))
    };
    let [heavy, light, tick] =
        ["heavy (m0.luau:1)", "light (m0.luau:4)", "server_tick (m0.luau:6)"].map(of);
    assert_eq!([heavy.calls, light.calls, tick.calls], [5, 10, 5]);
    assert!(heavy.own_fuel > light.own_fuel * 20);
    assert_eq!(tick.total_fuel, tick.own_fuel + heavy.total_fuel + light.total_fuel);
}
