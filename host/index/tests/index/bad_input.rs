//! Each is refused with its cause, and leaves nothing behind.

use std::time::Duration;

use super::*;

impl Player {
    #[track_caller]
    fn refuses_index(&self, words: &str) {
        let before = files_in(self.catalog.home());
        let said = String::from_iter(self.refresh().problems().map(Problem::summary));
        assert!(said.contains(words), "{said}");
        assert!(files_in(self.catalog.home()) == before);
    }

    #[track_caller]
    fn refuses_download(&mut self, words: &str) {
        let (proposal, before) = (self.propose("big").unwrap(), files_in(self.catalog.home()));
        let said = self.install(&proposal).unwrap_err().summary();
        assert!(said.contains(words), "{said}");
        assert!(files_in(self.catalog.home()) == before);
    }
}

fn spoil(site: &Site, folder: &str) {
    for (path, mut bytes) in files_in(&site.path(folder)) {
        bytes[1] ^= 1;
        fs::write(path, bytes).unwrap();
    }
}

#[test]
fn a_changed_file() {
    let site = site_with_big();
    spoil(&site, "site/files");
    Player::of(&site).refuses_download("the file of big 1.0 has been changed");
    spoil(&site, "site/parts");
    Player::of(&site).refuses_index("does not match the SHA-256 in the signed index");
}

#[test]
fn a_wrong_signature() {
    let site = site_with_big();
    site.write(
        "site/index.json",
        site.read("site/index.json").replace("\"serial\": ", "\"serial\": 1"),
    );
    Player::of(&site).refuses_index("signature is wrong");
    for name in ["site/index.json", "site/index.json.minisig"] {
        site.write(name, Site::new().read(name));
    }
    Player::of(&site).refuses_index("from another key");
    Player::of(site.write("site/index.json.minisig", "<html>"))
        .refuses_index("signature is damaged");
}

#[test]
fn an_index_that_is_older_than_the_last_or_has_expired() {
    let site = Site::new();
    let (mut player, first) = (Player::of(&site), files_in(&site.path("site")));
    site.publish("hats", "1.0", "");
    player.refresh();
    let latest = files_in(&site.path("site"));
    first.iter().for_each(|(path, bytes)| fs::write(path, bytes).unwrap());
    player
        .edit(Edit::RemoveSource("shop".into()))
        .edit(Edit::AddSource(site.source("again")))
        .refuses_index("older than the last one");
    assert_eq!(player.refresh().search("", None).len(), 1);
    latest.iter().for_each(|(path, bytes)| fs::write(path, bytes).unwrap());
    site.open().publish(0).unwrap();
    player.refuses_index("has expired");
}

#[test]
fn a_download_that_runs_past_its_size_or_stalls() {
    let site = site_with_big();
    site.server.fail(".zip", Fault::Overruns);
    Player::of(&site).refuses_download("runs past its size");
    // The other tests of this process wait as long, which a busy machine must not reach.
    towbar_index::set_patience(Duration::from_secs(8));
    site.server.fail(".zip", Fault::Stalls(1000));
    Player::of(&site).refuses_download("has stalled");
}

#[test]
fn a_redirect_to_another_scheme() {
    let (site, mirror) = (site_with_big(), Site::new());
    for scheme in ["file://", "ftp://127.0.0.1"] {
        site.server.fail(".zip", Fault::Redirects(scheme.into()));
        Player::of(&site).refuses_download("redirects to another scheme");
    }
    site.server.fail(".json", Fault::Redirects(mirror.server.url.replace("http", "https")));
    Player::of(&site).refuses_index("from http to https");
    site.server.fail(".json", Fault::Redirects(site.server.url.clone()));
    Player::of(&site).refuses_index("more than 5 times");
    assert_eq!(mirror.server.take_requests(), []);
}

#[test]
fn a_zip_that_asks_for_more_than_its_signed_index_says() {
    let site = Site::new();
    let zip = fs::read(site.package("big", "1.0", r#""capabilities": ["spawn"],"#)).unwrap();
    let (sha256, mut index) = (towbar_catalog::sha256(&zip), site.open());
    let release = serde_json::json!({ "manifest": { "id": "big", "version": "1.0" }, "size": zip.len(), "sha256": sha256 });
    index
        .list("big", serde_json::from_value(release).unwrap())
        .and_then(|_| index.publish(1))
        .unwrap();
    Player::of(site.write(&format!("site/files/{sha256}.zip"), zip))
        .refuses_download("not the mod that the index describes");
}
