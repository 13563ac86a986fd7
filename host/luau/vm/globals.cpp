// The globals. Luau's own library is whole, but its time and its chance are the game's.

#include <math.h>

#include "values.hpp"

// The collector paces itself by this, and must do the same in every run.
double lua_clock() {
    return 0;
}

int luaopen_os(lua_State *L) {
    const luaL_Reg functions[] = {
        {"clock", [](lua_State *L) { return lua_pushnumber(L, core_Time_seconds()), 1; }},
        {"time", [](lua_State *L) { return lua_pushnumber(L, floor(core_Time_seconds())), 1; }},
        {nullptr, nullptr},
    };
    luaL_register(L, LUA_OSLIBNAME, functions);
    return 1;
}

namespace towbar {
namespace {

/// Luau's own `math.random` and `math.randomseed`.
lua_CFunction seeded_random, give_seed;
bool has_own_seed;

int print_to_log(lua_State *L) {
    const int count = lua_gettop(L);
    lua_pushliteral(L, "");
    for (int at = 1; at <= count; at++) {
        lua_pushstring(L, at > 1 ? " " : "");
        luaL_tolstring(L, at, nullptr);
        lua_concat(L, 3);
    }
    size_t size;
    const char *const line = lua_tolstring(L, -1, &size);
    core_Log_info({line, size});
    return 0;
}

/// The host's numbers are saved with the game, so a load goes on as the game would have.
int draw_random(lua_State *L) {
    const int count = lua_gettop(L);
    if (has_own_seed || count > 2) return seeded_random(L);
    const int64_t least = count == 2 ? luaL_checkinteger(L, 1) : 1;
    const int64_t most = count > 0 ? luaL_checkinteger(L, count) : 1;
    luaL_argcheck(L, least <= most, count, "interval is empty");
    const double unit = double(core_Random_bits() >> 11) * 0x1p-53;
    lua_pushnumber(L, count == 0 ? unit : double(least) + floor(unit * double(most - least + 1)));
    return 1;
}

int seed_random(lua_State *L) {
    has_own_seed = true;
    return give_seed(L);
}

void redirect_random(lua_State *L) {
    lua_getglobal(L, "math");
    lua_getfield(L, -1, "random");
    lua_getfield(L, -2, "randomseed");
    seeded_random = lua_tocfunction(L, -2), give_seed = lua_tocfunction(L, -1);
    lua_pop(L, 2);
    add_functions(L, {{"random", draw_random}, {"randomseed", seed_random}});
    lua_pop(L, 1);
}

/// Calls the function of the library whose name is its upvalue. That is loaded only if it is used.
int call_library(lua_State *L) {
    push_library(L);
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_rawget(L, -2);
    lua_insert(L, 1);
    lua_pop(L, 1);
    lua_call(L, lua_gettop(L) - 1, 1);
    return 1;
}

void open_towbar(lua_State *L) {
    lua_newtable(L);
    for (const auto open : {open_handles, open_integers, open_maps, open_maths, open_handlers})
        open(L);
    for (const char *const name : {"component", "asset"}) {
        lua_pushstring(L, name);
        lua_pushcclosure(L, call_library, name, 1);
        lua_setfield(L, -2, name);
    }
    lua_setglobal(L, "towbar");
}

/// Code takes it that the fixed globals are what they were as it loaded, until a script hides one.
int add_global(lua_State *L) {
    lua_pushvalue(L, 2);
    if (lua_gettable(L, LUA_GLOBALSINDEX) != LUA_TNIL) lua_setsafeenv(L, 1, false);
    lua_settop(L, 3);
    lua_rawset(L, 1);
    return 0;
}

void make_environment(lua_State *L) {
    lua_newtable(L);
    lua_newtable(L);
    lua_setfield(L, -2, "state");
    lua_pushvalue(L, -1);
    lua_setglobal(L, "_G");
    lua_newtable(L);
    lua_pushvalue(L, LUA_GLOBALSINDEX);
    lua_setfield(L, -2, "__index");
    add_functions(L, {{"__newindex", add_global}});
    lua_setreadonly(L, -1, true);
    lua_setmetatable(L, -2);
    lua_setsafeenv(L, -1, true);
    keep(L, Kept::Environment);
}

} // namespace

void open_globals(lua_State *L) {
    luaL_openlibs(L);
    open_errors(L);
    redirect_random(L);
    open_towbar(L);
    make_environment(L);
    lua_pushvalue(L, LUA_GLOBALSINDEX);
    add_functions(L, {{"print", print_to_log}, {"require", require}});
    // Its number is all that is needed of it, and there is no host yet.
    Node &scope = new_node(Kind::Program, 0);
    scope.own_number = kGlobals;
    look_up_in(L, scope);
    luaL_sandbox(L);
    // That has frozen every table among the globals, `_G` too.
    push(L, Kept::Environment);
    lua_setreadonly(L, -1, false);
    lua_pop(L, 2);
}

} // namespace towbar
