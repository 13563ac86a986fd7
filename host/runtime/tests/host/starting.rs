//! Preparing and starting mods: the cache, and progress.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, mpsc};
use std::thread;
use std::time::SystemTime;

use towbar::catalog::{Runtime, sha256};
use towbar::{FaultKind, Options, Side};

use crate::rig::{Mods, Rig, ticking};

fn saying(number: u32) -> String {
    ticking(&format!("(call $say (i64.const {number}))"))
}

fn entries(cache: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let paths = fs::read_dir(cache.join("wasm")).unwrap().map(|entry| entry.unwrap().path());
    paths.map(|path| (path.clone(), fs::read(path).unwrap())).collect()
}

fn run_cached(mods: &Mods, cache: &Path) -> Vec<String> {
    mods.on_both(Options::new().cache_folder(cache)).tick(1).log()
}

#[test]
fn the_cache_has_an_entry_for_each_module_and_runtime_which_is_used_again() {
    let (cache, mods) = (tempfile::tempdir().unwrap(), Mods::of(&[&saying(1), &saying(1)]));
    assert_eq!(run_cached(&mods, cache.path()), ["1", "1"]);
    let paths = Vec::from_iter(entries(cache.path()).into_keys());
    assert_eq!(paths.len(), 2);
    for path in &paths {
        let file = fs::File::options().write(true).open(path).unwrap();
        file.set_modified(SystemTime::UNIX_EPOCH).unwrap();
    }
    assert_eq!(run_cached(&mods.and("", &saying(2)), cache.path()), ["1", "1", "2"]);
    assert_eq!(entries(cache.path()).len(), 4);
    for path in paths {
        assert_eq!(fs::metadata(path).unwrap().modified().unwrap(), SystemTime::UNIX_EPOCH);
    }
}

#[test]
fn a_damaged_entry_is_rebuilt() {
    let (cache, mods) = (tempfile::tempdir().unwrap(), Mods::of(&[&saying(1), &saying(2)]));
    run_cached(&mods, cache.path());
    let sound = entries(cache.path());
    let anothers = Vec::from_iter(sound.values().cycle().skip(1).take(sound.len()));
    for kind in 0..4 {
        for ((path, bytes), another) in sound.iter().zip(&anothers) {
            let (mut flipped, middle) = (bytes.clone(), bytes.len() / 2);
            flipped[middle] ^= 1;
            fs::write(path, [&flipped, &bytes[..middle], &[], another][kind]).unwrap();
        }
        assert_eq!(run_cached(&mods, cache.path()), ["1", "2"]);
        assert!(entries(cache.path()) == sound, "damage of kind {kind} is still there");
    }
}

#[test]
fn a_cache_that_cannot_be_written_does_no_harm() {
    let file = tempfile::NamedTempFile::new().unwrap();
    assert_eq!(run_cached(&Mods::of(&[&saying(1)]), file.path()), ["1"]);
}

/// The key is in the entry's name. If only the contents change, raise `gate::VERSION`.
#[test]
fn what_the_gate_makes_changes_only_with_its_version() {
    let body = "(if (local.get 0) (then (call $down (i32.sub (local.get 0) (i32.const 1)))))
        (memory.fill (i32.const 0) (i32.const 0) (memory.grow (local.get 0)))
        (loop (br_if 0 (f32.lt (f32.min (f32.const 1) (f32.const 2)) (f32.const 0))))";
    let module = format!("{} (func $down (param i32) {body})", saying(1));
    let cache = tempfile::tempdir().unwrap();
    let options = Options::new().determinism(towbar::Determinism::CrossPlatform);
    Mods::of(&[&module]).prepare(Runtime::Wamr, options.cache_folder(cache.path()));
    let (path, bytes) = entries(cache.path()).pop_first().unwrap();
    let (key, contents) = (path.file_name().unwrap(), &bytes[..bytes.len() - 32]);
    insta::assert_snapshot!(format!("key {}\ncontents {}", key.display(), sha256(contents)));
}

#[test]
fn progress_tells_of_each_mod_as_it_is_read_and_then_as_it_starts_in_order() {
    let heard = Arc::new(Mutex::new(Vec::new()));
    let notes = heard.clone();
    let options = Options::new().on_progress(move |it| {
        notes.lock().unwrap().push((it.side, it.done, it.total, it.id.to_owned()));
    });
    Rig::of(&Mods::of(&[""; 3]).prepare(Runtime::Wamr, options));
    let mut heard = heard.lock().unwrap();
    let (read, started) = heard.split_at_mut(3);
    read.sort();
    assert_eq!(Vec::from_iter(read.iter().map(|it| (it.0, it.1))), [1, 2, 3].map(|it| (None, it)));
    assert_eq!(started, [1, 2, 3].map(|it| (Some(Side::Server), it, 3, format!("m{}", it - 1))));
}

#[test]
fn a_host_that_is_stopped_as_its_thread_ends_outlives_a_trap() {
    struct Last(Rig, mpsc::Sender<Option<(FaultKind, u64)>>);
    impl Drop for Last {
        fn drop(&mut self) {
            self.0.0.iter_mut().for_each(|host| host.stop(&mut ()));
            self.1.send(self.0.fault(1)).unwrap();
        }
    }
    thread_local!(static LAST: RefCell<Option<Last>> = const { RefCell::new(None) });
    let (sender, receiver) = mpsc::channel();
    let game = thread::spawn(|| {
        // It is touched before the host's own locals, and so is dropped after them.
        LAST.set(None);
        let mut rig = Rig::new(&[&ticking("unreachable"), r#"(func (export "stop") unreachable)"#]);
        rig.tick(1);
        LAST.set(Some(Last(rig, sender)));
    });
    game.join().unwrap();
    assert_eq!(receiver.recv(), Ok(Some((FaultKind::Trap, 1))));
}
