//! What generated bindings are written in. It is not part of the SDK's stable API.

const std = @import("std");

const core = @import("../api/core_api.zig");
const link = @import("link.zig");
const memory = @import("memory.zig");
const wire = @import("wire.zig");

pub const Allocator = std.mem.Allocator;
pub const Layout = wire.Layout;
pub const Map = @import("map.zig").Map;
pub const UnknownCase = wire.UnknownCase;
pub const bits = link.bits;
pub const call = link.call;
pub const callbacks = @import("callbacks.zig");
pub const hooks = @import("hooks.zig");
pub const math = @import("math.zig");
pub const Subscription = callbacks.Subscription;

/// Why a call was refused. `core.abi.errorMessage` has it in words.
pub const Error = error{
    /// The call failed for a reason that only its message tells.
    Failed,
    /// The handle is dead, forged, from the other side or another mod's.
    DeadHandle,
    /// The handle is alive, but of another class.
    WrongType,
    /// The function belongs to the other side.
    WrongSide,
    /// The manifest does not list the capability that the function needs.
    MissingCapability,
    /// The mod already has as many of these as it may.
    Quota,
    /// An argument is malformed or out of range.
    InvalidArgument,
    /// Nothing has that name or path.
    NotFound,
    /// The function cannot be used at this point in the mod's life.
    WrongTime,
    /// The mod has faulted, and its remaining calls have no effect.
    Stopped,
};

pub const AllocatingError = Error || Allocator.Error;

pub inline fn check(status: u32) Error!void {
    if (status != 0) return refusal(status);
}

fn refusal(status: u32) Error {
    @branchHint(.cold);
    const known = [_]Error{
        error.Failed,            error.DeadHandle, error.WrongType,       error.WrongSide,
        error.MissingCapability, error.Quota,      error.InvalidArgument, error.NotFound,
        error.WrongTime,         error.Stopped,
    };
    const found = if (status <= known.len) known[status - 1] else error.Failed;
    hooks.last_refusal = found;
    return found;
}

pub fn assertLayout(comptime T: type, comptime layout: Layout) void {
    @setEvalBranchQuota(1_000_000);
    std.debug.assert(@sizeOf(T) == layout.size);
    for (@typeInfo(T).@"struct".fields, layout.offsets) |field, offset| {
        std.debug.assert(@offsetOf(T, field.name) == offset);
    }
}

/// A scalar or a handle as the raw type that carries it.
pub inline fn toRaw(comptime Raw: type, value: anytype) Raw {
    return switch (@typeInfo(@TypeOf(value))) {
        .bool => @intFromBool(value),
        .int => |info| @bitCast(@as(@Int(info.signedness, @bitSizeOf(Raw)), value)),
        .@"enum" => @bitCast(@intFromEnum(value)),
        .optional => if (value) |handle| handle.handle_ else 0,
        else => @bitCast(value),
    };
}

pub inline fn fromSlot(comptime T: type, slot: u64) T {
    return switch (@typeInfo(T)) {
        .bool => @as(u32, @truncate(slot)) != 0,
        .@"enum" => @enumFromInt(link.fromBits(i32, slot)),
        .optional => if (slot == 0) null else .{ .handle_ = slot },
        else => link.fromBits(T, slot),
    };
}

pub inline fn address(items: anytype) usize {
    return if (items.len == 0) 0 else @intFromPtr(items.ptr);
}

pub inline fn count(items: anytype) u32 {
    return @intCast(items.len);
}

/// The bytes of one flat value, on their way to or from the host.
pub fn Flat(comptime T: type) type {
    return struct {
        bytes: [wire.flatSize(T)]u8 = @splat(0),

        pub fn of(given: T) @This() {
            if (comptime wire.isPlain(T)) return .{ .bytes = std.mem.toBytes(given) };
            var flat: @This() = .{};
            var writer: wire.Writer = .{ .out = &flat.bytes };
            writer.write(T, given);
            return flat;
        }

        pub fn value(flat: *const @This()) T {
            var reader: wire.Reader = .{ .bytes = &flat.bytes };
            return reader.read(T, .failing) catch unreachable;
        }
    };
}

