//! Maths that gives the same bits in wasm and in a native library, on every machine.
//!
//! `+`, `-`, `*`, `/`, `@sqrt`, `@abs`, `@floor` and their like are exact everywhere. `@sin` and its
//! kin are not: use `core.math.sin` and its kin instead. Angles are in radians.

const scalar = @import("../api/core_api.zig").math;
const vectors = @import("vectors.zig");

pub const Vec2 = vectors.Vec2;
pub const Vec3 = vectors.Vec3;
pub const Vec4 = vectors.Vec4;

/// A rotation. It has a length of 1.
pub const Quat = extern struct {
    x: f32 = 0,
    y: f32 = 0,
    z: f32 = 0,
    w: f32 = 1,

    pub const identity: Quat = .{};

    /// The axis must have a length of 1.
    pub fn fromAxisAngle(axis: Vec3, angle: f32) Quat {
        const part = axis.scale(scalar.sin(angle * 0.5));
        return .{ .x = part.x, .y = part.y, .z = part.z, .w = scalar.cos(angle * 0.5) };
    }

    pub fn inverse(q: Quat) Quat {
        return .{ .x = -q.x, .y = -q.y, .z = -q.z, .w = q.w };
    }

    pub fn normalize(q: Quat) Quat {
        return @bitCast(Vec4.normalize(@bitCast(q)));
    }

    /// The rotation `b`, and then `a`.
    pub fn mul(a: Quat, b: Quat) Quat {
        return .{
            .x = a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
            .y = a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
            .z = a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w,
            .w = a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z,
        };
    }

    pub fn rotate(q: Quat, v: Vec3) Vec3 {
        const axis: Vec3 = .init(q.x, q.y, q.z);
        const kept = v.scale(q.w * q.w - axis.dot(axis));
        return kept.add(axis.scale(v.dot(axis) * 2)).add(axis.cross(v).scale(q.w * 2));
    }

    /// A part of the shorter way from one rotation to another, at an even speed.
    pub fn slerp(from: Quat, to: Quat, part: f32) Quat {
        const start: Vec4 = @bitCast(from);
        const signed_cosine = start.dot(@bitCast(to));
        const sign: f32 = if (signed_cosine < 0) -1 else 1;
        const end = Vec4.scale(@bitCast(to), sign);
        if (signed_cosine * sign >= 0.9999) return @bitCast(start.lerp(end, part).normalize());
        const angle = scalar.acos(signed_cosine * sign);
        const leaving = start.scale(scalar.sin(angle * (1 - part)));
        return @bitCast(leaving.add(end.scale(scalar.sin(angle * part))).normalize());
    }
};

/// A 4 by 4 matrix, by columns.
pub const Mat4 = extern struct {
    x_axis: Vec4 = .{ .x = 1 },
    y_axis: Vec4 = .{ .y = 1 },
    z_axis: Vec4 = .{ .z = 1 },
    w_axis: Vec4 = .{ .w = 1 },

    pub const identity: Mat4 = .{};

    pub fn init(x: Vec4, y: Vec4, z: Vec4, w: Vec4) Mat4 {
        return .{ .x_axis = x, .y_axis = y, .z_axis = z, .w_axis = w };
    }

    /// Scales, then rotates, then moves.
    pub fn fromTransform(scale: Vec3, q: Quat, position: Vec3) Mat4 {
        const xx, const yy, const zz = .{ q.x * (2 * q.x), q.y * (2 * q.y), q.z * (2 * q.z) };
        const xy, const xz, const yz = .{ q.x * (2 * q.y), q.x * (2 * q.z), q.y * (2 * q.z) };
        const wx, const wy, const wz = .{ q.w * (2 * q.x), q.w * (2 * q.y), q.w * (2 * q.z) };
        return .init(
            Vec4.init(1 - (yy + zz), xy + wz, xz - wy, 0).scale(scale.x),
            Vec4.init(xy - wz, 1 - (xx + zz), yz + wx, 0).scale(scale.y),
            Vec4.init(xz + wy, yz - wx, 1 - (xx + yy), 0).scale(scale.z),
            .init(position.x, position.y, position.z, 1),
        );
    }

    pub fn apply(m: Mat4, v: Vec4) Vec4 {
        const sum = m.x_axis.scale(v.x).add(m.y_axis.scale(v.y));
        return sum.add(m.z_axis.scale(v.z)).add(m.w_axis.scale(v.w));
    }

    pub fn transformPoint(m: Mat4, point: Vec3) Vec3 {
        const moved = m.apply(.init(point.x, point.y, point.z, 1));
        return .init(moved.x, moved.y, moved.z);
    }

    /// The transform `b`, and then `a`.
    pub fn mul(a: Mat4, b: Mat4) Mat4 {
        return .init(a.apply(b.x_axis), a.apply(b.y_axis), a.apply(b.z_axis), a.apply(b.w_axis));
    }

    pub fn transpose(m: Mat4) Mat4 {
        const x, const y, const z, const w = .{ m.x_axis, m.y_axis, m.z_axis, m.w_axis };
        return .init(
            .init(x.x, y.x, z.x, w.x),
            .init(x.y, y.y, z.y, w.y),
            .init(x.z, y.z, z.z, w.z),
            .init(x.w, y.w, z.w, w.w),
        );
    }

    /// The matrix must have an inverse.
    pub fn inverse(m: Mat4) Mat4 {
        const x, const y, const z, const w = .{ m.x_axis, m.y_axis, m.z_axis, m.w_axis };
        const first = across(y, z, w);
        const by = 1 / x.dot(first);
        return transpose(.init(
            first.scale(by),
            across(x, z, w).scale(-by),
            across(x, y, w).scale(by),
            across(x, y, z).scale(-by),
        ));
    }
};

/// The vector at right angles to three others, whose length is their volume.
fn across(a: Vec4, b: Vec4, c: Vec4) Vec4 {
    const xy, const xz = .{ b.x * c.y - b.y * c.x, b.x * c.z - b.z * c.x };
    const xw, const yz = .{ b.x * c.w - b.w * c.x, b.y * c.z - b.z * c.y };
    const yw, const zw = .{ b.y * c.w - b.w * c.y, b.z * c.w - b.w * c.z };
    return .init(
        a.y * zw - a.z * yw + a.w * yz,
        a.z * xw - a.x * zw - a.w * xz,
        a.x * yw - a.y * xw + a.w * xy,
        a.y * xz - a.x * yz - a.z * xy,
    );
}
