//! Saves and replays. Each is opened, edited and sealed again, so that its checksum is right.

use std::fs;
use std::sync::LazyLock;

use arbitrary::Unstructured;
use rmpv::Value;
use sha2::{Digest, Sha256};
use towbar::catalog::sealed::{MODS, REPLAY, SAVE, Seal, WORLD, encode};
use towbar::catalog::{ModFiles, Plan};
use towbar::{Result, Vec2};
use towbar_harness::{Game, Playback, RecordedMod, Recording, Replay, Save, Session, Setup};
use towbar_sandbox::Sandbox;

use crate::editing::{at, edit};
use crate::game::{EXAMPLES, LEVELS, flying_in, folder_of, play_on};
use crate::samples::released;

const SEALED_PARTS: [(&str, Seal); 4] =
    [("server/mods", MODS), ("server/game", WORLD), ("client/mods", MODS), ("client/game", WORLD)];

pub const SOLVER: &str = "server/game/physics/solver";

/// One from each level, with its parts unsealed.
pub static SAVES: LazyLock<[Value; 2]> = LazyLock::new(|| {
    LEVELS.map(|level| {
        let mut session = Session::start(&EXAMPLES, &flying_in(level)).unwrap();
        session.hold(&["vehicle.forward"]).unwrap();
        crate::game::tick(&mut session, 30);
        let mut tree: Value =
            SAVE.decode(&mut &*encode(&session.save().unwrap()).unwrap()).unwrap();
        for (path, seal) in SEALED_PARTS {
            let part = at(&mut tree, path).unwrap();
            *part = seal.unpack(part.as_slice().unwrap()).unwrap();
        }
        tree
    })
});

pub fn save(input: &[u8]) {
    let Some((first, rest)) = input.split_first() else { return };
    let mut tree = SAVES[usize::from(first % 2)].clone();
    let part = match usize::from(first / 2 % 8) {
        // Its bytes are much of a save, but one leaf of the tree.
        0 | 1 => SOLVER,
        other => SEALED_PARTS[[1, 1, 3, 3, 0, 2][other - 2]].0,
    };
    edit(at(&mut tree, part).unwrap(), Unstructured::new(rest));
    load(tree).into_iter().for_each(play_on);
}

pub fn load(mut tree: Value) -> Result<Session<Sandbox>> {
    for (path, seal) in SEALED_PARTS {
        let part = at(&mut tree, path).unwrap();
        *part = seal.pack(part).unwrap().into();
    }
    let mut setup = Setup::default();
    setup.save = Some(SAVE.decode::<Save>(&mut &*encode(&tree).unwrap()).unwrap().into());
    Session::start(&EXAMPLES, &setup)
}

/// It has an entry of each kind.
pub static ENTRIES: LazyLock<Value> = LazyLock::new(|| {
    let (folder, mut setup) = (folder_of(&[]), flying_in(LEVELS[0]));
    let path = folder.path().join("recorded");
    setup.recording = Some(Recording::to(&path));
    let record = |mut session: Session<Sandbox>| -> Result {
        session.hold(&["vehicle.mod"])?;
        session.move_mouse(Vec2 { x: 1.0, y: 2.0 })?;
        session.bind("vehicle.mod", Some(&["J"]))?;
        session.resize(Vec2 { x: 640.0, y: 480.0 })?;
        session.tick()?;
        session.click("none").ok();
        session.set("Player", "body", "/mass", &900.into())?;
        session.exchange()?;
        session.reload(&EXAMPLES.restarting("doors"))?;
        session.tick_without_frame()?;
        session.frame(0.01, 0.5)?;
        session.save()?;
        session.apply(&EXAMPLES.next(&Plan::of_paths([released("doors")])))?;
        session.tick()
    };
    Session::start(&EXAMPLES, &setup).and_then(record).unwrap();
    let file = fs::read(path).unwrap();
    let mut rest = REPLAY.body(&file).unwrap();
    Value::Array(std::iter::from_fn(|| REPLAY.decode(&mut rest).ok()).collect())
});

pub fn replay(input: &[u8]) {
    let mut entries = ENTRIES.clone();
    edit(&mut entries, Unstructured::new(input));
    play(&entries).ok();
}

pub fn play(entries: &Value) -> Result {
    let body = entries.as_array().unwrap().iter().flat_map(|entry| encode(entry).unwrap());
    let body = Vec::from_iter(body);
    let header = REPLAY.header(body.len() as u64, Sha256::new_with_prefix(&body));
    let folder = folder_of(&[("edited", &[header, body].concat())]);
    let replay = Replay::open(&folder.path().join("edited")).map_err(|it| it.summary())?;
    // Without the mods that are slow to load.
    let is_quick = |id: &&str| ["doors", "flyingscout"].contains(id);
    let find = |it: &RecordedMod| ModFiles::open(&released(Some(&*it.id).filter(is_quick)?)).ok();
    let mut playback =
        Playback::<Sandbox>::start(&replay, &find, Plan::default(), Sandbox::options())?;
    while playback.advance()? {}
    playback.into_session().finish(&["Player"]);
    Ok(())
}
