//! Getting to widgets, by name and with a gamepad.

use serde_json::json;
use towbar_fixtures::theatre::{self, Theatre, shown};
use towbar_fixtures::{ModFolder, Playing};
use towbar_harness::Session;
use towbar_stage::{Stage, lay_out};

use crate::scripted::{assert_said, scripted};

/// Presses each control and lets go of it. Returns where the focus has been after each, without the mod's id.
fn tap(game: &mut Session<Theatre>, controls: &str) -> String {
    let focus_after = |control| {
        for strength in [1.0, 0.0] {
            game.with_client(|game, _| Stage::set_input(game, control, strength)).unwrap();
        }
        game.after(1).describe_stage()["hud"]["focus"]
            .as_str()
            .map_or("-", |it| &it[3..])
            .to_owned()
    };
    Vec::from_iter(controls.split(' ').map(focus_after)).join(" ")
}

#[test]
fn a_test_reaches_only_what_a_player_could() {
    let mods = theatre::level("");
    let mut game = scripted(
        &mods,
        r#"local long, list, tall = keep(Widget.panel()), keep(Widget.scroll(200)), keep(Widget.scroll(900))
        list:place("right", v(0, 0))
        tall:place("top", v(0, 0))
        for place = 1, 40 do
            keep(Widget.button(`long{place}`, "Buy"), long)
            keep(Widget.button(`list{place}`, "Buy"), list)
            keep(Widget.button(`tall{place}`, "Buy"), tall)
        end
        local off = keep(Widget.row(), list)
        off:set_enabled(false)
        keep(Widget.checkbox("off", ""), off)
        keep(Widget.button("hidden", ""), list):set_visible(false)
        local function at(widget, x, layer) keep(widget):place("free", v(x, 300)) widget:set_layer(layer) return widget end
        for name, x in { under = 300, edge = 360, words = 900, beside = 1000 } do at(Widget.button(name, "Buy now"), x, 0) end
        at(Widget.panel(), 280, 1):set_size(v(160, 100))
        at(Widget.label("Words that are wider than a button"), 900, 1):set_text_size(40)
        at(Widget.panel(), 1000, 0):set_size(v(160, 100))"#,
    );
    let mut why = |name: &str| {
        let reach =
            game.with_client(|game, mods| Stage::check_reach(game, mods, &format!("it.{name}")));
        reach.map_or_else(|error| error.message().to_owned(), |()| "fine".into())
    };
    for (names, words) in [
        ("long1 long18 list40 tall1 tall30 edge words beside", "fine"),
        ("long22 long40 tall40", "off the screen"),
        ("off", "it is disabled"),
        ("hidden", "it is hidden"),
        ("under", "a higher layer covers it"),
        ("undr", "did you mean `it.under`"),
    ] {
        names
            .split(' ')
            .for_each(|name| assert!(why(name).contains(words), "{name}: {}", why(name)));
    }
}

#[test]
fn a_gamepad_gets_to_each_widget_and_sets_it() {
    let mods = theatre::level("");
    let mut game = scripted(
        &mods,
        r#"keep(Widget.button("open", "Open"))
        local shop = keep(Widget.dialog("close"))
        shop:set_visible(false)
        function pressed.open() shop:set_visible(true) end
        function pressed.close() shop:set_visible(false) end
        local sides = keep(Widget.row(), shop)
        local list, details = keep(Widget.scroll(60), sides), keep(Widget.column(), sides)
        for place = 1, 3 do
            local row = keep(Widget.row(), list)
            keep(Widget.button(`see{place}`, "See"), row)
            keep(Widget.button(`buy{place}`, "Buy"), row):set_enabled(place ~= 2)
        end
        keep(Widget.text_input("plate", ""), details)
        local row = keep(Widget.row(), details)
        keep(Widget.slider("power", 0, 25, 10), row)
        keep(Widget.choice("paint", { "Red", "Green", "Blue" }), row)
        keep(Widget.checkbox("same", "One"), shop)
        keep(Widget.checkbox("same", "Two"), shop)"#,
    );
    assert_eq!(tap(&mut game, "PadSouth PadSelect PadSouth"), "- open -");
    assert_eq!(
        tap(
            &mut game,
            "PadDown PadRight PadDown PadSouth PadRight PadLeft PadDown PadSouth PadRight"
        ),
        "see1 buy1 buy2 buy2 plate buy2 buy3 buy3 plate"
    );
    tap(&mut game, "PadSouth PadRight PadDown PadRight PadRight PadLeft PadSouth");
    assert_eq!(
        tap(&mut game, "Down Right Right Right Right Down Left Down Down Enter Down Tab"),
        "power power power power power paint paint same same#2 same#2 same#2 see1"
    );
    assert_eq!(
        game.describe_stage()["mods"]["it"]["inputs"],
        json!({ "plate": "ba", "power": 25.0, "paint": 2, "same": false, "same#2": true })
    );
    game.with_client(|game, _| Stage::set_input(game, "left stick down", 0.9)).unwrap();
    assert_eq!(game.after(20).describe_stage()["hud"]["focus"], "it.see2");
    assert_eq!(game.after(60).describe_stage()["hud"]["focus"], "it.same#2");
    tap(&mut game, "PadEast");
    assert_eq!(game.after(1).describe_stage()["hud"]["has_controls"], false);
    assert_said(&mut game, &["open", "buy3", "plate", "close"]);
}

