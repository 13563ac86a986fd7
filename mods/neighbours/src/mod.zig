//! The service `search`. It sorts the points into square cells, and looks only in those around each.

const std = @import("std");
const towbar = @import("towbar");

const Grid = @import("Grid.zig");
const Vec3 = towbar.math.Vec3;
const nobody = towbar.neighbours.nobody;

const most_neighbours = 16;

pub fn searchNearest(points: []const Vec3, radius: f32, count: u32) ![]const u32 {
    if (count > most_neighbours) return error.TooManyNeighbours;
    if (!(radius > 0 and std.math.isFinite(radius))) return error.RadiusIsNotPositive;
    const found = try towbar.scratch().alloc(u32, points.len * count);
    if (found.len == 0) return found;
    @memset(found, nobody);
    const grid = try Grid.init(towbar.scratch(), points, radius);
    for (grid.entries) |own| {
        const nearest = found[own.index * count ..][0..count];
        var distances: [most_neighbours]f32 = undefined;
        @memset(distances[0..count], radius * radius);
        for (grid.around(own.at)) |row| {
            for (row) |other| {
                const gap = other.at.sub(own.at);
                const distance = gap.dot(gap);
                if (distance < distances[count - 1] and other.index != own.index) {
                    insert(nearest, distances[0..count], other.index, distance);
                }
            }
        }
    }
    return found;
}

/// The farthest drops out.
fn insert(nearest: []u32, distances: []f32, index: u32, distance: f32) void {
    var place = nearest.len - 1;
    while (place > 0 and distances[place - 1] > distance) : (place -= 1) {
        nearest[place] = nearest[place - 1];
        distances[place] = distances[place - 1];
    }
    nearest[place] = index;
    distances[place] = distance;
}
