//! The callbacks that the host may run, by token.

const std = @import("std");

const core = @import("../api/core_api.zig");
const glue = @import("glue.zig");
const memory = @import("memory.zig");

const Closure = struct {
    context: *anyopaque,
    run: *const fn (context: *anyopaque, size: u32) anyerror!void,
    destroy: *const fn (context: *anyopaque) void,
};

var closures: std.AutoHashMapUnmanaged(u64, Closure) = .empty;
var last_token: u64 = 0;

/// What the SDK's own hooks do. It is null until it is needed, so that the linker can drop it.
pub var plumbing: ?struct { run: *const @TypeOf(run), release: *const @TypeOf(release) } = null;

/// The callbacks that one call gave to the host.
pub const Subscription = struct {
    first: u64,
    count: u32,

    /// Makes sure that they are not run again. They are released at the end of the tick.
    pub fn cancel(subscription: Subscription) void {
        for (0..subscription.count) |index| core.abi.cancelCallback(subscription.first + index);
    }
};

/// Keeps a function, or a copy of a struct with `call` and perhaps `deinit`. Returns its token.
pub fn offer(comptime Arguments: type, comptime Result: type, callback: anytype) u64 {
    const kept = if (@typeInfo(@TypeOf(callback)) == .@"fn") &callback else callback;
    const Kept = @TypeOf(kept);
    const is_struct = @typeInfo(Kept) == .@"struct";
    const Typed = struct {
        fn run(context: *anyopaque, size: u32) anyerror!void {
            const self: *Kept = @ptrCast(@alignCast(context));
            var held: glue.Held = .fetch(size);
            const arguments = held.next(Arguments);
            return glue.answer(Result, if (is_struct)
                @call(.auto, Kept.call, .{receiver(Kept.call, self)} ++ arguments)
            else
                @call(.auto, self.*, arguments));
        }

        fn destroy(context: *anyopaque) void {
            const self: *Kept = @ptrCast(@alignCast(context));
            if (is_struct and @hasDecl(Kept, "deinit")) self.deinit();
            memory.gpa.destroy(self);
        }
    };
    const context = memory.surely(memory.gpa.create(Kept));
    context.* = kept;
    plumbing = .{ .run = run, .release = release };
    last_token += 1;
    const closure: Closure = .{ .context = @ptrCast(context), .run = Typed.run, .destroy = Typed.destroy };
    memory.surely(closures.put(memory.gpa, last_token, closure));
    return last_token;
}

/// A method may take its struct by pointer or by value.
fn receiver(comptime method: anytype, self: anytype) @typeInfo(@TypeOf(method)).@"fn".params[0].type.? {
    const Wanted = @typeInfo(@TypeOf(method)).@"fn".params[0].type.?;
    return if (@typeInfo(Wanted) == .pointer) self else self.*;
}

/// Ends a call that offered `count` callbacks. They are released if it was refused.
pub fn settle(status: u32, first: u64, count: u32) glue.Error!Subscription {
    errdefer for (0..count) |index| release(first + index);
    try glue.check(status);
    return .{ .first = first, .count = count };
}

fn run(token: u64, size: u32) anyerror!void {
    const closure = closures.get(token) orelse return;
    return closure.run(closure.context, size);
}

fn release(token: u64) void {
    const closure = (closures.fetchRemove(token) orelse return).value;
    closure.destroy(closure.context);
}
