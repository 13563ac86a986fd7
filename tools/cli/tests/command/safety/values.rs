//! Constants, enums and flags that have other values than a mod was built with.

use towbar_fixtures::ModFolder;

use super::run;
use crate::support::projects::{C, CPP, RUST, ZIG, ticking};
use crate::support::{Scratch, texts};

const PROVIDER: &str = "#include <towbar.h>
    static tb_status now(weather_Sky *out) { *out = weather_Sky_sun; return TB_OK; }
    TB_HOOK(weather_Hook_forecast_now, now);";

fn weather(scratch: &Scratch, members: &str, days: u32) {
    let idl = format!(
        "api weather 1; const DAYS: u32 = {days}; enum Sky {{ {members} }} service forecast {{ fn now() -> Sky; }}"
    );
    scratch.manifest("projects/weather", "").write("projects/weather/weather.idl", idl);
    scratch.write("projects/weather/src/mod.c", PROVIDER);
    scratch.towbar("build projects/weather --out .").expect(0);
}

fn user(scratch: &Scratch, id: &str, needs: &str, statements: &str) {
    scratch.manifest(&format!("projects/{id}"), &format!(r#""{needs}": {{"weather": "*"}},"#));
    scratch.write(&format!("projects/{id}/src/mod.c"), ticking(C, statements));
    scratch.towbar(&format!("build projects/{id} --target all --out .")).expect(0);
}

#[test]
fn a_services_renumbered_value_is_refused_by_name_and_only_for_those_who_use_it() {
    let scratch = Scratch::new();
    weather(&scratch, "sun, rain", 3);
    let asks = r#"weather_Sky sky; TB_TRY(weather_Forecast_now(&sky)); const int sunny_days = sky == weather_Sky_sun; tb_info("%d", sunny_days);"#;
    user(&scratch, "farm", "dependencies", asks);
    user(&scratch, "guest", "optional_dependencies", asks);
    scratch.write("projects/common/days.h", "#define AHEAD weather_DAYS");
    user(
        &scratch,
        "almanac",
        "dependencies",
        "\n#include \"../../common/days.h\"\ntb_info(\"%u\", AHEAD);",
    );
    let all = "weather farm almanac --ticks 1";

    weather(&scratch, "sun, rain, fog", 3);
    assert_eq!(texts(&run(&scratch, all, 0), "farm"), ["1"]);

    weather(&scratch, "fog, sun, rain", 3);
    for flag in ["", "--native"] {
        let report = run(&scratch, &format!("{all} {flag}"), 1);
        let reason = report["mods"][1]["reason"].to_string();
        assert!(reason.contains("`weather.Sky.rain` was 1, and now it is 2"), "{reason}");
        assert_eq!(texts(&report, "almanac"), ["3"]);
    }
    let ran = scratch.towbar("run weather guest --ticks 1");
    assert!(!ran.expect(0).says("`weather.Sky.rain` was 1").stdout.contains("[guest] 0"));

    weather(&scratch, "sun, rain", 5);
    let report = run(&scratch, all, 1);
    assert!(
        report["mods"][2]["reason"].to_string().contains("`weather.DAYS` was 3, and now it is 5")
    );
    assert_eq!(texts(&report, "farm"), ["1"]);
}

#[test]
fn a_games_renumbered_value_is_refused_by_name_in_each_language() {
    let scratch = Scratch::new();
    let game = |flags: &str| {
        let idl =
            format!("api pond 1; flags Bait {{ {flags} }} module rod {{ fn bait() -> Bait; }}");
        scratch.write("game.json", r#"{"id": "pond", "idl": "pond.idl"}"#).write("pond.idl", idl);
        scratch.path("game.json")
    };
    for (language, call) in [
        (RUST, "rod::bait()?;"),
        (C, "pond_Bait it; TB_TRY(pond_Rod_bait(&it));"),
        (CPP, "(void)pond::rod::bait();"),
        (ZIG, "_ = try towbar.pond.rod.bait();"),
    ] {
        let id = format!("baiter_{}", language.name);
        scratch.build(&id, language, Some(&game("worm, fly")), &ticking(language, call));
        let check = |flags| scratch.towbar_for(Some(&game(flags)), &format!("check {id}"));
        check("worm, fly, corn").expect(0);
        check("worm, corn, fly").expect(1).says("`pond.Bait.fly` was 2, and now it is 4");
    }
}
