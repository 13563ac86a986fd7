//! A note that is passed from Rust to Zig to C++ to C, whose own provider is missing, and an
//! event of the last that goes the other way.

use std::fs;

use towbar_fixtures::ModFolder;

use crate::support::projects::{C, CPP, Language, RUST, ZIG};
use crate::support::{RUNTIMES, Scratch, texts};

const NOTES: &str = "api notes 1; use core;
    record Note { text: string, at: Vec3, marks: list<u16>, due: option<u8>, fees: map<string, Payment> }
    variant Payment { free, coins: u32, either: list<Payment> }
    record Stamp { hop: u32 }
    service desk { fn pass(note: Note, hops: u8) -> Note; }";

const EVENT: &str =
    "event selling(item: string, mut price: Payment, mut seen: map<string, any> = {});";

const CHAIN: [(&str, Language, &str); 4] = [
    ("first", C, include_str!("../mods/relay/first.c")),
    ("second", CPP, include_str!("../mods/relay/second.cpp")),
    ("third", ZIG, include_str!("../mods/relay/third.zig")),
    ("fourth", RUST, include_str!("../mods/relay/fourth.rs")),
];

/// Each has a service with its own name, and may use those before it.
fn build_chain() -> Scratch {
    let scratch = Scratch::new();
    scratch.manifest("projects/notes", "").write("projects/notes/notes.idl", NOTES);
    let mut earlier = String::new();
    for (id, language, source) in CHAIN {
        let project = format!("projects/{id}");
        let idl = format!(
            "api {id} 1; use notes; service {id}_desk {{ fn pass(note: Note, hops: u8) -> Note; }}
             channel {id}_stamps: readwrite Stamp ring 4; {}",
            if earlier.is_empty() { EVENT } else { "" }
        );
        scratch.towbar(&format!("new {project} --lang {}", language.name)).expect(0);
        scratch
            .manifest(&project, &format!(r#""optional_dependencies": {{{earlier} "notes": "*"}},"#))
            .write(&format!("{project}/{id}.idl"), idl)
            .write(&format!("{project}/{}", language.source), source);
        scratch.towbar(&format!("build {project} --target all --out .")).expect(0);
        earlier += &format!(r#""{id}": "*","#);
    }
    scratch
}

#[test]
fn each_language_provides_and_calls_across_back_ends() {
    let scratch = build_chain();
    let run = |mods: &str, flags: &str| {
        let report = scratch.towbar(&format!("run {mods} --ticks 2 --json {flags}")).json();
        let backends =
            report["mods"].as_array().unwrap().iter().map(|it| it["backend"].to_string());
        (
            Vec::from_iter(backends).join(" "),
            [texts(&report, "first"), texts(&report, "fourth")].concat().join("\n"),
        )
    };
    let expected = run("first second third fourth", "").1;
    insta::assert_snapshot!(expected);
    assert_eq!(run("first second third fourth", "--native").1, expected);
    // Every call then goes from one back end to another.
    for id in ["first", "third"] {
        let library = scratch.path(id).join(id).with_extension(std::env::consts::DLL_EXTENSION);
        fs::remove_file(library).unwrap();
    }
    for runtime in RUNTIMES {
        let (backends, log) = run("first second third fourth", &format!("--native {runtime}"));
        let wasm = runtime.trim_start_matches("--runtime=");
        assert_eq!(backends, format!(r#""{wasm}" "native" "{wasm}" "native""#));
        assert_eq!(log, expected);
    }
    assert!(run("fourth", "").1.contains("NotFound"));
}

const SHOP: &str = r#"#include <towbar.h>
    static tb_status price(uint32_t count, @PARAMETER uint32_t *out) { *out = count * @EACH; return TB_OK; }
    TB_HOOK(shop_Hook_till_price, price);
    static tb_status tick(TB_UNUSED float dt) {
        shop_SellingEvent sale;
        TB_TRY(shop_Send_selling(10, &sale));
        tb_info("sold for %u", @TOTAL);
        return TB_OK;
    }
    TB_HOOK(core_Hook_server_tick, tick);"#;

const CUSTOMER: &str = r#"#include <towbar.h>
    static tb_status selling(shop_SellingEvent *sale) { sale->price--; return TB_OK; }
    TB_HOOK(shop_Hook_selling, selling);
    static tb_status tick(TB_UNUSED float dt) {
        uint32_t price;
        TB_TRY(shop_Till_price(2, &price));
        tb_info("costs %u", price);
        return TB_OK;
    }
    TB_HOOK(core_Hook_server_tick, tick);"#;

#[test]
fn a_service_and_an_event_gain_parameters_under_a_mod_that_was_built_before() {
    let scratch = Scratch::new();
    let build_shop = |[each, tax]: [&str; 2], code: [&str; 3]| {
        let source = SHOP
            .replace("@PARAMETER", code[0])
            .replace("@EACH", code[1])
            .replace("@TOTAL", code[2]);
        let idl = format!(
            "api shop 1; service till {{ fn price(count: u32{each}) -> u32; }} event selling(mut price: u32{tax});"
        );
        scratch
            .manifest("projects/shop", "")
            .write("projects/shop/shop.idl", idl)
            .write("projects/shop/src/mod.c", source);
        scratch.towbar("build projects/shop --target all --out .").expect(0);
    };
    build_shop(["", ""], ["", "5", "sale.price"]);
    scratch
        .manifest("projects/customer", r#""dependencies": {"shop": "*"},"#)
        .write("projects/customer/src/mod.c", CUSTOMER);
    scratch.towbar("build projects/customer --target all --out .").expect(0);
    scratch.towbar("run shop customer --ticks 1").expect(0).says("sold for 9").says("costs 10");

    let released = scratch.read("projects/shop/shop.idl");
    scratch
        .write("released.idl", &released)
        .write("projects/shop/shop.idl", released.replace("price: u32", "price: f32"));
    scratch
        .towbar("idl diff released.idl projects/shop/shop.idl customer")
        .expect(1)
        .says("customer would break");

    build_shop(
        [", each: string = \"seven!!\"", ", mut tax: u32 = 100"],
        ["tb_str each,", "(uint32_t)each.size", "sale.price + sale.tax"],
    );
    for flag in RUNTIMES.into_iter().chain(["--native"]) {
        scratch
            .towbar(&format!("run shop customer --ticks 1 {flag}"))
            .expect(0)
            .says("sold for 109")
            .says("costs 14");
    }
}
