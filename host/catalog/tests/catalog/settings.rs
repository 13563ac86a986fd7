//! Settings and trust: what the player chooses for one mod.

use std::env::consts::DLL_EXTENSION;

use serde_json::{Value, json};
use towbar_catalog::{Catalog, Edit, Problem};

use crate::support::{Disk, fix, ids, problems, says, shown};

fn declare(disk: &Disk, setting: &Value) -> Catalog {
    disk.drop_in("a", &format!(r#""settings": {{"it": {setting}}},"#)).open()
}

fn set(catalog: &mut Catalog, value: Value) -> Result<Value, Problem> {
    catalog.apply(Edit::Set { id: "a".into(), name: "it".into(), value: Some(value) })?;
    Ok(current(catalog))
}

fn current(catalog: &Catalog) -> Value {
    catalog.listing().rows()[0].settings().get("it").unwrap().1.to_json()
}

#[test]
fn each_kind_has_a_default_takes_what_is_typed_and_refuses_the_rest() {
    let cases = [
        (json!({"type": "bool"}), json!(false), "On", json!(true), "1"),
        (json!({"type": "integer", "min": 2, "max": 9}), json!(2), "3.0", json!(3), "10"),
        (
            json!({"type": "integer", "max": -1}),
            json!(-1),
            "-9007199254740993",
            json!(-9007199254740993i64),
            "-1.5",
        ),
        (json!({"type": "float", "default": 1, "min": 0.1}), json!(1.0), ".5", json!(0.5), "inf"),
        (json!({"type": "float"}), json!(0.0), "-1e3", json!(-1000.0), "1,5"),
        (
            json!({"type": "choice", "choices": ["Low", "High"]}),
            json!("Low"),
            "high",
            json!("High"),
            "mid",
        ),
        (json!({"type": "text"}), json!(""), " 1 \n", json!(" 1 \n"), &"x".repeat(4097)),
        (
            json!({"type": "color", "default": "#F80"}),
            json!("#ff8800"),
            "11223344",
            json!("#11223344"),
            "red",
        ),
        (json!({"type": "key", "default": "KeyF"}), json!("F"), "page up", json!("PageUp"), "F25"),
    ];
    for (setting, default, typed, stored, refused) in cases {
        let disk = Disk::new();
        let mut catalog = declare(&disk, &setting);
        assert_eq!(current(&catalog), default);
        assert_eq!(set(&mut catalog, typed.into()).unwrap(), stored);
        says(set(&mut catalog, refused.into()).unwrap_err(), "`it` must be");
        assert_eq!(current(&disk.open()), stored);
    }
}

#[test]
fn a_bad_declaration_is_named() {
    let cases = [
        (json!({"type": "flaot"}), "did you mean `float`?"),
        (json!({"type": "float", "default": 9, "max": 5}), "not a number of at most 5"),
        (json!({"type": "integer", "min": 2, "max": 1}), "`min` above its `max`"),
        (json!({"type": "integer", "min": 0.5}), "a whole `min`"),
        (json!({"type": "choice"}), "a list of `choices`"),
        (json!({"type": "bool", "defualt": true}), "did you mean `default`?"),
        (json!(true), "expected an object"),
    ];
    cases
        .iter()
        .for_each(|(setting, cause)| says(problems(&declare(&Disk::new(), setting), "a"), cause));
}

#[test]
fn a_value_that_no_longer_fits_falls_back_and_is_not_lost() {
    let (disk, wide) = (Disk::new(), json!({"type": "integer"}));
    set(&mut declare(&disk, &wide), 50.into()).unwrap();
    let mut catalog = declare(&disk, &json!({"type": "integer", "default": 3, "max": 9}));
    catalog.apply(Edit::Enable(ids("a"))).unwrap();
    assert_eq!((current(&catalog), &*shown(&catalog)), (3.into(), "+a"));
    says(
        problems(&catalog, "a"),
        "`it` is back at 3: the stored 50 is not a whole number of at most 9",
    );
    assert_eq!(current(&declare(&disk, &wide)), 50);
}

#[test]
fn a_library_is_off_until_it_is_allowed_and_again_once_it_changes() {
    let (disk, library) = (Disk::new(), format!("home/mods/a/a.{DLL_EXTENSION}"));
    disk.drop_in("a", "").write(&library, "one");
    disk.drop_in("b", "").write(&library.replace("a/a", "b/b"), "one");
    let mut catalog = disk.with_order("a b");
    let asked = catalog.listing().rows()[0].error().unwrap().fix().unwrap().clone();
    fix(&mut catalog, "a");
    assert_eq!(shown(&disk.open()), "+a !b");
    disk.write(&library, "two");
    says(catalog.apply(asked).unwrap_err(), "not the one that you were asked about");
    says(problems(&catalog, "a"), "has changed since it was allowed");
    fix(&mut catalog, "a");
    assert!(!catalog.export_profile("default").unwrap().contains("allowed"));
    catalog.apply(Edit::Disallow("a".into())).unwrap();
    assert_eq!(shown(&catalog), "!a !b");
}

#[test]
fn only_a_web_page_is_a_link() {
    let cases = [
        ("HTTPS://example.org/a", true),
        ("http://example.org", true),
        ("file:///etc", false),
        ("javascript:alert(1)//http://", false),
        ("https://a b", false),
        ("example.org", false),
    ];
    for (url, is_link) in cases {
        let disk = Disk::new();
        let catalog = disk.drop_in("a", &format!(r#""url": "{url}","#)).open();
        assert_eq!(catalog.listing().rows()[0].manifest().unwrap().link(), is_link.then_some(url));
    }
}
