// Rotations and matrices. They are the C SDK's, so they give the bits that every other language
// gets.

#include "values.hpp"

namespace towbar {
namespace {

template <typename T>
T argument(lua_State *L, int at) {
    return *static_cast<const T *>(luaL_checkudatatagged(L, at, kTagOf<T>));
}

template <>
float argument(lua_State *L, int at) {
    return float(luaL_checknumber(L, at));
}

template <>
core_Vec3 argument(lua_State *L, int at) {
    const float *const parts = luaL_checkvector(L, at);
    return {parts[0], parts[1], parts[2]};
}

void push_result(lua_State *L, core_Vec3 vector) {
    lua_pushvector(L, vector.x, vector.y, vector.z);
}

template <typename T>
void push_result(lua_State *L, const T &value) {
    push_maths(L, value);
}

template <typename Result, typename... Params>
int apply(lua_State *L, Result (*function)(Params...)) {
    int at = 0;
    // A list in braces is worked out in order.
    struct Call {
        Result result;
        Call(Result (*run)(Params...), Params... arguments) : result(run(arguments...)) {}
    };
    push_result(L, Call{function, argument<Params>(L, ++at)...}.result);
    return 1;
}

template <auto function>
int bound(lua_State *L) {
    return apply(L, function);
}

template <auto with_own, auto with_vector>
int multiply(lua_State *L) {
    return lua_isvector(L, 2) ? apply(L, with_vector) : apply(L, with_own);
}

template <typename T>
int is_same_maths(lua_State *L) {
    const auto *const one = reinterpret_cast<const float *>(to_maths<T>(L, 1));
    const auto *const other = reinterpret_cast<const float *>(to_maths<T>(L, 2));
    bool is_same = one && other;
    for (size_t at = 0; is_same && at < sizeof(T) / sizeof(float); at++)
        is_same = one[at] == other[at];
    lua_pushboolean(L, is_same);
    return 1;
}

template <typename T>
int describe_maths(lua_State *L) {
    const auto *const parts = static_cast<const float *>(luaL_checkudatatagged(L, 1, kTagOf<T>));
    lua_pushliteral(L, "");
    for (size_t at = 0; at < sizeof(T) / sizeof(float); at++) {
        lua_pushfstring(L, "%s%.9g", at ? ", " : "", parts[at]);
        lua_concat(L, 2);
    }
    return 1;
}

constexpr char kAxes[] = "xyzw";

/// A rotation has the fields `x` to `w`, and a matrix the columns `x_axis` to `w_axis`. Its upvalue
/// has the methods.
template <typename T>
int index_maths(lua_State *L) {
    const auto *const parts = static_cast<const float *>(luaL_checkudatatagged(L, 1, kTagOf<T>));
    const char *const key = luaL_checkstring(L, 2);
    const char *const axis = *key ? strchr(kAxes, *key) : nullptr;
    if (!axis || strcmp(key + 1, kTagOf<T> == kQuat ? "" : "_axis") != 0) {
        lua_rawget(L, lua_upvalueindex(1));
    } else if (kTagOf<T> == kQuat) {
        lua_pushnumber(L, parts[axis - kAxes]);
    } else {
        lua_createtable(L, 0, 4);
        for (int row = 0; row < 4; row++) {
            lua_pushlstring(L, &kAxes[row], 1);
            lua_pushnumber(L, parts[(axis - kAxes) * 4 + row]);
            lua_rawset(L, -3);
        }
    }
    return 1;
}

template <typename T>
void define(lua_State *L, const char *name, T identity, lua_CFunction product,
            std::initializer_list<luaL_Reg> methods, std::initializer_list<luaL_Reg> makers) {
    lua_newtable(L);
    add_functions(
        L, {{"__mul", product}, {"__eq", is_same_maths<T>}, {"__tostring", describe_maths<T>}});
    lua_newtable(L);
    add_functions(L, methods);
    lua_pushcclosure(L, index_maths<T>, "index", 1);
    lua_setfield(L, -2, "__index");
    set_metatable_of(L, kTagOf<T>, name);
    lua_newtable(L);
    add_functions(L, makers);
    push_maths(L, identity);
    lua_setfield(L, -2, "identity");
    lua_setreadonly(L, -1, true);
    lua_setfield(L, -2, name);
}

} // namespace

void open_maths(lua_State *L) {
    define(L, "quat", tb_quat_identity(), multiply<tb_quat_mul, tb_quat_rotate>,
           {{"inverse", bound<tb_quat_inverse>},
            {"normalize", bound<tb_quat_normalize>},
            {"slerp", bound<tb_quat_slerp>}},
           {{"create", bound<tb_quat>}, {"from_axis_angle", bound<tb_quat_from_axis_angle>}});
    define(L, "mat4", tb_mat4_identity(), multiply<tb_mat4_mul, tb_mat4_transform_point>,
           {{"inverse", bound<tb_mat4_inverse>}, {"transpose", bound<tb_mat4_transpose>}},
           {{"from_transform", bound<tb_mat4_from_transform>}});
}

} // namespace towbar
