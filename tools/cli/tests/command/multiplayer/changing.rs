//! Mods that fault, come, go and reload while players are on.

use towbar_fixtures::ModFolder;

use crate::support::projects::C;
use crate::support::{Scratch, built};

/// It faults on its first tick on that side once a player is there.
fn faulting_on(side: &str) -> String {
    let hook = if side == "server" {
        "world.player_joined\") (param i64"
    } else {
        "client_tick\") (param f32"
    };
    format!(r#"(func (export "{hook}) unreachable)"#)
}

#[test]
fn a_fault_on_the_server_is_everyones_and_one_on_a_client_stays_there() {
    let scratch = Scratch::new();
    scratch.wat("shaky", &faulting_on("client")).wat("doomed", &faulting_on("server"));
    let (mut server, address) = scratch.serve("shaky doomed --no-save --json");
    let mut ada = scratch.join("Ada", &address, "");
    server.wait_for("doomed 1.0 was stopped");
    assert!(ada.wait_for("the server has stopped doomed for everyone").contains("unreachable"));
    ada.wait_for("shaky 1.0 was stopped");
    let report = server.stop().expect(1).json();
    assert_eq!([0, 1].map(|it| &report["mods"][it]["state"]), ["running", "stopped"]);
}

#[test]
fn what_is_enabled_set_reloaded_and_disabled_on_the_server_reaches_a_client() {
    let scratch = Scratch::new();
    let manage = |edit: &str| _ = scratch.start("server", &format!("mods {edit}")).wait().expect(0);
    scratch.diarist("a", 0, "").diarist("b", 0, "");
    manage("install a");
    let (mut server, address) = scratch.serve("--no-save");
    let mut ada = scratch.join("Ada", &address, "");
    let mut bo = scratch.start("Bo", &format!("run a --connect {address} --ticks 100000"));
    bo.wait_for("Joined at tick");

    manage("install b");
    ada.wait_for("these run now: a 1.0, b 1.0");
    bo.wait().expect(1).says("b: the server has 1.0, and you have none").says("--accept-mods");
    manage("set b word fancy");
    ada.wait_for("b] fancy");
    scratch.write("a/mod.json", scratch.read("a/mod.json").replace("1.0", "1.1"));
    manage("install a");
    ada.wait_for("these run now: a 1.1, b 1.0");
    manage("disable b");
    ada.wait_for("b] bye");
    scratch.diarist("fuse", 30, "");
    manage("install fuse");
    server.wait_for("fuse 1.0 was stopped");
    ada.wait_for("the server has stopped fuse for everyone");
}

#[test]
fn a_mod_that_is_served_from_its_folder_reloads_when_that_changes_unless_it_is_broken() {
    let scratch = Scratch::new();
    scratch.diarist("a", 0, "");
    let (mut server, address) = scratch.serve("a --no-save");
    let mut ada = scratch.join("Ada", &address, "");
    scratch.write("a/mod.json", scratch.read("a/mod.json").replace("plain", "edited"));
    ada.wait_for("a] edited");
    ada.wait_for("a] again");

    scratch.write("a/a.wat", "junk");
    server.wait_for("the mods go on as they were: a was refused");
    scratch.write("a/a.wat", r#"(module (func (export "start") unreachable))"#);
    server.wait_for("the mods go on as they were: a did not start");
    assert_eq!(ada.stop().expect(0).stdout.matches("have changed").count(), 1);
}

#[test]
fn a_value_that_only_a_visitor_has_does_not_keep_an_update_from_them() {
    let scratch = Scratch::new();
    let install = |version: u32, most: u32| {
        let code = format!(
            r#"#include <towbar.h>
            typedef struct {{ int64_t glow; }} Lamp;
            static tb_status light(void *own, TB_UNUSED world_Object object) {{
                if (core_Instance_side() == core_Side_client) ((Lamp *)own)->glow = {most};
                tb_info("lit");
                return TB_OK;
            }}
            static const tb_component lamp = {{
                .name = "lamp", TB_FIELDS(Lamp, TB_FIELD(Lamp, glow, TB_RANGE(0, {most}))), .created = light}};
            static tb_status start(void) {{ return tb_register(&lamp); }}
            TB_HOOK(core_Hook_start, start);
            static tb_status enter(TB_UNUSED core_EnterReason why) {{ tb_info("here is {version}"); return TB_OK; }}
            TB_HOOK(core_Hook_enter, enter);"#
        );
        std::fs::remove_dir_all(scratch.path("projects/a")).ok();
        scratch.build("a", C, None, &code);
        scratch.write("a/mod.json", format!(r#"{{"version": "{version}"}}"#));
        scratch.write(
            "a/a_res/L.scene",
            r#"{"entities": [{"name": "A", "components": {"a.lamp": {}}}]}"#,
        );
        scratch.start("server", "mods install a").wait().expect(0);
    };
    install(1, 100);
    let (_server, address) = scratch.serve("--no-save --level a_res/L.scene");
    let mut ada = scratch.join("Ada", &address, "");
    ada.wait_for("a] lit");
    install(2, 10);
    ada.wait_for("here is 2");
}

#[test]
fn a_mod_that_was_off_learns_who_came_and_went_and_one_whose_vehicle_was_off_had_another() {
    let scratch = Scratch::new();
    let manage = |edit: &str| _ = scratch.start("server", &format!("mods {edit}")).wait().expect(0);
    scratch.copy(&built("mods/flyingscout")).copy(&built("mods/ringrace"));
    manage("install flyingscout ringrace");
    let (mut server, address) = scratch
        .serve("--no-save --level ringrace_res/levels/Circuit.scene --avatar Vehicles/FlyingScout");
    let [mut ada, bo] = ["Ada", "Bo"].map(|name| scratch.join(name, &address, ""));
    manage("disable ringrace flyingscout");
    ada.wait_for("these run now: none");
    bo.stop();
    server.wait_for("has left");
    let _cy = scratch.join("Cy", &address, "");
    manage("enable flyingscout ringrace");
    ada.wait_for("these run now: flyingscout");
    let report =
        scratch.look_in("Di", &address, "--name Di --accept-mods --watch Race --json").json();
    let standings =
        report["objects"]["Race"]["components"]["ringrace.race"]["standings"].as_array();
    assert_eq!(
        Vec::from_iter(standings.unwrap().iter().map(|it| &it["name"])),
        ["Ada", "Cy", "Di"]
    );
    assert_eq!(server.stop().stdout.matches("have changed").count(), 2);
}
