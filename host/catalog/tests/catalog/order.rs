//! Which mods of an order load, and what the others are told.

use towbar_catalog::{Edit, Place};

use crate::support::{Disk, fix, ids, problems, says, shown, warnings};

fn needs(id: &str) -> String {
    format!(r#""dependencies": {{"{id}": "*"}},"#)
}

#[test]
fn enabling_offers_what_is_needed_and_disabling_names_what_needs_it() {
    let disk = Disk::new();
    let mut catalog =
        disk.drop_in("a", &needs("b")).drop_in("b", &needs("c")).drop_in("c", "").open();
    assert_eq!(shown(&catalog), "?c ?b ?a");
    let done = catalog.apply(Edit::Enable(ids("A"))).unwrap();
    assert_eq!(done.warnings()[0].fix(), Some(&Edit::Enable(ids("b c"))));
    assert_eq!(warnings(&fix(&mut catalog, "a")), "");
    assert_eq!(shown(&catalog), "+c +b +a");
    let done = catalog.apply(Edit::Disable(ids("c"))).unwrap();
    says(warnings(&done), "b will not load: it needs c, which is disabled");
    says(warnings(&done), "a will not load: it needs b, which is skipped");
    assert_eq!(catalog.listing().find("c").unwrap().needed_by(), ["b"]);
}

#[test]
fn the_players_order_is_the_order_until_they_sort() {
    let disk = Disk::new();
    disk.drop_in("a", &needs("lib"))
        .drop_in("b", &needs("lib"))
        .drop_in("lib", "")
        .drop_in("x", "");
    let mut catalog = disk.with_order("x a b lib");
    assert_eq!(shown(&catalog), "+x !a !b +lib");
    let moves = catalog.listing().moves();
    assert_eq!(Vec::from_iter(moves.iter().map(|it| (&*it.id, it.from, it.to))), [("lib", 4, 2)]);
    fix(&mut catalog, "a");
    assert_eq!(shown(&catalog), "+x +lib +a +b");
    assert!(!catalog.apply(Edit::Sort).unwrap().has_changed());
}

#[test]
fn a_required_cycle_skips_only_itself_and_what_needs_it() {
    let disk = Disk::new();
    disk.drop_in("a", &needs("b")).drop_in("b", &needs("c")).drop_in("c", &needs("a"));
    disk.drop_in("user", &needs("a"))
        .drop_in("fan", r#""optional_dependencies": {"a": "*"},"#)
        .drop_in("me", &needs("me"));
    let catalog = disk.with_order("a b c user fan me");
    assert_eq!(shown(&catalog), "!a !b !c !user +fan !me");
    says(problems(&catalog, "a"), "a -> b -> c -> a");
    says(problems(&catalog, "c"), "c -> a -> b -> c");
    says(problems(&catalog, "me"), "me -> me");
    assert_eq!(catalog.listing().moves(), []);
}

#[test]
fn a_cycle_is_broken_at_its_optional_link() {
    let disk = Disk::new();
    disk.drop_in("a", &needs("b")).drop_in("b", r#""optional_dependencies": {"a": "*"},"#);
    let mut catalog = disk.with_order("a b");
    catalog.apply(Edit::Sort).unwrap();
    assert_eq!(shown(&catalog), "+b +a");
    says(problems(&catalog, "b"), "broken here: b -> a -> b");
}

#[test]
fn each_mod_that_will_not_load_says_why_and_what_to_do() {
    let cases = [
        (r#""dependencies": {"lib": ">=1.2"},"#, "+lib !a", "it needs lib >=1.2, but lib is at 1"),
        (r#""dependencies": {"lbi": "*"},"#, "+lib !a", "not installed; did you mean `lib`?"),
        (r#""conflicts": {"lib": "<2"},"#, "+lib !a", "it cannot run with lib 1"),
        (r#""optional_dependencies": {"lib": "2"},"#, "+lib +a", "but lib is at 1"),
        (r#""load_before": ["lib", "absent"],"#, "+lib +a", "it should load before lib"),
    ];
    for (keys, rows, cause) in cases {
        let disk = Disk::new();
        let catalog = disk.drop_in("lib", "").drop_in("a", keys).with_order("lib a");
        assert_eq!(shown(&catalog), rows);
        says(problems(&catalog, "a"), cause);
        assert!(catalog.listing().rows()[1].problems().all(|it| it.next_step().is_some()));
    }
}

#[test]
fn of_two_that_refuse_each_other_the_earlier_loads() {
    let disk = Disk::new();
    disk.drop_in("a", r#""conflicts": {"b": "*"},"#).drop_in("b", r#""conflicts": {"a": "*"},"#);
    disk.drop_in("c", &needs("b")).drop_in("d", r#""conflicts": {"a": ">1"},"#);
    assert_eq!(shown(&disk.with_order("a b c d")), "+a !b !c +d");
    assert_eq!(shown(&disk.with_order("b a c d")), "+b !a +c +d");
}

#[test]
fn mods_move_together() {
    let cases = [
        ("d", Place::At(1), "d a b c"),
        ("a", Place::At(4), "b c d a"),
        ("c a", Place::At(4), "b d a c"),
        ("b c", Place::By(1), "a d b c"),
        ("b", Place::By(-9), "b a c d"),
        ("a d", Place::Before("c".into()), "b a d c"),
        ("a c", Place::After("c".into()), "b a c d"),
    ];
    for (moved, place, order) in cases {
        let disk = Disk::new();
        let mut catalog = disk.with_order("a b c d");
        catalog.apply(Edit::Move(ids(moved), place)).unwrap();
        assert_eq!(shown(&catalog).replace('!', ""), order);
        says(catalog.apply(Edit::Move(ids("a"), Place::At(5))).unwrap_err(), "from 1 to 4");
    }
}

#[test]
fn conflicts_name_the_winner_and_the_losers() {
    let disk = Disk::new();
    for (id, entry) in [
        ("base", "car.json"),
        ("red", "overrides/base_res/CAR.json"),
        ("blue", "overrides/base_res/car.json"),
    ] {
        disk.drop_in(id, "").write(&format!("home/mods/{id}/{id}_res/{entry}"), id);
    }
    let told =
        |order: &str| serde_json::to_string(disk.with_order(order).listing().conflicts()).unwrap();
    assert_eq!(
        told("red blue base"),
        r#"[{"path":"base_res/car.json","winner":"blue","losers":["base","red"]}]"#
    );
    assert_eq!(
        told("base red"),
        r#"[{"path":"base_res/car.json","winner":"red","losers":["base"]}]"#
    );
    assert_eq!(told("base"), "[]");
}

#[test]
fn a_mod_gives_way_only_to_one_that_loads() {
    let disk = Disk::new();
    disk.drop_in("a", r#""conflicts": {"z": "*"},"#)
        .drop_in("b", r#""conflicts": {"a": "*"},"#)
        .drop_in("z", "");
    disk.drop_in("user", &needs("a")).drop_in("c", r#""conflicts": {"user": "*"},"#);
    assert_eq!(shown(&disk.with_order("a b user c z")), "!a +b !user +c +z");
}

#[test]
fn an_accent_is_the_same_in_either_form() {
    let disk = Disk::new();
    disk.drop_in("cafe\u{301}", "").drop_in("a", &needs("CAF\u{c9}"));
    assert_eq!(shown(&disk.with_order("caf\u{e9} a")), "+cafe\u{301} +a");
}