/// An argument's bytes, for the length of a call.
pub const Bytes = struct {
    bytes: []const u8,
    is_owned: bool,

    pub fn encoded(comptime T: type, value: T) Bytes {
        var writer: wire.Writer = .{};
        writer.write(T, value);
        const bytes = memory.surely(memory.gpa.alloc(u8, writer.size));
        writer = .{ .out = bytes.ptr };
        writer.write(T, value);
        return .{ .bytes = bytes, .is_owned = true };
    }

    pub fn items(comptime T: type, values: []const T) Bytes {
        if (comptime wire.isPlain(T)) {
            return .{ .bytes = std.mem.sliceAsBytes(values), .is_owned = false };
        }
        const bytes = memory.surely(memory.gpa.alloc(u8, values.len * wire.flatSize(T)));
        var writer: wire.Writer = .{ .out = bytes.ptr };
        writer.writeItems(T, values);
        return .{ .bytes = bytes, .is_owned = true };
    }

    pub fn deinit(given: Bytes) void {
        if (given.is_owned) memory.gpa.free(given.bytes);
    }
};

/// Room for a result of no fixed size. One that is larger takes a second call.
pub const Buffer = struct {
    pub const capacity: u32 = 256;

    size: u32 = 0,
    bytes: [capacity]u8 = undefined,

    pub fn items(buffer: *const Buffer, comptime T: type, allocator: Allocator) ![]const T {
        if (T == u8 and buffer.size > capacity) return take(buffer.size, allocator);
        const result = try buffer.whole();
        defer result.deinit();
        var reader: wire.Reader = .{ .bytes = result.bytes };
        return reader.readItems(T, result.bytes.len / comptime wire.flatSize(T), allocator);
    }

    pub fn decode(buffer: *const Buffer, comptime T: type, allocator: Allocator) !T {
        const result = try buffer.whole();
        defer result.deinit();
        var reader: wire.Reader = .{ .bytes = result.bytes };
        return reader.read(T, allocator);
    }

    /// For a type that holds no string or list.
    pub fn decodeSmall(buffer: *const Buffer, comptime T: type) T {
        return memory.surely(buffer.decode(T, .failing));
    }

    fn whole(buffer: *const Buffer) Allocator.Error!Bytes {
        if (buffer.size <= capacity) {
            return .{ .bytes = buffer.bytes[0..buffer.size], .is_owned = false };
        }
        return .{ .bytes = try take(buffer.size, memory.gpa), .is_owned = true };
    }
};

/// Fetches a channel's items. They are the mod's until it asks for them again.
pub fn lend(comptime api: []const u8, comptime field: []const u8, comptime T: type) Error![]T {
    // The host writes guard words before and after the items.
    const guard_words = 8;
    const Room = struct {
        const of = api ++ field;
        var words: []u64 = &.{};
    };
    if (Room.words.len == 0) Room.words = memory.surely(memory.gpa.alloc(u64, 2 * guard_words));
    while (true) {
        const first = @intFromPtr(Room.words.ptr) + guard_words * 8;
        const capacity: u32 = @intCast((Room.words.len - 2 * guard_words) * 8);
        var size: u32 = 0;
        try check(call(api, field, u32, .{ first, capacity, @intFromPtr(&size) }));
        if (size <= capacity) return @as([*]T, @ptrFromInt(first))[0 .. size / @sizeOf(T)];
        const wanted = (size + size / 2) / 8 + 1 + 2 * guard_words;
        Room.words = memory.surely(memory.gpa.realloc(Room.words, wanted));
    }
}

/// The bytes that the host holds.
fn take(size: u32, allocator: Allocator) Allocator.Error![]const u8 {
    const bytes = try allocator.alloc(u8, size);
    var taken: u32 = 0;
    if (size > 0) core.abi.take_(address(bytes), size, @intFromPtr(&taken));
    if (taken != size) @memset(bytes, 0);
    return bytes;
}

