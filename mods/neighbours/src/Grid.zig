//! Points in the order of their cells, row by row.

const std = @import("std");
const Vec3 = @import("towbar").math.Vec3;

const Grid = @This();

pub const Entry = struct { at: Vec3, index: u32 };

entries: []Entry,
/// Where each cell's entries begin, and where the last one's end.
starts: []u32,
/// There are as many rows as columns. Those at the edges stay empty.
columns: u32,
corner: Vec3,
cells_per_metre: f32,

/// No cell is narrower than `reach`, and there are about as many as points at most.
pub fn init(allocator: std.mem.Allocator, points: []const Vec3, reach: f32) !Grid {
    var low = points[0];
    var high = points[0];
    for (points) |point| {
        if (!std.math.isFinite(point.dot(point))) return error.PointIsNotFinite;
        if (point.x < low.x) low.x = point.x;
        if (point.z < low.z) low.z = point.z;
        if (point.x > high.x) high.x = point.x;
        if (point.z > high.z) high.z = point.z;
    }
    const width = @max(high.x - low.x, high.z - low.z);
    const cell_width = @max(reach, width / @sqrt(@as(f32, @floatFromInt(points.len))));
    const columns = @as(u32, @intFromFloat(width / cell_width)) + 4;
    const grid: Grid = .{
        .entries = try allocator.alloc(Entry, points.len),
        .starts = try allocator.alloc(u32, columns * columns + 1),
        .columns = columns,
        .corner = low,
        .cells_per_metre = 1 / cell_width,
    };
    @memset(grid.starts, 0);
    for (points) |point| grid.starts[grid.cellOf(point)] += 1;
    for (grid.starts[1..], 0..) |*end, before| end.* += grid.starts[before];
    for (points, 0..) |point, index| {
        const start = &grid.starts[grid.cellOf(point)];
        start.* -= 1;
        grid.entries[start.*] = .{ .at = point, .index = @intCast(index) };
    }
    return grid;
}

/// The entries of the nine cells around a point, as three rows.
pub fn around(grid: Grid, point: Vec3) [3][]const Entry {
    const cell = grid.cellOf(point);
    return .{ grid.row(cell - grid.columns), grid.row(cell), grid.row(cell + grid.columns) };
}

fn row(grid: Grid, middle: u32) []const Entry {
    return grid.entries[grid.starts[middle - 1]..grid.starts[middle + 2]];
}

fn cellOf(grid: Grid, point: Vec3) u32 {
    const column: u32 = @intFromFloat((point.x - grid.corner.x) * grid.cells_per_metre);
    const line: u32 = @intFromFloat((point.z - grid.corner.z) * grid.cells_per_metre);
    return (line + 1) * grid.columns + column + 1;
}
