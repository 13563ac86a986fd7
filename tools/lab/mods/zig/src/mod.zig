//! The lab's scenario. Its neighbours do the same in the other languages, line for line.

const std = @import("std");
const towbar = @import("towbar");
const lab = towbar.lab;

const lifetimes = @import("lifetimes.zig");
const shapes = @import("shapes.zig");
const values = @import("values.zig");
const check = values.check;
const refused = lifetimes.refused;

var thing: lab.Thing = undefined;
var second: towbar.Subscription = undefined;

pub fn serverTick(_: f32) !void {
    switch (towbar.core.time.tick()) {
        0 => {
            const anchor = try lab.Thing.make("anchor");
            try values.all(anchor);
            try shapes.values(anchor);
            try shapes.calls(anchor);
            try refused(lab.bench.refuse(), error.NotFound);
            try refused(lab.bench.clientOnly(), error.WrongSide);
            try refused(lab.bench.secret(), error.MissingCapability);
            try lifetimes.classes();
            try lifetimes.resources();
            thing = try lab.Thing.make("watched");
            _ = try lifetimes.watch(thing, "first");
            second = try lifetimes.watch(thing, "second");
            _ = try lifetimes.watch(thing, "third");
            try lab.bench.signal(5);
            std.log.info("signalled", .{});
        },
        1 => second.cancel(),
        2 => {
            try thing.destroy();
            try refused(lifetimes.watch(thing, "late"), error.DeadHandle);
        },
        3 => try lab.Thing.forget(),
        else => _ = try lab.bench.refuse(),
    }
}

pub fn useChannels(heir: lab.Thing, stale: towbar.core.Slot) !void {
    const slot = try lab.spots.slotOf(heir) orelse return error.NoSlot;
    check("slot", slot.index == stale.index and std.meta.eql(try lab.spots.objectIn(slot), heir));
    check("stale slot", try lab.spots.objectIn(stale) == null);
    const all = try lab.spots.fetch();
    for (all, try lab.spots.generations()) |*spot, generation| {
        spot.at.y = -2;
        spot.heat += generation;
    }
    try refused(lab.spots.store(all[1..]), error.InvalidArgument);
    try lab.spots.store(all);
    for (try lab.pings.receive()) |ping| std.log.info("ping {d}", .{ping.number});
    std.log.info("sent {d}", .{try lab.pings.send(&.{ .{ .number = 7 }, .{ .number = 8 } })});
}

pub const damage = shapes.damage;

pub fn tuning(it: *lab.TuningEvent) void {
    it.low, it.on, it.pitch, it.step, it.gain = .{ -it.low, true, 440, -it.step, 2 };
}

pub fn onSignal(number: u32) void {
    std.log.info("signal {d}", .{number});
}

pub fn onGift(token: lab.Token) !void {
    defer token.release();
    std.log.info("gift {d}", .{try token.value()});
}

pub fn describe(small: i8, tree: lab.Tree, visitor: lab.Thing, label: []const u8, large: f64) ![]const []const u8 {
    const scratch = towbar.scratch();
    check("hook", large == std.math.floatMax(f64) and tree.at.z == 3 and tree.note == null);
    const numbers = try std.fmt.allocPrint(scratch, "{d} {d} {d}", .{ small, tree.rows[0][0], label.len });
    return scratch.dupe([]const u8, &.{ tree.name, try visitor.name(scratch), numbers, "" });
}

pub fn vote(round: u32) !bool {
    return if (round == 2) error.Undecided else round == 1;
}
