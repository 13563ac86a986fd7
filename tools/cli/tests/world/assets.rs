//! Data assets, and the storage that they are saved to.

use towbar_fixtures::{ModFolder, READER};

use crate::components::{give, with_gadget};
use crate::support::{Scratch, texts};

fn link(number: u32, next: &str) -> String {
    format!(r#"{{"type": "reader.link", "data": {{"number": {number}, "next": {next}}}}}"#)
}

fn with_reader() -> Scratch {
    let scratch = Scratch::with_level("");
    scratch.compiled("reader", READER);
    scratch
        .manifest("m", r#""dependencies": {"reader": "*"},"#)
        .resource("A.asset", link(10, "null"));
    scratch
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
        .resource("B.asset", link(0, &to("A")))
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
    scratch.compiled("hoard", code);
    for expected in ["0 0 6", "600000 0 6"] {
        assert_eq!(
            texts(&scratch.towbar("run hoard --ticks 0 --json").expect(0).json(), "hoard"),
            [expected; 2]
        );
    }
}
