//! Data assets, shared and own.

use towbar::Side;
use towbar_fixtures::{ModFolder, Mods, Playing, READER};

use crate::components::with_gadget;

#[test]
fn a_shared_asset_is_one_copy_and_an_own_one_is_not() {
    let mods = with_gadget("");
    let poked = |name: &str, tune: &str| {
        format!(
            r#"{{"name": "{name}", "components": {{"gadget.gadget": {{"tune": {tune}, "parts": [{{}}]}}, "timer": {{"seconds": 0}}}},
                "connections": [{{"signal": "timeout", "handler": "gadget.poke"}}]}},"#
        )
    };
    let (shared, own) = (r#"{"$asset": "M_res/tune.asset"}"#, r#"{"$data": {"pitch": 5}}"#);
    mods.resource("Tune.asset", r#"{"type": "gadget.tune", "data": {"pitch": 3}}"#);
    mods.level(
        &[poked("A", shared), poked("B", shared), poked("C", own), poked("D", own)].concat(),
    );
    let mut lines = mods.start("gadget m").after(1).said_on(Side::Server);
    lines.retain(|line| line.contains("pitch"));
    assert_eq!(lines, [6, 12, 10, 10].map(|pitch| format!("timeout raised the pitch to {pitch}")));
}

fn link(number: u32, next: &str) -> String {
    format!(r#"{{"type": "reader.link", "data": {{"number": {number}, "next": {next}}}}}"#)
}

fn with_reader() -> Mods {
    let mods = Mods::with_level("");
    mods.compiled("reader", READER);
    mods.manifest("m", r#""dependencies": {"reader": "*"},"#).resource("A.asset", link(10, "null"));
    mods
}

#[test]
fn a_revision_rises_when_the_file_is_loaded_again_with_other_contents() {
    let mods = with_reader();
    let mut game = mods.start("reader m");
    let cycle = "Asset.set: an asset refers to itself: m_res/A.asset -> m_res/A.asset";
    assert_eq!(game.after(1).said_on(Side::Server), ["10 in revision 1", "saving 11", cycle]);
    for (text, expected) in [
        (link(10, "null"), "10 in revision 1"),
        (link(20, "null"), "20 in revision 2"),
        ("{".into(), "20 in revision 2"),
    ] {
        mods.resource("A.asset", &text);
        mods.change(&mut game, "reader m");
        assert_eq!(game.after(1).said_on(Side::Server).last().unwrap(), expected);
    }
}
