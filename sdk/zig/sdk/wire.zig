//! The byte encoding, for any type that generated code declares.

const std = @import("std");
const Allocator = std.mem.Allocator;

/// A flat record declares one as `layout_`.
pub const Layout = struct { size: usize, offsets: []const usize };

/// A case that a variant has gained since this mod was built. It can be given back unchanged.
pub const UnknownCase = struct { tag: u32, payload: []const u8 };

/// Those of a component's union are the places of its cases.
fn tagsOf(comptime T: type) []const u32 {
    if (@hasDecl(T, "tags_")) return &T.tags_;
    var tags: []const u32 = &.{};
    for (0..@typeInfo(T).@"union".fields.len) |place| tags = tags ++ .{@as(u32, place)};
    return tags;
}

fn isHandle(comptime T: type) bool {
    return @typeInfo(T) == .@"struct" and @hasField(T, "handle_");
}

/// Whether a flat value lies in memory as it does in the encoding.
pub fn isPlain(comptime T: type) bool {
    return switch (@typeInfo(T)) {
        .bool, .int, .float, .@"enum" => true,
        .@"struct" => |info| info.layout == .@"extern",
        .array => |info| isPlain(info.child),
        else => false,
    };
}

/// Whether every value of a component's type has an encoding of the same size.
pub fn hasFixedSize(comptime T: type) bool {
    return switch (@typeInfo(T)) {
        .optional => |info| isHandle(info.child),
        .@"struct" => |info| for (info.fields) |field| {
            if (!hasFixedSize(field.type)) break false;
        } else true,
        else => isPlain(T),
    };
}

fn paddingAfter(comptime T: type, comptime field: usize) usize {
    if (!@hasDecl(T, "layout_")) return 0;
    const offsets = T.layout_.offsets;
    const next = if (field + 1 < offsets.len) offsets[field + 1] else T.layout_.size;
    return next - offsets[field] - flatSize(@typeInfo(T).@"struct".fields[field].type);
}

pub fn flatSize(comptime T: type) usize {
    if (comptime isPlain(T)) return @sizeOf(T);
    return switch (@typeInfo(T)) {
        .optional => 8,
        .array => |info| info.len * flatSize(info.child),
        else => T.layout_.size,
    };
}

pub const Writer = struct {
    /// Null while it only counts.
    out: ?[*]u8 = null,
    size: usize = 0,

    fn put(writer: *Writer, bytes: []const u8) void {
        if (writer.out) |out| @memcpy(out[writer.size..][0..bytes.len], bytes);
        writer.size += bytes.len;
    }

    pub fn write(writer: *Writer, comptime T: type, value: T) void {
        @setEvalBranchQuota(1_000_000);
        switch (@typeInfo(T)) {
            .pointer => |info| if (info.size == .one) writer.write(info.child, value.*) else {
                writer.write(u32, @intCast(value.len));
                writer.writeItems(info.child, value);
            },
            .array => |info| writer.writeItems(info.child, &value),
            .@"union" => switch (value) {
                inline else => |payload, case| if (@TypeOf(payload) == UnknownCase) {
                    writer.write(UnknownCase, payload);
                } else {
                    writer.writeCase(comptime tagsOf(T)[std.meta.fieldIndex(T, @tagName(case)).?], payload);
                },
            },
            .void => {},
            .optional => |info| if (comptime isHandle(info.child)) {
                writer.write(u64, if (value) |handle| handle.handle_ else 0);
            } else {
                writer.write(bool, value != null);
                if (value) |inner| writer.write(info.child, inner);
            },
            .@"struct" => |info| inline for (info.fields, 0..) |field, index| {
                writer.write(field.type, @field(value, field.name));
                writer.put(&@as([paddingAfter(T, index)]u8, @splat(0)));
            },
            else => writer.put(std.mem.asBytes(&value)),
        }
    }

    fn writeCase(writer: *Writer, tag: u32, payload: anytype) void {
        writer.write([2]u32, .{ tag, 0 });
        const start = writer.size;
        writer.write(@TypeOf(payload), payload);
        const size: u32 = @intCast(writer.size - start);
        if (writer.out) |out| @memcpy(out[start - 4 ..][0..4], std.mem.asBytes(&size));
    }

    pub fn writeItems(writer: *Writer, comptime T: type, items: []const T) void {
        if (comptime isPlain(T) and @typeInfo(T) != .@"struct" and @typeInfo(T) != .array) {
            return writer.put(std.mem.sliceAsBytes(items));
        }
        for (items) |item| writer.write(T, item);
    }
};

