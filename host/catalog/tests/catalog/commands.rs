//! Commands: how they are declared, typed and completed.

use towbar_catalog::{Commands, JsonFile, Manifest, Problem, Translations, Typed};

use crate::support::says;

fn declaring(id: &str, commands: &str) -> Result<Manifest, Problem> {
    let text = format!(r#"{{"version": "1", "commands": {{{commands}}}}}"#);
    Manifest::read(JsonFile::parse("mod.json", text.as_bytes())?, id)
}

fn mods() -> [Manifest; 2] {
    let bank = r#""pay": {"help": "Gives money", "arguments": {
            "amount": {"type": "integer", "min": 1}, "note": {"type": "text", "default": "", "description": "Why"}}},
        "top": {"who": "everyone", "help": "The richest"}"#;
    let paint = r#""paint": {"who": "everyone", "arguments": {
            "part": {"type": "choice", "choices": ["Left door", "Roof"]}, "colour": {"type": "colour"}}},
        "Top": {"help": "Opens the roof"}"#;
    [declaring("bank", bank).unwrap(), declaring("paint", paint).unwrap()]
}

fn read(is_owner: bool, line: &str) -> String {
    match Commands::of(&mods(), is_owner).read(line) {
        Ok(Typed::Help(lines)) => Translations::default().translate(&lines.join("\n")).into_owned(),
        Ok(Typed::Command(manifest, command, values)) => {
            let values = Vec::from_iter(values.iter().map(ToString::to_string));
            format!("{} {} {}", manifest.id, command.name, values.join(" "))
        }
        Err(problem) => problem.summary(),
    }
}

#[test]
fn a_line_is_read_as_people_type_it() {
    for (line, expected) in [
        ("/pay 5", r#"bank pay 5 """#),
        ("  PAY   5.0  it's  \"for\" you ", r#"bank pay 5 "it's  \"for\" you""#),
        ("/pay 5 “a gift”", r#"bank pay 5 "a gift""#),
        ("/paint \"left door\" #f80", r##"paint paint "Left door" "#ff8800""##),
        ("/top", "paint Top "),
        ("/bank:top", "bank top "),
        ("/pay", "`amount` is missing: /pay <amount> [note]"),
        ("/pay 0", "`amount` must be a whole number of at least 1, not `0`: /pay <amount> [note]"),
        ("/top hat", "`hat` is one word too many: /Top"),
        ("/pya 5", "there is no command `pya`; did you mean `pay`?"),
    ] {
        assert_eq!(read(true, line), expected);
    }
    assert_eq!(read(true, &"x".repeat(513)), "a line has at most 512 bytes");
}

#[test]
fn only_the_owner_may_use_or_see_a_command_that_does_not_say_otherwise() {
    for line in ["/pay 5", "/bank:pay 5", "/help pay"] {
        assert_eq!(read(false, line), "only the server's owner may use /pay");
    }
    assert_eq!(read(false, "/pya"), "there is no command `pya`");
    assert_eq!(
        read(false, "/"),
        "/help [command]  Lists the commands, or explains one\n/bank:top  The richest\n/paint <part> <colour>  "
    );
    assert_eq!(
        read(true, "/help /pay"),
        "/pay <amount> [note]  Gives money\n  amount: a whole number of at least 1\n  note: Why"
    );
}

#[test]
fn names_and_choices_are_completed() {
    let complete = |is_owner, line| {
        Vec::from_iter(Commands::of(&mods(), is_owner).complete(line).into_iter().map(|it| it.line))
    };
    assert_eq!(complete(true, "/P"), ["/paint ", "/pay "]);
    assert_eq!(complete(false, "/"), ["/bank:top ", "/paint ", "/help "]);
    assert_eq!(complete(true, "/help t"), ["/help Top "]);
    assert_eq!(complete(true, "/paint "), ["/paint \"Left door\" ", "/paint Roof "]);
    assert_eq!(complete(true, "/paint \"left d"), ["/paint \"Left door\" "]);
    assert_eq!(complete(true, "/pay 1"), ["/pay 1"]);
    assert!(complete(false, "/pay ").is_empty() && complete(true, "/top ").is_empty());
}

#[test]
fn a_slip_in_a_declaration_is_named() {
    for (commands, words) in [
        (r#""two words": {}"#, "needs a name of one word"),
        (r#""Help": {}"#, "is Towbar's own"),
        (r#""a": {}, "A": {}"#, "only in letter case"),
        (r#""a": {"who": "admin"}"#, "expected `owner` or `everyone`"),
        (
            r#""a": {"arguments": {"n": {"type": "number"}}}"#,
            "the argument `n` has the unknown type",
        ),
        (
            r#""a": {"arguments": {"m": {"type": "int", "default": 1}, "n": {"type": "int"}}}"#,
            "needs a default for `n`",
        ),
    ] {
        says(declaring("m", commands).unwrap_err().summary(), words);
    }
    let manifest =
        declaring("m", r#""a": {"hepl": "", "arguments": {"n": {"type": "int", "mx": 1}}}"#)
            .unwrap();
    let warnings = Vec::from_iter(manifest.unknown_keys().iter().map(Problem::message));
    assert_eq!(
        warnings,
        ["unknown key `hepl`; did you mean `help`?", "unknown key `mx`; did you mean `max`?"]
    );
}
