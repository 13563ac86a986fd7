//! Changing the mods of a game that is running.

use towbar::catalog::{Catalog, Edit, Place};
use towbar::{Level, Prepared, Side};
use towbar_fixtures::ModFolder;
use towbar_harness::{Game, Session, Setup};
use towbar_sandbox::Sandbox;

use crate::support::{Scratch, built};

struct Playing {
    catalog: Catalog,
    session: Session<Sandbox>,
    is_native: bool,
}

fn ids(text: &str) -> Vec<String> {
    text.split(' ').map(String::from).collect()
}

impl Playing {
    fn start(scratch: &Scratch, mods: &str, is_native: bool, avatar: Option<&str>) -> Self {
        scratch.towbar(&format!("mods install {mods}")).expect(0);
        let catalog = Catalog::open(scratch.path("home")).unwrap();
        let plan = catalog.plan().prefer_native(is_native);
        let prepared = Prepared::with_options(&plan, Sandbox::api(), Sandbox::options());
        let mut setup = Setup::default();
        setup.avatar = avatar.map(String::from);
        let mut session = Session::start(&prepared, &setup).unwrap();
        session.take_log();
        Self { catalog, session, is_native }
    }

    fn change(&mut self, edit: Edit) -> &mut Self {
        self.catalog.apply(edit).unwrap();
        let next = self.session.prepared().next(&self.catalog.plan().prefer_native(self.is_native));
        self.session.apply(&next).unwrap();
        self
    }

    fn restart(&mut self, id: &str) -> &mut Self {
        self.session.apply(&self.session.prepared().restarting(id)).unwrap();
        self
    }

    fn tick(&mut self, ticks: u32) -> &mut Self {
        (0..ticks).for_each(|_| self.session.tick().unwrap());
        self
    }

    /// The server's log since the last look.
    fn said(&mut self) -> String {
        let lines = self.session.take_log().into_iter().filter(|line| line.side == Side::Server);
        let said = lines.map(|it| {
            format!(
                "{}:{}",
                it.mod_id.unwrap(),
                if it.level == Level::Error { "stopped" } else { &it.text }
            )
        });
        Vec::from_iter(said).join(" ")
    }

    fn height(&mut self, side: Side, object: &str) -> Option<f64> {
        self.session.describe(side, object)?["position"][1].as_f64()
    }

    fn running(&mut self) -> [usize; 2] {
        [Side::Server, Side::Client].map(|side| {
            self.session
                .inspect(side, |mods| mods.mods().filter(|it| mods.is_running(it.0)).count())
        })
    }
}

#[test]
fn mods_load_unload_and_reorder_between_ticks() {
    let scratch = Scratch::new();
    scratch.diarist("a", 0, "").diarist("b", 0, "").diarist("c", 0, "");
    let mut game = Playing::start(&scratch, "a b", false, None);
    assert_eq!(game.change(Edit::Move(ids("b"), Place::At(1))).tick(1).said(), "b:tick a:tick");
    assert_eq!(game.change(Edit::Install(vec![scratch.path("c")])).said(), "c:plain c:new");
    assert_eq!(game.change(Edit::Disable(ids("b c"))).tick(1).said(), "c:bye b:bye a:tick");
    assert_eq!(game.running(), [1, 1]);
    assert_eq!(game.change(Edit::Undo).said(), "b:plain c:plain b:again c:again");
    let set = Edit::Set { id: "a".into(), name: "word".into(), value: Some("fancy".into()) };
    assert_eq!(game.change(set).said(), "a:fancy");
    scratch.diarist("a", 99, "");
    assert_eq!(game.change(Edit::Install(vec![scratch.path("a")])).said(), "a:bye a:fancy a:again");
    assert_eq!((game.tick(1).said(), game.running()), ("b:tick a:tick c:tick".into(), [3, 3]));
}

