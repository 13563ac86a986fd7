//! Objects, resources and callbacks, from their start to their end.

const std = @import("std");
const towbar = @import("towbar");
const lab = towbar.lab;

const check = @import("values.zig").check;

pub fn refused(result: anytype, expected: towbar.Error) !void {
    if (result) |_| {} else |failure| if (failure == expected) {
        return std.log.info("refused {s}", .{try towbar.core.abi.errorMessage(towbar.scratch())});
    }
    std.log.info("BAD refusal", .{});
}

pub fn classes() !void {
    const thing = try lab.Thing.make("machine");
    const machine = try thing.cast(lab.Machine);
    check("downcast", try machine.power() == 7 and try lab.Thing.count() == 2);
    try refused(machine.cast(lab.Robot), error.WrongType);
    try thing.setName("machine robot");
    const robot = try thing.cast(lab.Robot);
    const beep = try robot.beep(towbar.scratch());
    const name = try robot.as(lab.Thing).name(towbar.scratch());
    check("upcast", std.mem.eql(u8, beep, "beep") and std.mem.eql(u8, name, "machine robot"));
    try robot.as(lab.Thing).destroy();
    try refused(machine.power(), error.DeadHandle);
}

pub fn resources() !void {
    const token = try lab.Token.mint(40);
    const copy = token.retain();
    token.release();
    check("counted", try copy.value() == 40);
    copy.release();
    const batch = try lab.Token.batch(towbar.scratch(), 3);
    check("batch", try lab.Token.total(batch) == 6);
    for (batch) |each| each.release();
    _ = try lab.Token.mint(13);
}

const Watcher = struct {
    watched: lab.Thing,
    label: []const u8,

    pub fn call(watcher: Watcher, thing: lab.Thing, note: []const u8) !?i32 {
        std.log.info("{s} sees {s} at {s}", .{ watcher.label, try thing.name(towbar.scratch()), note });
        _ = watcher.watched.name(towbar.scratch()) catch return null;
        return std.math.minInt(i32);
    }

    pub fn deinit(watcher: Watcher) void {
        std.log.info("{s} was released", .{watcher.label});
    }
};

pub fn watch(watched: lab.Thing, label: []const u8) !towbar.Subscription {
    return watched.watch(Watcher{ .watched = watched, .label = label });
}
