//! Each public function of this file is a hook.

const std = @import("std");
const core = @import("towbar").core;

/// The server and the client each have their own copy of a global.
var seconds: u32 = 0;

pub fn start() void {
    std.log.info("hello from the {s}", .{if (core.instance.side() == .server) "server" else "client"});
}

pub fn serverTick(_: f32) void {
    if (core.time.tick() % 60 == 59) {
        seconds += 1;
        std.log.info("{d} s of play", .{seconds});
    }
}
