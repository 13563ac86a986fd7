//! Every kind of value, at its extremes.

const std = @import("std");
const towbar = @import("towbar");
const lab = towbar.lab;
const echo = lab.echo;
const math = towbar.math;

const eql = std.mem.eql;
const max = std.math.maxInt;
const min = std.math.minInt;
const same = std.meta.eql;

pub fn check(name: []const u8, holds: bool) void {
    std.log.info("{s} {s}", .{ if (holds) "ok" else "BAD", name });
}

pub fn all(anchor: lab.Thing) !void {
    try scalars();
    try sequences(towbar.scratch());
    try records(anchor);
    try maths();
}

fn scalars() !void {
    check("bool", try echo.bool(true) and !try echo.bool(false));
    check("u8", try echo.u8(max(u8)) == max(u8));
    check("u16", try echo.u16(max(u16)) == max(u16));
    check("u32", try echo.u32(max(u32)) == max(u32));
    check("u64", try echo.u64(lab.huge) == max(u64) and try echo.u64(0) == 0);
    check("i8", try echo.i8(min(i8)) == min(i8) and echo.sureI8(min(i8)) == min(i8));
    check("i16", try echo.i16(min(i16)) == min(i16) and try echo.i16(max(i16)) == max(i16));
    check("i32", try echo.i32(min(i32)) == min(i32) and try echo.i32(lab.answer) == -42);
    check("i64", try echo.i64(lab.tiny) == min(i64) and try echo.i64(max(i64)) == max(i64));
    const largest = std.math.floatMax(f32);
    check("f32", try echo.f32(largest) == largest and try echo.f32(lab.third) == 1.0 / 3.0);
    check("f64", try echo.f64(5e-324) == 5e-324 and std.math.signbit(try echo.f64(-0.0)));
    check("nan", @as(u32, @bitCast(try echo.f32(@bitCast(@as(u32, 0xffc00123))))) == 0x7fc00000);
    check("enum", try echo.gear(.reverse) == .reverse and @intFromEnum(try echo.gear(@enumFromInt(99))) == 99);
    check("flags", (try echo.layers(lab.Layers.top.with(.ground))).bits == 0x80000001 and lab.ready);
}

fn sequences(scratch: std.mem.Allocator) !void {
    check("text", (try echo.text(scratch, "")).len == 0 and eql(u8, try echo.text(scratch, lab.greeting), "héllo \"you\"\n"));
    check("wide text", eql(u8, try echo.text(scratch, "日本\x00🚀"), "日本\x00🚀"));
    check("bytes", (try echo.data(scratch, &.{})).len == 0 and eql(u8, try echo.data(scratch, &.{ 0, 255 }), &.{ 0, 255 }));
    const texts = try echo.texts(scratch, &.{ "", "é" });
    check("texts", texts.len == 2 and eql(u8, texts[1], "é") and (try echo.sureTexts(scratch, &.{})).len == 0);
    for ([_]??u8{ null, @as(?u8, null), 255 }) |value| check("options", same(try echo.maybe(value), value));
    for ([_]u32{ 256, 257, 1 << 20 }) |count| {
        const ramp = try lab.bench.ramp(towbar.gpa, count);
        defer towbar.gpa.free(ramp);
        var counts_up = ramp.len == count;
        for (0..count / 64) |step| counts_up = counts_up and ramp[step * 64] == step * 64 % 256;
        check("ramp", counts_up and ramp[count - 1] == (count - 1) % 256);
    }
}

fn records(anchor: lab.Thing) !void {
    const padded: lab.Padded = .{ .small = 255, .large = -1e300, .gear = .drive, .on = true };
    check("flat", same(try echo.padded(padded), padded) and same(echo.surePadded(padded), padded));
    const list = try echo.paddedList(towbar.scratch(), &.{ padded, padded });
    check("flat list", list.len == 2 and same(list[1], padded));
    const tree = try echo.tree(towbar.gpa, .{
        .name = "oak",
        .at = .init(1, 2, 3),
        .leaves = &.{padded},
        .note = "é",
        .rows = &.{ &.{}, &.{ min(i16), 2 } },
    });
    defer towbar.free(towbar.gpa, tree);
    const has_texts = eql(u8, tree.name, "oak") and eql(u8, tree.note.?, "é");
    check("tree", has_texts and tree.at.z == 3 and same(tree.leaves[0], padded) and tree.rows[1][0] == min(i16));
    for ([_]?lab.Thing{ null, anchor }) |to| {
        const link: lab.Link = .{ .from = anchor, .to = to, .weight = -1 };
        check("link", same(try echo.link(link), link) and same(try echo.thing(to), to));
    }
    try lab.bench.old();
}

fn note(label: []const u8, vector: math.Vec3) !void {
    try lab.bench.note(label, &.{ vector.x, vector.y, vector.z });
}

fn maths() !void {
    const one: math.Vec3, const other: math.Vec3 = .{ .init(1.1, 2.2, 3.3), .init(-4.7, 5.9, 0.61) };
    const turn = math.Quat.fromAxisAngle(one.normalize(), 0.7).mul(.fromAxisAngle(.unit_y, -2.1));
    const matrix: math.Mat4 = .fromTransform(one, turn, other);
    try note("cross", one.cross(other).scale(one.dot(other)));
    try note("lerp", one.lerp(other, 0.3).scale(one.length()));
    try note("rotate", turn.rotate(other));
    try note("inverse", turn.inverse().rotate(other));
    try note("transform", matrix.mul(matrix).transformPoint(other));
    try note("slerp", turn.slerp(.identity, 0.3).rotate(other));
    try note("undo", matrix.inverse().transformPoint(one));
}
