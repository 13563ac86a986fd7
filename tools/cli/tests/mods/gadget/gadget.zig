//! Every kind of field, and every moment of a life. Its twins in the other languages do the same.

const std = @import("std");
const towbar = @import("towbar");

const world = towbar.world;

const Tune = struct { pitch: f32 = 1 };

const Part = struct { size: i64 = 2, label: []const u8 = "" };

const Mode = enum(i32) { off, slow, fast };

const Gadget = struct {
    count: i64 = 0,
    mode: Mode = .off,
    height: f32 = 0,
    partner: ?world.Object = null,
    tune: ?world.Asset = null,
    parts: []const Part = &.{},
    limit: ?i64 = null,
    stock: towbar.Map([]const u8, i64) = .{},
    plan: union(enum) { idle, wait: f32, say: []const u8 } = .idle,

    pub const about = "A thing.";
    pub const replicated = .{ .count, .stock, .plan };
    pub const removed = .{"colour"};
    pub const described = .{
        .count = .{ .renamed_from = &.{"total"} },
        .height = .{ .unit = "m", .about = "How high.", .min = 0, .max = 50 },
        .tune = .{ .asset_type = "tune" },
    };

    pub fn created(self: *Gadget, object: world.Object) !void {
        std.log.info("created {s} in mode {d}", .{ try object.name(towbar.scratch()), @intFromEnum(self.mode) });
        for (self.parts) |part| std.log.info("part {s} of {d}", .{ part.label, part.size });
    }

    pub fn ready(self: *Gadget, _: world.Object) !void {
        const partner = (try towbar.readComponent(Gadget, self.partner orelse return)).?;
        std.log.info("its partner has {d} of {d}", .{ partner.count, partner.limit orelse -1 });
    }

    pub fn tick(self: *Gadget, _: world.Object, _: f32) void {
        self.count += 1;
    }

    pub fn update(self: *Gadget, object: world.Object, _: f32) !void {
        if (self.limit == self.count) std.log.info("{s} is at its limit", .{try object.name(towbar.scratch())});
        if (self.plan == .say and self.count == 48) std.log.info("it says {s} of {d} kinds", .{ self.plan.say, self.stock.entries.len });
    }

    pub fn destroyed(self: *Gadget, object: world.Object) !void {
        std.log.info("destroyed {s} at {d}", .{ try object.name(towbar.scratch()), self.count });
    }
};

fn poke(target: world.Object, signal: world.Signal) !void {
    var gadget = (try towbar.readComponent(Gadget, target)).?;
    const before = try towbar.readAsset(Tune, gadget.tune.?);
    try towbar.writeAsset(gadget.tune.?, Tune{ .pitch = before.pitch * 2 });
    const after = try towbar.readAsset(Tune, gadget.tune.?);
    std.log.info("{s} raised the pitch to {d}", .{ signal.name, after.pitch });
    gadget.mode = .fast;
    gadget.height = 12.5;
    gadget.parts.len -= 1;
    if (gadget.plan == .wait and gadget.plan.wait == 1.5) {
        gadget.plan = .{ .say = gadget.stock.entries[1].key };
        gadget.stock.entries.len = 1;
    }
    try towbar.writeComponent(target, gadget);
}

pub fn start() !void {
    try towbar.registerAsset(Tune, "tune");
    try towbar.register(Gadget, "gadget");
    _ = try world.signals.defineHandler("poke", poke);
}

pub const world_hooks = struct {
    pub fn levelLoaded(path: []const u8) !void {
        try world.messages.send("hello", path, .reliable);
        if (towbar.core.instance.side() == .server) try world.timers.start("soon", 0.1, false);
    }

    pub fn timerFired(name: []const u8) !void {
        const all: world.Filter = .{ .layers = &.{}, .except = null, .triggers = false };
        const hit = (try world.physics.castRay(.init(9, 5, 0), .init(0, -1, 0), 50, all)).?;
        std.log.info("{s}: {s} is below", .{ name, try hit.object.name(towbar.scratch()) });
        try (try world.Object.withId("Two")).?.despawn();
    }

    pub fn messageReceived(name: []const u8, data: []const u8, sender: ?world.Object) void {
        std.log.info("{s} of {d} bytes from {s}", .{ name, data.len, if (sender == null) "the server" else "a player" });
    }
};
