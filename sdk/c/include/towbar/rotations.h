/* Quaternions and matrices. Angles are in radians, and a rotation has a length of 1. */
#pragma once

#include "vectors.h"

static inline core_Quat tb_quat(float x, float y, float z, float w) {
    const core_Quat rotation = {x, y, z, w};
    return rotation;
}

static inline core_Quat tb_quat_identity(void) {
    return tb_quat(0.0f, 0.0f, 0.0f, 1.0f);
}

static inline core_Vec4 tb_quat_to_vec4(core_Quat q) {
    return tb_vec4(q.x, q.y, q.z, q.w);
}

static inline core_Quat tb_quat_from_vec4(core_Vec4 v) {
    return tb_quat(v.x, v.y, v.z, v.w);
}

/** The axis must have a length of 1. */
static inline core_Quat tb_quat_from_axis_angle(core_Vec3 axis, float angle) {
    const core_Vec3 part = tb_vec3_scale(axis, core_Math_sin(angle * 0.5f));
    return tb_quat(part.x, part.y, part.z, core_Math_cos(angle * 0.5f));
}

static inline core_Quat tb_quat_inverse(core_Quat q) {
    return tb_quat(-q.x, -q.y, -q.z, q.w);
}

static inline core_Quat tb_quat_normalize(core_Quat q) {
    return tb_quat_from_vec4(tb_vec4_normalize(tb_quat_to_vec4(q)));
}

/** The rotation `b`, and then `a`. */
static inline core_Quat tb_quat_mul(core_Quat a, core_Quat b) {
    return tb_quat(a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
                   a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
                   a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w,
                   a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z);
}

static inline core_Vec3 tb_quat_rotate(core_Quat q, core_Vec3 v) {
    const core_Vec3 axis = tb_vec3(q.x, q.y, q.z);
    const core_Vec3 kept = tb_vec3_scale(v, q.w * q.w - tb_vec3_dot(axis, axis));
    const core_Vec3 along = tb_vec3_scale(axis, tb_vec3_dot(v, axis) * 2.0f);
    const core_Vec3 around = tb_vec3_scale(tb_vec3_cross(axis, v), q.w * 2.0f);
    return tb_vec3_add(tb_vec3_add(kept, along), around);
}

/** A part of the shorter way from one rotation to another, at an even speed. */
static inline core_Quat tb_quat_slerp(core_Quat from, core_Quat to, float part) {
    const core_Vec4 start = tb_quat_to_vec4(from);
    const float signed_cosine = tb_vec4_dot(start, tb_quat_to_vec4(to));
    const float sign = signed_cosine < 0.0f ? -1.0f : 1.0f;
    const core_Vec4 end = tb_vec4_scale(tb_quat_to_vec4(to), sign);
    core_Vec4 between = tb_vec4_lerp(start, end, part);
    if (signed_cosine * sign < 0.9999f) {
        const float angle = core_Math_acos(signed_cosine * sign);
        between = tb_vec4_add(tb_vec4_scale(start, core_Math_sin(angle * (1.0f - part))),
                              tb_vec4_scale(end, core_Math_sin(angle * part)));
    }
    return tb_quat_from_vec4(tb_vec4_normalize(between));
}

static inline core_Mat4 tb_mat4(core_Vec4 x, core_Vec4 y, core_Vec4 z, core_Vec4 w) {
    const core_Mat4 matrix = {x, y, z, w};
    return matrix;
}

static inline core_Mat4 tb_mat4_identity(void) {
    return tb_mat4(tb_vec4(1, 0, 0, 0), tb_vec4(0, 1, 0, 0), tb_vec4(0, 0, 1, 0),
                   tb_vec4(0, 0, 0, 1));
}

/** Scales, then rotates, then moves. */
static inline core_Mat4 tb_mat4_from_transform(core_Vec3 scale, core_Quat q, core_Vec3 position) {
    const float xx = q.x * (2 * q.x), yy = q.y * (2 * q.y), zz = q.z * (2 * q.z);
    const float xy = q.x * (2 * q.y), xz = q.x * (2 * q.z), yz = q.y * (2 * q.z);
    const float wx = q.w * (2 * q.x), wy = q.w * (2 * q.y), wz = q.w * (2 * q.z);
    return tb_mat4(tb_vec4_scale(tb_vec4(1 - (yy + zz), xy + wz, xz - wy, 0), scale.x),
                   tb_vec4_scale(tb_vec4(xy - wz, 1 - (xx + zz), yz + wx, 0), scale.y),
                   tb_vec4_scale(tb_vec4(xz + wy, yz - wx, 1 - (xx + yy), 0), scale.z),
                   tb_vec4(position.x, position.y, position.z, 1));
}

static inline core_Vec4 tb_mat4_apply(core_Mat4 m, core_Vec4 v) {
    core_Vec4 sum = tb_vec4_add(tb_vec4_scale(m.x_axis, v.x), tb_vec4_scale(m.y_axis, v.y));
    sum = tb_vec4_add(sum, tb_vec4_scale(m.z_axis, v.z));
    return tb_vec4_add(sum, tb_vec4_scale(m.w_axis, v.w));
}

static inline core_Vec3 tb_mat4_transform_point(core_Mat4 m, core_Vec3 point) {
    const core_Vec4 moved = tb_mat4_apply(m, tb_vec4(point.x, point.y, point.z, 1));
    return tb_vec3(moved.x, moved.y, moved.z);
}

/** The transform `b`, and then `a`. */
static inline core_Mat4 tb_mat4_mul(core_Mat4 a, core_Mat4 b) {
    return tb_mat4(tb_mat4_apply(a, b.x_axis), tb_mat4_apply(a, b.y_axis),
                   tb_mat4_apply(a, b.z_axis), tb_mat4_apply(a, b.w_axis));
}

static inline core_Mat4 tb_mat4_transpose(core_Mat4 m) {
    const core_Vec4 x = m.x_axis, y = m.y_axis, z = m.z_axis, w = m.w_axis;
    return tb_mat4(tb_vec4(x.x, y.x, z.x, w.x), tb_vec4(x.y, y.y, z.y, w.y),
                   tb_vec4(x.z, y.z, z.z, w.z), tb_vec4(x.w, y.w, z.w, w.w));
}

/* The vector at right angles to three others, whose length is their volume. */
static inline core_Vec4 tb_vec4_across_(core_Vec4 a, core_Vec4 b, core_Vec4 c) {
    const float xy = b.x * c.y - b.y * c.x, xz = b.x * c.z - b.z * c.x, xw = b.x * c.w - b.w * c.x;
    const float yz = b.y * c.z - b.z * c.y, yw = b.y * c.w - b.w * c.y, zw = b.z * c.w - b.w * c.z;
    return tb_vec4(a.y * zw - a.z * yw + a.w * yz, a.z * xw - a.x * zw - a.w * xz,
                   a.x * yw - a.y * xw + a.w * xy, a.y * xz - a.x * yz - a.z * xy);
}

/** The matrix must have an inverse. */
static inline core_Mat4 tb_mat4_inverse(core_Mat4 m) {
    const core_Vec4 x = m.x_axis, y = m.y_axis, z = m.z_axis, w = m.w_axis;
    const core_Vec4 first = tb_vec4_across_(y, z, w);
    const float by = 1.0f / tb_vec4_dot(x, first);
    return tb_mat4_transpose(tb_mat4(
        tb_vec4_scale(first, by), tb_vec4_scale(tb_vec4_across_(x, z, w), -by),
        tb_vec4_scale(tb_vec4_across_(x, y, w), by), tb_vec4_scale(tb_vec4_across_(x, y, z), -by)));
}