/// Past the end of its bytes, it reads zeros.
pub const Reader = struct {
    bytes: []const u8,

    fn get(reader: *Reader, out: []u8) void {
        if (out.len > reader.bytes.len) return @memset(out, 0);
        @memcpy(out, reader.bytes[0..out.len]);
        reader.bytes = reader.bytes[out.len..];
    }

    pub fn readPlain(reader: *Reader, comptime T: type) T {
        var value: T = undefined;
        reader.get(std.mem.asBytes(&value));
        return value;
    }

    pub fn read(reader: *Reader, comptime T: type, allocator: Allocator) Allocator.Error!T {
        @setEvalBranchQuota(1_000_000);
        if (comptime isPlain(T)) return reader.readPlain(T);
        switch (@typeInfo(T)) {
            .pointer => |info| {
                if (info.size != .one) return reader.readItems(info.child, reader.readPlain(u32), allocator);
                const place = try allocator.create(info.child);
                errdefer allocator.destroy(place);
                place.* = try reader.read(info.child, allocator);
                return place;
            },
            .array => |info| {
                var items: T = undefined;
                try reader.readInto(info.child, &items, allocator);
                return items;
            },
            .@"union" => return reader.readVariant(T, allocator),
            .void => {},
            .optional => |info| if (comptime isHandle(info.child)) {
                const handle = reader.readPlain(info.child);
                return if (handle.handle_ == 0) null else handle;
            } else {
                if (!reader.readPlain(bool)) return null;
                return @as(T, try reader.read(info.child, allocator));
            },
            else => return reader.readRecord(T, allocator),
        }
    }

    fn readVariant(reader: *Reader, comptime T: type, allocator: Allocator) Allocator.Error!T {
        @setEvalBranchQuota(1_000_000);
        const tag = reader.readPlain(u32);
        const tags = comptime tagsOf(T);
        inline for (tags, @typeInfo(T).@"union".fields[0..tags.len]) |known, case| if (tag == known) {
            _ = reader.readPlain(u32);
            return @unionInit(T, case.name, try reader.read(case.type, allocator));
        };
        const payload = try reader.read([]const u8, allocator);
        if (@hasField(T, "unknown_")) return .{ .unknown_ = .{ .tag = tag, .payload = payload } };
        @panic("a variant has a case that it cannot have");
    }

    fn readRecord(reader: *Reader, comptime T: type, allocator: Allocator) Allocator.Error!T {
        @setEvalBranchQuota(1_000_000);
        const fields = @typeInfo(T).@"struct".fields;
        var record: T = undefined;
        var done: usize = 0;
        errdefer inline for (fields, 0..) |field, index| {
            if (index < done) free(allocator, @field(record, field.name));
        };
        inline for (fields, 0..) |field, index| {
            @field(record, field.name) = try reader.read(field.type, allocator);
            done += 1;
            _ = reader.readPlain([paddingAfter(T, index)]u8);
        }
        return record;
    }

    pub fn readItems(
        reader: *Reader,
        comptime T: type,
        count: usize,
        allocator: Allocator,
    ) Allocator.Error![]const T {
        const items = try allocator.alloc(T, count);
        if (comptime isPlain(T)) {
            reader.get(std.mem.sliceAsBytes(items));
            return items;
        }
        errdefer allocator.free(items);
        try reader.readInto(T, items, allocator);
        return items;
    }

    fn readInto(reader: *Reader, comptime T: type, items: []T, allocator: Allocator) Allocator.Error!void {
        for (items, 0..) |*item, done| {
            errdefer for (items[0..done]) |earlier| free(allocator, earlier);
            item.* = try reader.read(T, allocator);
        }
    }
};

const free = @import("memory.zig").free;
