//! Joints, against figures that can be worked out by hand.

use towbar_fixtures::Mods;

/// A body of 100 kg at (20, 10, 0), with a joint to the world.
fn jointed(joint: &str) -> Mods {
    Mods::with_level(&format!(
        r#"{{"name": "Weight", "transform": {{"position": [20, 10, 0]}},
            "components": {{"body": {{"mass": 100, "drag": 2, "spin_drag": 2}}, "collider": {{}}, "joint": {{{joint}}}}}}}"#
    ))
}

fn joint_is(tick: u32, fields: &str, within: f32) -> String {
    format!(
        r#"{{"tick": {tick}, "object": "Weight", "component": "joint", "near": {{{fields}}}, "within": {within}}},"#
    )
}

#[test]
fn the_load_is_the_weight_and_its_moment() {
    let cases = [
        (r#""anchor": [0, 1, 0]"#, r#""force": 981, "torque": 0"#),
        (r#""anchor": [2, 0, 0]"#, r#""force": 981, "torque": 1962"#),
        (
            r#""anchor": [2, 1, 0], "axis": [1, 1, 1], "break_force": 5000"#,
            r#""force": 981, "torque": 1962"#,
        ),
        (r#""kind": "ball", "anchor": [0, 2, 0]"#, r#""force": 981, "torque": 0"#),
        (r#""kind": "hinge", "anchor": [2, 0, 0]"#, r#""force": 981, "torque": 1962"#),
        (r#""kind": "hinge", "anchor": [2, 0, 0], "motor": {}"#, r#""force": 981, "torque": 1962"#),
        (
            r#""kind": "hinge", "anchor": [2, 0, 0], "axis": [0, 0, 1], "limits": {"min": -1}"#,
            r#""force": 981, "torque": 1962"#,
        ),
        (r#""kind": "slider", "limits": {"min": -0.01}"#, r#""force": 981, "torque": 0"#),
    ];
    for (joint, load) in cases {
        jointed(joint).steps(&joint_is(20, load, 25.0));
    }
}

#[test]
fn a_rope_is_slack_up_to_its_length_and_then_bears_the_weight() {
    let rope =
        |more: &str| jointed(&format!(r#""kind": "rope", "to_anchor": [20, 12, 0], {more}"#));
    let (slack, taut) =
        (joint_is(10, r#""force": 0"#, 0.1), joint_is(200, r#""force": 981"#, 10.0));
    rope(r#""limits": {"max": 4}"#)
        .steps(&(slack + &taut + &joint_is(200, r#""position": 4"#, 0.02)));
    rope("").steps(&joint_is(100, r#""position": 2"#, 0.02));
    rope(r#""limits": {"max": 4}, "break_force": 1500"#)
        .steps(r#"{"tick": 100, "signal": "joint_broken", "count": 1}"#);
    for (fields, words) in [
        (r#""limits": {"min": 1, "max": 4}"#, "only a `max`"),
        (r#""articulated": true"#, "a rope cannot"),
    ] {
        assert!(rope(fields).refusal("m").contains(words), "{fields}");
    }
}

/// A beam of 100 kg hangs by a rope from each end, which are objects below it.
#[test]
fn a_body_has_the_joints_of_the_objects_below_it() {
    let end = |name: &str, x: i32, more: &str| {
        format!(
            r#"{{"name": "{name}", "parent": "Beam", "transform": {{"position": [{x}, 0, 0]}},
                 "components": {{"joint": {{"kind": "rope", "to_anchor": [{x}, 12, 0], {more}}}}}}},"#
        )
    };
    let beam = r#"{"name": "Beam", "transform": {"position": [0, 10, 0]},
        "components": {"body": {"mass": 100, "drag": 2, "spin_drag": 2}, "collider": {"size": [4, 0.2, 0.2]}}},"#;
    let hung = |more: &str| {
        Mods::with_level(&[beam, &end("Left", -2, ""), &end("Right", 2, more)].concat())
    };
    hung("").steps(
        r#"{"tick": 30, "save_and_load": true},
           {"tick": 60, "object": "Left", "component": "joint", "near": {"force": 490}, "within": 10},
           {"object": "Right", "component": "joint", "near": {"force": 490}, "within": 10},
           {"object": "Beam", "field": "/position", "near": [0, 10, 0], "within": 0.02}"#,
    );
    hung(r#""break_force": 300"#).steps(
        r#"{"tick": 600, "object": "Right", "component": "joint", "field": "broken", "equals": true},
           {"object": "Beam", "field": "/position", "near": [-2, 8, 0], "within": 0.2}"#,
    );
    let loose = Mods::with_level(&[r#"{"name": "Beam"},"#, &end("Left", -2, "")].concat());
    assert!(loose.refusal("m").contains("in `Left`: `joint` needs a `body`"));
}

#[test]
fn limits_motors_and_springs_hold_where_they_should() {
    let cases = [
        (
            r#""kind": "hinge", "anchor": [2, 0, 0], "axis": [0, 0, 1], "limits": {"min": -1, "max": 0.5}"#,
            0.5,
        ),
        (r#""kind": "hinge", "motor": {"speed": 0.5}"#, 2.5),
        (r#""kind": "hinge", "motor": {"target": -1}"#, -1.0),
        (r#""kind": "slider", "limits": {"min": -3, "max": 1}"#, -3.0),
        (r#""kind": "slider", "axis": [1, 0, 0], "motor": {"target": 2}"#, 2.0),
        (
            r#""kind": "slider", "limits": {"min": -1}, "motor": {"speed": 1, "max_force": 900}"#,
            -1.0,
        ),
        (r#""kind": "spring", "to_anchor": [20, 12, 0], "stiffness": 2000, "damping": 400"#, 2.49),
        (
            r#""kind": "spring", "to_anchor": [20, 12, 0], "stiffness": 0, "limits": {"max": 4}"#,
            4.0,
        ),
        (r#""kind": "hinge", "articulated": true, "motor": {"target": 1}"#, 1.0),
        (r#""kind": "slider", "articulated": true, "limits": {"min": -2}"#, -2.0),
    ];
    for (joint, position) in cases {
        jointed(joint).steps(&joint_is(300, &format!(r#""position": {position}"#), 0.04));
    }
}

#[test]
fn a_joint_breaks_just_past_its_strength_and_can_be_mended() {
    for (limit, holds, breaks) in [("break_force", 1050, 920), ("break_torque", 2100, 1850)] {
        jointed(&format!(r#""anchor": [2, 0, 0], "{limit}": {holds}"#)).steps(&format!(
            r#"{{"tick": 60, "signal": "joint_broken", "count": 0}},
            {{"object": "Weight", "component": "joint", "field": "{limit}", "set": {breaks}}},
            {{"tick": 600, "signal": "joint_broken", "object": "Weight", "count": 1}},
            {{"object": "Weight", "field": "/position/1", "below": 1}},
            {{"object": "Weight", "component": "transform", "field": "/position/1", "set": 5}},
            {{"object": "Weight", "component": "joint", "set": {{"broken": false, "{limit}": null}}}},
            {{"tick": 700, "object": "Weight", "field": "/position/1", "near": 5, "within": 0.05}}"#
        ));
    }
}

#[test]
fn joined_bodies_collide_only_if_asked_to() {
    for (collides, height) in [(false, 7.0), (true, 9.0)] {
        Mods::with_level(&format!(
            r#"{{"name": "Post", "transform": {{"position": [20, 8, 0]}}, "components": {{"body": {{"kind": "fixed"}}, "collider": {{}}}}}},
            {{"name": "Weight", "transform": {{"position": [20, 10, 0]}}, "components": {{"body": {{}}, "collider": {{}},
                "joint": {{"kind": "slider", "to": "Post", "limits": {{"min": -3}}, "collide_connected": {collides}}}}}}}"#
        ))
        .steps(&format!(r#"{{"tick": 120, "object": "Weight", "field": "/position/1", "near": {height}, "within": 0.03}}"#));
    }
}

/// Twelve light links that stick out sideways from (20, 30, 0), with five tonnes at their end.
fn chain(is_articulated: bool) -> Mods {
    let link = |place: u32| {
        let (to, mass) = (
            if place == 0 { "null".into() } else { format!("\"L{}\"", place - 1) },
            if place == 11 { 5000 } else { 1 },
        );
        format!(
            r#"{{"name": "L{place}", "transform": {{"position": [{}.5, 30, 0]}}, "components": {{
                "body": {{"mass": {mass}, "drag": 1.5}}, "collider": {{"size": [0.8, 0.2, 0.2]}},
                "joint": {{"kind": "ball", "to": {to}, "anchor": [-0.5, 0, 0], "articulated": {is_articulated}}}}}}},"#,
            20 + place
        )
    };
    Mods::with_level(&String::from_iter((0..12).map(link)))
}

#[test]
fn an_articulated_chain_does_not_stretch_under_a_heavy_load() {
    let hangs_straight = r#"{"tick": 900, "object": "L11", "field": "/position", "near": [20, 18.5, 0], "within": 0.25}"#;
    chain(true).steps(hangs_straight);
    chain(false).fails(hangs_straight);
}

#[test]
fn an_articulation_keeps_its_shape_when_a_link_is_cut_or_struck() {
    chain(true).steps(
        r#"{"tick": 900, "object": "L6", "component": "joint", "field": "/broken", "set": true},
        {"tick": 901, "object": "L5", "field": "/position", "near": [20, 24.5, 0], "within": 0.1},
        {"object": "L11", "field": "/position", "near": [20, 18.5, 0], "within": 0.25},
        {"object": "L11", "component": "body", "field": "/velocity", "set": [0, 0, 9]},
        {"tick": 902, "object": "L11", "field": "/velocity/2", "above": 6},
        {"tick": 1400, "object": "L11", "field": "/position/1", "below": 2}"#,
    );
}

#[test]
fn a_snagged_trailer_does_not_throw_its_vehicle_back() {
    Mods::with_level(
        r#"{"name": "Truck", "transform": {"position": [20, 9, 0]},
            "components": {"body": {"mass": 5000, "gravity_scale": 0, "velocity": [0, 0, -12]}, "collider": {}}},
        {"name": "Trailer", "transform": {"position": [20, 9, 6]}, "components": {
            "body": {"mass": 2000, "gravity_scale": 0, "velocity": [0, 0, -12]}, "collider": {"size": [4, 1, 1]},
            "joint": {"kind": "ball", "to": "Truck", "anchor": [0, 0, -4]}}},
        {"name": "Left", "transform": {"position": [18, 9, 0]}, "components": {"collider": {}}},
        {"name": "Right", "transform": {"position": [22, 9, 0]}, "components": {"collider": {}}}"#,
    )
    .steps(r#"{"tick": 60, "object": "Truck", "field": "/velocity/2", "near": 0, "within": 3}"#);
}

#[test]
fn fields_that_make_no_sense_together_are_named() {
    let cases = [
        (r#""axis": [0, 0, 0]"#, "`axis` has no length"),
        (r#""motor": {}"#, "only a hinge, a slider or a ball has a `motor`"),
        (r#""kind": "hinge", "limits": {"min": 1}"#, "a `min` above its `max`"),
        (r#""articulated": true, "break_force": 5"#, "has no `break_force`"),
        (r#""kind": "hinj""#, "did you mean `hinge`?"),
        (r#""to": "Nobody""#, "in `Weight`: there is no object `Nobody`"),
    ];
    for (joint, cause) in cases {
        let refusal = jointed(joint).refusal("m");
        assert!(refusal.contains(cause), "{refusal}");
    }
}

#[test]
fn a_spring_with_no_stiffness_and_no_damping_is_a_slack_rope() {
    let rope = r#""kind": "spring", "to_anchor": [20, 11, 0], "stiffness": 0, "damping": 0,
        "limits": {"min": 0, "max": 5}"#;
    jointed(rope).steps(
        r#"{"tick": 300, "object": "Weight", "field": "/position/1", "near": 6, "within": 0.05}"#,
    );
}
