//! Components, signals and objects' scripts in Luau.

use serde_json::json;
use towbar::Side;
use towbar_fixtures::{ModFolder, Mods, Playing, entity};

const COUNTER: &str = r#"
    local Counter = towbar.component("counter", {
        fields = {
            { name = "count", type = "integer", replicated = true },
            { name = "step", type = "integer", default = 2 },
            { name = "mode", choices = { "up", "down" } },
            { name = "friend", type = "object" },
            { name = "marks", type = "list", of = { type = "vector" } },
            { name = "names", type = "map", of = { default = 1.5 } },
            { name = "inner", fields = { { name = "on", default = true } } },
        },
        tick = function(self, object)
            if object:name() == "Bad" then self.count = 99 error("no") end
            self.count += if self.mode == "up" then self.step else -self.step
            self.friend, self.marks, self.names.a = object, { vector.one }, 2
        end,
        signals = { reset = function(self, _, signal) self.count = tonumber(signal.detail) end },
    })
    return { server_tick = function()
        local first = Counter.all()[1]
        if time.tick() == 5 then first:connect("ring", first, "m.reset") first:emit("ring", nil, "100") end
    end }"#;

fn counters() -> Mods {
    let counter = |name, fields| entity(name, [0.0; 3], json!({ "m.counter": fields }));
    let level = [
        counter("Up", json!({})),
        counter("Bad", json!({})),
        counter("Down", json!({ "mode": "down", "step": 1 })),
    ];
    let mods = Mods::with_level(&level.concat());
    mods.luau("m", COUNTER);
    mods
}

#[test]
fn only_a_client_reads_a_setting_that_is_each_players_own() {
    let mods = Mods::with_level("");
    let code = "local function tell() print(select(2, pcall(settings.key, 'horn'))) end
        return { enter = tell, setting_changed = tell }";
    mods.luau("m", code).manifest(
        "m",
        r#""settings": {"horn": {"type": "key", "default": "H", "per_player": true}},"#,
    );
    mods.steps(
        r#"{"tick": 2, "setting": "horn", "set": "K"},
           {"tick": 3, "log": "only the client has it", "side": "server", "count": 1},
           {"log": "H", "side": "client", "count": 1}, {"log": "K", "side": "client", "count": 1}"#,
    );
}

