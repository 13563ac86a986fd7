//! Mods that fault, come, go and reload while players are on.

use crate::support::Scratch;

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
fn a_mod_that_is_served_from_its_folder_reloads_when_that_changes() {
    let scratch = Scratch::new();
    scratch.diarist("a", 0, "");
    let (_server, address) = scratch.serve("a --no-save");
    let mut ada = scratch.join("Ada", &address, "");
    scratch.write("a/mod.json", scratch.read("a/mod.json").replace("plain", "edited"));
    ada.wait_for("a] edited");
    ada.wait_for("a] again");
}
