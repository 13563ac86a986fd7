//! What is written for people and for other generators, and names that were legal before they were words.

use serde_json::Value;
use towbar_codegen::Idl;

const API: &str = "@whole_words api a 2; use core;
    type Scores = map<string, i64>;
    /// What is aimed at.
    variant Target { nothing, point: Vec3 }
    record Tile { edges: array<u8, 6>, height: f32 }
    class AStar2D {
        fn aim(at: Target = point({ x: 0, y: 1, z: 0 })) -> any;
        @scoped fn each(visit: option<fn(tile: Tile)>);
        event lost();
    }
    module HTTPRequest { fn getURL(); }
    event damage(mut amount: i32, @since(2) fire: bool = false);";

fn output(api: &str, path: &str) -> String {
    let files = Idl::parse("a.idl", api).unwrap().generate();
    files.iter().find(|file| file.0 == path).unwrap().1.into()
}

#[test]
fn json_has_the_declarations_and_their_lowering() {
    let all: Value = output(API, "json/api.json").parse().unwrap();
    assert_eq!((&all["format"], &all["apis"][0]["name"]), (&1.into(), &"core".into()));
    insta::assert_snapshot!(format!("{:#}", all["apis"][1]));
}

#[test]
fn the_reference_shows_each_construct() {
    insta::assert_snapshot!(output(API, "reference/a_api.md"));
}

#[test]
fn digits_and_capitals_make_whole_words_only_where_an_api_asks() {
    let [asked, released] =
        [API, &API.replace("@whole_words", "")].map(|api| output(api, "host/rust/a.rs"));
    assert!(
        asked.contains("fn a_star_2d_aim(") && asked.contains("fn http_request_get_url("),
        "{asked}"
    );
    assert!(released.contains("fn a_star2_d_aim("), "{released}");
}

#[test]
fn the_newer_words_are_names_too() {
    let api = "api a 1; use core;
        record any { variant: u8, type: u8, mut: u8, event: u8 } record map { none: any } enum AnyObject { array }
        class event { fn event(mut: map, array: AnyObject); property type: any; }";
    assert!(output(api, "guest/rust/a.rs").contains("pub none: Any"));
}
