//! Components: plain structs whose fields the host owns, and whose methods run once per object.

const std = @import("std");

const core = @import("../api/core_api.zig");
const world = @import("../api/world_api.zig");
const glue = @import("glue.zig");
const memory = @import("memory.zig");
const wire = @import("wire.zig");

const methods = .{
    .{ "preTick", world.Phases.pre_tick },
    .{ "tick", world.Phases.tick },
    .{ "clientTick", world.Phases.client_tick },
};

/// Tells the host about a component, which blueprints know as `<mod id>.<name>`. Call it in `start`.
///
/// Its fields have defaults, and are `bool`, `i64`, `f32`, `[]const u8`, `Vec3` or `Quat`. It may
/// declare `replicated`, a tuple of the fields whose changes go to the clients, and `order`. Its
/// methods `preTick`, `tick` and `clientTick` take a `*Self`, an `Object` and `dt: f32`. An error is
/// logged, and the other objects still get their turn.
pub fn register(comptime Component: type, comptime name: []const u8) glue.Error!void {
    const defaults: glue.Bytes = .encoded(Component, .{});
    defer defaults.deinit();
    var phases: world.Phases = .{};
    inline for (methods) |method| {
        if (@hasDecl(Component, method[0])) phases = phases.with(method[1]);
    }
    _ = try world.components.define(.{
        .name = name,
        .order = if (@hasDecl(Component, "order")) Component.order else 0,
        .phases = phases,
        .fields = &comptime describe(Component),
        .defaults = defaults.bytes,
    }, Runner(Component, name).run);
}

fn describe(comptime Component: type) [std.meta.fields(Component).len]world.Field {
    var described: [std.meta.fields(Component).len]world.Field = undefined;
    for (std.meta.fields(Component), &described) |field, *out| {
        out.* = .{ .name = field.name, .kind = kindOf(field.type), .replicated = false };
    }
    if (@hasDecl(Component, "replicated")) for (Component.replicated) |field| {
        described[@intFromEnum(@as(std.meta.FieldEnum(Component), field))].replicated = true;
    };
    return described;
}

fn kindOf(comptime T: type) world.FieldType {
    return switch (T) {
        bool => .boolean,
        i64 => .integer,
        f32 => .float,
        []const u8 => .text,
        core.Vec3 => .vector,
        core.Quat => .rotation,
        else => @compileError("a component's field cannot be " ++ @typeName(T)),
    };
}

fn Runner(comptime Component: type, comptime name: []const u8) type {
    return struct {
        fn run(phase: world.Phases, dt: f32, objects: []const world.Object, rows: []const u8) ![]const u8 {
            var before: wire.Reader = .{ .bytes = rows };
            const values = try before.readItems(Component, objects.len, memory.scratch());
            for (@constCast(values), objects) |*value, object| {
                runOne(value, phase, object, dt) catch |failure| {
                    const parts = [_][]const u8{ name, ": ", glue.hooks.explain(failure) };
                    core.abi.hookFailed(try std.mem.concat(memory.scratch(), u8, &parts));
                };
            }
            var writer: wire.Writer = .{};
            writer.writeItems(Component, values);
            const after = try memory.scratch().alloc(u8, writer.size);
            writer = .{ .out = after.ptr };
            writer.writeItems(Component, values);
            return after;
        }

        fn runOne(value: *Component, phase: world.Phases, object: world.Object, dt: f32) anyerror!void {
            inline for (methods) |method| {
                if (@hasDecl(Component, method[0]) and phase.contains(method[1])) {
                    return @field(Component, method[0])(value, object, dt);
                }
            }
        }
    };
}
