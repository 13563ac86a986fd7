const std = @import("std");

/// The SDK and the game's API. `towbar build` keeps them up to date.
const towbar = @import(".towbar/zig/build.zig");

pub fn build(b: *std.Build) void {
    _ = towbar.addMod(b, .{
        .root_source_file = b.path("src/mod.zig"),
        .target = b.standardTargetOptions(.{}),
        .optimize = b.standardOptimizeOption(.{}),
    });
}
