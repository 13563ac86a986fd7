//! What the owner of an index does, and its pages.

use towbar_index::SigningKey;

use super::*;

#[test]
fn a_mods_text_stays_text_in_the_pages() {
    let (site, evil) = (Site::new(), "<img src='//example.invalid/a' onerror=alert(1)>");
    let readme = format!(
        "# {evil}\n\n{evil}\n\n![a cat](http://example.invalid/cat.png) [click](javascript:alert(1))"
    );
    let texts = ["name", "author", "description", "license", "tags"]
        .map(|key| format!(r#""{key}": "{evil}","#));
    site.write("hats/README.md", &readme).write("hats/CHANGELOG.md", &readme);
    site.publish("hats", "1.0", &(texts.concat() + r#""url": "javascript:alert(1)","#))
        .publish("hats", "0.9", "");
    site.withdraw("hats", "0.9", evil);
    for page in ["site/index.html", "site/mods/hats.html"].map(|it| site.read(it)) {
        assert!(
            page.contains("&lt;img src=")
                && !page.contains("<img")
                && !page.contains("javascript:"),
            "{page}"
        );
        let addresses = ["src=\"", "href=\""].iter().flat_map(|it| page.split(it).skip(1));
        assert_eq!(
            addresses.filter_map(|it| it.split('"').next()).find(|it| it.contains("//")),
            None
        );
    }
    let sources = Player::of(&site).refresh();
    let blocks = towbar_index::blocks(&sources.search("", None)[0].about().unwrap().readme);
    assert_eq!(Vec::from_iter(blocks.iter().map(|it| &*it.text)), [evil, evil, "a cat click"]);
}

#[test]
fn the_key_is_never_written_inside_the_index() {
    let site = Site::new();
    let mut paths = vec!["site/a.key", "site/files/deep/a.key", "elsewhere/../site/a.key"];
    #[cfg(unix)]
    paths.extend(
        std::os::unix::fs::symlink(site.path("site"), site.path("link")).map(|()| "link/a.key"),
    );
    let before = files_in(&site.path("site"));
    for path in paths {
        let refusal =
            SigningKey::open_or_make(&site.path(path), &site.path("site"), None).err().unwrap();
        assert!(refusal.message().contains("inside the index"), "{path}");
    }
    assert!(files_in(&site.path("site")) == before);
}

#[test]
fn a_version_has_one_file_for_ever_and_nobody_elses_change_is_signed() {
    let site = Site::new();
    site.publish("hats", "1.0", "");
    assert!(!site.open().add(&site.path("hats-1.0.zip")).unwrap().1);
    let other = site.package("hats", "1.0", r#""name": "Other","#);
    assert!(site.open().add(&other).unwrap_err().message().contains("another file as hats 1.0"));
    assert!(site.open().add(&site.write("a.zip", "no zip").path("a.zip")).is_err());
    site.write("site/index.json", site.read("site/index.json").replace("Test mods", "Best mods"));
    let key = SigningKey::open(&site.path("secret.key"), &site.path("site"), None).unwrap();
    assert!(
        towbar_index::Index::open(&site.path("site"), key)
            .err()
            .unwrap()
            .message()
            .contains("signature is wrong")
    );
}
