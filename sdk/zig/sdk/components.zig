//! Components and data assets: plain structs whose fields the host owns.

const std = @import("std");

const core = @import("../api/core_api.zig");
const world = @import("../api/world_api.zig");
const glue = @import("glue.zig");
const layout = @import("component_layout.zig");
const memory = @import("memory.zig");
const wire = @import("wire.zig");

/// Each with whether it takes `dt`.
const methods = .{
    .{ "created", world.Phases.created, false },
    .{ "ready", world.Phases.ready, false },
    .{ "preTick", world.Phases.pre_tick, true },
    .{ "tick", world.Phases.tick, true },
    .{ "clientTick", world.Phases.client_tick, true },
    .{ "update", world.Phases.update, true },
    .{ "destroyed", world.Phases.destroyed, false },
};

/// Tells the host about a component, which files know as `<mod id>.<name>`. Call it in `start`.
///
/// Its fields have defaults, and are `bool`, `i64`, `f32`, `[]const u8`, `Vec3`, `Quat`, `?Object`,
/// `?Asset`, an `enum(i32)`, a struct of such fields, or a slice or an optional of one.
///
/// It may declare `order`; `about`; `replicated`, the fields whose changes go to the clients, as in
/// `.{.height}`; `unreliable`, one of such fields of which a client may miss all but the last change;
/// `removed`, a tuple of names that older files may have; and `described`, as in
/// `.{ .height = .{ .unit = "m", .min = 0, .max = 50, .about = "", .renamed_from = &.{"tall"} } }`,
/// where an asset also has its `.asset_type`.
///
/// Its methods `created`, `ready` and `destroyed` take a `*Self` and an `Object`; `preTick`, `tick`,
/// `clientTick` and `update` also `dt: f32`. An error is logged, and the other objects still get
/// their turn. Zig hides what is not `pub`, so a method or declaration without it has no effect.
pub fn register(comptime Component: type, comptime name: []const u8) !void {
    var phases: world.Phases = .{};
    inline for (methods) |method| {
        if (@hasDecl(Component, method[0])) phases = phases.with(method[1]);
    }
    const order = if (@hasDecl(Component, "order")) Component.order else 0;
    Known(Component).name = name;
    _ = try world.components.define(try layout.of(Component, name), order, phases, Runner(Component, name).run);
}

/// The same, for a type of data asset.
pub fn registerAsset(comptime Data: type, comptime name: []const u8) !void {
    Known(Data).name = name;
    try world.Asset.define(try layout.of(Data, name));
}

/// A copy of one of this mod's components, if the object has it. Its slices are in scratch memory.
pub fn readComponent(comptime Component: type, object: world.Object) !?Component {
    const row = try object.row(memory.scratch(), try fullName(Component));
    return try decode(Component, row orelse return null);
}

/// Sets all the fields of one of this mod's components.
pub fn writeComponent(object: world.Object, component: anytype) !void {
    const Component = @TypeOf(component);
    try object.setRow(try fullName(Component), try layout.encode(Component, &.{component}));
}

/// What an asset of one of this mod's types holds now. Its slices are in scratch memory.
pub fn readAsset(comptime Data: type, asset: world.Asset) !Data {
    try requireType(Data, asset);
    return decode(Data, try asset.row(memory.scratch()));
}

/// Changes an asset on this side, for all that share it.
pub fn writeAsset(asset: world.Asset, data: anytype) !void {
    try requireType(@TypeOf(data), asset);
    try asset.setRow(try layout.encode(@TypeOf(data), &.{data}));
}

fn Known(comptime T: type) type {
    return struct {
        var name: []const u8 = @typeName(T);
    };
}

fn fullName(comptime T: type) ![]const u8 {
    const parts = [_][]const u8{ try core.instance.modId(memory.scratch()), ".", Known(T).name };
    return std.mem.concat(memory.scratch(), u8, &parts);
}

fn decode(comptime T: type, row: []const u8) !T {
    var reader: wire.Reader = .{ .bytes = row };
    return reader.read(T, memory.scratch());
}

fn requireType(comptime Data: type, asset: world.Asset) !void {
    if (!std.mem.eql(u8, try asset.typeName(memory.scratch()), try fullName(Data))) return error.AssetOfAnotherType;
}

fn Runner(comptime Component: type, comptime name: []const u8) type {
    return struct {
        /// Rows of a fixed size are changed where they lie. Others are encoded anew, since they may grow.
        fn run(phase: world.Phases, dt: f32, objects: []const world.Object, rows: []const u8) ![]const u8 {
            var before: wire.Reader = .{ .bytes = rows };
            if (comptime wire.hasFixedSize(Component)) {
                var after: wire.Writer = .{ .out = @constCast(rows.ptr) };
                for (objects) |object| {
                    var value = try before.read(Component, memory.scratch());
                    runOne(&value, phase, object, dt) catch |failure| try report(failure);
                    after.write(Component, value);
                }
                return rows;
            }
            const values = try before.readItems(Component, objects.len, memory.scratch());
            for (@constCast(values), objects) |*value, object| {
                runOne(value, phase, object, dt) catch |failure| try report(failure);
            }
            return layout.encode(Component, values);
        }

        fn report(failure: anyerror) !void {
            const parts = [_][]const u8{ name, ": ", glue.hooks.explain(failure) };
            core.abi.hookFailed(try std.mem.concat(memory.scratch(), u8, &parts));
        }

        fn runOne(value: *Component, phase: world.Phases, object: world.Object, dt: f32) anyerror!void {
            inline for (methods) |method| {
                if (@hasDecl(Component, method[0]) and phase.contains(method[1])) {
                    const function = @field(Component, method[0]);
                    return if (method[2]) function(value, object, dt) else function(value, object);
                }
            }
        }
    };
}
