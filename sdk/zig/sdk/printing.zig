//! Leads `std.debug.print` to the log.

const std = @import("std");

const core = @import("../api/core_api.zig");

/// The line that has not ended yet. The log shortens a longer one anyway.
var line: [4096]u8 = undefined;
var size: usize = 0;

var stderr: std.Io.File.Writer = undefined;

/// Null until something is printed, so that the linker can drop the rest.
pub var end_hook: ?*const fn () void = null;

/// It can do nothing else.
pub const io: std.Io = .{ .userdata = null, .vtable = &vtable };

const vtable = table: {
    var table = std.Io.failing.vtable.*;
    table.swapCancelProtection = swapCancelProtection;
    table.lockStderr = lock;
    table.unlockStderr = unlock;
    break :table table;
};

fn swapCancelProtection(_: ?*anyopaque, new: std.Io.CancelProtection) std.Io.CancelProtection {
    return new;
}

fn lock(_: ?*anyopaque, _: ?std.Io.Terminal.Mode) std.Io.Cancelable!std.Io.LockedStderr {
    end_hook = endOpenLine;
    stderr.interface = .{ .vtable = &.{ .drain = drain }, .buffer = &.{} };
    stderr.io = io;
    stderr.err = null;
    return .{ .file_writer = &stderr, .terminal_mode = .no_color };
}

fn unlock(_: ?*anyopaque) void {
    add(stderr.interface.buffered());
}

fn drain(writer: *std.Io.Writer, parts: []const []const u8, splat: usize) std.Io.Writer.Error!usize {
    add(writer.buffered());
    writer.end = 0;
    for (parts[0 .. parts.len - 1]) |part| add(part);
    for (0..splat) |_| add(parts[parts.len - 1]);
    return std.Io.Writer.countSplat(parts, splat);
}

fn add(text: []const u8) void {
    for (text) |byte| {
        if (byte == '\n') {
            endLine();
        } else if (size < line.len) {
            line[size] = byte;
            size += 1;
        }
    }
}

fn endLine() void {
    core.log.info(line[0..size]);
    size = 0;
}

fn endOpenLine() void {
    if (size > 0) endLine();
}
