// Operators for vectors, rotations and matrices. They give the same bits as C's, on every target.
// For `sin` and its kin, use `core::math`: those of <cmath> differ between targets.
#pragma once

#include <bit>

#include "../towbar.hpp"

namespace towbar::core {

// Each pair of types has one layout, which the bindings assert.
#define TB_C(Type, value) std::bit_cast<core_##Type>(value)

#define TB_VECTOR(Vec, prefix)                                                                     \
    inline Vec operator+(Vec a, Vec b) {                                                           \
        return std::bit_cast<Vec>(prefix##_add(TB_C(Vec, a), TB_C(Vec, b)));                       \
    }                                                                                              \
    inline Vec operator-(Vec a, Vec b) {                                                           \
        return std::bit_cast<Vec>(prefix##_sub(TB_C(Vec, a), TB_C(Vec, b)));                       \
    }                                                                                              \
    inline Vec operator*(Vec a, float by) {                                                        \
        return std::bit_cast<Vec>(prefix##_scale(TB_C(Vec, a), by));                               \
    }                                                                                              \
    inline Vec operator*(float by, Vec a) {                                                        \
        return a * by;                                                                             \
    }                                                                                              \
    inline Vec operator-(Vec a) {                                                                  \
        return a * -1.0f;                                                                          \
    }                                                                                              \
    inline Vec &operator+=(Vec &a, Vec b) {                                                        \
        return a = a + b;                                                                          \
    }                                                                                              \
    inline Vec &operator-=(Vec &a, Vec b) {                                                        \
        return a = a - b;                                                                          \
    }                                                                                              \
    inline float dot(Vec a, Vec b) {                                                               \
        return prefix##_dot(TB_C(Vec, a), TB_C(Vec, b));                                           \
    }                                                                                              \
    inline float length(Vec a) {                                                                   \
        return prefix##_length(TB_C(Vec, a));                                                      \
    }                                                                                              \
    inline Vec normalize(Vec a) {                                                                  \
        return std::bit_cast<Vec>(prefix##_normalize(TB_C(Vec, a)));                               \
    }                                                                                              \
    inline Vec lerp(Vec from, Vec to, float part) {                                                \
        return std::bit_cast<Vec>(prefix##_lerp(TB_C(Vec, from), TB_C(Vec, to), part));            \
    }

TB_VECTOR(Vec2, tb_vec2)
TB_VECTOR(Vec3, tb_vec3)
TB_VECTOR(Vec4, tb_vec4)

inline Vec3 cross(Vec3 a, Vec3 b) {
    return std::bit_cast<Vec3>(tb_vec3_cross(TB_C(Vec3, a), TB_C(Vec3, b)));
}

inline constexpr Quat no_rotation{0, 0, 0, 1};

/// The axis must have a length of 1.
inline Quat from_axis_angle(Vec3 axis, float angle) {
    return std::bit_cast<Quat>(tb_quat_from_axis_angle(TB_C(Vec3, axis), angle));
}

inline Quat inverse(Quat q) {
    return std::bit_cast<Quat>(tb_quat_inverse(TB_C(Quat, q)));
}

inline Quat normalize(Quat q) {
    return std::bit_cast<Quat>(tb_quat_normalize(TB_C(Quat, q)));
}

/// The rotation `b`, and then `a`.
inline Quat operator*(Quat a, Quat b) {
    return std::bit_cast<Quat>(tb_quat_mul(TB_C(Quat, a), TB_C(Quat, b)));
}

inline Vec3 operator*(Quat q, Vec3 v) {
    return std::bit_cast<Vec3>(tb_quat_rotate(TB_C(Quat, q), TB_C(Vec3, v)));
}

/// A part of the shorter way from one rotation to another, at an even speed.
inline Quat slerp(Quat from, Quat to, float part) {
    return std::bit_cast<Quat>(tb_quat_slerp(TB_C(Quat, from), TB_C(Quat, to), part));
}

inline constexpr Mat4 identity{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}, {0, 0, 0, 1}};

/// Scales, then rotates, then moves.
inline Mat4 from_transform(Vec3 scale, Quat rotation, Vec3 position) {
    return std::bit_cast<Mat4>(
        tb_mat4_from_transform(TB_C(Vec3, scale), TB_C(Quat, rotation), TB_C(Vec3, position)));
}

/// The transform `b`, and then `a`.
inline Mat4 operator*(const Mat4 &a, const Mat4 &b) {
    return std::bit_cast<Mat4>(tb_mat4_mul(TB_C(Mat4, a), TB_C(Mat4, b)));
}

inline Vec4 operator*(const Mat4 &m, Vec4 v) {
    return std::bit_cast<Vec4>(tb_mat4_apply(TB_C(Mat4, m), TB_C(Vec4, v)));
}

inline Vec3 transform_point(const Mat4 &m, Vec3 point) {
    return std::bit_cast<Vec3>(tb_mat4_transform_point(TB_C(Mat4, m), TB_C(Vec3, point)));
}

inline Mat4 transpose(const Mat4 &m) {
    return std::bit_cast<Mat4>(tb_mat4_transpose(TB_C(Mat4, m)));
}

/// The matrix must have an inverse.
inline Mat4 inverse(const Mat4 &m) {
    return std::bit_cast<Mat4>(tb_mat4_inverse(TB_C(Mat4, m)));
}

#undef TB_VECTOR
#undef TB_C

} // namespace towbar::core
