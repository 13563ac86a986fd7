//! When a mod's storage reaches the disk.

use std::fs::{self, File};

use towbar::catalog::Storage;
use towbar::{Prepared, Side};
use towbar_fixtures::{LEVEL, ModFolder, Mods, Playing, Yard};
use towbar_harness::{Game, Session, Setup};

const COUNTER: &str = r#"#include <towbar.h>
    static tb_status tick(TB_UNUSED float dt) {
        return core_Storage_set(tb_text("tick"), tb_format("%d", (int)core_Time_tick()));
    }
    TB_HOOK(core_Hook_client_tick, tick);"#;

fn start(mods: &Mods) -> Session<Yard> {
    let (plan, mut setup) = (mods.compiled("counter", COUNTER).plan("m counter"), Setup::default());
    setup.level = Some(LEVEL.into());
    let options = Yard::<true>::options().storage_home(mods.path("home"));
    Session::start(&Prepared::with_options(&plan, Yard::api(), options), &setup).unwrap()
}

fn stored(mods: &Mods) -> Option<String> {
    let (storage, _) = Storage::open(&mods.path("home"), "counter", Side::Client).unwrap();
    storage.values().get("tick").cloned()
}

fn flush(game: &mut Session<Yard>) {
    game.with_client(|_, mods| mods.flush_storage());
}

#[test]
fn ticks_go_on_while_the_disk_does_not_answer_and_nothing_is_lost() {
    let mods = Mods::with_level("");
    let lock =
        File::open(mods.write("home/storage/counter/lock", "").path("home/storage/counter/lock"));
    let (lock, mut game) = (lock.unwrap(), start(&mods));
    lock.lock().unwrap();
    game.after(200);
    assert_eq!(stored(&mods), None);
    drop(lock);
    // What was handed over is written with no further tick, and even if nobody stops the mods.
    while stored(&mods).as_deref() != Some("180") {
        std::thread::yield_now();
    }
    flush(&mut game);
    assert_eq!(stored(&mods).unwrap(), "199");
}

#[test]
fn a_write_that_fails_is_named_and_made_again() {
    let mods = Mods::with_level("");
    let lock = mods.path("home/storage/counter/lock");
    fs::create_dir_all(&lock).unwrap();
    let mut game = start(&mods);
    flush(game.after(1));
    game.after(1).says("its storage is not on the disk yet");
    fs::remove_dir(lock).unwrap();
    flush(&mut game);
    assert_eq!(stored(&mods).unwrap(), "1");
}
