//! Mods that ask for too much, and the manual's list of every quota.

use towbar::{Quota, Side};
use towbar_fixtures::{ModFolder, Mods, Playing, root};
use towbar_stage::quotas::{self, STAGE_ITEMS, TRIANGLES};

use crate::media::wav;
use towbar_fixtures::theatre::{self, Theatre, actor, shown};

fn hoarding(mods: &Mods<Theatre>, what: &str) -> towbar_harness::Session<Theatre> {
    actor(mods, "it", &format!("hoard {what}")).resource("a.wav", wav(1, 8, 1, 80)).start("m it")
}

#[test]
fn each_quota_refuses_by_its_name_and_the_mod_goes_on() {
    let mods = theatre::level("");
    for (what, count, quota) in [
        ("batches", 1280, "stage_items"),
        ("widgets", 2560, "stage_items"),
        ("cameras", 80, "stage_items"),
        ("voices", 64, "voices"),
        ("lines", 16_384, "debug_lines"),
    ] {
        let mut game = hoarding(&mods, what);
        let said = game.after(1).said_by("it").join("\n");
        assert!(said.starts_with(&format!("{count}: ")), "{said}");
        assert!(said.ends_with(&format!("(the quota `{quota}`)")), "{said}");
        assert_eq!(game.mods_that_are_out(), [].into());
    }
    let placeholders = hoarding(&mods, "files").describe_stage()["placeholders"].take();
    assert_eq!(placeholders.as_array().unwrap().len(), 4095);
}

#[test]
fn a_game_sets_a_quota_and_a_mod_that_goes_gives_its_share_back() {
    let mods = theatre::level("").with_quota(&STAGE_ITEMS, 40).with_quota(&TRIANGLES, 1000);
    let mut game = hoarding(&mods, "nodes");
    game.says("10: Node.create: a mod has at most 40 items on the stage");
    let show = shown(game.after(1));
    let each = show.draws[0].primitive.indices.len() / 3;
    assert_eq!(show.copies.len(), 1000 / each);
    game.after(1).says("not all is drawn: in a frame a mod has 1000 triangles");
    let used = game.inspect(Side::Client, |mods| mods.status(mods.find("it").unwrap()).quotas);
    let used = |name| used.iter().find(|it| it.name == name).unwrap().used as usize;
    assert_eq!([used("stage_items"), used("triangles")], [40, show.copies.len() * each]);

    mods.change(&mut game, "m");
    mods.change(&mut game, "m it");
    game.says("10: Node.create");
}

#[test]
fn asking_for_the_size_of_the_instances_pays_for_each_slot() {
    let code = r#"#include <towbar.h>
        static tb_status ask(TB_UNUSED float dt) {
            stage_Mesh mesh; stage_Batch batch; tb_List_world_Object all; core_Slot slot; TB_UNUSED uint32_t size;
            if (core_Time_tick() != 1) return TB_OK;
            TB_TRY(stage_Mesh_of_shape(world_ShapeKind_cuboid, &mesh));
            TB_TRY(stage_Batch_create(mesh, &batch));
            TB_TRY(world_Object_all(&all));
            for (size_t at = 0; at < all.size; at++) TB_TRY(stage_Batch_add(batch, all.data[at], &slot));
            const uint64_t before = core_Instance_fuel_left().value;
#ifdef __wasm__
            stage_Instances_fetch_import_(0, 0, &size);
#endif
            tb_info("%d", (int)((before - core_Instance_fuel_left().value) / all.size));
            stage_Batch_release(batch);
            stage_Mesh_release(mesh);
            return TB_OK;
        }
        TB_HOOK(core_Hook_client_tick, ask);"#;
    let mods = theatre::level(&r#"{"name": "A"},"#.repeat(2000));
    mods.compiled("it", code).manifest("it", r#""capabilities": ["draw"],"#);
    assert_eq!(mods.start("m it").after(2).said_by("it"), ["8"]);
}

/// `INSTA_UPDATE=always` rewrites the tables.
#[test]
fn the_manual_lists_each_quota_as_it_is_declared() {
    let path = root().join("docs/limits.md");
    let manual = std::fs::read_to_string(&path).unwrap();
    let (before, rest) = manual.split_once("### In every game").unwrap();
    let after = &rest[rest.find("\n## ").unwrap()..];
    let tables = [
        ("In every game", towbar::quotas::ALL),
        ("In a game with a world", towbar_world::quotas::ALL),
        ("In a game with a stage", quotas::ALL),
    ];
    let tables = tables.map(|(title, all)| format!("### {title}\n\n{}", Quota::table(all)));
    let expected = [before, &tables.join("\n"), after].concat();
    if std::env::var("INSTA_UPDATE").is_ok_and(|it| it == "always") {
        return std::fs::write(path, expected).unwrap();
    }
    assert!(manual == expected, "docs/limits.md is out of date: run with INSTA_UPDATE=always");
}
