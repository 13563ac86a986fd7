// What `library/world.luau` is written in: types that a mod describes itself, and rows of them.

#include "values.hpp"

namespace towbar {
namespace {

const Node &type_at(lua_State *L, int at) {
    luaL_checktype(L, at, LUA_TLIGHTUSERDATA);
    return *static_cast<const Node *>(lua_tolightuserdata(L, at));
}

/// `describe(kind, names, types)`. The number of each part is its place, or in a group no padding.
int describe_type(lua_State *L) {
    static const char *const kNames[] = {"boolean",  "integer", "float", "text",   "vector",
                                         "rotation", "choice",  "list",  "option", "map",
                                         "group",    "variant", nullptr};
    static const Kind kKinds[] = {Kind::Bool,   Kind::Signed, Kind::F32,    Kind::Text,
                                  Kind::Vec3,   Kind::Quat,   Kind::Enum,   Kind::List,
                                  Kind::Option, Kind::Map,    Kind::Record, Kind::Variant};
    const Kind kind = kKinds[luaL_checkoption(L, 1, nullptr, kNames)];
    Node &type = new_node(kind, lua_objlen(L, 2));
    type.number = kind == Kind::Bool ? 1 : kind == Kind::F32 ? 4 : kind == Kind::Signed ? 8 : 0;
    for (uint32_t at = 0; at < type.count; at++) {
        size_t size;
        lua_rawgeti(L, 2, int(at) + 1);
        lua_rawgeti(L, 3, int(at) + 1);
        const char *const name = luaL_checklstring(L, -2, &size);
        type.parts[at].name = lasting_text(name, size);
        type.parts[at].linked = static_cast<const Node *>(lua_tolightuserdata(L, -1));
        type.parts[at].number = kind == Kind::Record ? 0 : at;
        lua_pop(L, 2);
    }
    lua_pushlightuserdata(L, &type);
    return 1;
}

/// The type of a class, by its full name.
int class_named(lua_State *L) {
    lua_pushlightuserdata(L,
                          const_cast<Node *>(&node(member_of(kGlobals, luaL_checkstring(L, 1)))));
    return 1;
}

/// A global by its full name, which no game's API can have taken.
int global_named(lua_State *L) {
    push_member(L, node(member_of(kGlobals, luaL_checkstring(L, 1))));
    return 1;
}

void encode_fields(lua_State *L, int at, const Node &type, const char *name) {
    const Place whole = {nullptr, name};
    scratch.size = 0;
    encode(L, at, type, whole);
}

/// `encode(type, name, fields)`.
int encode_row(lua_State *L) {
    lua_settop(L, 3);
    encode_fields(L, 3, type_at(L, 1), luaL_checkstring(L, 2));
    lua_pushlstring(L, reinterpret_cast<const char *>(scratch.data), scratch.size);
    return 1;
}

Reader row_at(lua_State *L, int at) {
    size_t size;
    const char *const bytes = luaL_checklstring(L, at, &size);
    return {bytes, size};
}

/// `decode(type, row)`.
int decode_row(lua_State *L) {
    Reader row = row_at(L, 2);
    decode(L, row, type_at(L, 1));
    return 1;
}

/// What one phase of one component is at. A mod is never in two.
struct {
    const Node *type;
    const char *name;
    Reader before = {nullptr, 0};
    Writer after;
} phase;

/// It takes the method, the object and perhaps `dt`.
int run_row(lua_State *L) {
    const int given = lua_gettop(L);
    decode(L, phase.before, *phase.type);
    lua_pushvalue(L, 1);
    lua_pushvalue(L, given + 1);
    for (int at = 2; at <= given; at++)
        lua_pushvalue(L, at);
    lua_call(L, given, 0);
    encode_fields(L, given + 1, *phase.type, phase.name);
    phase.after.append(scratch.data, scratch.size);
    return 0;
}

/// `run_rows(type, name, objects, rows, method, dt)`. An object whose method fails keeps its row.
int run_rows(lua_State *L) {
    const bool has_dt = !lua_isnoneornil(L, 6);
    phase.type = &type_at(L, 1), phase.name = luaL_checkstring(L, 2), phase.before = row_at(L, 4);
    phase.after.size = 0;
    lua_settop(L, 6);
    lua_pushcfunction(L, run_row, "row");
    for (int index = 1, count = lua_objlen(L, 3); index <= count; index++) {
        const uint8_t *const row = phase.before.next;
        lua_pushvalue(L, 7);
        lua_pushvalue(L, 5);
        lua_rawgeti(L, 3, index);
        if (has_dt) lua_pushvalue(L, 6);
        if (!call_and_report(L, 2 + has_dt)) phase.after.append(row, phase.before.next - row);
    }
    lua_pushlstring(L, reinterpret_cast<const char *>(phase.after.data), phase.after.size);
    return 1;
}

/// `attempt(function, ...)` logs any error, and returns whether there was none.
int attempt(lua_State *L) {
    lua_pushboolean(L, call_and_report(L, lua_gettop(L) - 1));
    return 1;
}

int load_script(lua_State *L) {
    push_module(L, luaL_checkstring(L, 1));
    return 1;
}

int fail_in_script(lua_State *L) {
    raise_error(L, "%s", luaL_checkstring(L, 1));
}

} // namespace

void push_natives(lua_State *L) {
    lua_newtable(L);
    add_functions(L, {{"describe", describe_type},
                      {"class", class_named},
                      {"global", global_named},
                      {"encode", encode_row},
                      {"decode", decode_row},
                      {"run_rows", run_rows},
                      {"attempt", attempt},
                      {"load", load_script},
                      {"fail", fail_in_script}});
    push(L, Kept::Scripts);
    lua_setfield(L, -2, "saved");
}

} // namespace towbar
