//! Patches of scenes, and of single items of lists.

use serde_json::{Value, json};
use towbar_fixtures::{LEVEL, ModFolder, Mods, Playing, Server, entity};

/// Its `ignores` is a list to patch.
fn town() -> Mods {
    let hall = entity("Hall", [0.0; 3], json!({ "collider": { "ignores": ["a", "b", "c"] } }));
    Mods::with_level(&(hall + &entity("Shed", [9.0, 0.0, 0.0], json!({}))))
}

fn patch(mods: &Mods, id: &str, json: Value) {
    mods.manifest(id, "").write(&format!("{id}/{id}_res/patches/{LEVEL}.patch"), json.to_string());
}

fn of_hall(collider: Value) -> Value {
    json!({ "overrides": { "Hall": { "components": { "collider": collider } } } })
}

#[test]
fn mods_add_change_and_remove_a_levels_objects_as_they_come_and_go() {
    let mods = town();
    let tower = json!([{ "name": "Tower", "parent": "Hall", "blueprint": "Props/Crate" }]);
    patch(&mods, "one", json!({ "entities": tower, "overrides": { "Shed": null } }));
    // The scene's extension may be left out, and letter case does not count.
    let moved = json!({ "entities": [{ "name": "Tower" }], "overrides": { "Hall": { "name": "Town Hall" } } });
    mods.manifest("two", "").write("two/two_res/patches/M_res/levels/l.patch", moved.to_string());
    mods.luau(
        "lister",
        "return { server_tick = function()
        local paths = {}
        for _, object in Object.all() do table.insert(paths, `{object:id()}={object:path()}`) end
        table.sort(paths) print(table.concat(paths, ' '))
    end }",
    );
    let mut game = mods.start("m one two lister");
    let both = ["Ground=Ground Hall=Town Hall Tower=Town Hall/Tower Tower~2=Tower"];
    assert_eq!(game.after(1).said_by("lister"), both);
    let save = game.save().unwrap();
    mods.change(&mut game, "m two lister");
    let without = ["Ground=Ground Hall=Town Hall Shed=Shed Tower~2=Tower"];
    assert_eq!(game.after(1).said_by("lister"), without);
    assert_eq!(mods.resume("m two lister", &save).after(1).said_by("lister"), without);
    mods.change(&mut game, "m two one lister");
    assert_eq!(game.after(1).said_by("lister"), both);
}

#[test]
fn a_patch_that_breaks_a_level_stops_its_own_mod_and_no_other() {
    let link = json!({ "connections": [{ "signal": "x", "target": "Nowhere", "handler": "log" }] });
    for (broken, words) in [
        (json!({ "overrides": { "Hal": {} } }), "did you mean `Hall`"),
        (json!({ "overrides": { "Hall": link } }), "there is no object `Nowhere`"),
        (json!({ "entities": [{ "name": "Again", "scene": LEVEL }] }), "a scene contains itself"),
        (of_hall(json!({ "ignores": { "3": "d" } })), "has no item 3: it has 3, counted from 0"),
        (of_hall(json!({ "ignores": { "last": "d" } })), "`last` is no number"),
    ] {
        let mods = town();
        patch(&mods, "bad", broken);
        patch(&mods, "good", json!({ "entities": [{ "name": "Well" }] }));
        let mut server = Server::with(mods, "m bad good");
        let reasons = ["m", "bad", "good"].map(|id| server.status(id).reason.unwrap_or_default());
        assert!(
            reasons[1].contains(words) && reasons[0].is_empty() && reasons[2].is_empty(),
            "{reasons:?}"
        );
        assert!(server.world().find("Well").is_some());
    }
}

#[test]
fn a_patch_may_name_what_the_game_puts_in_each_level() {
    let mods = town();
    for (id, target) in [("good", "Ground"), ("bad", "Nowhere")] {
        let connections = json!([{ "signal": "x", "target": target, "handler": "log" }]);
        patch(&mods, id, json!({ "entities": [{ "name": id, "connections": connections }] }));
    }
    let mut game = mods.start("m good");
    mods.change(game.after(1), "m good bad");
    game.after(2);
    let stopped = game.finish(&["good"]).mods.into_iter().map(|it| it.status.reason.is_some());
    assert_eq!(Vec::from_iter(stopped), [false, false, true]);
}

#[test]
fn items_keep_their_numbers_whatever_other_patches_do() {
    let cases = [
        (json!({ "0": null }), json!({ "2": "C" }), json!(["b", "C"])),
        (json!({ "2": "C" }), json!({ "0": null }), json!(["b", "C"])),
        (json!({ "1": null }), json!({ "1": "B", "2": null }), json!(["a"])),
        (
            json!({ "-": ["d", "e"], "0": null }),
            json!({ "-": "f", "3": "D" }),
            json!(["b", "c", "D", "e", "f"]),
        ),
        (json!({ "0": null }), json!(["x"]), json!(["x"])),
        (json!(["x", "y"]), json!({ "0": null }), json!(["y"])),
    ];
    for (first, second, expected) in cases {
        let mods = town();
        patch(&mods, "one", of_hall(json!({ "ignores": first })));
        patch(&mods, "two", of_hall(json!({ "ignores": second })));
        let mut server = Server::with(mods, "m one two");
        let hall = server.world().find("Hall").unwrap();
        assert_eq!(
            server.world().get(hall, "collider", "/ignores").unwrap(),
            expected,
            "{first} {second}"
        );
    }
}

#[test]
fn patches_conflict_only_over_the_same_item() {
    let mods = town();
    patch(&mods, "one", of_hall(json!({ "ignores": { "0": "A", "1": "B", "-": ["d"] } })));
    patch(&mods, "two", of_hall(json!({ "ignores": { "1": null, "2": "C", "-": ["e"] } })));
    let conflicts = mods.prepare(&mods.plan("m one two"), None).0.resources().conflicts();
    let found = Vec::from_iter(conflicts.iter().map(|it| (&*it.path, it.winner.as_deref())));
    assert_eq!(
        found,
        [("m_res/levels/L.scene#/overrides/Hall/components/collider/ignores/1", Some("two"))]
    );
}
