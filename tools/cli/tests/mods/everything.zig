//! Zig only checks the types of what is used, so this uses all that it can of a game's bindings.

const towbar = @import("towbar");

fn useAll(comptime Container: type, comptime depth: u8) void {
    @setEvalBranchQuota(10_000_000);
    const decls = switch (@typeInfo(Container)) {
        inline .@"struct", .@"enum" => |info| info.decls,
        else => return,
    };
    inline for (decls) |decl| {
        // Such a name is the generator's own.
        if (decl.name[decl.name.len - 1] == '_' and depth == 0) continue;
        const item = &@field(Container, decl.name);
        if (@TypeOf(item.*) == type) {
            if (depth < 2) useAll(item.*, depth + 1);
        } else if (@typeInfo(@TypeOf(item.*)) == .@"fn" and !@typeInfo(@TypeOf(item.*)).@"fn".is_generic) {
            @as(*volatile usize, &sink).* = @intFromPtr(item);
        }
    }
}

var sink: usize = 0;

export fn everything() void {
    inline for (towbar.apis_) |api| useAll(api, 0);
}
