//! The lines that a tool and a game send each other, over a connection of the fuzzer's own.

use std::io::{BufRead, BufReader, Write};
use std::net::{Ipv4Addr, Shutdown, TcpListener, TcpStream};
use std::thread;

use serde_json::{Value, json};
use towbar::catalog::Plan;
use towbar::tools::protocol::{Choices, Connection, Reply, Request, Start};
use towbar::tools::{Driven, Tools};
use towbar::{Host, Options, Result, Side, TICK_SECONDS};

use crate::game::{assert_is_text, folder_of};

const MANIFEST: &[u8] =
    br#"{"version": "1.0", "settings": {"speed": {"type": "integer", "default": 1}},
    "commands": {"pay": {"arguments": {"amount": {"type": "integer"}}}}}"#;

struct Game;

impl Driven for Game {
    fn save(&mut self, mods: &mut Host<Self>) -> Result<Vec<u8>> {
        mods.save(self)
    }

    fn load(&mut self, mods: &mut Host<Self>, save: &[u8]) -> Result {
        mods.load_game(self, save)
    }
}

/// Input is how the game starts, and then a request on each line. Each line is also read as a reply.
pub fn conversation(input: &[u8]) {
    let lines = input.split(|&byte| byte == b'\n');
    for reply in lines.filter_map(|line| serde_json::from_slice::<Reply>(line).ok()) {
        reply.log.iter().for_each(assert_is_text);
    }
    for line in replies_to(input).unwrap_or_default() {
        serde_json::from_str::<Reply>(&line).unwrap().log.iter().for_each(assert_is_text);
    }
}

pub fn replies_to(input: &[u8]) -> Option<Vec<String>> {
    let (start, requests) = input.split_at(input.iter().position(|&byte| byte == b'\n')?);
    let folder = folder_of(&[("m/mod.json", MANIFEST), ("m/m.wat", b"(module (memory 1))")]);
    let start = without_paths(serde_json::from_slice(start).ok()?);
    let mut start: Start = serde_json::from_value(start?).ok()?;
    start.mods.iter_mut().for_each(|it| it.path = it.path.take().map(|_| folder.path().join("m")));

    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).unwrap();
    let mut tool = TcpStream::connect(listener.local_addr().unwrap()).unwrap();
    let link = Connection::new(listener.accept().unwrap().0).unwrap();
    tool.write_all(&requests[1..]).and_then(|()| tool.shutdown(Shutdown::Write)).unwrap();
    let replies = thread::spawn(|| BufReader::new(tool).lines().map_while(Result::ok).collect());
    play(Tools::driven_over(link, start));
    replies.join().ok()
}

/// The game would write there.
fn without_paths(mut start: Value) -> Option<Value> {
    for place in ["/home", "/choices/storage_home", "/choices/cache_folder"] {
        start.pointer_mut(place)?.take();
    }
    Some(start)
}

fn play(mut tools: Tools) {
    let prepared = tools.prepare(&Plan::default(), towbar::idl::api(), Options::new());
    let mut mods = Host::new(Side::Server, &prepared);
    mods.start(&mut Game);
    while tools.next_tick(&mut Game, &mut mods) {
        mods.tick(&mut Game, TICK_SECONDS);
    }
    mods.stop(&mut Game);
}

/// A tool's half of one, and the game's.
pub fn conversations() -> Vec<Vec<u8>> {
    let start = json!({
        "mods": [{ "id": "m", "path": "m", "settings": { "speed": 2 }, "library": null }],
        "home": null, "prefers_native": false, "runtime": towbar::catalog::Runtime::Wamr,
        "choices": Choices::of(&Options::new().seed(1).tracing()), "level": null, "avatar": null,
    });
    let text_of = |requests: &[Request]| {
        let lines = [start.clone()].into_iter().chain(requests.iter().map(|it| json!(it)));
        Vec::from_iter(lines.map(|it| it.to_string() + "\n")).concat().into_bytes()
    };
    let saving = replies_to(&text_of(&[Request::Save])).unwrap();
    let save = serde_json::from_str::<Reply>(&saving[1]).unwrap().answer.ok().unwrap();
    let all = text_of(&[
        Request::Tick,
        Request::Input("jump".into(), 0.5),
        Request::Setting("m.speed".into(), 3.into()),
        Request::Command("pay 3".into()),
        Request::Hash,
        Request::Describe,
        Request::Save,
        Request::Load(save.as_str().unwrap().into()),
        Request::Conflicts,
        Request::Tick,
        Request::Finish,
    ]);
    let replies = replies_to(&all).unwrap().join("\n");
    vec![text_of(&[Request::Tick, Request::Tick]), all, replies.into()]
}
