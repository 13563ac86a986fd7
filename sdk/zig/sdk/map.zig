//! The IDL's maps.

const std = @import("std");

/// Entries in their order. No key may be there twice.
pub fn Map(comptime Key: type, comptime Value: type) type {
    return struct {
        entries: []const Entry = &.{},

        pub const is_map_ = true;
        pub const Entry = struct { key: Key, value: Value };

        /// It looks through them all.
        pub fn get(map: @This(), key: Key) ?Value {
            return for (map.entries) |entry| {
                if (isSame(Key, entry.key, key)) break entry.value;
            } else null;
        }
    };
}

/// As the host compares keys.
fn isSame(comptime T: type, one: T, other: T) bool {
    return switch (@typeInfo(T)) {
        .float => std.mem.eql(u8, std.mem.asBytes(&one), std.mem.asBytes(&other)),
        .pointer => |info| one.len == other.len and for (one, other) |left, right| {
            if (!isSame(info.child, left, right)) break false;
        } else true,
        .@"struct" => |info| inline for (info.fields) |field| {
            if (!isSame(field.type, @field(one, field.name), @field(other, field.name))) break false;
        } else true,
        .@"union" => switch (one) {
            inline else => |payload, tag| other == tag and
                isSame(@TypeOf(payload), payload, @field(other, @tagName(tag))),
        },
        else => one == other,
    };
}
