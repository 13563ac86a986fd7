//! From a struct to the layout that the host is told of. All of it is in scratch memory.

const std = @import("std");

const core = @import("../api/core_api.zig");
const world = @import("../api/world_api.zig");
const memory = @import("memory.zig");
const wire = @import("wire.zig");

const Error = std.mem.Allocator.Error;

/// What a struct's `described` may say of one of its fields.
const Facts = struct {
    unit: []const u8 = "",
    about: []const u8 = "",
    min: ?f64 = null,
    max: ?f64 = null,
    asset_type: []const u8 = "",
    renamed_from: []const []const u8 = &.{},
};

pub fn encode(comptime T: type, values: []const T) Error![]const u8 {
    var writer: wire.Writer = .{};
    writer.writeItems(T, values);
    const bytes = try memory.scratch().alloc(u8, writer.size);
    writer = .{ .out = bytes.ptr };
    writer.writeItems(T, values);
    return bytes;
}

pub fn of(comptime T: type, name: []const u8) Error!world.Layout {
    var fields: std.ArrayList(world.Field) = .empty;
    try describeMembers(T, &fields);
    var migrations: std.ArrayList(world.Migration) = .empty;
    inline for (std.meta.fields(T)) |field| {
        for (comptime factsOf(T, field.name).renamed_from) |earlier| {
            try migrations.append(memory.scratch(), .{ .from = earlier, .to = field.name });
        }
    }
    if (@hasDecl(T, "removed")) inline for (T.removed) |earlier| {
        try migrations.append(memory.scratch(), .{ .from = earlier, .to = "" });
    };
    return .{
        .name = name,
        .about = if (@hasDecl(T, "about")) T.about else "",
        .fields = fields.items,
        .defaults = try encode(T, &.{.{}}),
        .migrations = migrations.items,
    };
}

fn factsOf(comptime T: type, comptime name: []const u8) Facts {
    var facts: Facts = .{};
    if (!@hasDecl(T, "described")) return facts;
    for (std.meta.fieldNames(@TypeOf(T.described))) |known| {
        if (!@hasField(T, known)) @compileError(@typeName(T) ++ " describes " ++ known ++ ", which is no field");
    }
    if (@hasField(@TypeOf(T.described), name)) {
        const given = @field(T.described, name);
        for (std.meta.fieldNames(@TypeOf(given))) |key| @field(facts, key) = @field(given, key);
    }
    return facts;
}

fn isListed(comptime T: type, comptime list: []const u8, comptime name: []const u8) bool {
    if (@hasDecl(T, list)) for (@field(T, list)) |field| {
        if (std.mem.eql(u8, @tagName(@as(std.meta.FieldEnum(T), field)), name)) return true;
    };
    return false;
}

fn describeMembers(comptime T: type, out: *std.ArrayList(world.Field)) Error!void {
    @setEvalBranchQuota(1_000_000);
    inline for (std.meta.fields(T)) |field| {
        const facts = comptime factsOf(T, field.name);
        try describe(field.type, @typeName(T) ++ "." ++ field.name, out, .{
            .name = field.name,
            .kind = .boolean,
            .members = 0,
            .defaults = "",
            .choices = &.{},
            .asset_type = facts.asset_type,
            .unit = facts.unit,
            .about = facts.about,
            .min = facts.min,
            .max = facts.max,
            .replicated = comptime isListed(T, "replicated", field.name) or isListed(T, "unreliable", field.name),
            .unreliable = comptime isListed(T, "unreliable", field.name),
        });
    }
}

fn describe(
    comptime T: type,
    comptime place: []const u8,
    out: *std.ArrayList(world.Field),
    given: world.Field,
) Error!void {
    const kind = comptime kindOf(T, place);
    var field = given;
    field.kind = kind;
    if (kind == .choice) field.choices = comptime choicesOf(T);
    if (kind == .group) {
        field.members = std.meta.fields(T).len;
        field.defaults = try encode(T, &.{.{}});
    }
    if (kind == .variant) field.members = std.meta.fields(T).len;
    try out.append(memory.scratch(), field);
    if (kind == .map) {
        field.kind = .group;
        field.members = 2;
        try out.append(memory.scratch(), field);
        try describeMembers(T.Entry, out);
    }
    if (kind == .group or kind == .variant) try describeMembers(T, out);
    if (kind == .sequence or kind == .optional) try describe(std.meta.Child(T), place, out, given);
}

fn choicesOf(comptime T: type) []const []const u8 {
    var names: []const []const u8 = &.{};
    for (std.meta.fields(T), 0..) |member, place| {
        if (@sizeOf(T) != 4 or member.value != place) {
            @compileError(@typeName(T) ++ " must be an enum(i32) that counts from 0");
        }
        names = names ++ .{member.name};
    }
    return names;
}

fn kindOf(comptime T: type, comptime place: []const u8) world.FieldType {
    const refusal = "the field " ++ place ++ " cannot be " ++ @typeName(T);
    return switch (T) {
        void => .nothing,
        bool => .boolean,
        i64 => .integer,
        f32 => .float,
        []const u8 => .text,
        core.Vec3 => .vector,
        core.Quat => .rotation,
        ?world.Object => .object,
        ?world.Asset => .asset,
        world.Object, world.Asset => @compileError(refusal ++ "; make it optional"),
        else => switch (@typeInfo(T)) {
            .@"enum" => .choice,
            .int => @compileError(refusal ++ "; make it i64"),
            .float => @compileError(refusal ++ "; make it f32"),
            .optional => .optional,
            .pointer => |info| if (info.size == .slice) .sequence else @compileError(refusal),
            .@"struct" => |info| if (@hasDecl(T, "is_map_")) .map else if (info.layout == .auto) .group else @compileError(refusal),
            .@"union" => |info| if (info.tag_type != null and !@hasDecl(T, "tags_")) .variant else @compileError(refusal),
            else => @compileError(refusal),
        },
    };
}
