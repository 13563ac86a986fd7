//! Which versions are taken, and from where.

use super::*;

#[test]
fn when_no_versions_fit_it_says_why_by_name() {
    let site = Site::new();
    site.publish("wool", "1.0", r#""name": "Wool","#).publish("wool", "2.0", r#""name": "Wool","#);
    site.publish("hats", "1.0", r#""name": "Hats", "dependencies": {"wool": "<2"},"#);
    site.publish("socks", "3.1", r#""name": "Socks", "dependencies": {"wool": ">=2"},"#);
    site.publish("rival", "1.0", r#""conflicts": {"hats": "*"},"#).publish(
        "lonely",
        "1.0",
        r#""dependencies": ["woll"],"#,
    );
    let mut player = Player::of(&site);
    player.get("hats");
    for (id, words) in [
        (
            "socks",
            &[
                "no versions fit together",
                "Socks 3.1 needs Wool >=2",
                "Hats 1.0, which is on, needs Wool <2",
            ][..],
        ),
        ("rival", &["rival 1.0 cannot run with Hats"]),
        ("lonely", &["no source has a mod `woll`; did you mean `wool`?"]),
    ] {
        let said = player.propose(id).unwrap_err().summary();
        assert!(words.iter().all(|it| said.contains(it)), "{said}");
    }
    let held = player.updates();
    assert!(
        held.is_empty() && held.warnings()[0].message().starts_with("Wool is held back"),
        "{held:?}"
    );
}

#[test]
fn an_update_that_adds_a_capability_or_native_code_needs_consent() {
    let site = Site::new();
    let mut player = Player::of(site.publish("hats", "1.0", r#""capabilities": ["storage"],"#));
    player.get("hats");
    site.publish("hats", "1.1", r#""capabilities": ["storage"],"#).publish("hats", "2.0-beta", "");
    assert_eq!(
        (player.updates().steps()[0].title(), player.updates().needs_consent()),
        ("hats 1.0 -> 1.1".into(), false)
    );
    site.publish("hats", "1.2", r#""capabilities": ["storage", "spawn"],"#);
    assert_eq!(
        (&*player.updates().steps()[0].added_capabilities, player.updates().needs_consent()),
        (&["spawn".into()][..], true)
    );
    site.write("hats/hats.dll", "MZ").write("hats/hats.wat", "(module)").publish("hats", "1.3", "");
    assert!(player.updates().steps()[0].adds_native_code && player.updates().needs_consent());
}

#[test]
fn a_withdrawn_version_is_not_got_and_those_who_have_it_are_told() {
    let site = Site::new();
    let mut player = Player::of(site.publish("hats", "1.0", "").publish("hats", "1.1", ""));
    player.get("hats");
    site.withdraw("hats", "1.1", "It eats saves.");
    assert!(player.updates().warnings()[0].message().ends_with("It eats saves."));
    assert_eq!(Player::of(&site).get("hats").listed(), "+hats@1.0");
    assert_eq!(
        player.refresh().outdated(player.catalog.listing())[0].withdrawn.as_deref(),
        Some("It eats saves.")
    );
}

#[test]
fn another_source_cannot_take_over_an_id() {
    let (site, other) = (Site::new(), Site::new());
    other.publish("hats", "9.0", "").publish("bait", "1.0", r#""dependencies": {"hats": ">=9"},"#);
    let mut player = Player::of(site.publish("hats", "1.0", ""));
    player.get("hats").edit(Edit::AddSource(other.source("other")));
    assert!(player.updates().is_empty() && player.propose("bait").is_err());
    player.edit(Edit::RemoveSource("shop".into())).edit(Edit::Remove(vec!["hats".into()]));
    assert!(
        player
            .propose("hats")
            .unwrap_err()
            .message()
            .contains("stays with the source that it came from")
    );
    let (sources, listing) = (player.refresh(), player.catalog.listing());
    let by_name = sources.get(listing, &[sources.search("hats", None)[0].wanted()]).unwrap();
    assert!(by_name.steps()[0].changes_source && by_name.needs_consent());
}

#[test]
fn an_update_asks_before_it_replaces_a_copy_that_the_source_did_not_send() {
    let site = Site::new();
    let mut player = Player::of(site.publish("hats", "1.0", ""));
    player.get("hats").edit(Edit::Install(vec![site.package("hats", "1.0", r#""name": "Mine","#)]));
    site.publish("hats", "1.1", "");
    assert!(player.updates().needs_consent());
    assert!(!player.edit(Edit::Undo).updates().needs_consent());
}

#[test]
fn an_imported_profile_gets_the_versions_that_it_wants_and_leaves_the_others_alone() {
    let site = Site::new();
    let mut friend = Player::of(site.publish("hats", "1.0", "").publish("wool", "1.0", ""));
    friend
        .get("hats")
        .get("wool")
        .catalog
        .export_profile_to("default", &site.path("theirs.json"))
        .unwrap();
    let mut player = Player::of(site.publish("hats", "2.0", "").publish("wool", "2.0", ""));
    player.get("hats").edit(Edit::ImportProfile(site.path("theirs.json"), Some("theirs".into())));
    let listing = player.edit(Edit::SwitchProfile("theirs".into())).catalog.listing().clone();
    assert!(listing.get("hats").unwrap().warnings()[0].message().contains("1.0"));
    player.install(&player.refresh().get(&listing, &listing.lacking()).unwrap()).unwrap();
    assert_eq!(player.listed(), "+hats@1.0 +wool@1.0");
    assert_eq!(player.edit(Edit::SwitchProfile("default".into())).listed(), "+hats@2.0 -wool@1.0");
}

#[test]
fn an_update_in_one_profile_does_not_break_another() {
    let site = Site::new();
    let mut player = Player::of(site.publish("wool", "1.0", "").publish(
        "hats",
        "1.0",
        r#""dependencies": {"wool": "<2"},"#,
    ));
    player
        .get("hats")
        .edit(Edit::CreateProfile("new".into()))
        .edit(Edit::SwitchProfile("new".into()))
        .get("wool");
    site.publish("wool", "2.0", "");
    player.install(&player.updates()).unwrap();
    assert_eq!(player.listed(), "+wool@2.0 -hats@1.0");
    assert_eq!(player.edit(Edit::SwitchProfile("default".into())).listed(), "+wool@1.0 +hats@1.0");
    assert_eq!(player.catalog.spare_copies().unwrap(), []);
}