/// The arguments of a hook or callback that the host holds, in scratch memory.
pub const Held = struct {
    reader: wire.Reader,

    pub fn fetch(size: u64) Held {
        return .{ .reader = .{ .bytes = memory.surely(take(@truncate(size), memory.scratch())) } };
    }

    pub fn next(held: *Held, comptime T: type) T {
        return memory.surely(held.reader.read(T, memory.scratch()));
    }
};

/// Gives the host the result of a hook or callback.
pub fn answer(comptime T: type, result: anyerror!T) anyerror!void {
    const value = try result;
    if (T == void) return;
    const encoded: Bytes = .encoded(T, value);
    defer encoded.deinit();
    core.abi.answer(encoded.bytes);
}

/// Gives a handler an event after the arguments in `first`, and the host what it has made of that.
/// `can_compare` says that all its `mut` values are scalars or handles.
pub inline fn deliver(handler: anytype, first: anytype, comptime can_compare: bool, given: anytype) anyerror!void {
    const Event = @TypeOf(given);
    var event = given;
    try @as(anyerror!void, @call(.auto, handler, first ++ .{&event}));
    if (can_compare and !event.cancelled) {
        inline for (Event.changes_) |name| {
            if (!isSame(@field(event, name), @field(given, name))) break;
        } else return;
    }
    var writer: wire.Writer = .{};
    writeChanges(&writer, &event);
    var small: [64]u8 = undefined;
    const bytes = if (writer.size <= small.len) small[0..writer.size] else try memory.scratch().alloc(u8, writer.size);
    writer = .{ .out = bytes.ptr };
    writeChanges(&writer, &event);
    core.abi.answer(bytes);
}

inline fn isSame(one: anytype, other: @TypeOf(one)) bool {
    return if (@typeInfo(@TypeOf(one)) == .float) bits(one) == bits(other) else std.meta.eql(one, other);
}

inline fn writeChanges(writer: *wire.Writer, event: anytype) void {
    writer.write(bool, event.cancelled);
    inline for (@TypeOf(event.*).changes_) |name| writer.write(@TypeOf(@field(event, name)), @field(event, name));
}

/// The name of the class at the top of a line. A resource has none.
fn topClass(comptime T: type) [:0]const u8 {
    return if (@hasDecl(T, "Base_")) topClass(T.Base_) else T.class_name_;
}

fn inherits(comptime Derived: type, comptime Base: type) bool {
    return Derived == Base or (@hasDecl(Derived, "Base_") and inherits(Derived.Base_, Base));
}

/// The methods that every class and resource has. Neither adds a reference.
pub fn Class(comptime Self: type) type {
    return struct {
        /// The same thing as one of its bases, or an object as `core.AnyObject`.
        pub inline fn as(object: Self, comptime Base: type) Base {
            if (Base == core.AnyObject) {
                _ = comptime topClass(Self);
            } else if (comptime !inherits(Self, Base)) {
                @compileError(@typeName(Base) ++ " is not a base of " ++ @typeName(Self));
            }
            return .{ .handle_ = object.handle_ };
        }

        /// The same thing as a derived class, or `error.WrongType` if it is not one.
        pub inline fn cast(object: Self, comptime Derived: type) Error!Derived {
            if (Self == core.AnyObject) {
                if (!core.abi.isOfClass(object.handle_, comptime topClass(Derived))) return error.WrongType;
            } else if (comptime !inherits(Derived, Self)) {
                @compileError(@typeName(Derived) ++ " is not derived from " ++ @typeName(Self));
            }
            if (Derived != Self and @hasDecl(Derived, "Base_")) try check(Derived.check_(.{ .handle_ = object.handle_ }));
            return .{ .handle_ = object.handle_ };
        }
    };
}

/// The methods that all flags have.
pub fn Flags(comptime Self: type) type {
    return struct {
        /// Whether every flag of `other` is set.
        pub fn contains(flags: Self, other: Self) bool {
            return flags.bits & other.bits == other.bits;
        }

        /// The flags of both.
        pub fn with(flags: Self, other: Self) Self {
            return .{ .bits = flags.bits | other.bits };
        }

        /// These flags, less those of `other`.
        pub fn without(flags: Self, other: Self) Self {
            return .{ .bits = flags.bits & ~other.bits };
        }
    };
}
