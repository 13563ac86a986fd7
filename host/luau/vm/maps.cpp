// The API's maps keep their order, which a table does not. So such a table has a list of its keys
// beside it.

#include "values.hpp"

namespace towbar {
namespace {

/// Its upvalues are the map, its keys, and how many of those it has given.
int next_entry(lua_State *L) {
    for (int index = lua_tointeger(L, lua_upvalueindex(3)) + 1;; index++) {
        if (lua_rawgeti(L, lua_upvalueindex(2), index) == LUA_TNIL) return 0;
        lua_pushinteger(L, index);
        lua_replace(L, lua_upvalueindex(3));
        lua_pushvalue(L, -1);
        if (lua_rawget(L, lua_upvalueindex(1)) != LUA_TNIL) return 2;
        lua_pop(L, 2);
    }
}

int iterate_in_order(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    lua_settop(L, 1);
    push_keys(L, 1);
    lua_pushinteger(L, 0);
    lua_pushcclosure(L, next_entry, "next", 3);
    return 1;
}

int make_map(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    lua_settop(L, 1);
    lua_newtable(L);
    lua_newtable(L);
    for (int index = 1; lua_rawgeti(L, 1, index) != LUA_TNIL; index++) {
        if (!lua_istable(L, 4))
            raise_error(L, "towbar.map: item %d must be a key and a value", index);
        lua_rawgeti(L, 4, 1);
        lua_pushvalue(L, -1);
        lua_rawseti(L, 3, index);
        lua_rawgeti(L, 4, 2);
        lua_rawset(L, 2);
        lua_pop(L, 1);
    }
    lua_pop(L, 1);
    set_order(L, 2);
    return 1;
}

/// Adds the key on top of the stack to the list and to the set after that, unless it is there. It
/// pops the key.
void add_once(lua_State *L, int list, int &count) {
    lua_pushvalue(L, -1);
    if (lua_rawget(L, list + 1) != LUA_TNIL) return lua_pop(L, 2);
    lua_pop(L, 1);
    lua_pushvalue(L, -1);
    lua_rawseti(L, list, ++count);
    lua_pushboolean(L, true);
    lua_rawset(L, list + 1);
}

/// Pushes a table's keys, sorted if they are all texts or all numbers.
void push_sorted_keys(lua_State *L, int at) {
    lua_newtable(L);
    int count = 0, types = 0;
    for (int next = 0; (next = lua_rawiter(L, at, next)) >= 0;) {
        lua_pop(L, 1);
        types |= 1 << lua_type(L, -1);
        lua_rawseti(L, -2, ++count);
    }
    if (count < 2 || (types != 1 << LUA_TSTRING && types != 1 << LUA_TNUMBER)) return;
    push(L, Kept::Sort);
    lua_pushvalue(L, -2);
    lua_call(L, 1, 0);
}

} // namespace

void set_order(lua_State *L, int at) {
    lua_rawcheckstack(L, 3);
    push(L, Kept::Orders);
    lua_pushvalue(L, at);
    lua_pushvalue(L, -3);
    lua_rawset(L, -3);
    lua_pop(L, 2);
    push(L, Kept::OrderedMeta);
    lua_setmetatable(L, at);
}

bool has_order(lua_State *L, int at) {
    lua_rawcheckstack(L, 2);
    if (!lua_getmetatable(L, at)) return false;
    push(L, Kept::OrderedMeta);
    const bool is_it = lua_rawequal(L, -1, -2);
    lua_pop(L, 2);
    return is_it;
}

void push_keys(lua_State *L, int at) {
    lua_rawcheckstack(L, 8);
    if (!has_order(L, at)) return push_sorted_keys(L, at);
    lua_newtable(L);
    const int list = lua_gettop(L), source = list + 2;
    int count = 0;
    lua_newtable(L);
    for (const bool is_listed : {true, false}) {
        if (is_listed) {
            push(L, Kept::Orders);
            lua_pushvalue(L, at);
            lua_rawget(L, -2);
            lua_replace(L, -2);
        } else {
            push_sorted_keys(L, at);
        }
        for (int index = 1; lua_istable(L, source) && lua_rawgeti(L, source, index); index++) {
            lua_pushvalue(L, -1);
            const bool is_there = lua_rawget(L, at) != LUA_TNIL;
            lua_pop(L, 1);
            is_there ? add_once(L, list, count) : lua_pop(L, 1);
        }
        lua_settop(L, list + 1);
    }
    lua_pop(L, 1);
}

void open_maps(lua_State *L) {
    keep_new_table(L, Kept::Orders, "k");
    lua_createtable(L, 0, 1);
    add_functions(L, {{"__iter", iterate_in_order}});
    lua_setreadonly(L, -1, true);
    keep(L, Kept::OrderedMeta);
    lua_getglobal(L, "table");
    lua_getfield(L, -1, "sort");
    keep(L, Kept::Sort);
    lua_pop(L, 1);
    add_functions(L, {{"map", make_map}});
    push_none(L);
    lua_setfield(L, -2, "none");
}

} // namespace towbar
