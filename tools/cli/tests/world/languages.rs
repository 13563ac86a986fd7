//! One mod in four languages, on each back end.

use serde_json::{Value, json};
use towbar_fixtures::{GADGET_SCENE, GADGETS, ModFolder};

use crate::support::projects::{C, LANGUAGES};
use crate::support::{BACK_ENDS, Scratch};

#[test]
fn every_language_describes_and_does_the_same() {
    let mut results = Vec::new();
    for (language, source) in LANGUAGES.into_iter().zip(GADGETS) {
        let scratch = Scratch::new();
        scratch.build("gadget", language, None, source);
        let description: Value =
            serde_json::from_str(&scratch.read("gadget/description.json")).unwrap();
        let definitions = ["components", "assets", "handlers"].map(|key| description[key].clone());
        scratch.manifest("gadget", r#""capabilities": ["spawn"],"#);
        scratch.write("gadget/gadget_res/Gadgets.scene", GADGET_SCENE);
        for back_end in BACK_ENDS {
            let run = format!(
                "run gadget --level gadget_res/Gadgets.scene --ticks 9 --watch One --json {back_end}"
            );
            let report = scratch.towbar(&run).expect(0).json();
            let line = |it: &Value| {
                format!(
                    "{} {} {}",
                    it["tick"],
                    it["side"].as_str().unwrap(),
                    it["text"].as_str().unwrap()
                )
            };
            let log = Vec::from_iter(report["log"].as_array().unwrap().iter().map(line)).join("\n");
            let fields = &report["objects"]["One"]["components"]["gadget.gadget"];
            results.push((
                format!("{log}\n{fields}\n{:#}", json!(definitions)),
                report["world_hash"].clone(),
            ));
            similar_asserts::assert_eq!(
                results[0].0,
                results.last().unwrap().0,
                "{} {back_end}",
                language.name
            );
        }
    }
    assert!(results.iter().all(|result| result.1 == results[0].1));
    insta::assert_snapshot!(results[0].0);
}

#[test]
fn maps_and_variants_are_saved_and_typed_mistakes_in_them_are_named() {
    let (scratch, scene) = (Scratch::new(), GADGET_SCENE);
    scratch.build("gadget", C, None, GADGETS[1]);
    scratch
        .manifest("gadget", r#""capabilities": ["spawn"],"#)
        .write("gadget/gadget_res/Gadgets.scene", scene);
    scratch.towbar("run gadget --level gadget_res/Gadgets.scene --ticks 9 --save kept").expect(0);
    let report =
        scratch.towbar("run gadget --load kept --ticks 1 --watch One --json").expect(0).json();
    let fields = &report["objects"]["One"]["components"]["gadget.gadget"];
    assert_eq!(
        [&fields["stock"], &fields["plan"]],
        [&json!({ "nuts": 3 }), &json!({ "say": "bolts" })]
    );

    let blueprint =
        |stock: &str| format!(r#"{{"components": {{"gadget.gadget": {{"stock": {stock}}}}}}}"#);
    scratch
        .write(
            "gadget/gadget_res/blueprints/Shop.blueprint",
            blueprint(r#"{"nails": 1, "pins": 2}"#),
        )
        .manifest("more", r#""dependencies": {"gadget": "*"},"#)
        .write("more/more_res/patches/Shop.patch", blueprint(r#"{"pins": null, "pegs": 3}"#))
        .write(
            "more/more_res/Shop.scene",
            r#"{"entities": [{"name": "Shop", "blueprint": "Shop"}]}"#,
        );
    let report = scratch
        .towbar("run gadget more --level more_res/Shop.scene --ticks 1 --watch Shop --json")
        .expect(0)
        .json();
    assert_eq!(
        report["objects"]["Shop"]["components"]["gadget.gadget"]["stock"],
        json!({ "nails": 1, "pegs": 3 })
    );

    // The cases move, and the map's values become floats.
    let updated = GADGETS[1]
        .replace("IDLE, WAIT, SAY", "IDLE, LOST, SAY, WAIT")
        .replace(
            "TB_CASE(Plan, wait), TB_CASE(Plan, say)",
            "TB_EMPTY_CASE(Plan, lost), TB_CASE(Plan, say), TB_CASE(Plan, wait)",
        )
        .replace("key;\n    int64_t value;", "key;\n    float value;");
    assert_eq!(["LOST", "lost", "float value"].map(|it| updated.contains(it)), [true; 3]);
    scratch
        .write("projects/gadget/src/mod.c", updated)
        .towbar("build projects/gadget --out newer")
        .expect(0);
    std::fs::copy(scratch.path("newer/gadget/gadget.wasm"), scratch.path("gadget/gadget.wasm"))
        .unwrap();
    let report =
        scratch.towbar("run gadget --load kept --ticks 1 --watch One --json").expect(0).json();
    let fields = &report["objects"]["One"]["components"]["gadget.gadget"];
    assert_eq!(
        [&fields["stock"], &fields["plan"]],
        [&json!({ "nuts": 3.0 }), &json!({ "say": "bolts" })]
    );

    for (right, wrong, cause) in [
        (r#""wait""#, r#""wiat""#, "wait"),
        ("1.5", r#"1.5, "say": "x""#, "only key"),
        (r#""nuts": 3"#, r#""nuts": "many""#, "nuts"),
    ] {
        scratch.write("gadget/gadget_res/Gadgets.scene", scene.replace(right, wrong));
        scratch.towbar("check gadget").expect(1).says(cause);
    }
}

/// A component with a field of each kind that has a fixed size, which the SDKs change in place.
const ODOMETERS: [&str; 4] = [
    r#"use towbar::prelude::*;
    #[derive(Default, Fields)] enum Gear { #[default] Low, High }
    #[derive(Default, Fields)] struct Trip { is_on: bool, metres: i64 }
    #[derive(Default, Fields)] struct Odometer { trip: Trip, gear: Gear, own: Option<Object>, at: Vec3, turn: Quat, speed: f32 }
    #[component] impl Component for Odometer {
        fn tick(&mut self, object: Object, _: f32) -> Result<()> {
            self.trip = Trip { is_on: !self.trip.is_on, metres: self.trip.metres + 2 };
            (self.gear, self.own, self.turn) = (Gear::High, Some(object), Quat::from_xyzw(0.0, 1.0, 0.0, 0.0));
            self.at.z += self.speed;
            Ok(())
        }
    }
    #[derive(Default)] struct It;
    #[export] impl Mod for It { fn start(&mut self) -> Result<()> { register::<Odometer>() } }"#,
    r#"#include <towbar.h>
    typedef struct { bool is_on; int64_t metres; } Trip;
    typedef struct { Trip trip; int32_t gear; world_Object own; core_Vec3 at; core_Quat turn; float speed; } It;
    static tb_status tick(void *self, world_Object object, TB_UNUSED float dt) {
        It *it = self;
        it->trip = (Trip){!it->trip.is_on, it->trip.metres + 2};
        it->gear = 1, it->own = object, it->turn = (core_Quat){0, 1, 0, 0}, it->at.z += it->speed;
        return TB_OK;
    }
    static const tb_component trip = {TB_FIELDS(Trip, TB_FIELD(Trip, is_on), TB_FIELD(Trip, metres))};
    static const tb_component odometer = {.name = "odometer", .tick = tick, TB_FIELDS(It, TB_FIELD(It, trip, .group = &trip),
        TB_FIELD(It, gear, .choices = "low high"), TB_FIELD(It, own), TB_FIELD(It, at), TB_FIELD(It, turn), TB_FIELD(It, speed))};
    static tb_status start(void) { return tb_register(&odometer); }
    TB_HOOK(core_Hook_start, start);"#,
    r#"#include <towbar.hpp>
    using namespace towbar;
    enum class Gear { low, high };
    struct Trip { bool is_on = false; int64_t metres = 0; };
    struct It {
        Trip trip; Gear gear{}; std::optional<world::Object> own; core::Vec3 at{}; core::Quat turn{0, 0, 0, 1}; float speed = 0;
        Result<> tick(world::Object object, float) {
            trip = {!trip.is_on, trip.metres + 2}, gear = Gear::high, own = object, turn = {0, 1, 0, 0}, at.z += speed;
            return {};
        }
    };
    struct Mod { Result<> start() {
        describe_group<Trip>(field("is_on", &Trip::is_on), field("metres", &Trip::metres));
        return register_component<It>("odometer", field("trip", &It::trip), field("gear", &It::gear).choices({"low", "high"}),
            field("own", &It::own), field("at", &It::at), field("turn", &It::turn), field("speed", &It::speed));
    } };
    TOWBAR_HOOK(Mod, core, start);"#,
    r#"const towbar = @import("towbar");
    const It = struct {
        trip: struct { is_on: bool = false, metres: i64 = 0 } = .{},
        gear: enum(i32) { low, high } = .low,
        own: ?towbar.world.Object = null,
        at: towbar.core.Vec3 = .{ .x = 0, .y = 0, .z = 0 },
        turn: towbar.core.Quat = .{ .x = 0, .y = 0, .z = 0, .w = 1 },
        speed: f32 = 0,
        pub fn tick(it: *It, object: towbar.world.Object, _: f32) !void {
            it.trip = .{ .is_on = !it.trip.is_on, .metres = it.trip.metres + 2 };
            it.gear = .high; it.own = object; it.turn = .{ .x = 0, .y = 1, .z = 0, .w = 0 }; it.at.z += it.speed;
        }
    };
    pub fn start() !void { try towbar.register(It, "odometer"); }"#,
];

#[test]
fn every_language_changes_rows_of_a_fixed_size_where_they_lie() {
    let object =
        |name, speed| json!({ "name": name, "components": { "odo.odometer": { "speed": speed } } });
    for (language, source) in LANGUAGES.into_iter().zip(ODOMETERS) {
        let scratch = Scratch::with_level(&format!("{}, {}", object("A", 1), object("B", 2)));
        scratch.build("odo", language, None, source);
        for back_end in BACK_ENDS {
            let flags = format!("odo --ticks 3 --watch A --watch B {back_end}");
            let objects = scratch.run_level(&flags).expect(0).json()["objects"].take();
            for (name, speed) in [("A", 1.0), ("B", 2.0)] {
                let expected = json!({
                    "trip": { "is_on": true, "metres": 6 }, "gear": "high", "own": name,
                    "at": [0.0, 0.0, 3.0 * speed], "turn": [0.0, 1.0, 0.0, 0.0], "speed": speed,
                });
                assert_eq!(
                    objects[name]["components"]["odo.odometer"], expected,
                    "{}",
                    language.name
                );
            }
        }
    }
}