#[test]
fn a_stopped_mod_stays_stopped_until_it_is_restarted() {
    let (scratch, needs_it) = (Scratch::new(), r#""dependencies": {"lib": "*"},"#);
    scratch.diarist("lib", 2, "").diarist("user", 0, needs_it).diarist("late", 0, needs_it);
    let mut game = Playing::start(&scratch, "lib user", false, None);
    assert_eq!(game.tick(2).said(), "lib:tick user:tick lib:stopped user:stopped user:bye");
    assert_eq!(
        game.change(Edit::Install(vec![scratch.path("late")])).tick(1).said(),
        "late:stopped"
    );
    assert_eq!(game.running(), [0, 0]);
    assert_eq!(
        game.restart("user").said(),
        "lib:plain user:plain late:plain lib:again user:again late:new"
    );
    assert_eq!(game.running(), [3, 3]);
    assert_eq!(game.change(Edit::Sort).tick(1).said(), "lib:tick user:tick late:tick");
}

#[test]
fn a_mods_objects_sleep_while_it_is_off_and_wake_where_they_were() {
    let worlds = [false, true].map(|is_native| {
        let scratch = Scratch::new();
        let mut game = Playing::start(scratch.keeper(false), "keeper", is_native, None);
        let left_at = game.tick(30).height(Side::Server, "Kept");
        game.change(Edit::Disable(ids("keeper"))).tick(30);
        assert_eq!([Side::Server, Side::Client].map(|side| game.height(side, "Kept")), [None; 2]);
        assert_eq!(game.change(Edit::Undo).said(), "keeper:entered for reason 2");
        assert_eq!(
            [Side::Server, Side::Client].map(|side| game.height(side, "Kept")),
            [left_at; 2]
        );
        assert!(game.tick(30).height(Side::Client, "Kept") < left_at);
        let set = Edit::Set { id: "keeper".into(), name: "crash".into(), value: Some(true.into()) };
        assert_eq!(game.change(set).said(), "keeper:crash has changed");
        game.session.finish(&[""]).world_hash
    });
    assert_eq!(worlds[0], worlds[1]);
}

#[test]
fn a_restart_in_flight_keeps_the_jetpacks_fields() {
    let fly = |is_native: bool, restarts: bool| {
        let scratch = Scratch::new();
        scratch.copy(&built("mods/flyingscout"));
        let mut game =
            Playing::start(&scratch, "flyingscout", is_native, Some("Vehicles/FlyingScout"));
        game.session.hold(&["vehicle.mod"]).unwrap();
        game.tick(20);
        if restarts {
            game.restart("flyingscout")
                .change(Edit::Disable(ids("flyingscout")))
                .change(Edit::Undo);
        }
        assert!(game.tick(150).height(Side::Client, "Player") > Some(5.0));
        game.session.finish(&[""]).world_hash
    };
    let undisturbed = fly(false, false);
    assert_eq!([fly(false, true), fly(true, true)], [undisturbed.clone(), undisturbed]);
}

#[test]
fn a_fault_in_the_old_versions_goodbye_is_not_held_against_the_new() {
    let scratch = Scratch::new();
    scratch.wat("lib", r#"(func (export "stop") unreachable)"#);
    scratch.diarist("user", 0, r#""dependencies": {"lib": "*"},"#);
    let mut game = Playing::start(&scratch, "lib user", false, None);
    scratch.wat("lib", "");
    assert_eq!(
        game.change(Edit::Install(vec![scratch.path("lib")])).tick(1).said(),
        "lib:stopped user:tick"
    );
    assert_eq!(game.running(), [2, 2]);
}

#[test]
fn a_mended_pack_starts_its_mod_again() {
    let (scratch, blueprint) = (Scratch::new(), "a/a_res/blueprints/Thing.blueprint");
    scratch.diarist("a", 0, "").write(blueprint, "{");
    let mut game = Playing::start(&scratch, "a", false, None);
    assert_eq!(game.running(), [0, 0]);
    scratch.write(blueprint, "{}");
    assert_eq!(game.change(Edit::Install(vec![scratch.path("a")])).running(), [1, 1]);
}
