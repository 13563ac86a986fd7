//! Each public function of this file is a hook, and the game's reference lists them all. A global
//! is not in a saved game unless the hooks `save` and `load` carry it.

const std = @import("std");

pub fn start() void {
    std.log.info("hello from {{id}}", .{});
}
