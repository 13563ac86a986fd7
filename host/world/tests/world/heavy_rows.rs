//! Components, assets and their types, when a few bytes stand for a great many values.

use serde_json::{Value, json};
use towbar::catalog::Saves;
use towbar_fixtures::{ModFolder, Mods, Playing};
use towbar_world::quotas::{DEFINITIONS, WORLD_MEMORY};

/// `field` adds to the layout that `layout` ends. `flags` is a list of 16,000 booleans, encoded.
const TOOLS: &str = r#"#include <towbar.h>
    static world_Field fields[512];
    static size_t count;
    static const uint8_t flags[16004] = {0x80, 0x3e};
    static tb_bytes answer;
    static world_Field *field(world_FieldType kind) {
        fields[count] = (world_Field){.name = tb_format("f%d", (int)count), .kind = kind, .asset_type = tb_text("t")};
        return &fields[count++];
    }
    static world_Layout layout(tb_str name) {
        const world_Layout made = {.name = name, .fields = {fields, count}};
        count = 0;
        return made;
    }
    static tb_status run(TB_UNUSED void *own, TB_UNUSED world_Phases phase, TB_UNUSED float dt,
                         TB_UNUSED tb_List_world_Object objects, tb_bytes rows, tb_bytes *out) {
        *out = answer.size ? answer : rows;
        return TB_OK;
    }
    static tb_status define(tb_str name) {
        return world_Components_define(layout(name), 0, 8, (world_Components_define_Run){run, 0, 0}, 0);
    }
    #define LIST field(world_FieldType_sequence)
    #define FLAG field(world_FieldType_boolean)"#;

/// With less than the default quotas, which are quicker to fill.
fn limited() -> Mods {
    Mods::with_level("").with_quota(&WORLD_MEMORY, 64).with_quota(&DEFINITIONS, 16)
}

