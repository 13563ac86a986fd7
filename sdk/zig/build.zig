//! What a mod's `build.zig` calls.

const std = @import("std");

pub const Options = struct {
    root_source_file: std.Build.LazyPath,
    target: std.Build.ResolvedTarget,
    optimize: std.builtin.OptimizeMode,
    /// The folder that this file is in.
    sdk: []const u8 = ".towbar/zig",
};

/// Builds and installs a mod, as wasm or as a library. Returns its module, for further imports.
pub fn addMod(b: *std.Build, options: Options) *std.Build.Module {
    const folder = b.path(options.sdk);
    const is_wasm = options.target.result.cpu.arch.isWasm();
    const towbar = b.createModule(.{ .root_source_file = folder.path(b, "towbar.zig") });
    const mod = b.createModule(.{
        .root_source_file = options.root_source_file,
        .imports = &.{.{ .name = "towbar", .module = towbar }},
    });
    const root = b.createModule(.{
        .root_source_file = folder.path(b, "entry.zig"),
        .target = options.target,
        .optimize = options.optimize,
        .link_libc = !is_wasm,
        // A library's debug information names the author's folders, and this one may be shared.
        .strip = !is_wasm and options.optimize != .Debug,
        .imports = &.{ .{ .name = "towbar", .module = towbar }, .{ .name = "mod", .module = mod } },
    });
    // LLVM's debug information is the kind that every debugger reads.
    if (is_wasm) {
        const module = b.addExecutable(.{ .name = "mod", .root_module = root, .use_llvm = true });
        module.entry = .disabled;
        module.rdynamic = true;
        module.stack_size = 1 << 20;
        b.installArtifact(module);
    } else {
        root.addCSourceFile(.{ .file = folder.path(b, "sdk/escape.c") });
        b.installArtifact(b.addLibrary(.{
            .name = "mod",
            .linkage = .dynamic,
            .root_module = root,
            .use_llvm = true,
        }));
    }
    return mod;
}