#[test]
fn a_ray_meets_the_same_on_the_client_as_on_the_server() {
    let level = [
        entity("Gate", [0.0, 2.0, -3.0], json!({ "collider": { "trigger": true } })),
        entity("Lift", [0.0, 2.0, -6.0], json!({ "body": { "kind": "kinematic" } })),
        r#"{"name": "Cage", "parent": "Lift", "components": {"collider": {"shape": "sphere", "layer": "Metal"}}},"#.into(),
        entity("Wall", [0.0, 2.0, -9.0], json!({ "collider": { "size": [4, 4, 1] } })),
    ];
    let mods = Mods::with_level(&level.concat());
    mods.luau(
        "m",
        r#"local function look()
            local seen = {}
            for _, filter in { {}, { triggers = true }, { except = Object.find("Lift") }, { layers = { "metal" } } } do
                filter.layers, filter.triggers = filter.layers or {}, filter.triggers or false
                local hit = physics.cast_ray(vector.create(0, 2, 0), -vector.create(0, 0, 1), 50, filter)
                table.insert(seen, if hit then `{hit.object:name()} {hit.distance} {hit.normal.z}` else "none")
            end
            print(table.concat(seen, ", "))
        end
        local function on_odd_ticks() if time.tick() % 2 == 1 then look() end end
        return { client_tick = on_odd_ticks, server_tick = function()
            on_odd_ticks()
            if time.tick() == 2 then Object.find("Cage"):set("collider", "/radius", "1") Object.find("Gate"):despawn() end
            if time.tick() == 4 then Object.find("Lift"):set("transform", "/scale", "[2, 2, 2]") end
            if time.tick() == 6 then Object.find("Cage"):remove_component("collider") end
        end }"#,
    );
    mods.manifest("m", r#""capabilities": ["spawn"],"#);
    let expected = [
        "Cage 5.5 1, Gate 2.5 1, Wall 8.5 1, Cage 5.5 1",
        "Cage 5 1, Cage 5 1, Wall 8.5 1, Cage 5 1",
        "Cage 4 1, Cage 4 1, Wall 8.5 1, Cage 4 1",
        "Wall 8.5 1, Wall 8.5 1, Wall 8.5 1, none",
    ];
    for side in [Side::Server, Side::Client] {
        assert_eq!(mods.start("m").after(8).said_on(side), expected, "{side:?}");
    }
}

#[test]
fn blueprints_are_listed_by_class_with_their_patches() {
    let mods = Mods::with_level("");
    mods.luau("m", "return { enter = function() print(#Blueprint.all(), unpack(Blueprint.in_class('goods'))) end }");
    mods.resource("blueprints/Sack.blueprint", r#"{"classes": ["goods"]}"#);
    mods.resource("blueprints/Big Sack.blueprint", r#"{"extends": "Sack"}"#);
    mods.resource("patches/Props/Crate.patch", r#"{"classes": ["goods"]}"#);
    assert_eq!(mods.start("m").said_by("m"), ["5 Big Sack Props/Crate Sack"; 2]);
}

#[test]
fn a_component_has_typed_fields_that_are_replicated_and_saved() {
    counters().steps(
        r#"{"tick": 3, "object": "Up", "component": "m.counter", "equals":
              {"count": 6, "marks": [[1, 1, 1]], "names": {"a": 2}, "inner": {"on": true}}},
           {"object": "Down", "side": "client", "component": "m.counter", "field": "count", "equals": -3},
           {"object": "Bad", "component": "m.counter", "field": "count", "equals": 0},
           {"log": "m.luau:13: no"},
           {"save_and_load": true},
           {"tick": 8, "object": "Up", "component": "m.counter", "field": "count", "above": 100}"#,
    );
}

#[test]
fn an_object_in_state_is_the_same_one_after_a_load_and_a_reload() {
    let source = |more: &str| {
        format!(
            "return {{ server_tick = function()
                state.kept = state.kept or {{ [Object.find('A')] = 7 }}
                print(state.kept[Object.find('A')], {more})
            end }}"
        )
    };
    let mods = Mods::with_level(&entity("A", [0.0; 3], json!({})));
    let save = {
        mods.luau("m", &source("'first'"));
        mods.save("m")
    };
    mods.luau("m", &source("'second'").replace("= 7", "= 8"));
    let mut game = mods.resume("m", &save);
    assert_eq!(game.after(1).said_on(Side::Server), ["7 second"]);
    mods.luau("m", &source("'third'").replace("= 7", "= 9"));
    mods.change(&mut game, "m");
    game.after(1).says("7 third");
}

fn scripted(name: &str, file: &str) -> String {
    entity(name, [0.0; 3], json!({ "rusting.script": { "module": format!("m_res/{file}.luau") } }))
}

#[test]
fn objects_scripts_share_their_mods_vm_and_keep_their_own_data() {
    let mods = Mods::with_level(
        &[scripted("A", "count"), scripted("Broken", "broken"), scripted("B", "count")].concat(),
    );
    mods.resource("broken.luau", "return {").resource(
        "count.luau",
        "return {
            start = function(self, object) self.turns = 0 print(object:name(), 'starts') end,
            update = function(self, object)
                self.turns += 1
                state.turns = (state.turns or 0) + 1
                print(object:name(), self.turns, state.turns)
            end,
        }",
    );
    let mut game = mods.start("m");
    let mut said = game.after(1).said_on(Side::Server);
    assert!(said.remove(2).contains("m_res/broken.luau:1:"), "{said:?}");
    assert_eq!(said, ["A starts", "A 1 1", "B starts", "B 1 2"]);
    let mut said = mods.resume("m", &game.save().unwrap()).after(1).said_on(Side::Server);
    said.retain(|line| !line.contains("broken"));
    assert_eq!(said, ["A 2 3", "B 2 4"]);
}

#[test]
fn ten_thousand_scripts_or_components_fit_the_default_fuel() {
    let component = |it| entity(&format!("O{it}"), [0.0; 3], json!({ "m.age": {} }));
    let mods = Mods::with_level(&String::from_iter((0..10_000).map(component)));
    let source = "towbar.component('age', { fields = { { name = 'age', default = 0 } },
        tick = function(self, _, dt) self.age += dt end })";
    mods.luau("m", source);
    assert_eq!(mods.run("m", 3).log, []);

    let mods = Mods::with_level(&String::from_iter(
        (0..10_000).map(|it| scripted(&format!("O{it}"), "age")),
    ));
    let script = "return { start = function(self) self.age = 0 end, update = function(self, _, dt) self.age += dt end }";
    mods.resource("age.luau", script);
    let mut game = mods.start("m");
    // Starting them all takes more than a tick's fuel, which a mod may do once in a while.
    game.after(1).take_log();
    assert_eq!((game.after(5).said_on(Side::Server), game.faults().len()), (vec![], 0));
    game.save().unwrap();
    assert_eq!(game.failed_writes(), [].into());
}
