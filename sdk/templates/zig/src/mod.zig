//! Each public function of this file is a hook. The server and the client each have their own copy
//! of a global. A global is not in a saved game unless the hooks `save` and `load` carry it.

const std = @import("std");
const core = @import("towbar").core;

pub fn start() void {
    std.log.info("hello from the {s}", .{if (core.instance.side() == .server) "server" else "client"});
}

pub fn serverTick(_: f32) void {
    if (core.time.tick() % 60 == 59) {
        std.log.info("{d} s of play", .{core.time.tick() / 60 + 1});
    }
}
