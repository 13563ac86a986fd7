//! Against a large API, C and C++ compile only what a project names. No source may notice that.

use towbar_fixtures::ModFolder;

use crate::support::Scratch;
use crate::support::projects::{C, CPP, ticking};

#[test]
fn a_mod_builds_whether_it_names_a_function_or_puts_the_name_together() {
    let class = |at: usize| {
        let functions = String::from_iter(
            (0..10).map(|it| format!("fn f{at}x{it}(load: Load{at}, by: u8 = 1);")),
        );
        format!(
            "record Load{at} {{ mass: f32 }} class Part{at}: Root {{ static fn any{at}() -> Part{at}; {functions} }}\n"
        )
    };
    let scratch = Scratch::new();
    scratch.write(
        "big.idl",
        format!(
            "api big 1; class Root {{ fn mass() -> f32; }}\n{}",
            String::from_iter((0..100).map(class))
        ),
    );
    let game = scratch.write("game.json", r#"{ "id": "big", "idl": "big.idl" }"#).path("game.json");
    let mods = [
        (
            "named",
            C,
            "big_Part7 it; TB_TRY(big_Part7_any7(&it)); TB_TRY(big_Part7_f7x3(it, (big_Load7){1}));",
            "Part7.f7x3",
        ),
        (
            "pasted",
            C,
            "\n#define JOIN(a, b) a##b\nbig_Part8 it; TB_TRY(JOIN(big_Part8_an, y8)(&it));",
            "Part8.any8",
        ),
        (
            "inherited",
            CPP,
            "auto it = TOWBAR_TRY(big::Part9::any9()); TOWBAR_TRY(it.f9x0({*it.mass()}, 2));",
            "Root.mass",
        ),
    ];
    for (id, language, statements, import) in mods {
        let wasm = std::fs::read(
            scratch
                .build(id, language, Some(&game), &ticking(language, statements))
                .join(id)
                .with_extension("wasm"),
        );
        assert!(String::from_utf8_lossy(&wasm.unwrap()).contains(import), "{id}");
        let header =
            |sdk: &str| scratch.read(&format!("projects/{id}/.towbar/{sdk}/include/towbar.h"));
        assert_eq!(["c", "out/c"].map(|sdk| header(sdk).contains("f50x0")), [true, false]);
    }
    let mistake = ticking(C, "big_Part7_f7x3(1);");
    scratch.try_build("wrong", C, Some(&game), &mistake).expect(1).says("too few arguments");
}
