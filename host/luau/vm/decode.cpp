// From the encoding to a script's values.

#include "values.hpp"

namespace towbar {
namespace {

uint64_t read_bits(Reader &input, uint32_t size) {
    switch (size) {
    case 1:
        return input.get<uint8_t>();
    case 2:
        return input.get<uint16_t>();
    case 4:
        return input.get<uint32_t>();
    default:
        return input.get<uint64_t>();
    }
}

void decode_signed(lua_State *L, Reader &input, uint32_t size) {
    const uint32_t unused = 64 - 8 * size;
    const int64_t value = int64_t(read_bits(input, size) << unused) >> unused;
    push_integer(L, {uint64_t(value), value < 0});
}

void decode_text(lua_State *L, Reader &input) {
    const Reader text = input.counted();
    lua_pushlstring(L, text.chars(), text.left);
}

/// For a list or a map, which cannot hold nil.
void decode_held(lua_State *L, Reader &input, const Node &type, bool lent) {
    decode(L, input, type, lent);
    if (!lua_isnil(L, -1)) return;
    lua_pop(L, 1);
    push_none(L);
}

void decode_map(lua_State *L, Reader &input, const Node &key, const Node &value, bool lent) {
    const auto count = input.get<int>();
    lua_rawcheckstack(L, 5);
    lua_createtable(L, 0, count);
    lua_createtable(L, count, 0);
    for (int index = 1; index <= count; index++) {
        decode_held(L, input, key, lent);
        lua_pushvalue(L, -1);
        lua_rawseti(L, -3, index);
        decode_held(L, input, value, lent);
        lua_rawset(L, -4);
    }
    set_order(L, lua_gettop(L) - 1);
}

void decode_option(lua_State *L, Reader &input, const Node &inner, bool lent) {
    if (inner.is_handle()) {
        const auto handle = input.get<uint64_t>();
        return handle ? push_handle(L, handle, inner, lent) : lua_pushnil(L);
    }
    if (!input.get<uint8_t>()) return lua_pushnil(L);
    if (inner.kind != Kind::Option) return decode_held(L, input, inner, lent);
    lua_rawcheckstack(L, 2);
    lua_createtable(L, 1, 0);
    decode(L, input, inner, lent);
    lua_rawseti(L, -2, 1);
}

void decode_record(lua_State *L, Reader &input, const Node &type, bool lent) {
    lua_rawcheckstack(L, 3);
    lua_createtable(L, 0, int(type.count));
    for (const Part &field : type) {
        field.push_name(L);
        decode(L, input, field.type(), lent);
        lua_rawset(L, -3);
        input.skip(field.number);
    }
}

const Part *part_numbered(const Node &type, uint32_t number) {
    for (const Part &part : type) {
        if (part.number == number) return &part;
    }
    return nullptr;
}

void decode_variant(lua_State *L, Reader &input, const Node &type, bool lent) {
    const auto tag = input.get<uint32_t>();
    Reader payload = input.counted();
    const Part *const chosen = part_numbered(type, tag);
    lua_rawcheckstack(L, 2);
    lua_createtable(L, 0, 2);
    chosen ? chosen->push_name(L) : lua_pushliteral(L, "unknown");
    lua_rawsetfield(L, -2, "kind");
    if (!chosen) {
        // It is of a later version of another mod's API, and can be given back as it is.
        lua_pushunsigned(L, tag);
        lua_rawsetfield(L, -2, "tag");
        lua_pushlstring(L, payload.chars(), payload.left);
    } else if (chosen->has_type()) {
        decode(L, payload, chosen->type(), lent);
    } else {
        return;
    }
    lua_rawsetfield(L, -2, "value");
}

void decode_flags(lua_State *L, Reader &input, const Node &type) {
    const uint64_t bits = read_bits(input, type.number);
    uint64_t unnamed = bits;
    lua_rawcheckstack(L, 3);
    lua_newtable(L);
    for (const Part &flag : type) {
        if (!flag.number || (bits & flag.number) != flag.number) continue;
        unnamed &= ~flag.number;
        flag.push_name(L);
        lua_pushboolean(L, true);
        lua_rawset(L, -3);
    }
    if (!unnamed) return;
    push_integer(L, {unnamed, false});
    lua_rawseti(L, -2, 1);
}

/// Its tags are in the order of its cases in `core.idl`.
void decode_any(lua_State *L, Reader &input, const Node &any, bool lent) {
    const auto tag = input.get<uint32_t>();
    Reader payload = input.counted();
    switch (tag) {
    case 1:
        return lua_pushboolean(L, payload.get<uint8_t>());
    case 2:
        return decode_signed(L, payload, sizeof(int64_t));
    case 3:
        return lua_pushnumber(L, payload.get<double>());
    case 4:
        return decode_text(L, payload);
    case 5: {
        const Reader bytes = payload.counted();
        memcpy(lua_newbuffer(L, bytes.left), bytes.next, bytes.left);
        return;
    }
    case 6:
        return decode(L, payload, any.inner(), lent);
    case 7:
        return decode_items(L, payload, any, payload.get<uint32_t>(), lent);
    case 8:
        return decode_map(L, payload, any, any, lent);
    default:
        return lua_pushnil(L);
    }
}

/// All but the most common types, so that `decode` stays small.
__attribute__((noinline)) void decode_other(lua_State *L, Reader &input, const Node &type,
                                            bool lent) {
    switch (type.kind) {
    case Kind::Unsigned:
        return push_integer(L, {read_bits(input, type.number), false});
    case Kind::Signed:
        return decode_signed(L, input, type.number);
    case Kind::F64:
        return lua_pushnumber(L, input.get<double>());
    case Kind::Text:
    case Kind::Bytes:
        return decode_text(L, input);
    case Kind::List:
        return decode_items(L, input, type.inner(), input.get<uint32_t>(), lent);
    case Kind::Array:
        return decode_items(L, input, type.inner(), type.number, lent);
    case Kind::Option:
        return decode_option(L, input, type.inner(), lent);
    case Kind::Map:
        return decode_map(L, input, type.inner(), type.parts[1].type(), lent);
    case Kind::Variant:
        return decode_variant(L, input, type, lent);
    case Kind::Enum: {
        const auto number = input.get<int32_t>();
        const Part *const member = part_numbered(type, number);
        return member ? member->push_name(L) : lua_pushinteger(L, number);
    }
    case Kind::Flags:
        return decode_flags(L, input, type);
    case Kind::Any:
        return decode_any(L, input, type, lent);
    case Kind::Vec2: {
        const auto [x, y] = input.get<core_Vec2>();
        return lua_pushvector(L, x, y, 0);
    }
    case Kind::Quat:
        return push_maths(L, input.get<core_Quat>());
    default:
        return push_maths(L, input.get<core_Mat4>());
    }
}

} // namespace

void decode(lua_State *L, Reader &input, const Node &type, bool lent) {
    switch (type.kind) {
    case Kind::Bool:
        return lua_pushboolean(L, input.get<uint8_t>());
    case Kind::F32:
        return lua_pushnumber(L, input.get<float>());
    case Kind::Vec3: {
        const auto [x, y, z] = input.get<core_Vec3>();
        return lua_pushvector(L, x, y, z);
    }
    case Kind::Record:
        return decode_record(L, input, type, lent);
    case Kind::Class:
    case Kind::Resource:
    case Kind::AnyObject:
        return push_handle(L, input.get<uint64_t>(), type, lent);
    default:
        return decode_other(L, input, type, lent);
    }
}

void decode_items(lua_State *L, Reader &input, const Node &item, uint32_t count, bool lent) {
    lua_rawcheckstack(L, 2);
    lua_createtable(L, int(count), 0);
    for (uint32_t index = 1; index <= count; index++) {
        decode_held(L, input, item, lent);
        lua_rawseti(L, -2, int(index));
    }
}

} // namespace towbar
