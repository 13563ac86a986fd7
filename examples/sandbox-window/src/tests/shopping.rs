//! A mod's shop, as a scenario uses it and as a player at a window does.

use egui::accesskit::Role;
use egui::{Event, Key, MouseWheelUnit, vec2};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;
use serde_json::json;
use towbar::Side;
use towbar::catalog::Plan;
use towbar_fixtures::{ModFolder, Mods};
use towbar_harness::{Game, Playback, Replay};
use towbar_render::Hud;
use towbar_sandbox::Sandbox;

use super::{FIELD, ask, start};

const SHOP: &str = r#"
    local kept, shop = {}, nil
    local function put(widget, parent) widget:set_parent(parent) table.insert(kept, widget) return widget end
    local hooks = {}
    function hooks.client_update()
        if shop then return end
        kept.open = Widget.button("open", "Open")
        shop = Widget.dialog("close")
        shop:set_visible(false)
        put(Widget.text_input("search", "Search"), shop)
        put(Widget.checkbox("owned", "Owned"), shop)
        put(Widget.slider("price", 0, 100, 10), shop)
        put(Widget.choice("paint", { "Red", "Green", "Blue" }), shop)
        local list = put(Widget.scroll(120), shop)
        for place = 1, 30 do put(Widget.button(`buy{place}`, `Buy {place}`), list):set_enabled(place ~= 2) end
    end
    function hooks.button_pressed(name)
        print(`pressed {name}`)
        if name == "open" or name == "close" then shop:set_visible(name == "open") end
    end
    function hooks.text_changed(name, text) print(`{name} is {text}`) end
    function hooks.checkbox_changed(name, checked) print(`{name} is {checked}`) end
    function hooks.slider_changed(name, value) print(`{name} is {value}`) end
    function hooks.choice_changed(name, selected) print(`{name} is {selected}`) end
    return hooks
"#;

fn shop() -> Mods<Sandbox> {
    let mods = Mods::for_game("");
    mods.luau("shop", SHOP).manifest("shop", r#""capabilities": ["hud"],"#);
    mods
}

#[test]
fn a_scenario_uses_what_a_player_could_and_those_keys_do_not_drive() {
    let failures = shop().failures(
        "m shop",
        r#"{"tick": 2, "click": "shop.buy1"},
        {"click": "shop.open"},
        {"click": "shop.open"},
        {"click": "shop.buy2"},
        {"input": "shop.price", "set": 101},
        {"input": "shop.price", "set": 47},
        {"input": "shop.paint", "set": "Blue"},
        {"input": "shop.search", "set": "van"},
        {"click": "shop.owned"},
        {"click": "shop.buy30"},
        {"log": "pressed buy30", "count": 1},
        {"stage": "mods/shop/inputs", "equals": {"search": "van", "owned": true, "price": 50, "paint": 2}},
        {"join": "Bo"},
        {"tick": 5, "click": "shop.open", "player": "Bo"},
        {"input": "shop.price", "set": 20, "player": "Bo"},
        {"stage": "mods/shop/inputs", "player": "Bo", "equals": {"owned": false, "price": 20}},
        {"click": "shop.search"},
        {"press": "W"},
        {"press": "Up"},
        {"tick": 60, "object": "Player", "field": "/position/2", "near": 0, "within": 0.05},
        {"release": "W"}, {"press": "Escape"}, {"release": "Escape"},
        {"tick": 61, "press": "PadEast"}, {"release": "PadEast"},
        {"tick": 62, "log": "pressed close", "count": 1},
        {"press": "W"},
        {"tick": 120, "object": "Player", "field": "/position/2", "below": -1}"#,
    );
    let causes =
        ["it is hidden", "it lies below a dialog", "it is disabled", "goes from 0 to 100, not 101"];
    assert_eq!(failures.len(), causes.len(), "{failures:#?}");
    failures
        .iter()
        .zip(causes)
        .for_each(|(failure, cause)| assert!(failure.contains(cause), "{failure}"));
}

#[test]
fn the_pointer_and_the_keyboard_use_it_and_a_replay_does_the_same() {
    let (home, mods) = (tempfile::tempdir().unwrap(), shop());
    let mut link = start(home.path(), &[&mods.path("shop")], FIELD);
    let paint = |ui: &mut egui::Ui, hud: &mut Hud| {
        let size = <[f32; 2]>::from(ui.max_rect().size());
        let sight = ask(&link, move |running| running.frame(size.into())).unwrap();
        let (click, values) = (hud.paint(ui, &sight.show.hud), hud.take_values());
        ask(&link, move |running| {
            values.iter().for_each(|(input, value)| running.fill_in(input, value));
            click.inspect(|button| running.click(button));
        });
    };
    let mut window = Harness::new_ui_state(paint, Hud::default());
    let click = |window: &mut Harness<'_, Hud>, label: &str| {
        window.get_by_label(label).click();
        window.run_steps(4);
    };
    for label in ["Open", "Open", "Owned", "shop.price", "Buy 2", "Red", "Green", "Search"] {
        click(&mut window, label);
    }
    assert!(window.ctx.text_edit_focused());
    for letters in ["tr", "uck"] {
        window.event(Event::Text(letters.into()));
        window.run_steps(1);
    }
    window.key_press(Key::Enter);
    window.run_steps(4);
    assert!(!window.ctx.text_edit_focused() && window.query_by_label("Buy 30").is_none());
    window.get_by_role_and_label(Role::Button, "Buy 1").hover();
    let (unit, phase) = (MouseWheelUnit::Point, egui::TouchPhase::Move);
    window.event(Event::MouseWheel {
        unit,
        phase,
        source: egui::MouseWheelSource::Wheel,
        delta: vec2(0.0, -5000.0),
        modifiers: Default::default(),
    });
    window.run_steps(10);
    click(&mut window, "Buy 30");
    drop(window);
    let played = ask(&link, |running| {
        running.clock.step();
        running.frame([800.0, 600.0].into());
        running.session().unwrap().describe_stage()["mods"]["shop"]["inputs"].take()
    });
    assert_eq!(played, json!({ "search": "truck", "owned": true, "price": 50.0, "paint": 1 }));
    link.end();

    let replay = Replay::open(&home.path().join(crate::LATEST_REPLAY)).unwrap();
    let find = |_: &_| towbar::catalog::ModFiles::open(&mods.path("shop")).ok();
    let mut playback =
        Playback::<Sandbox>::start(&replay, &find, Plan::default(), Sandbox::options()).unwrap();
    while playback.advance().unwrap() {}
    let said = towbar_fixtures::Playing::said_on(playback.session(), Side::Client).join(", ");
    assert_eq!(
        said,
        "pressed open, owned is true, price is 50, paint is 1, search is tr, search is truck, \
         pressed search, pressed buy30"
    );
}
