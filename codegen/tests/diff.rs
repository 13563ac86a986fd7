//! Which changes of an API are safe.

use towbar_codegen::Idl;

const BASE: &str = "const MOST: u8 = 3; enum Gear { low, high } record Load { mass: f32 }
    class Thing {} class Car: Thing { fn carry(load: Load); @server fn shift(gear: Gear); }
    variant Cargo { empty, crates: u8 } event towed(car: Car, mut fee: u32);
    module yard { fn park(x: u8, y: u8); fn stow(cargo: Cargo, bay: u8 = 1); }
    hooks { fn on_crash(car: Car); }";

/// The subjects of the safe changes, and of the breaking ones.
fn verdicts(old: &str, new: &str) -> [Vec<String>; 2] {
    let parse = |body: &str| Idl::parse("a.idl", &format!("api a 1; {body}")).unwrap();
    let changes = parse(BASE).diff(&parse(&BASE.replacen(old, new, 1)));
    [false, true].map(|breaking| {
        let chosen = changes.iter().filter(|change| change.is_breaking() == breaking);
        chosen.map(|change| change.subject().to_owned()).collect()
    })
}

#[test]
fn order_and_comments_are_no_change() {
    let reordered = verdicts("low, high", "/// Fast.\n high = 1, low = 0");
    assert!(reordered.concat().is_empty());
}

#[test]
fn additions_and_looser_rules_are_safe() {
    let changes = [
        ("high }", "high, top }", "a.Gear.top"),
        ("fn carry", "fn honk(); fn carry", "a.Car.honk"),
        ("fn carry", "@deprecated(\"no\") fn carry", "a.Car.carry"),
        ("load: Load", "cargo: Load", "a.Car.carry"),
        ("@server", "", "a.Car.shift"),
        ("load: Load)", "load: Load, gently: bool = true)", "a.Car.carry"),
        ("(car: Car)", "(car: Car, speed: f32 = 0)", "a.on_crash (hook)"),
        ("fee: u32)", "fee: u32, mut note: string = \"\")", "a.towed (event)"),
        ("{ empty,", "{ sand: f32, empty,", "a.Cargo.sand"),
        ("class Thing", "class Root {} class Thing", "a.Root"),
    ];
    for (old, new, subject) in changes {
        assert_eq!(verdicts(old, new), [vec![subject], vec![]], "{new}");
    }
}

#[test]
fn removals_new_types_and_tighter_rules_break() {
    let changes: [(_, _, &[&str]); 12] = [
        ("x: u8, y: u8", "y: u8, x: u8", &["a.yard.park"]),
        ("load: Load)", "load: Load, gently: bool)", &["a.Car.carry"]),
        ("crates: u8", "crates: u16", &["a.Cargo.crates"]),
        ("mut fee", "fee", &["a.towed (event)"]),
        (", bay: u8 = 1", "", &["a.yard.stow"]),
        ("= 3", "= 4", &["a.MOST"]),
        ("high }", "high = 2 }", &["a.Gear.high"]),
        ("mass: f32", "mass: f64", &["a.Car.carry", "a.Load"]),
        ("fn carry(load: Load);", "", &["a.Car.carry"]),
        ("fn carry", "@needs(cargo) fn carry", &["a.Car.carry"]),
        ("Car: Thing", "Car", &["a.Car"]),
        ("(car: Car)", "(car: Car) -> bool", &["a.on_crash (hook)"]),
    ];
    for (old, new, subjects) in changes {
        assert_eq!(verdicts(old, new)[1], subjects, "{new}");
    }
}

#[test]
fn one_inserted_member_is_two_lines() {
    let members = String::from_iter((0..135).map(|at| format!("key{at}, ")));
    let parse = |first: &str| {
        Idl::parse("a.idl", &format!("api a 1; enum Key {{ {first} {members} }}")).unwrap()
    };
    let lines = Vec::from_iter(
        parse("")
            .diff(&parse("escape,"))
            .iter()
            .map(|it| format!("{}: {}", it.subject(), it.summary())),
    );
    assert_eq!(
        lines,
        [
            "a.Key: 135 members have other values, from `key0` (0 to 1) to `key134` (134 to 135)",
            "a.Key.escape: added"
        ]
    );
}
