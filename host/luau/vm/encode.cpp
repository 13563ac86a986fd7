// From a script's values to the encoding. Tables are read raw, so no script runs meanwhile.

#include <math.h>

#include "values.hpp"

namespace towbar {
namespace {

/// The host refuses far less. This ends a table that holds itself.
constexpr int kDeepestValue = 200;

void push_path(lua_State *L, const Place &place, int parts_left = 8) {
    if (!place.outer) return lua_pushstring(L, place.name);
    if (parts_left == 0) return lua_pushliteral(L, "...");
    push_path(L, *place.outer, parts_left - 1);
    const char *const separator = place.outer->outer ? "." : ": ";
    place.name ? lua_pushfstring(L, "%s%s", separator, place.name)
               : lua_pushfstring(L, "[%d]", place.index);
    lua_concat(L, 2);
}

const char *path_of(lua_State *L, const Place &place) {
    lua_rawcheckstack(L, 4);
    push_path(L, place);
    return lua_tostring(L, -1);
}

[[noreturn]] void mismatch(lua_State *L, int at, const Place &place, const char *wanted) {
    const char *found = luaL_typename(L, at);
    lua_rawcheckstack(L, 4);
    if (lua_type(L, at) == LUA_TSTRING)
        found = lua_pushfstring(L, "\"%.40s\"", lua_tostring(L, at));
    if (lua_type(L, at) == LUA_TNUMBER) found = luaL_tolstring(L, at, nullptr);
    const bool is_receiver = place.name && strcmp(place.name, "self") == 0;
    const char *const hint = is_receiver && !to_handle(L, at) ? "; call a method with `:`" : "";
    raise_error(L, "%s must be %s, not %s%s", path_of(L, place), wanted, found, hint);
}

void require_table(lua_State *L, int at, const Place &place, int depth) {
    if (!lua_istable(L, at)) mismatch(L, at, place, "a table");
    if (depth > kDeepestValue)
        raise_error(L, "%s nests too deep, or holds itself", path_of(L, place));
    lua_rawcheckstack(L, 6);
}

uint32_t count_keys(lua_State *L, int at) {
    uint32_t count = 0;
    for (int next = 0; (next = lua_rawiter(L, at, next)) >= 0; count++)
        lua_pop(L, 2);
    return count;
}

/// The part that the text at `at` names, or null.
const Part *part_named(lua_State *L, int at, const Node &type) {
    const char *const text = lua_type(L, at) == LUA_TSTRING ? lua_tostring(L, at) : nullptr;
    for (const Part &part : type) {
        if (part.text() == text) return &part;
    }
    return nullptr;
}

const char *push_names(lua_State *L, const Node &type) {
    lua_rawcheckstack(L, 4);
    lua_pushliteral(L, "one of");
    for (uint32_t at = 0; at < type.count && at < 16; at++) {
        lua_pushfstring(L, "%s \"%s\"", at ? "," : "", type.parts[at].text());
        lua_concat(L, 2);
    }
    return lua_tostring(L, -1);
}

/// For a table that has a key which the type lacks, as after a slip of the keyboard.
[[noreturn]] void unknown_key(lua_State *L, int at, const Node &type, const Place &place) {
    int next = 0;
    while ((next = lua_rawiter(L, at, next)) >= 0 && part_named(L, -2, type))
        lua_pop(L, 2);
    const char *const key = lua_isstring(L, -2) ? lua_tostring(L, -2) : luaL_typename(L, -2);
    raise_error(L, "%s has the key \"%.40s\", which is not %s", path_of(L, place), key,
                push_names(L, type));
}

void encode_integer(lua_State *L, int at, bool is_signed, uint32_t size, const Place &place) {
    Wide integer;
    const uint64_t most = ~0ull >> (64 - 8 * size + is_signed);
    const bool fits =
        to_integer(L, at, integer) &&
        (integer.is_negative ? is_signed && ~integer.bits <= most : integer.bits <= most);
    if (!fits) {
        const char *const kind = is_signed ? "a whole number" : "a whole number from 0 up";
        mismatch(L, at, place, lua_pushfstring(L, "%s that fits %u bits", kind, 8 * size));
    }
    // A short copy is slow, and the rest is written over.
    scratch.put(integer.bits);
    scratch.size -= sizeof integer.bits - size;
}

void encode_bytes(lua_State *L, int at, bool may_be_buffer, const Place &place) {
    size_t size;
    const void *bytes = may_be_buffer ? lua_tobuffer(L, at, &size) : nullptr;
    if (lua_type(L, at) == LUA_TSTRING) bytes = lua_tolstring(L, at, &size);
    if (!bytes) mismatch(L, at, place, may_be_buffer ? "a string or a buffer" : "a string");
    scratch.put_counted(bytes, size);
}

/// What a field that is left out stands for.
void encode_zero(lua_State *L, const Node &type, const Place &place) {
    switch (type.kind) {
    case Kind::Text:
    case Kind::Bytes:
    case Kind::List:
    case Kind::Map:
        return scratch.put<uint32_t>(0);
    case Kind::Option:
        return scratch.append_zeros(type.inner().is_handle() ? 8 : 1);
    case Kind::Any:
        return scratch.put<uint64_t>(0);
    case Kind::Enum:
        return scratch.put<uint32_t>(type.count ? type.parts[0].number : 0);
    case Kind::Quat:
        return scratch.put(tb_quat_identity());
    case Kind::Mat4:
        return scratch.put(tb_mat4_identity());
    case Kind::Array:
        for (uint32_t at = 0; at < type.number; at++)
            encode_zero(L, type.inner(), place);
        return;
    case Kind::Record:
        for (const Part &field : type) {
            encode_zero(L, field.type(), {&place, field.text()});
            scratch.append_zeros(field.number);
        }
        return;
    case Kind::Variant:
        // One of a mod's own fields begins as its first case, as in Rust.
        if (type.own_number == 0 && type.count > 0) {
            scratch.put<uint32_t>(0);
            const size_t start = scratch.begin_sized();
            if (type.parts[0].has_type()) encode_zero(L, type.inner(), place);
            return scratch.end_sized(start);
        }
        [[fallthrough]];
    case Kind::Class:
    case Kind::Resource:
    case Kind::AnyObject:
        raise_error(L, "%s is missing", path_of(L, place));
    default:
        return scratch.append_zeros(size_of(type));
    }
}

void encode_record(lua_State *L, int at, const Node &type, const Place &place, int depth) {
    require_table(L, at, place, depth);
    const int field_at = lua_gettop(L) + 1;
    uint32_t found = 0;
    for (const Part &field : type) {
        const Place within = {&place, field.text()};
        field.push_name(L);
        if (lua_rawget(L, at) == LUA_TNIL) {
            encode_zero(L, field.type(), within);
        } else {
            found++;
            encode(L, field_at, field.type(), within, depth + 1);
        }
        if (field.number) scratch.append_zeros(field.number);
        lua_pop(L, 1);
    }
    if (count_keys(L, at) != found) unknown_key(L, at, type, place);
}

void encode_items(lua_State *L, int at, const Node &item, int count, const Place &place,
                  int depth) {
    const int item_at = lua_gettop(L) + 1;
    for (int index = 1; index <= count; index++) {
        lua_rawgeti(L, at, index);
        encode(L, item_at, item, {&place, nullptr, index}, depth + 1);
        lua_pop(L, 1);
    }
}

void encode_list(lua_State *L, int at, const Node &type, const Place &place, int depth) {
    require_table(L, at, place, depth);
    const int count = lua_objlen(L, at);
    if (count_keys(L, at) != uint32_t(count)) {
        raise_error(L, "%s must be a list, with no other keys and no gaps", path_of(L, place));
    }
    if (type.kind != Kind::Array) {
        scratch.put<uint32_t>(count);
    } else if (uint32_t(count) != type.number) {
        raise_error(L, "%s must have %u items, not %d", path_of(L, place), type.number, count);
    }
    encode_items(L, at, type.inner(), count, place, depth);
}

void encode_map(lua_State *L, int at, const Node &key, const Node &value, const Place &place,
                int depth) {
    require_table(L, at, place, depth);
    push_keys(L, at);
    const int keys = lua_gettop(L), count = lua_objlen(L, keys);
    scratch.put<uint32_t>(count);
    for (int index = 1; index <= count; index++) {
        const bool is_text = lua_rawgeti(L, keys, index) == LUA_TSTRING;
        encode(L, keys + 1, key, {&place, "(a key)"}, depth + 1);
        lua_pushvalue(L, -1);
        lua_rawget(L, at);
        encode(L, keys + 2, value, {&place, is_text ? lua_tostring(L, -2) : "(a value)"},
               depth + 1);
        lua_pop(L, 2);
    }
    lua_pop(L, 1);
}

void encode_option(lua_State *L, int at, const Node &inner, const Place &place, int depth) {
    if (inner.kind == Kind::Any ? lua_isnil(L, at) : is_absent(L, at)) {
        return scratch.append_zeros(inner.is_handle() ? 8 : 1);
    }
    if (!inner.is_handle()) scratch.put<uint8_t>(1);
    if (inner.kind != Kind::Option) return encode(L, at, inner, place, depth + 1);
    require_table(L, at, place, depth);
    encode_items(L, at, inner, 1, place, depth);
}

void encode_variant(lua_State *L, int at, const Node &type, const Place &place, int depth) {
    lua_rawcheckstack(L, 3);
    const int kind = lua_gettop(L) + 1, value = kind + 1;
    // A case that holds nothing may be given by its name alone.
    lua_istable(L, at) ? (void)lua_rawgetfield(L, at, "kind") : lua_pushvalue(L, at);
    lua_istable(L, at) ? (void)lua_rawgetfield(L, at, "value") : lua_pushnil(L);
    if (const Part *const chosen = part_named(L, kind, type)) {
        scratch.put<uint32_t>(chosen->number);
        const size_t start = scratch.begin_sized();
        if (chosen->has_type()) encode(L, value, chosen->type(), {&place, "value"}, depth + 1);
        scratch.end_sized(start);
    } else if (lua_istable(L, at) && lua_rawgetfield(L, at, "tag") == LUA_TNUMBER) {
        encode_integer(L, value + 1, false, 4, {&place, "tag"});
        encode_bytes(L, value, true, {&place, "value"});
    } else {
        mismatch(L, kind, {&place, "kind"}, push_names(L, type));
    }
    lua_settop(L, kind - 1);
}

void encode_flags(lua_State *L, int at, const Node &type, const Place &place, int depth) {
    if (!lua_istable(L, at)) return encode_integer(L, at, false, type.number, place);
    require_table(L, at, place, depth);
    uint64_t bits = 0;
    for (int next = 0; (next = lua_rawiter(L, at, next)) >= 0; lua_pop(L, 2)) {
        Wide unnamed;
        if (const Part *const flag = part_named(L, -2, type)) {
            bits |= lua_toboolean(L, -1) ? flag->number : 0;
        } else if (lua_type(L, -2) == LUA_TNUMBER && to_integer(L, -1, unnamed)) {
            bits |= unnamed.bits;
        } else {
            unknown_key(L, at, type, place);
        }
    }
    scratch.append(&bits, type.number);
}

void encode_handle(lua_State *L, int at, const Node &type, const Place &place) {
    const Handle *const handle = to_handle(L, at);
    const bool is_any = type.kind == Kind::AnyObject;
    if (!handle || (is_any ? handle->top->kind == Kind::Resource : handle->top != &type.inner())) {
        mismatch(L, at, place, is_any ? "an object" : lua_pushfstring(L, "of type %s", type.name));
    }
    scratch.put(handle->value);
}

/// The tags of `any`.
enum AnyCase : uint32_t {
    kNothing,
    kBoolean,
    kInteger,
    kFloat,
    kText,
    kBytes,
    kObject,
    kList,
    kMap
};

AnyCase encode_payload(lua_State *L, int at, const Node &any, const Place &place, int depth) {
    Wide integer;
    if (is_absent(L, at)) return kNothing;
    // A number with no fraction is an integer, unless it is too large to have had one.
    const bool is_huge = lua_type(L, at) == LUA_TNUMBER && fabs(lua_tonumber(L, at)) > 0x1p53;
    if (!is_huge && to_integer(L, at, integer))
        return encode_integer(L, at, true, 8, place), kInteger;
    switch (lua_type(L, at)) {
    case LUA_TBOOLEAN:
        return scratch.put<uint8_t>(lua_toboolean(L, at)), kBoolean;
    case LUA_TNUMBER:
        return scratch.put(lua_tonumber(L, at)), kFloat;
    case LUA_TSTRING:
        return encode_bytes(L, at, false, place), kText;
    case LUA_TBUFFER:
        return encode_bytes(L, at, true, place), kBytes;
    case LUA_TVECTOR:
        scratch.put<uint32_t>(3);
        for (int axis = 0; axis < 3; axis++) {
            scratch.put(kFloat);
            scratch.put<uint32_t>(sizeof(double));
            scratch.put<double>(lua_tovector(L, at)[axis]);
        }
        return kList;
    case LUA_TTABLE:
        require_table(L, at, place, depth);
        if (const int count = lua_objlen(L, at);
            !has_order(L, at) && count_keys(L, at) == uint32_t(count)) {
            scratch.put<uint32_t>(count);
            return encode_items(L, at, any, count, place, depth), kList;
        }
        return encode_map(L, at, any, any, place, depth), kMap;
    default:
        if (!to_handle(L, at)) mismatch(L, at, place, "plain data or an object");
        return encode_handle(L, at, any.inner(), place), kObject;
    }
}

template <typename T>
void encode_maths(lua_State *L, int at, const Place &place, const char *wanted) {
    const T *const value = to_maths<T>(L, at);
    if (!value) mismatch(L, at, place, wanted);
    scratch.put(*value);
}

/// All but the most common types, so that `encode` stays small.
__attribute__((noinline)) void encode_other(lua_State *L, int at, const Node &type,
                                            const Place &place, int depth) {
    switch (type.kind) {
    case Kind::Unsigned:
    case Kind::Signed:
        return encode_integer(L, at, type.kind == Kind::Signed, type.number, place);
    case Kind::Text:
    case Kind::Bytes:
        return encode_bytes(L, at, type.kind == Kind::Bytes, place);
    case Kind::List:
    case Kind::Array:
    case Kind::Slice:
        return encode_list(L, at, type, place, depth);
    case Kind::Option:
        return encode_option(L, at, type.inner(), place, depth);
    case Kind::Map:
        return encode_map(L, at, type.inner(), type.parts[1].type(), place, depth);
    case Kind::Record:
        return encode_record(L, at, type, place, depth);
    case Kind::Variant:
        return encode_variant(L, at, type, place, depth);
    case Kind::Enum:
        if (lua_type(L, at) == LUA_TNUMBER) return encode_integer(L, at, true, 4, place);
        if (const Part *const member = part_named(L, at, type)) {
            return scratch.put<uint32_t>(member->number);
        }
        mismatch(L, at, place, push_names(L, type));
    case Kind::Flags:
        return encode_flags(L, at, type, place, depth);
    case Kind::Any: {
        const size_t tag_at = scratch.begin_sized() - sizeof(AnyCase),
                     start = scratch.begin_sized();
        const AnyCase tag = encode_payload(L, at, type, place, depth);
        memcpy(scratch.data + tag_at, &tag, sizeof tag);
        return scratch.end_sized(start);
    }
    case Kind::Quat:
        return encode_maths<core_Quat>(L, at, place, "a rotation from `towbar.quat`");
    case Kind::Mat4:
        return encode_maths<core_Mat4>(L, at, place, "a matrix from `towbar.mat4`");
    default:
        return encode_handle(L, at, type, place);
    }
}

} // namespace

void encode(lua_State *L, int at, const Node &type, const Place &place, int depth) {
    const TValue *const value = L->base + at - 1;
    switch (type.kind) {
    case Kind::Bool:
        if (!ttisboolean(value)) mismatch(L, at, place, "true or false");
        return scratch.put<uint8_t>(bvalue(value));
    case Kind::F32:
    case Kind::F64:
        if (!ttisnumber(value)) mismatch(L, at, place, "a number");
        return type.kind == Kind::F32 ? scratch.put(float(nvalue(value)))
                                      : scratch.put(nvalue(value));
    case Kind::Vec2:
    case Kind::Vec3:
        if (!ttisvector(value)) mismatch(L, at, place, "a vector");
        scratch.append(vvalue(value), sizeof(core_Vec3));
        scratch.size -= type.kind == Kind::Vec2 ? sizeof(float) : 0;
        return;
    default:
        return encode_other(L, at, type, place, depth);
    }
}

uint32_t size_of(const Node &type) {
    switch (type.kind) {
    case Kind::Enum:
        return sizeof(int32_t);
    case Kind::Vec2:
        return sizeof(core_Vec2);
    case Kind::Vec3:
        return sizeof(core_Vec3);
    case Kind::Quat:
        return sizeof(core_Quat);
    case Kind::Mat4:
        return sizeof(core_Mat4);
    case Kind::Array:
        return type.number * size_of(type.inner());
    default:
        return type.number;
    }
}

} // namespace towbar
