//! What a mod can ask of the world is paid for in fuel, or has a limit.

use serde_json::json;
use towbar::Side;
use towbar_fixtures::{ModFolder, Mods, Playing, entity};
use towbar_world::quotas::{OBJECTS, TIMERS};
use wasm_encoder::{CustomSection, Section};

#[test]
fn a_spawned_object_holds_little_for_absent_mods() {
    let code = r#"#include <towbar.h>
        static tb_status tick(TB_UNUSED float dt) {
            const char *names[] = {"Light", "Heavy"};
            for (int turn = 0; turn < 2; turn++) {
                world_Blueprint blueprint; world_Object made;
                const tb_str name = tb_text(names[turn]);
                TB_TRY(world_Blueprint_load(name, &blueprint));
                tb_info("%d", world_Blueprint_spawn(blueprint, name, (core_Vec3){0, 9, 0}, &made) == TB_QUOTA);
                world_Blueprint_release(blueprint);
            }
            return TB_OK;
        }
        TB_HOOK(core_Hook_server_tick, tick);"#;
    let (mods, more) = (Mods::with_level(""), r#""optional_dependencies": {"other": "*"},"#);
    for (name, kib) in [("Light", 31), ("Heavy", 32)] {
        let blueprint =
            json!({ "components": { "other.note": { "text": "x".repeat(kib << 10) } } });
        mods.resource(&format!("blueprints/{name}.blueprint"), blueprint.to_string());
    }
    mods.manifest("m", more).compiled("spawner", code);
    mods.manifest("spawner", r#""capabilities": ["spawn"],"#);
    assert_eq!(mods.start("m spawner").after(1).said_by("spawner"), ["0", "1"]);
}

#[test]
fn a_mods_scripts_stop_loading_once_they_are_large_in_all() {
    let script = |name: &str| {
        let module = format!("m_res/{name}.wasm");
        entity(name, [0.0; 3], json!({ "rusting.script": { "module": module } }))
    };
    let (names, mut module) =
        (["a", "b", "c", "d"], wat::parse_str(r#"(module (memory (export "memory") 1))"#).unwrap());
    CustomSection { name: "padding".into(), data: vec![0; 22 << 20].into() }.append_to(&mut module);
    let mods = Mods::with_level(&names.map(script).concat());
    for name in names {
        mods.write(&format!("m/m_res/{name}.wasm"), &module);
    }
    let said = mods.start("m").after(1).said_by("m");
    let is_refusal = |it: &str| it.contains("d.wasm") && it.contains("256 MiB of loaded scripts");
    assert!(said.len() == 1 && is_refusal(&said[0]), "{said:?}");
}

#[test]
fn signals_do_not_wait_behind_endless_new_components() {
    let code = r#"#include <towbar.h>
        typedef struct { bool is_on; } Mark;
        static tb_status mark_next(void) {
            static size_t next;
            tb_List_world_Object all;
            TB_TRY(world_Object_all(&all));
            return world_Object_add_component(all.data[next++], tb_text("chain.mark"), tb_text(""));
        }
        static tb_status created(TB_UNUSED void *own, TB_UNUSED world_Object object) { return mark_next(); }
        static const tb_component mark = {.name = "mark", TB_FIELDS(Mark, TB_FIELD(Mark, is_on)), .created = created};
        static tb_status start(void) { return tb_register(&mark); }
        TB_HOOK(core_Hook_start, start);
        static tb_status tick(TB_UNUSED float dt) { return core_Time_tick() ? TB_OK : mark_next(); }
        TB_HOOK(core_Hook_server_tick, tick);"#;
    let first =
        r#"{"name": "First", "connections": [{"signal": "added:chain.mark", "handler": "log"}]},"#;
    let mods = Mods::with_level(&(first.to_owned() + &r#"{"name": "A"},"#.repeat(300)));
    mods.compiled("chain", code);
    let said = mods.start("m chain").after(1).said_on(Side::Server).join("\n");
    assert!(
        said.contains("256 times in one tick") && said.contains("First: added:chain.mark"),
        "{said}"
    );
}

#[test]
fn changes_that_undo_each_other_have_a_limit() {
    let code = r#"#include <towbar.h>
        static tb_status loaded(TB_UNUSED tb_str path) {
            if (core_Instance_side() == core_Side_client) return TB_OK;
            static char letters[256];
            const tb_str name = {memset(letters, 'x', 256), 256};
            world_Object object;
            TB_TRY(world_Object_find(tb_text("A"), &object));
            int pairs = 0;
            while (!world_Object_add_class(object, name) && !world_Object_remove_class(object, name)) pairs++;
            tb_info("%d thousand", pairs / 1000);
            return TB_OK;
        }
        TB_HOOK(world_Hook_level_loaded, loaded);"#;
    let mods = Mods::with_level(r#"{"name": "A"}"#);
    mods.compiled("fickle", code);
    assert_eq!(mods.start("m fickle").after(1).said_by("fickle"), ["103 thousand"]);
}

/// What the mod `payer` uses in a tick with the one level, less what it does with the other.
fn extra_fuel(code: &str, [light, heavy]: [String; 2]) -> u64 {
    let mods = Mods::with_level("");
    mods.manifest("m", r#""optional_dependencies": {"other": "*"},"#);
    mods.compiled("payer", &format!("#include <towbar.h>\n{code}"));
    mods.manifest("payer", r#""capabilities": ["levels"],"#);
    let fuel = |level: &str| mods.level(level).run("m payer", 1).mods[1].status.fuel_used;
    fuel(&heavy) - fuel(&light)
}

#[test]
fn loading_a_level_again_pays_for_its_weight() {
    let code = r#"static tb_status tick(TB_UNUSED float dt) { return world_Levels_load(tb_text("m_res/levels/L.scene")); }
        TB_HOOK(core_Hook_server_tick, tick);"#;
    let level = |count| entity("A", [0.0; 3], json!({ "other.list": { "items": vec![0; count] } }));
    assert_eq!(extra_fuel(code, [level(0), level(10_000)]), 10_000 * 80 / 4);
}

#[test]
fn asking_for_the_size_of_the_transforms_pays_for_each() {
    let code = r#"static tb_status tick(TB_UNUSED float dt) {
            tb_List_world_Object all; core_Slot slot; uint32_t size;
            TB_TRY(world_Object_all(&all));
            for (size_t at = 0; at < all.size; at++) TB_TRY(world_Object_track(all.data[at], &slot));
        #ifdef __wasm__
            for (int turn = 0; turn < 1000; turn++) world_Transforms_fetch_import_(0, 0, &size);
        #endif
            return TB_OK;
        }
        TB_HOOK(core_Hook_server_tick, tick);"#;
    let extra = extra_fuel(code, [0, 100].map(|count| r#"{"name": "A"},"#.repeat(count)));
    assert!(extra >= 100 * 1000 * 4, "{extra}");
}

#[test]
fn a_game_sets_each_quota_and_the_report_says_what_a_mod_has_used() {
    let code = r#"#include <towbar.h>
        static tb_status tick(TB_UNUSED float dt) {
            world_Blueprint crate; world_Object made, last; int timers = 0, objects = 0;
            TB_TRY(world_Blueprint_load(tb_text("Props/Crate"), &crate));
            while (!world_Blueprint_spawn(crate, tb_text("A"), (core_Vec3){objects * 2.f, 9, 0}, &made)) objects++, last = made;
            tb_info("%d: %s", objects, tb_error_message().data);
            while (!world_Timers_start(tb_format("%d", timers), 9, false)) timers++;
            tb_info("%d: %s", timers, tb_error_message().data);
            world_Blueprint_release(crate);
            return world_Object_despawn(last);
        }
        TB_HOOK(core_Hook_server_tick, tick);"#;
    let mods = Mods::with_level("").with_quota(&OBJECTS, 3).with_quota(&TIMERS, 2);
    mods.compiled("it", code).manifest("it", r#""capabilities": ["spawn"],"#);
    let report = mods.run("it m", 2);
    let [objects, timers] = [
        "Blueprint.spawn: a mod has at most 3 spawned objects (the quota `objects`)",
        "timers.start: a mod has at most 2 timers (the quota `timers`)",
    ];
    let expected = [(3, objects), (2, timers), (1, objects), (2, timers)];
    assert_eq!(
        Vec::from_iter(report.log.into_iter().map(|line| line.text)),
        expected.map(|(count, refusal)| format!("{count}: {refusal}"))
    );
    let used = &report.mods[0].status.quotas;
    let used = |name| used.iter().find(|it| it.name == name).map(|it| (it.used, it.limit));
    assert_eq!([used("objects"), used("timers")], [Some((2, 3)), Some((2, 2))]);
}
