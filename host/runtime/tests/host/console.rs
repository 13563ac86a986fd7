//! Mods' commands, and their text in the player's language.

use towbar::{Host, Level, Options, Prepared, Sender, TICK_SECONDS};

use crate::rig::{Mods, Rig};

const COMMANDS: &str = r#""name": "Bank", "commands": {
    "pay": {"help": "Gives money", "arguments": {"amount": {"type": "integer"}, "is_loud": {"type": "bool", "default": false}}},
    "do": {"who": "everyone", "arguments": {"what": {"type": "text"}}}},"#;

const BANK: &str = "local deeds = {
        fail = function() error('no funds', 0) end,
        misread = function() command.integer('what') end,
        flood = function() while true do command.reply('x') end end,
        hang = function() while true do end end,
        work = function() for _ = 1, 100 do end end,
    }
    return {
        server_tick = function() if time.tick() == 0 then print(pcall(command.sender)) end end,
        command_given = function(name)
            if name == 'do' then return deeds[command.text('what')]() end
            local paid = translation.text_with('paid', { n = command.integer('amount'), to = command.sender() or '-' })
            command.reply(paid .. (command.boolean('is_loud') and '!' or '.'))
            print(paid)
        end,
    }";

fn bank() -> Mods {
    Mods::of(&[])
        .and_code(COMMANDS, "luau", BANK)
        .with_file("m0_res/languages/en.ftl", "paid = { $n } to { $to }")
        .with_file("m0_res/languages/de.ftl", "paid = { $n } an { $to }\ncommand-pay = Gibt Geld")
}

fn give(host: &mut Host<()>, line: &str, is_owner: bool) -> (Vec<String>, Option<String>) {
    let reply = host.command(&mut (), line, &Sender { player: Some("ann".into()), is_owner });
    let reply = reply.translated(host.translations());
    (reply.lines, reply.refusal)
}

#[test]
fn a_command_reaches_its_mod_only_from_one_who_may_give_it() {
    for host in &mut bank().on_both(Options::new()).tick(1).0 {
        assert!(
            host.take_log()[0].text.ends_with("there is a command only within `command_given`")
        );
        assert_eq!(give(host, "/pay 5 on", true), (vec!["5 to ann!".into()], None));
        assert_eq!(host.take_log().len(), 1);
        assert_eq!(give(host, "/pay 5", false).1.unwrap(), "only the server's owner may use /pay");
        assert_eq!(give(host, "/do fail", false).1.unwrap(), "no funds");
        assert!(give(host, "/do misread", false).1.unwrap().contains("`what` is of type text"));
        let (lines, refusal) = give(host, "/do flood", false);
        assert!(lines.len() == 16384 / 65 && refusal.unwrap().contains("reply_kib"));
        assert!(host.take_log().iter().all(|it| it.level < Level::Warn));

        (0..500).for_each(|_| assert_eq!(give(host, "/do work", false).1, None));
        host.tick(&mut (), TICK_SECONDS);
        assert_eq!(give(host, "/do hang", false).1.unwrap(), "Bank has been stopped");
        assert_eq!(give(host, "/pay 1", true).1.unwrap(), "Bank is not running here");
    }
}

#[test]
fn a_command_with_no_hook_says_so() {
    let mut rig = Mods::of(&[]).and(COMMANDS, "").on_both(Options::new());
    assert_eq!(give(&mut rig.0[0], "/pay 1", true).1.unwrap(), "Bank has no hook `command_given`");
}

#[test]
fn the_language_changes_what_is_shown_and_nothing_that_a_mod_can_see() {
    let mods = bank();
    let mut rig = Rig(Vec::new());
    let shown = ["en", "de"].map(|language| {
        let plan = mods.plan().with_languages([language]);
        rig.0.extend(Rig::of(&Prepared::new(&plan, towbar::idl::api())).0);
        let host = rig.0.last_mut().unwrap();
        [give(host, "/pay 7", true).0.remove(0), give(host, "/help pay", true).0.remove(0)]
    });
    assert_eq!(shown[0], ["7 to ann.", "/pay <amount> [is_loud]  Gives money"]);
    assert_eq!(shown[1], ["7 an ann.", "/pay <amount> [is_loud]  Gibt Geld"]);
    // The rig fails unless both have logged the same, and used the same fuel.
    assert!(rig.log()[0].contains("paid") && rig.status(0).fuel_used > 0);
}
