//! Installing beside a running game.

use towbar::Prepared;
use towbar::catalog::{Catalog, Edit};
use towbar_fixtures::ModFolder;
use towbar_harness::{Game, Session, Setup};
use towbar_sandbox::Sandbox;

use crate::support::Scratch;

/// Logs a file of its pack in each tick but the first few.
const READER: &str = r#"(import "core" "log.info" (func $info (param i32 i32)))
    (import "core" "time.tick" (func $tick (result i64)))
    (import "core" "resources.read" (func $read (param i32 i32 i32 i32 i32) (result i32)))
    (memory 1) (data (i32.const 0) "reader_res/a.txt")
    (func (export "server_tick") (param f32) (br_if 0 (i64.eqz (call $tick)))
      (drop (call $read (i32.const 0) (i32.const 16) (i32.const 100) (i32.const 100) (i32.const 64)))
      (call $info (i32.const 100) (i32.load (i32.const 64))))"#;

#[test]
fn a_running_mod_reads_its_own_files_whatever_the_installer_does() {
    for is_packed in [false, true] {
        let scratch = Scratch::new();
        let install = |version: &str| {
            scratch
                .wat("reader", READER)
                .write("reader/mod.json", format!(r#"{{"version": "{version}"}}"#));
            scratch.write("reader/reader_res/a.txt", format!("of {version}"));
            scratch.towbar("build reader --out built").expect(0);
            let from = if is_packed { "built/reader" } else { "reader" };
            scratch.towbar(&format!("mods install {from}")).expect(0);
        };
        install("1");
        let mut catalog = Catalog::open(scratch.path("home")).unwrap();
        let prepared = Prepared::with_options(&catalog.plan(), Sandbox::api(), Sandbox::options());
        let mut session = Session::start(&prepared, &Setup::default()).unwrap();
        session.tick().unwrap();
        let mut expect_its_own = || {
            session.tick().unwrap();
            assert_eq!(Vec::from_iter(session.take_log().into_iter().map(|it| it.text)), ["of 1"]);
        };
        install("22");
        expect_its_own();
        install("333");
        expect_its_own();
        scratch.towbar("mods rollback reader --to 1").expect(0);
        expect_its_own();
        catalog.refresh();
        catalog.apply(Edit::Remove(vec!["reader".into()])).unwrap();
        expect_its_own();
    }
}
