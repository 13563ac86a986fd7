//! Values that hold others in more ways than a list does, and calls that are more than plain.

const std = @import("std");
const towbar = @import("towbar");
const lab = towbar.lab;
const echo = lab.echo;
const Any = towbar.core.Any;

const check = @import("values.zig").check;
const refused = @import("lifetimes.zig").refused;

fn says(text: []const u8, expected: []const u8) bool {
    return std.mem.eql(u8, text, expected);
}

pub fn values(anchor: lab.Thing) !void {
    const scratch = towbar.scratch();
    check("wide flags", (try echo.traits(lab.Traits.last.with(.brave))).bits == 0x8000000000000001);
    const scores = try echo.scores(scratch, .{ .entries = &.{ .{ .key = "b", .value = 1 }, .{ .key = "a", .value = -2 } } });
    check("map", says(scores.entries[0].key, "b") and scores.get("a") == -2);
    for ([_]lab.Target{ .nothing, .{ .point = .{ .x = 0, .y = 1, .z = 0 } }, .{ .thing = anchor } }) |target| {
        check("variant", std.meta.eql(try echo.target(scratch, target), target));
    }
    check("variant", says((try echo.target(scratch, .{ .named = "é" })).named, "é"));
    const tile: lab.Tile = .{ .edges = .{ 1, 2, 3, 4, 5, 255 }, .height = 0.5 };
    check("array", std.meta.eql(try echo.tile(tile), tile));

    var chain: [71]lab.Tech = undefined;
    const cart: lab.Tech = .{ .name = "cart", .unlocks = &.{}, .needs = null };
    chain[0] = .{ .name = "wheel", .unlocks = &.{cart}, .needs = &.{ .name = "axe", .unlocks = &.{}, .needs = null } };
    const tech = try echo.tech(scratch, chain[0]);
    check("recursion", says(tech.unlocks[0].name, "cart") and says(tech.needs.?.name, "axe"));
    for (chain[1..], chain[0..70]) |*outer, *inner| outer.* = .{ .name = "", .unlocks = &.{}, .needs = inner };
    try refused(echo.tech(scratch, chain[70]), error.InvalidArgument);

    const object: Any = .{ .object = anchor.as(towbar.core.AnyObject) };
    const map: Any = .{ .map = .{ .entries = &.{.{ .key = .{ .integer = 1 }, .value = .{ .text = "one" } }} } };
    const all = [_]Any{ .nothing, .{ .boolean = true }, .{ .integer = -3 }, .{ .float = 1.5 }, .{ .bytes = &.{9} }, object, map };
    const items = (try echo.any(scratch, .{ .list = &all })).list;
    check("any", items[3].float == 1.5 and says(items[6].map.get(.{ .integer = 1 }).?.text, "one"));
    const back = (try echo.any(scratch, object)).object;
    check("any object", std.meta.eql(try back.cast(lab.Thing), anchor));
    try refused(back.cast(lab.Machine), error.WrongType);
}

const Counter = struct {
    letters: *usize,

    pub fn call(counter: Counter, thing: lab.Thing) !bool {
        counter.letters.* += (try thing.name(towbar.scratch())).len;
        return true;
    }
};

fn nothing() void {}

fn poked(event: *lab.ThingPokedEvent) !void {
    event.force += @intCast((try event.sender.name(towbar.scratch())).len);
}

pub fn calls(anchor: lab.Thing) !void {
    const plain = try lab.bench.greet(towbar.scratch(), "a");
    check("defaults", says(plain, "a 2 ! 5") and says(try lab.bench.greetWith(towbar.scratch(), "b", .{ .mark = "?" }), "b 2 ? 5"));
    check("no callback", !try lab.bench.offer() and (try lab.bench.offerWith(nothing))[0]);
    var letters: usize = 0;
    const shown = try lab.Thing.each(Counter{ .letters = &letters });
    // Scratch memory from before a `@scoped` call is still there.
    check("scoped", shown == 1 and letters == 6 and says(plain, "a 2 ! 5"));
    _ = try anchor.onPoked(poked);
    check("own event", try lab.bench.strike(anchor, 3) == 3);

    const coin = try lab.Coin.strike(2026);
    check("base", try coin.as(lab.Token).value() == 2026);
    coin.release();
    const rich = try lab.Token.mint(2500);
    check("derived", try (try rich.cast(lab.Coin)).year() == 2500);
    rich.release();
    const poor = try lab.Token.mint(5);
    defer poor.release();
    try refused(poor.cast(lab.Coin), error.WrongType);
}

pub fn damage(event: *lab.DamageEvent) !void {
    event.amount *= 2;
    const name = try event.target.name(towbar.scratch());
    event.tags = try std.mem.concat(towbar.scratch(), []const u8, &.{ event.tags, &.{name} });
    event.cancelled = event.fire;
    if (event.amount < 0) return error.Healing;
}
