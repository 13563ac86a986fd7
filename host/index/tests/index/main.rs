//! Indexes on a web server on loopback, and the homes that get mods from them.

mod bad_input;
mod choosing;
mod publishing;

use std::fs;
use std::path::{Path, PathBuf};

use tempfile::TempDir;
use towbar_catalog::{Catalog, Edit, Problem, Progress, Wanted};
use towbar_fixtures::{Fault, ModFolder, Site};
use towbar_index::{Proposal, Sources};

struct Player {
    catalog: Catalog,
    _home: TempDir,
}

impl Player {
    fn of(site: &Site) -> Self {
        let home = tempfile::tempdir().unwrap();
        let mut catalog = Catalog::open(&home).unwrap();
        catalog.apply(Edit::AddSource(site.source("shop"))).unwrap();
        Self { catalog, _home: home }
    }

    fn edit(&mut self, edit: Edit) -> &mut Self {
        self.catalog.apply(edit).unwrap();
        self
    }

    fn refresh(&self) -> Sources {
        Sources::refresh(self.catalog.listing(), &Progress::default())
    }

    fn propose(&self, id: &str) -> Result<Proposal, Problem> {
        self.refresh().get(self.catalog.listing(), &[Wanted::new(id)])
    }

    fn updates(&self) -> Proposal {
        self.refresh().update(self.catalog.listing(), &[]).unwrap()
    }

    fn install(&mut self, proposal: &Proposal) -> Result<(), Problem> {
        proposal
            .download(&Progress::default())?
            .install(&mut self.catalog, &Progress::default())
            .map(drop)
    }

    fn get(&mut self, id: &str) -> &mut Self {
        self.install(&self.propose(id).unwrap()).unwrap();
        self
    }

    /// Each id with its version, after `+` if it will load and `-` if not.
    fn listed(&self) -> String {
        let rows = self.catalog.listing().rows().iter();
        let rows = rows.map(|it| {
            format!(
                "{}{}@{}",
                if it.will_load() { '+' } else { '-' },
                it.id(),
                it.version().unwrap_or("?")
            )
        });
        Vec::from_iter(rows).join(" ")
    }
}

fn files_in(folder: &Path) -> Vec<(PathBuf, Vec<u8>)> {
    let all = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().flatten();
    all.filter_map(|it| Some((it.path().to_owned(), fs::read(it.path()).ok()?))).collect()
}

/// With a mod `big`, whose zip has about 200 kB.
fn site_with_big() -> Site {
    let (site, mut random) = (Site::new(), fastrand::Rng::with_seed(1));
    site.write("big/big_res/noise.bin", Vec::from_iter((0..200_000).map(|_| random.u8(..))))
        .publish("big", "1.0", "");
    site
}

#[test]
fn a_mod_comes_with_what_it_needs_as_one_change() {
    let site = Site::new();
    site.publish("wool", "1.0", "").publish("wool", "2.0", "");
    site.publish("hats", "1.0", r#""dependencies": {"wool": "<2"}, "capabilities": ["storage"],"#);
    let mut player = Player::of(&site);
    let proposal = player.propose("hats").unwrap();
    let sizes = ["wool-1.0.zip", "hats-1.0.zip"].map(|it| site.path(it).metadata().unwrap().len());
    assert_eq!((proposal.bytes(), proposal.needs_consent()), (sizes.iter().sum(), true));
    player.install(&proposal).unwrap();
    assert_eq!(player.listed(), "+wool@1.0 +hats@1.0");
    assert_eq!(player.edit(Edit::Undo).listed(), "");
    assert_eq!(player.edit(Edit::Redo).listed(), "+wool@1.0 +hats@1.0");
}

#[test]
fn what_a_profile_lacks_is_named_as_its_source_names_it() {
    let site = Site::new();
    site.publish("wool", "1.0", r#""name": "Fine Wool","#);
    site.publish("hats", "1.0", r#""name": "Hats", "dependencies": {"wool": "*"},"#);
    let mut player = Player::of(&site);
    player.edit(Edit::Install(vec![site.path("hats-1.0.zip")]));
    let said = |player: &Player| {
        let listing = player.catalog.listing().with_names();
        let problem = listing.get("hats").unwrap().error().unwrap().message().to_owned();
        (problem, listing.name_of("wool").map(String::from))
    };
    assert_eq!(said(&player), ("it needs wool, which is not installed".into(), None));
    player.catalog.learn_names(player.refresh());
    let named = ("it needs Fine Wool, which is not installed".into(), Some("Fine Wool".into()));
    assert_eq!(said(&player), named);

    player.get("wool");
    fs::remove_dir_all(player.catalog.home().join("mods/wool")).unwrap();
    player.catalog.refresh();
    assert_eq!((said(&player), player.listed()), (named, "-wool@? -hats@1.0".into()));
}

#[test]
fn a_refresh_fetches_only_what_has_changed() {
    let site = Site::new();
    let mut index = site.open();
    (0..60).for_each(|number| {
        drop(index.add(&site.package(&format!("m{number}"), "1.0", "")).unwrap())
    });
    index.publish(30).unwrap();
    let player = Player::of(&site);
    let parts_fetched = || {
        assert_eq!(player.refresh().search("", None).len(), 60);
        site.server.take_requests().iter().filter(|it| it.0.starts_with("/parts")).count()
    };
    assert_eq!([parts_fetched(), parts_fetched()], [12, 0]);
    site.publish("m7", "1.1", "");
    assert_eq!(parts_fetched(), 2);
}

#[test]
fn a_download_goes_on_from_where_it_broke() {
    let site = site_with_big();
    let (mut player, size) =
        (Player::of(&site), site.path("big-1.0.zip").metadata().unwrap().len());
    site.server.fail(".zip", Fault::Breaks(30_000));
    assert_eq!(player.get("big").listed(), "+big@1.0");
    let sent = Vec::from_iter(
        site.server
            .take_requests()
            .into_iter()
            .filter(|it| it.0.ends_with(".zip"))
            .map(|it| it.1 as u64),
    );
    assert_eq!((sent.len(), sent.iter().sum()), (7, size));
}

#[test]
fn with_no_network_what_was_fetched_still_serves() {
    let site = site_with_big();
    let mut player = Player::of(&site);
    player.get("big");
    site.server.fail("", Fault::Answers(503));
    let sources = player.refresh();
    assert!(
        sources
            .problems()
            .next()
            .unwrap()
            .message()
            .contains("the source shop: the server answers 503")
    );
    assert_eq!(sources.search("BIG", None).len(), 1);
    site.server.take_requests();
    assert_eq!(player.edit(Edit::RemoveSource("shop".into())).refresh().problems().count(), 0);
    assert_eq!((player.listed(), site.server.take_requests()), ("+big@1.0".into(), Vec::new()));
}

#[test]
fn a_search_has_names_first_and_can_keep_to_a_tag() {
    let site = Site::new();
    site.publish(
        "a",
        "1.0",
        r#""name": "Scarves", "description": "To go with a HAT.", "tags": ["Fashion"],"#,
    );
    site.publish("b", "1.0", r#""name": "Top hat", "tags": "fashion, formal","#).publish(
        "c",
        "1.0",
        r#""name": "Hat","#,
    );
    let sources = Player::of(&site).refresh();
    let found = |words, tag| String::from_iter(sources.search(words, tag).iter().map(|it| it.id()));
    assert_eq!(
        [found("hat", None), found("hat", Some("fashion")), found("hat top", None)],
        ["cba", "ba", "b"]
    );
    assert_eq!(sources.tags(), [("fashion".into(), 2), ("formal".into(), 1)]);
}
