//! Opening the player's game to others, and the console.

use std::time::Duration;

use towbar_net::{Client, Heard};

use super::*;
use crate::game::News;

fn wait_for<T>(mut found: impl FnMut() -> Option<T>) -> T {
    let attempt = |_| {
        std::thread::sleep(Duration::from_millis(10));
        found()
    };
    (0..12_000).find_map(attempt).expect("it does not happen")
}

fn bank(folder: &Path) -> std::path::PathBuf {
    let (folder, manifest) = (
        folder.join("bank"),
        json!({
            "version": "1.0",
            "commands": { "pay": { "help": "Pays" }, "pin": { "help": "Says who you are", "who": "everyone" } },
        }),
    );
    let script = "return { command_given = function(name) log.info(`given {name}`) command.reply(`{name} by {command.sender()}`) end }";
    std::fs::create_dir(&folder).unwrap();
    std::fs::write(folder.join("mod.json"), manifest.to_string()).unwrap();
    std::fs::write(folder.join("bank.luau"), script).unwrap();
    folder
}

fn heard_by(link: &Link) -> Heard {
    wait_for(|| {
        link.news.try_iter().find_map(|it| if let News::Heard(it) = it { Some(it) } else { None })
    })
}

fn lines(heard: Heard) -> Vec<String> {
    let Heard::Reply(reply) = heard else { panic!("{heard:?}") };
    reply.lines.into_iter().chain(reply.refusal).collect()
}

#[test]
fn a_host_keeps_their_car_and_their_commands_and_goes_on_alone() {
    let [home, theirs] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let link = start(home.path(), &[&bank(theirs.path())], FIELD);
    drive(&link, "W", 60);
    let depth = field(&link, "Player", "/position/2").as_f64().unwrap();
    ask(&link, |running| running.host(Listening::new().on("0").password("tow"), "Ada".into()))
        .unwrap();
    let hosted = wait_for(|| ask(&link, Running::visiting).filter(|it| it.players == ["Ada"]));

    let mut to = Destination::new(hosted.hosted_on.unwrap().to_string());
    (to.name, to.password) = ("Bo".into(), "tow".into());
    let prepared = Prepared::with_options(&Plan::default(), Sandbox::api(), Sandbox::options());
    let mut guest =
        Client::connect(to, theirs.path().join("home"), Plan::default(), &prepared).unwrap();
    guest.accept_all();
    wait_for(|| matches!((guest.poll(), guest.status()).1, Status::Playing).then_some(()));
    let mut say = |line| {
        guest.say(line);
        wait_for(|| (guest.poll(), guest.take_heard().pop()).1)
    };
    assert!(lines(say("/pay"))[0].contains("owner"));
    assert!(!lines(say("/pin"))[0].contains("local"));
    let greeting = Heard::Chat(Some("Bo".into()), "Hello".into());
    assert_eq!([say("Hello"), heard_by(&link)], [greeting.clone(), greeting]);
    ask(&link, |running| running.say("/pay"));
    assert_eq!(lines(heard_by(&link)), ["pay by local"]);

    ask(&link, Running::leave).unwrap();
    assert!(field(&link, "Player", "/position/2").as_f64().unwrap() <= depth);
    assert!(depth < -3.0 && ask(&link, Running::visiting).is_none());
}

#[test]
fn a_port_that_is_taken_leaves_the_game_as_it_was() {
    let (home, taken) =
        (tempfile::tempdir().unwrap(), std::net::UdpSocket::bind("127.0.0.1:0").unwrap());
    let (link, listening) = (
        start(home.path(), &[], FIELD),
        Listening::new().on(taken.local_addr().unwrap().to_string()),
    );
    drive(&link, "W", 60);
    let position = field(&link, "Player", "/position");
    let refusal = ask(&link, |running| running.host(listening, String::new())).unwrap_err();
    assert!(refusal.contains("cannot listen"), "{refusal}");
    assert_eq!(field(&link, "Player", "/position"), position);
}

#[test]
fn the_console_completes_a_command_and_a_replay_keeps_it() {
    let home = tempfile::tempdir().unwrap();
    let (mut link, mut console) =
        (start(home.path(), &[&bank(home.path())], FIELD), Console::default());
    console.open("/pa");
    let show = |ui: &mut egui::Ui, console: &mut Console| console.show(ui, ui.max_rect(), &link);
    let mut window = Harness::new_ui_state(show, console);
    wait_for(|| (window.step(), window.query_by_label_contains("Pays").map(drop)).1);
    for key in [egui::Key::Tab, egui::Key::Enter] {
        window.key_press(key);
        window.run_steps(2);
    }
    assert_eq!(lines(heard_by(&link)), ["pay by local"]);
    assert!(!window.state().is_open);
    window.state_mut().open("/p");
    window.run_steps(2);
    let enter = egui::Event::Key {
        key: egui::Key::Enter,
        physical_key: None,
        pressed: true,
        repeat: false,
        modifiers: egui::Modifiers::NONE,
    };
    window.input_mut().events.extend([egui::Event::Text("in".into()), enter]);
    window.run_steps(2);
    assert_eq!(lines(heard_by(&link)), ["pin by local"]);
    drop(window);
    link.end();
    let replay = Replay::open(&home.path().join(crate::LATEST_REPLAY)).unwrap();
    let found = |_: &_| towbar::catalog::ModFiles::open(&home.path().join("bank")).ok();
    let mut playback =
        Playback::<Sandbox>::start(&replay, &found, Plan::default(), Sandbox::options()).unwrap();
    while playback.advance().unwrap() {}
    assert!(playback.session().take_log().iter().any(|it| it.text == "given pay"));
}
