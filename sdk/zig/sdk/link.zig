//! One call to the host, spelt for each target.

const std = @import("std");

pub const is_wasm = @import("builtin").cpu.arch.isWasm();

const native_abi_version = 1;
const wrong_time = 9;

const Host = extern struct {
    version: u32,
    find: *const fn (import_text: [*:0]const u8) callconv(.c) ?*const anyopaque,
    call: *const fn (function: *const anyopaque, slots: [*]const u64, count: u32) callconv(.c) u64,
};

var host: ?*const Host = null;

pub fn nativeEntry(given: *const Host) callconv(.c) u32 {
    host = given;
    return native_abi_version;
}

/// `arguments` is a tuple of `u32`, `u64`, `usize`, `f32` and `f64`.
pub inline fn call(
    comptime api: []const u8,
    comptime field: []const u8,
    comptime Raw: type,
    arguments: anytype,
) Raw {
    const fields = @typeInfo(@TypeOf(arguments)).@"struct".fields;
    if (is_wasm) {
        comptime var types: [fields.len]type = undefined;
        inline for (fields, &types) |argument, *slot| slot.* = argument.type;
        const parameters = types;
        const Import = @Fn(&parameters, &@splat(.{}), Raw, .{ .@"callconv" = .c });
        return @call(.auto, @extern(*const Import, .{ .name = field, .library_name = api }), arguments);
    }
    var slots: [fields.len]u64 = undefined;
    inline for (arguments, 0..) |argument, at| slots[at] = bits(argument);
    const result = Native(api, field).call(&slots);
    return if (Raw == void) {} else fromBits(Raw, result);
}

/// The text is in the library only if the function is used, and the host looks for it in the file.
fn Native(comptime api: []const u8, comptime field: []const u8) type {
    return struct {
        const text = "towbar-import:" ++ api ++ "/" ++ field;
        var function: ?*const anyopaque = null;

        fn call(slots: []const u64) u64 {
            const table = host orelse return wrong_time;
            function = function orelse table.find(text) orelse return wrong_time;
            return table.call(function.?, slots.ptr, @intCast(slots.len));
        }
    };
}

/// A raw value, in the low end of a slot.
pub inline fn bits(raw: anytype) u64 {
    return @as(@Int(.unsigned, @bitSizeOf(@TypeOf(raw))), @bitCast(raw));
}

pub inline fn fromBits(comptime Raw: type, slot: u64) Raw {
    return @bitCast(@as(@Int(.unsigned, @bitSizeOf(Raw)), @truncate(slot)));
}
