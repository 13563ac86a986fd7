//! Data assets, and the storage that they are saved to.

use towbar::Side;

use crate::components::{give, with_gadget};
use crate::subject::{change_to, said, session};
use crate::support::projects::C;
use crate::support::{Scratch, texts};

#[test]
fn a_shared_asset_is_one_copy_and_an_own_one_is_not() {
    let scratch = with_gadget("");
    let poked = |name: &str, tune: &str| {
        format!(
            r#"{{"name": "{name}", "components": {{"gadget.gadget": {{"tune": {tune}, "parts": [{{}}]}}, "timer": {{"seconds": 0}}}},
                "connections": [{{"signal": "timeout", "handler": "gadget.poke"}}]}},"#
        )
    };
    let (shared, own) = (r#"{"$asset": "M_res/tune.asset"}"#, r#"{"$data": {"pitch": 5}}"#);
    scratch.resource("Tune.asset", r#"{"type": "gadget.tune", "data": {"pitch": 3}}"#);
    scratch.level(
        &[poked("A", shared), poked("B", shared), poked("C", own), poked("D", own)].concat(),
    );
    let mut lines = said(&mut session(&scratch, "gadget m"), 1, Side::Server);
    lines.retain(|line| line.contains("pitch"));
    assert_eq!(lines, [6, 12, 10, 10].map(|pitch| format!("timeout raised the pitch to {pitch}")));
}

/// It logs its asset `m_res/A.asset` on each tick, and counts its runs in its storage.
const READER: &str = r#"#include <towbar.h>
    typedef struct { int64_t number; world_Asset next; } Link;
    static const tb_component link = {.name = "link", TB_FIELDS(Link, TB_FIELD(Link, number), TB_FIELD(Link, next, .asset_type = "link"))};
    static const tb_component other = {.name = "other"};
    static world_Asset kept;
    static tb_status start(void) { TB_TRY(tb_register_asset(&other)); return tb_register_asset(&link); }
    TB_HOOK(core_Hook_start, start);
    static tb_status tick(TB_UNUSED float dt) {
        uint32_t revision; Link value; world_Asset saved;
        if (!kept.handle) TB_TRY(world_Asset_load(tb_text("m_res/A.asset"), &kept));
        TB_TRY(world_Asset_revision(kept, &revision));
        TB_TRY(tb_read_asset(kept, &link, &value));
        tb_info("%d in revision %d", (int)value.number, (int)revision);
        TB_TRY(world_Asset_load_saved(tb_text("runs"), &saved));
        if (!saved.handle) TB_TRY(world_Asset_duplicate(kept, &saved));
        TB_TRY(tb_read_asset(saved, &link, &value));
        value.number++;
        if (core_Time_tick() > 0) return TB_OK;
        tb_info("saving %d", (int)value.number);
        TB_TRY(tb_write_asset(saved, &link, &value));
        if (world_Asset_set(kept, tb_text("/next"), tb_text("{\"$asset\": \"m_res/A.asset\"}"))) tb_info("%s", tb_error_message().data);
        return world_Asset_save(saved, tb_text("runs"));
    }
    TB_HOOK(core_Hook_server_tick, tick);"#;

fn link(number: u32, next: &str) -> String {
    format!(r#"{{"type": "reader.link", "data": {{"number": {number}, "next": {next}}}}}"#)
}

fn with_reader() -> Scratch {
    let scratch = Scratch::with_level("");
    scratch.build("reader", C, None, READER);
    scratch
        .manifest("m", r#""dependencies": {"reader": "*"},"#)
        .resource("A.asset", &link(10, "null"));
    scratch
}

#[test]
fn a_revision_rises_when_the_file_is_loaded_again_with_other_contents() {
    let scratch = with_reader();
    let mut game = session(&scratch, "reader m");
    let cycle = "Asset.set: an asset refers to itself: m_res/A.asset -> m_res/A.asset";
    assert_eq!(said(&mut game, 1, Side::Server), ["10 in revision 1", "saving 11", cycle]);
    for (text, expected) in [
        (link(10, "null"), "10 in revision 1"),
        (link(20, "null"), "20 in revision 2"),
        ("{".into(), "20 in revision 2"),
    ] {
        scratch.resource("A.asset", &text);
        change_to(&mut game, &scratch, "reader m");
        assert_eq!(said(&mut game, 1, Side::Server).last().unwrap(), expected);
    }
}

#[test]
fn what_is_saved_outlasts_a_run_but_not_a_test() {
    let scratch = with_reader();
    let saves = || {
        texts(&scratch.towbar("run reader m --ticks 1 --json").expect(0).json(), "reader")[1]
            .to_owned()
    };
    assert_eq!([saves(), saves()], ["saving 11", "saving 12"]);
    scratch.steps(r#"{"tick": 1, "log": "saving 11"}"#);
    assert_eq!(saves(), "saving 13");
}

#[test]
fn a_wrong_type_an_unknown_field_and_a_cycle_are_named() {
    let scratch = with_reader();
    let to = |name: &str| format!(r#"{{"$asset": "m_res/{name}.asset"}}"#);
    scratch
        .resource("B.asset", &link(0, &to("A")))
        .resource("Other.asset", r#"{"type": "reader.other"}"#);
    let cases = [
        (
            link(0, &to("B")),
            "an asset refers to itself: m_res/A.asset -> m_res/B.asset -> m_res/A.asset",
        ),
        (
            link(0, &to("Other")),
            "takes a `reader.link`, and `m_res/Other.asset` is a `reader.other`",
        ),
        (link(0, &to("C")), "there is no resource `m_res/C.asset`"),
        (link(0, r#"{"$data": {"numbr": 1}}"#), "has no field `numbr`; did you mean `number`?"),
        (
            r#"{"type": "link"}"#.into(),
            "there is no type of asset `link`; did you mean `reader.link`?",
        ),
        (r#"{"data": {}}"#.into(), "missing field `type`"),
    ];
    for (text, cause) in cases {
        scratch.resource("A.asset", &text).towbar("check m").expect(1).says(cause);
    }
}

#[test]
fn an_override_changes_one_field_of_an_own_asset() {
    let scratch = with_gadget("");
    give(&scratch, r#""tune": {"$data": {"pitch": 3}}, "height": 2"#);
    let variant = r#"{"extends": "m_res/levels/L.scene", "overrides": {"It": {"components": {"gadget.gadget": {"tune": {"$data": {}}}}}}}"#;
    let found = scratch
        .resource("V.scene", variant)
        .query("m_res/V.scene", "--field /components/gadget.gadget/tune/$data/pitch");
    assert_eq!(found[0]["value"], 3.0);
}

#[test]
fn storage_refuses_what_is_past_its_quota_and_keeps_the_rest() {
    let scratch = Scratch::new();
    let code = r#"#include <towbar.h>
        static char text[600000];
        static tb_status enter(TB_UNUSED core_EnterReason reason) {
            memset(text, 'x', sizeof text);
            tb_Option_str kept;
            TB_TRY(core_Storage_get(tb_text("a"), &kept));
            const int first = core_Storage_set(tb_text("a"), (tb_str){text, sizeof text});
            tb_info("%d %d %d", (int)kept.value.size, first, core_Storage_set(tb_text("b"), (tb_str){text, sizeof text}));
            return TB_OK;
        }
        TB_HOOK(core_Hook_enter, enter);"#;
    scratch.build("hoard", C, None, code);
    for expected in ["0 0 6", "600000 0 6"] {
        assert_eq!(
            texts(&scratch.towbar("run hoard --ticks 0 --json").expect(0).json(), "hoard"),
            [expected; 2]
        );
    }
}
