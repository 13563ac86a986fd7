//! A mod's allocators.

const std = @import("std");
const Allocator = std.mem.Allocator;

const is_wasm = @import("link.zig").is_wasm;

/// Memory that lasts until you free it.
pub const gpa: Allocator = if (is_wasm) std.heap.wasm_allocator else std.heap.c_allocator;

var arena: std.heap.ArenaAllocator = .init(gpa);

/// What to do as a hook ends. It is null until it is needed, so that the linker can drop the arena.
pub var end_hook: ?*const fn () void = null;

/// Memory that is freed when the running hook or callback returns. Their arguments lie there.
pub fn scratch() Allocator {
    end_hook = reset;
    return arena.allocator();
}

fn reset() void {
    // A library's heap is the game's, so what it kept would outlast each reload.
    _ = arena.reset(if (is_wasm) .{ .retain_with_limit = 64 << 10 } else .free_all);
}

/// Frees a result, and every string and list inside it. It releases no resource.
pub fn free(allocator: Allocator, value: anytype) void {
    switch (@typeInfo(@TypeOf(value))) {
        .pointer => |info| if (info.size == .one) {
            free(allocator, value.*);
            allocator.destroy(value);
        } else {
            for (value) |item| free(allocator, item);
            allocator.free(value);
        },
        .array => for (value) |item| free(allocator, item),
        .@"union" => switch (value) {
            inline else => |payload| free(allocator, payload),
        },
        .optional => if (value) |inner| free(allocator, inner),
        .@"struct" => |info| inline for (info.fields) |field| {
            free(allocator, @field(value, field.name));
        },
        else => {},
    }
}

/// For the SDK's own small needs, where a caller could do nothing with the error.
pub fn surely(result: anytype) @typeInfo(@TypeOf(result)).error_union.payload {
    return result catch @panic("it ran out of memory");
}
