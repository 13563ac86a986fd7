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
/// `Arguments` is a tuple, or an event's record.
pub fn offer(comptime Arguments: type, comptime Result: type, callback: anytype) u64 {
    if (@typeInfo(@TypeOf(callback)) == .optional) {
        return if (callback) |present| offer(Arguments, Result, present) else offer(Arguments, Result, null);
    }
    // One that is absent takes a token too, so that a call's tokens follow each other.
    last_token += 1;
    if (@TypeOf(callback) == @TypeOf(null)) return last_token;
    const kept = if (@typeInfo(@TypeOf(callback)) == .@"fn") &callback else callback;
    const Kept = @TypeOf(kept);
    const is_struct = @typeInfo(Kept) == .@"struct";
    const Typed = struct {
        fn run(context: *anyopaque, size: u32) anyerror!void {
            const self: *Kept = @ptrCast(@alignCast(context));
            var held: glue.Held = .fetch(size);
            if (comptime !@typeInfo(Arguments).@"struct".is_tuple) {
                var event: Arguments = undefined;
                event.cancelled = false;
                inline for (@typeInfo(Arguments).@"struct".fields[1..]) |field| @field(event, field.name) = held.next(field.type);
                if (is_struct) return glue.deliver(Kept.call, .{receiver(Kept.call, self)}, false, event);
                return glue.deliver(self.*, .{}, false, event);
            }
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
    const closure: Closure = .{ .context = @ptrCast(context), .run = Typed.run, .destroy = Typed.destroy };
    memory.surely(closures.put(memory.gpa, last_token, closure));
    return last_token;
}

/// What the host gets for an optional callback.
pub fn given(token: u64) u64 {
    return if (closures.contains(token)) token else 0;
}

/// Releases the callbacks that one call offered.
pub fn releaseAll(first: u64, count: u32) void {
    for (0..count) |index| release(first + index);
}

/// A method may take its struct by pointer or by value.
fn receiver(comptime method: anytype, self: anytype) @typeInfo(@TypeOf(method)).@"fn".params[0].type.? {
    const Wanted = @typeInfo(@TypeOf(method)).@"fn".params[0].type.?;
    return if (@typeInfo(Wanted) == .pointer) self else self.*;
}

/// Ends a call that offered `count` callbacks. They are released if it was refused.
pub fn settle(status: u32, first: u64, count: u32) glue.Error!Subscription {
    errdefer releaseAll(first, count);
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
