//! Saves and replays that are not whole, and saving that is cut off.

use std::fs;
use std::process::Stdio;
use std::time::Instant;

use towbar::catalog::Saves;
use towbar_fixtures::ModFolder;
use towbar_harness::Save;

use crate::support::{Ran, Scratch, TOWBAR};

fn spoilt(whole: &[u8]) -> [(Vec<u8>, &'static str); 7] {
    let with = |at: usize, bytes: &[u8]| [&whole[..at], bytes, &whole[at + bytes.len()..]].concat();
    [
        (whole[..whole.len() - 1].into(), "is cut short"),
        (whole[..20].into(), "is cut short"),
        (Vec::new(), "is cut short"),
        (with(whole.len() / 2, &[!whole[whole.len() / 2]]), "checksum does not match"),
        (with(8, &[3]), "format 3, from a newer Towbar"),
        (with(12, &[0xff; 8]), "is cut short"),
        (b"a letter to a friend".into(), "of Towbar's"),
    ]
}

#[test]
fn one_that_is_cut_damaged_or_newer_is_refused_and_never_overwritten() {
    let scratch = Scratch::new();
    for ticks in [1, 2] {
        scratch.towbar(&format!("run --ticks {ticks} --save a --record r")).expect(0);
    }
    let uses = [
        ("home/saves/a.save", ["run --load a", "run --save a"]),
        ("r", ["replay r", "run --record r"]),
    ];
    for (file, commands) in uses {
        for (bytes, cause) in spoilt(&fs::read(scratch.path(file)).unwrap()) {
            scratch.write(file, &bytes);
            commands.iter().for_each(|it| _ = scratch.towbar(it).expect(2).says(cause));
            assert_eq!(fs::read(scratch.path(file)).unwrap(), bytes);
        }
    }
    scratch.towbar("run --load a").says("its last good copy is the save `a.previous`");
    assert_eq!(scratch.towbar("run --load a.previous --json --ticks 0").json()["first_tick"], 1);
    scratch.towbar("saves list").expect(0).says("a: this is no save").says("a.previous: tick 1");
    scratch.towbar("run --save ../out").expect(2).says("the name of the save");
}

#[test]
fn a_size_that_a_save_claims_takes_no_memory() {
    use sha2::{Digest, Sha256};
    let scratch = Scratch::new();
    for (size, cause) in [(u64::MAX, "at most 1024 MiB"), (1 << 29, "the save is damaged")] {
        let body = size.to_le_bytes();
        let header = towbar::catalog::sealed::SAVE.header(8, Sha256::new_with_prefix(body));
        scratch.write("home/saves/a.save", [&header[..], &body].concat());
        scratch.towbar("run --load a").expect(2).says(cause);
    }
}

fn ticks_of(scratch: &Scratch, name: &str) -> u64 {
    Saves::in_home(scratch.path("home")).read::<Save>(name).unwrap().summary().unwrap().ticks
}

#[cfg(unix)]
#[test]
fn a_full_disk_leaves_the_last_save_whole() {
    let scratch = Scratch::new();
    scratch.towbar("run --ticks 1 --save a").expect(0);
    let limited = format!("trap '' XFSZ; ulimit -f 2; {TOWBAR} run --ticks 2 --save a");
    Ran::of(scratch.command("sh").args(["-c", &limited])).expect(2).says("cannot write");
    assert_eq!(ticks_of(&scratch, "a"), 1);
}

/// Each is killed at a random moment after it has begun to write.
#[test]
fn a_whole_save_is_there_after_each_of_200_kills() {
    let scratch = Scratch::new();
    scratch.towbar("run --ticks 1 --save a").expect(0);
    let (lock, mut ticks, mut unsaved) = (scratch.path("home/saves/lock"), 1, 0);
    for turn in 0..200u64 {
        fs::remove_file(&lock).unwrap();
        let mut saver = scratch.command(TOWBAR);
        let mut saver = saver
            .args("run --load a --ticks 1 --save a".split(' '))
            .stdout(Stdio::null())
            .spawn()
            .unwrap();
        while !lock.exists() && saver.try_wait().unwrap().is_none() {
            std::thread::yield_now();
        }
        let (began, micros) = (Instant::now(), (turn.wrapping_mul(0x9e37_79b9) % 100).pow(2));
        while began.elapsed().as_micros() < micros.into() {}
        saver.kill().and_then(|()| saver.wait()).unwrap();
        let now = ticks_of(&scratch, "a");
        assert!(now == ticks || now == ticks + 1, "{now} after {ticks}");
        unsaved += u32::from(std::mem::replace(&mut ticks, now) == now);
    }
    assert!(unsaved > 0, "no kill came in time");
    scratch.towbar("run --load a --ticks 1 --save a").expect(0);
    assert_eq!(ticks_of(&scratch, "a.previous"), ticks);
    assert_eq!(fs::read_dir(scratch.path("home/saves")).unwrap().count(), 3);
}
