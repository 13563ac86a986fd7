/*
 * Maths that gives the same bits in wasm and in a native library, on every machine.
 *
 * `+`, `-`, `*`, `/`, `sqrtf`, `fabsf`, `floorf` and their like are exact everywhere. `sinf` and
 * its kin are not: use `core_Math_sin` and its kin instead.
 */
#pragma once

#include "../towbar.h"

static inline core_Vec2 tb_vec2(float x, float y) {
    const core_Vec2 vector = {x, y};
    return vector;
}

static inline core_Vec2 tb_vec2_add(core_Vec2 a, core_Vec2 b) {
    return tb_vec2(a.x + b.x, a.y + b.y);
}

static inline core_Vec2 tb_vec2_sub(core_Vec2 a, core_Vec2 b) {
    return tb_vec2(a.x - b.x, a.y - b.y);
}

static inline core_Vec2 tb_vec2_scale(core_Vec2 a, float by) {
    return tb_vec2(a.x * by, a.y * by);
}

static inline float tb_vec2_dot(core_Vec2 a, core_Vec2 b) {
    return a.x * b.x + a.y * b.y;
}

static inline float tb_vec2_length(core_Vec2 a) {
    return __builtin_sqrtf(tb_vec2_dot(a, a));
}

/** The same direction, with a length of 1. The vector must not be zero. */
static inline core_Vec2 tb_vec2_normalize(core_Vec2 a) {
    return tb_vec2_scale(a, 1.0f / tb_vec2_length(a));
}

static inline core_Vec2 tb_vec2_lerp(core_Vec2 from, core_Vec2 to, float part) {
    return tb_vec2_add(tb_vec2_scale(from, 1.0f - part), tb_vec2_scale(to, part));
}

static inline core_Vec3 tb_vec3(float x, float y, float z) {
    const core_Vec3 vector = {x, y, z};
    return vector;
}

static inline core_Vec3 tb_vec3_add(core_Vec3 a, core_Vec3 b) {
    return tb_vec3(a.x + b.x, a.y + b.y, a.z + b.z);
}

static inline core_Vec3 tb_vec3_sub(core_Vec3 a, core_Vec3 b) {
    return tb_vec3(a.x - b.x, a.y - b.y, a.z - b.z);
}

static inline core_Vec3 tb_vec3_scale(core_Vec3 a, float by) {
    return tb_vec3(a.x * by, a.y * by, a.z * by);
}

static inline float tb_vec3_dot(core_Vec3 a, core_Vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline float tb_vec3_length(core_Vec3 a) {
    return __builtin_sqrtf(tb_vec3_dot(a, a));
}

/** The same direction, with a length of 1. The vector must not be zero. */
static inline core_Vec3 tb_vec3_normalize(core_Vec3 a) {
    return tb_vec3_scale(a, 1.0f / tb_vec3_length(a));
}

static inline core_Vec3 tb_vec3_lerp(core_Vec3 from, core_Vec3 to, float part) {
    return tb_vec3_add(tb_vec3_scale(from, 1.0f - part), tb_vec3_scale(to, part));
}

static inline core_Vec3 tb_vec3_cross(core_Vec3 a, core_Vec3 b) {
    return tb_vec3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

static inline core_Vec4 tb_vec4(float x, float y, float z, float w) {
    const core_Vec4 vector = {x, y, z, w};
    return vector;
}

static inline core_Vec4 tb_vec4_add(core_Vec4 a, core_Vec4 b) {
    return tb_vec4(a.x + b.x, a.y + b.y, a.z + b.z, a.w + b.w);
}

static inline core_Vec4 tb_vec4_sub(core_Vec4 a, core_Vec4 b) {
    return tb_vec4(a.x - b.x, a.y - b.y, a.z - b.z, a.w - b.w);
}

static inline core_Vec4 tb_vec4_scale(core_Vec4 a, float by) {
    return tb_vec4(a.x * by, a.y * by, a.z * by, a.w * by);
}

static inline float tb_vec4_dot(core_Vec4 a, core_Vec4 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}

static inline float tb_vec4_length(core_Vec4 a) {
    return __builtin_sqrtf(tb_vec4_dot(a, a));
}

/** The same direction, with a length of 1. The vector must not be zero. */
static inline core_Vec4 tb_vec4_normalize(core_Vec4 a) {
    return tb_vec4_scale(a, 1.0f / tb_vec4_length(a));
}

static inline core_Vec4 tb_vec4_lerp(core_Vec4 from, core_Vec4 to, float part) {
    return tb_vec4_add(tb_vec4_scale(from, 1.0f - part), tb_vec4_scale(to, part));
}