/// The mod `h`, and a level whose object `A` has these components.
fn build(mods: &Mods, components: Value, start: &str, tick: &str) {
    let code = format!(
        "{TOOLS}
        static tb_status start(void) {{ (void)flags; (void)define; {start} return TB_OK; }}
        TB_HOOK(core_Hook_start, start);
        static tb_status tick(TB_UNUSED float dt) {{ {tick} return TB_OK; }}
        TB_HOOK(core_Hook_server_tick, tick);"
    );
    mods.compiled("h", &code);
    mods.manifest("h", r#""sides": ["server"], "limits": {"fuel": 100000000},"#);
    mods.manifest("m", "").level(&json!({ "name": "A", "components": components }).to_string());
}

/// What that logs in two ticks.
fn said(mods: &Mods, components: Value, start: &str, tick: &str) -> String {
    build(mods, components, start, tick);
    mods.start("m h").after(2).said_by("h").join("\n")
}

#[test]
fn a_row_is_refused_before_it_is_built() {
    let groups = r#"LIST; field(world_FieldType_group)->members = 64;
        for (int at = 0; at < 64; at++) FLAG;
        TB_TRY(define(tb_text("k")));"#;
    // The last item is wrong too, and is not reached.
    let items = format!(r#"{{\"f0\": [{} 1]}}"#, "{},".repeat(300));
    let add = format!(
        r#"world_Object a; TB_TRY(world_Object_find(tb_text("A"), &a));
        TB_TRY(world_Object_add_component(a, tb_text("h.k"), tb_text("{items}")));"#
    );
    let of_json = said(&limited(), json!({}), groups, &add);
    assert!(of_json.contains("`h.k` holds more than 256 KiB"), "{of_json}");

    let lists = r#"LIST; LIST; FLAG; TB_TRY(define(tb_text("k")));"#;
    let answer = "static uint8_t rows[4 + 300 * sizeof flags] = {44, 1};
        for (int at = 0; at < 300; at++) memcpy(rows + 4 + at * sizeof flags, flags, 4);
        answer = (tb_bytes){rows, sizeof rows};";
    let of_bytes = said(&limited(), json!({ "h.k": {} }), lists, answer);
    assert!(of_bytes.contains("holds more than 65536 KiB"), "{of_bytes}");
}

#[test]
fn a_mods_types_are_limited_in_all() {
    let start = r#"for (int type = 0; type < 9; type++) {
        for (int at = 0; at < 8; at++) {
            field(world_FieldType_optional);
            world_Field *group = field(world_FieldType_group);
            group->members = 1;
            group->defaults = (tb_bytes){flags, sizeof flags};
            LIST; FLAG;
        }
        if (define(tb_format("k%d", type))) tb_info("%d: %s", type, tb_error_message().data);
    }"#;
    assert_eq!(
        said(&limited(), json!({}), start, ""),
        "8: components.define: a mod has at most 16 MiB of types, handlers and actions (the quota `definitions_mib`)"
    );
}

#[test]
fn what_is_set_in_shared_assets_is_limited_in_all() {
    let mods = limited();
    (0..300).for_each(|number| _ = mods.resource(&format!("{number}.asset"), r#"{"type": "h.t"}"#));
    let fill = r#"for (int at = 0; at < 300; at++) {
        world_Asset asset;
        TB_TRY(world_Asset_load(tb_format("m_res/%d.asset", at + 300 * (int)core_Time_tick()), &asset));
        TB_TRY(world_Asset_set_row(asset, (tb_bytes){flags, sizeof flags}));
    }"#;
    let start = r#"LIST; FLAG; TB_TRY(world_Asset_define(layout(tb_text("t"))));"#;
    let lines = said(&mods, json!({}), start, fill);
    assert!(lines.contains("a mod has at most 64 MiB of components and data assets"), "{lines}");
}

const LINKED: &str =
    r#"LIST; field(world_FieldType_asset); TB_TRY(world_Asset_define(layout(tb_text("t"))));"#;

#[test]
fn the_search_for_a_loop_of_assets_is_paid_for() {
    let mods = limited();
    let linking = |to: &str, count| {
        json!({ "type": "h.t", "data": { "f0": vec![json!({ "$asset": to }); count] } }).to_string()
    };
    mods.resource("end.asset", linking("", 0));
    mods.resource("hub.asset", linking("m_res/end.asset", 5000));
    mods.resource("top.asset", linking("m_res/hub.asset", 1));
    let set = r#"world_Asset top; TB_TRY(world_Asset_load(tb_text("m_res/top.asset"), &top));
        const uint64_t before = core_Instance_fuel_left().value;
        TB_TRY(world_Asset_set(top, tb_text(""), tb_text("{}")));
        tb_info("%d", (int)((before - core_Instance_fuel_left().value) / 100000));"#;
    assert_eq!(said(&mods, json!({}), LINKED, set), "2\n2");
}

#[test]
fn the_handle_of_an_own_asset_goes_with_it() {
    let mods = limited();
    mods.resource("a.asset", r#"{"type": "h.t", "data": {"f0": [{"$data": {}}]}}"#);
    let renew = r#"world_Asset outer, inner; tb_bytes row;
        static uint64_t earlier;
        TB_TRY(world_Asset_load(tb_text("m_res/a.asset"), &outer));
        TB_TRY(world_Asset_row(outer, &row));
        memcpy(&inner, row.data + 4, sizeof inner);
        tb_info("%s", inner.handle == earlier ? "same" : "new");
        earlier = inner.handle;
        TB_TRY(world_Asset_set(outer, tb_text("/f0"), tb_text("[]")));
        TB_TRY(world_Asset_set(outer, tb_text("/f0"), tb_text("[{\"$data\": {}}]")));"#;
    assert_eq!(said(&mods, json!({}), LINKED, renew), "new\nnew");
}

#[test]
fn a_save_has_an_assets_layout_once() {
    let mods = limited();
    let start = r#"LIST; field(world_FieldType_asset); field(world_FieldType_optional);
        world_Field *group = field(world_FieldType_group);
        group->members = 1;
        group->defaults = (tb_bytes){flags, sizeof flags};
        LIST; FLAG->about = tb_text("No save has this.");
        TB_TRY(world_Asset_define(layout(tb_text("t"))));"#;
    let show = r#"world_Asset asset; tb_str json;
        TB_TRY(world_Asset_load(tb_text("m_res/a.asset"), &asset));
        if (core_Time_tick() == 0) TB_TRY(world_Asset_set(asset, tb_text("/f0/0/$data/f0"), tb_text("[null]")));
        TB_TRY(world_Asset_get(asset, tb_text("/f0/0/$data/f0"), &json));
        tb_info("%s", json.data);"#;
    let saved = |count: usize| {
        let asset = json!({ "type": "h.t", "data": { "f0": vec![json!({ "$data": {} }); count] } });
        mods.resource("a.asset", asset.to_string()).save("m h")
    };
    build(&mods, json!({}), start, show);
    let (one, many) = (saved(1), saved(500));
    let mut game = mods.resume("m h", &many);
    game.after(1).says("[null]");
    let [one, many, again] = [one, many, game.save().unwrap()].map(|save| {
        Saves::in_home(mods.path("home")).write("a", &save).unwrap();
        mods.path("home/saves/a.save").metadata().unwrap().len()
    });
    assert!(many.max(again) < one * 2, "{one}, {many}, {again}");
}

#[test]
fn a_shared_asset_weighs_as_much_as_its_path() {
    let (mods, name) = (limited(), "x".repeat(200) + ".asset");
    let many = vec![json!({ "$asset": format!("m_res/{name}") }); 1500];
    mods.resource(&name, r#"{"type": "h.t"}"#);
    mods.resource("a.asset", json!({ "type": "h.t", "data": { "f0": many } }).to_string());
    build(&mods, json!({}), LINKED, "");
    assert!(mods.refusal("m h").contains("holds more than 256 KiB"));
}

#[test]
fn a_large_default_is_not_added_to_more_objects_than_fit() {
    let heavy = r#"LIST; FLAG;
        world_Layout made = layout(tb_text("k"));
        made.defaults = (tb_bytes){flags, sizeof flags};
        TB_TRY(world_Components_define(made, 0, 0, (world_Components_define_Run){run, 0, 0}, 0));"#;
    let mods = limited();
    build(&mods, json!({}), r#"TB_TRY(define(tb_text("k")));"#, "");
    mods.manifest("m", r#""optional_dependencies": {"h": "*"},"#);
    mods.level(&r#"{"name": "A", "components": {"h.k": {}}},"#.repeat(300));
    let saves = [mods.save("m"), mods.save("m h")];
    build(&mods, json!({}), heavy, "");
    for save in saves {
        mods.resume("m h", &save).says("a mod has at most 64 MiB of components");
    }
}

/// `h` with each of these starts in turn, over a save of 200 objects that the first has made.
fn migrated(components: Value, [first, second]: [&str; 2]) -> String {
    let mods = limited();
    build(&mods, json!({}), first, "");
    mods.level(&format!("{},", json!({ "name": "A", "components": components })).repeat(200));
    let older = mods.save("m h");
    build(&mods, json!({}), second, "");
    mods.manifest("h", r#""sides": ["server"], "limits": {"fuel": 300000},"#);
    mods.resume("m h", &older).said_by("h").join("\n")
}

const DEFINE_HEAVY: &str = r#"LIST; FLAG;
    world_Layout made = layout(tb_text(name));
    made.defaults = (tb_bytes){flags, sizeof flags};
    const tb_status status =
        world_Components_define(made, 0, 0, (world_Components_define_Run){run, 0, 0}, 0);"#;

#[test]
fn what_several_types_add_is_counted_together_and_a_refused_one_is_paid_for() {
    let light = r#"TB_TRY(define(tb_text("a"))); TB_TRY(define(tb_text("b")));"#;
    let heavy = format!(
        r#"for (int turn = 0;; turn++) {{
            const char *name = turn ? "b" : "a";
            {DEFINE_HEAVY}
            if (turn < 2) tb_info("%s: %s", name, status ? tb_error_message().data : "defined");
            if (turn && !status) break;
        }}"#
    );
    let said = migrated(json!({ "h.a": {}, "h.b": {} }), [light, &heavy]);
    for part in
        ["a: defined", "b: components.define: a mod has at most 64 MiB of components", "fuel"]
    {
        assert!(said.contains(part), "{said}");
    }
}

#[test]
fn a_type_of_asset_cannot_take_a_row_past_its_size() {
    let start = |fields: &str| {
        format!(
            r#"{fields} world_Layout made = layout(tb_text("t"));
            made.defaults = (tb_bytes){{flags, made.fields.size ? sizeof flags : 0}};
            TB_TRY(world_Asset_define(made));
            LIST; field(world_FieldType_asset); TB_TRY(define(tb_text("k")));"#
        )
    };
    let two = json!({ "h.k": { "f0": [{ "$data": {} }, { "$data": {} }] } });
    let said = migrated(two, [&start(""), &start("LIST; FLAG;")]);
    assert!(said.contains("with it, a `h.k` holds more than 256 KiB"), "{said}");
}

#[test]
fn an_assets_file_is_weighed_before_it_is_read() {
    let mods = limited();
    let asset = json!({ "type": "h.t", "data": { "junk": vec![0; 210_000] } });
    build(mods.resource("a.asset", asset.to_string()), json!({}), LINKED, "");
    assert!(mods.refusal("m h").contains("at most 16 MiB once it is parsed"));
}
