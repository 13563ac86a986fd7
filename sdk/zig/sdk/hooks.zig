//! Exporting hooks, entering and leaving them, and the mod's log and panics.

const std = @import("std");

const core = @import("../api/core_api.zig");
const callbacks = @import("callbacks.zig");
const link = @import("link.zig");
const memory = @import("memory.zig");
pub const printing = @import("printing.zig");

extern fn towbar_run_guarded(*const fn ([*]const u64) callconv(.c) void, [*]const u64) void;
extern fn towbar_escape() void;

/// The error of the last refusal in the running hook.
pub var last_refusal: ?anyerror = null;

/// A `@scoped` callback runs within a hook, whose scratch memory must stay.
var depth: u32 = 0;

/// The hooks that the SDK exports for every mod.
const Plumbing = struct {
    pub fn abiRunCallback(token: u64, size: u32) !void {
        if (callbacks.plumbing) |plumbing| try plumbing.run(token, size);
    }

    pub fn abiReleaseCallback(token: u64) void {
        if (callbacks.plumbing) |plumbing| plumbing.release(token);
    }
};

/// Each public function of the mod is the hook of that name, in the first API that has one. A
/// struct `<api>_hooks` may hold hooks too, for a name that two APIs have.
pub fn exportAll(comptime Mod: type, comptime apis: anytype) void {
    @setEvalBranchQuota(1_000_000);
    if (!link.is_wasm) @export(&link.nativeEntry, .{ .name = "towbar_mod_entry" });
    exportEach(Plumbing, .{core});
    exportEach(Mod, apis);
    for (apis) |api| {
        const name = api.name_ ++ "_hooks";
        if (@hasDecl(Mod, name)) exportEach(@field(Mod, name), .{api});
    }
}

fn exportEach(comptime Hooks: type, comptime apis: anytype) void {
    for (@typeInfo(Hooks).@"struct".decls) |decl| {
        const function = @field(Hooks, decl.name);
        if (@typeInfo(@TypeOf(function)) != .@"fn") continue;
        const Hook = for (apis) |api| {
            if (@hasDecl(api.hooks_, decl.name)) break @field(api.hooks_, decl.name)(function);
        } else @compileError("the game has no hook `" ++ decl.name ++ "`: rename it, in camelCase, or drop its `pub`");
        if (link.is_wasm) {
            @export(&Hook.wasm_, .{ .name = Hook.export_ });
        } else {
            @export(&Native(Hook).guarded, .{ .name = Hook.symbol_ });
        }
    }
}

fn Native(comptime Hook: type) type {
    return struct {
        fn guarded(slots: [*]const u64) callconv(.c) void {
            towbar_run_guarded(unguarded, slots);
        }

        fn unguarded(slots: [*]const u64) callconv(.c) void {
            enter(Hook.run_, slots);
        }
    };
}

/// Runs a hook, logs its error, and frees the scratch memory.
pub inline fn enter(comptime run: fn ([*]const u64) anyerror!void, slots: [*]const u64) void {
    last_refusal = null;
    depth += 1;
    const outcome = run(slots);
    if (printing.end_hook) |end| end();
    outcome catch |failure| core.abi.hookFailed(explain(failure));
    depth -= 1;
    if (depth == 0) if (memory.end_hook) |end| end();
}

/// A refusal in the host's words, or else the error's name.
pub fn explain(failure: anyerror) []const u8 {
    const is_refusal = if (last_refusal) |refusal| refusal == failure else false;
    if (!is_refusal) return @errorName(failure);
    return core.abi.errorMessage(memory.scratch()) catch @errorName(failure);
}

pub fn panic(message: []const u8, _: ?usize) noreturn {
    @branchHint(.cold);
    core.abi.panic(message, "", 0);
    if (!link.is_wasm) towbar_escape();
    @trap();
}

pub fn log(
    comptime level: std.log.Level,
    comptime scope: @EnumLiteral(),
    comptime format: []const u8,
    arguments: anytype,
) void {
    const prefix = if (scope == .default) "" else @tagName(scope) ++ ": ";
    const line = memory.surely(std.fmt.allocPrint(memory.gpa, prefix ++ format, arguments));
    defer memory.gpa.free(line);
    switch (level) {
        .debug => core.log.debug(line),
        .info => core.log.info(line),
        .warn => core.log.warn(line),
        .err => core.log.@"error"(line),
    }
}
