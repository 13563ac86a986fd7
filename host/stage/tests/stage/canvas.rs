//! What a canvas makes of shapes.

use glam::Vec2;
use towbar_fixtures::theatre::{self, shown};
use towbar_stage::quotas::STAGE_ITEMS;
use towbar_stage::{Content, Mark, Placed};

use crate::scripted::{assert_said, scripted};

/// The area that a canvas has filled, and the corners of the box around that, rounded.
fn filled(placed: &Placed) -> (f32, [[f32; 2]; 2]) {
    let Content::Canvas(drawing) = &placed.element.content else { panic!("{placed:?}") };
    let (mut area, mut min, mut max) = (0.0, Vec2::MAX, Vec2::MIN);
    for mark in drawing.marks.iter() {
        let Mark::Shape(corners, ..) = mark else { continue };
        let points = || corners.iter().map(|it| Vec2::from(it.at));
        let own =
            points().zip(points().cycle().skip(1)).map(|(a, b)| a.perp_dot(b) / 2.0).sum::<f32>();
        (area, min, max) =
            (area + own.abs(), points().fold(min, Vec2::min), points().fold(max, Vec2::max));
    }
    (area.round(), [min, max].map(|it| it.round().into()))
}

#[test]
fn shapes_are_turned_clipped_and_cut_into_convex_pieces() {
    let mods = theatre::level("");
    let mut game = scripted(
        &mods,
        r#"local function shown() local it = Canvas.create() keep(Widget.canvas(it, v(200, 200))) return it end
        local map = Canvas.create()
        map:rectangle(v(0, 0), v(20, 5), white)
        local turned, clipped, dented = shown(), shown(), shown()
        turned:translate(v(100, 100))
        turned:rotate(math.pi / 2)
        turned:scale(2)
        turned:draw(map)
        clipped:save()
        clipped:clip_circle(v(100, 100), 50)
        clipped:clip_rectangle(v(100, 0), v(100, 200))
        clipped:rectangle(v(0, 0), v(900, 900), white)
        clipped:clip_rectangle(v(0, 0), v(10, 10))
        clipped:circle(v(5, 5), 500, white)
        clipped:restore()
        clipped:rectangle(v(0, 60), v(10, 10), white)
        dented:polygon({ v(0, 0), v(0, 30), v(30, 30), v(30, 0), v(20, 0), v(20, 20), v(10, 20), v(10, 0) }, white)
        try(map.restore, map)
        try(map.scale, map, 0)
        try(map.circle, map, v(0 / 0, 0), 1, white)"#,
    );
    assert_said(&mut game, &["nothing has been saved", "scale goes from", "not NaN"]);
    let all = Vec::from_iter(shown(&mut game).hud.iter().map(filled));
    assert_eq!(all[0], (400.0, [[90.0, 100.0], [100.0, 140.0]]));
    assert_eq!(all[1].1, [[0.0, 50.0], [150.0, 150.0]]);
    assert!((all[1].0 - 100.0 - std::f32::consts::FRAC_PI_2 * 2500.0).abs() < 20.0, "{all:?}");
    assert_eq!(all[2], (700.0, [[0.0, 0.0], [30.0, 30.0]]));
}

#[test]
fn a_canvas_that_doubles_itself_is_refused_and_clearing_gives_the_room_back() {
    let mods = theatre::level("").with_quota(&STAGE_ITEMS, 5000);
    let mut game = scripted(
        &mods,
        r#"local it = Canvas.create()
        keep(Widget.canvas(it, v(9, 9)))
        it:rectangle(v(0, 0), v(1, 1), white)
        try(function() while true do it:draw(it) end end)
        try(it.draw, it, it)
        it:clear()
        try(function() for _ = 1, 1100 do it:rectangle(v(0, 0), v(1, 1), white) end end)"#,
    );
    assert_said(&mut game, &["stage_items", "stage_items", "done"]);
    assert_eq!(game.describe_stage()["mods"]["it"]["marks"], 1100);
}