#[test]
fn a_dialog_makes_the_game_let_go_of_its_keys_and_of_no_others() {
    let mods = theatre::level("");
    let mut game = scripted(
        &mods,
        r#"keep(Widget.button("open", ""))
        function pressed.open()
            local shop = keep(Widget.dialog("close"))
            keep(Widget.button("keys", ""), shop)
            keep(Widget.text_input("name", ""), shop)
        end
        function pressed.keys() print(`{input.key("Up").held == true} {input.key("W").held == true}`) end"#,
    );
    game.with_client(|game, _| ["Up", "w"].map(|key| Stage::set_input(game, key, 1.0).unwrap()));
    for name in ["it.open", "it.keys", "it.name", "it.keys"] {
        game.after(1).with_client(|game, mods| Stage::click(game, mods, name)).unwrap();
    }
    assert_said(game.after(1), &["open", "keys", "false true", "keys", "false false"]);
}

#[test]
fn widgets_align_and_grow_and_each_text_is_translated_but_the_players() {
    let mods = theatre::level("");
    let keys = ["label", "button", "tooltip", "checkbox", "first", "placeholder", "canvas"];
    mods.resource(
        "languages/en.ftl",
        keys.map(|it| format!("{it} = {}\n", it.to_uppercase())).concat(),
    );
    let mut game = scripted(
        &mods,
        r#"local shop = keep(Widget.dialog("close"))
        local function say(key) return translation.text("m:" .. key) end
        shop:set_size(v(444, 0))
        local row = keep(Widget.row(), shop)
        keep(Widget.label(say("label")), row):set_grow(1)
        keep(Widget.button("b", say("button")), row):set_tooltip(say("tooltip"))
        keep(Widget.checkbox("c", say("checkbox")), shop):set_align("finish")
        keep(Widget.choice("d", { say("first"), "second" }), shop)
        keep(Widget.text_input("e", say("placeholder")), shop):set_text("typed")
        local canvas = Canvas.create()
        canvas:text(say("canvas"), v(0, 0), 12, white)
        keep(Widget.canvas(canvas, v(100, 100)), shop)"#,
    );
    let show = shown(&mut game);
    let laid = lay_out(&show.hud, [1000.0, 600.0], &mut |_, size, _| ([50.0, size], ()));
    let (inner, row) = (&laid[0].inner, &laid[0].inner[0].inner);
    let spans = [&row[0], &row[1], &inner[1], &inner[2], &inner[4]]
        .map(|it| [it.area.min[0], it.area.max[0]]);
    assert_eq!(
        spans,
        [[300.0, 616.0], [622.0, 700.0], [622.0, 700.0], [300.0, 700.0], [450.0, 550.0]]
    );
    let all = format!("{:?}", show.hud);
    assert!(keys.iter().all(|it| all.contains(&it.to_uppercase())), "{all}");
    assert_eq!(
        game.describe_stage()["mods"]["it"]["texts"],
        json!(["LABEL", "BUTTON", "CHECKBOX", "FIRST", "typed", "CANVAS"])
    );
}
