// What every part of the VM shares. An error skips C++ destructors, so no part has any.
#pragma once

#include <stdlib.h>
#include <string.h>

#include <initializer_list>

#include "ldo.h"
#include "lstate.h"
#include "lualib.h"

#include "host.hpp"

namespace towbar {

inline lua_State *main_thread, *running_thread;

/// The kinds of userdata.
enum Tag : int { kHandle = 1, kWide, kQuat, kMat4, kSubscription };

/// The values that the VM keeps for itself.
enum class Kept {
    /// A script's globals. Those of Luau and of the API lie behind it, and never change.
    Environment,
    /// Each handle's value by its slot, and each wide integer by its bytes. Both are weak.
    Handles,
    Wides,
    /// The keys of each map that has an order, and the metatable of those maps.
    Orders,
    OrderedMeta,
    RefusalMeta,
    /// By token.
    Callbacks,
    /// The mod's function for each of its hooks.
    Hooks,
    /// What each file has returned, by its node.
    Modules,
    /// The data of objects' scripts, which is saved beside `state`.
    Scripts,
    /// The lasting id of each object that a save has named, until that is found.
    Unfound,
    /// The keys that `state` had before any save was loaded.
    FirstKeys,
    Sort,
    Explain,
    Enter,
    Count,
};

inline int kept_references[size_t(Kept::Count)];

inline void push(lua_State *L, Kept which) {
    lua_getref(L, kept_references[size_t(which)]);
}

/// Takes the value from the top of the stack.
inline void keep(lua_State *L, Kept which) {
    kept_references[size_t(which)] = lua_ref(L, -1);
    lua_pop(L, 1);
}

/// `mode` is a metatable's `__mode`, or null.
inline void keep_new_table(lua_State *L, Kept which, const char *mode = nullptr) {
    lua_newtable(L);
    if (mode) {
        lua_createtable(L, 0, 1);
        lua_pushstring(L, mode);
        lua_setfield(L, -2, "__mode");
        lua_setmetatable(L, -2);
    }
    keep(L, which);
}

/// Adds functions to the table on top of the stack.
inline void add_functions(lua_State *L, std::initializer_list<luaL_Reg> functions) {
    for (const auto &[name, function] : functions) {
        lua_pushcfunction(L, function, name);
        lua_rawsetfield(L, -2, name);
    }
}

/// Makes the table on top of the stack a metatable that no script can reach or change.
inline void seal_metatable(lua_State *L, const char *type) {
    lua_pushstring(L, type);
    lua_setfield(L, -2, "__type");
    lua_pushboolean(L, false);
    lua_setfield(L, -2, "__metatable");
    lua_setreadonly(L, -1, true);
}

/// The same for a kind of userdata. It pops the table.
inline void set_metatable_of(lua_State *L, Tag tag, const char *type) {
    seal_metatable(L, type);
    lua_setuserdatametatable(L, tag);
}

/// A lack of memory is an error that a script can catch.
inline void *reallocate(void *memory, size_t size) {
    void *const moved = realloc(memory, size);
    if (!moved) luaD_throw(main_thread, LUA_ERRMEM);
    return moved;
}

// errors.cpp

/// The start of the name of each file that is Towbar's own, and so in no stack.
constexpr char kGlueMark = '=';

/// Raises an error at the innermost line of the mod's own.
[[noreturn]] LUA_PRINTF_ATTR(2, 3) void raise_error(lua_State *L, const char *format, ...);
/// Raises the refusal that the last call to the host has ended with.
[[noreturn]] void raise_refusal(lua_State *L, uint32_t status);
/// Calls the function below its arguments, and logs any error. Returns whether there was none.
bool call_and_report(lua_State *L, int arguments);
/// Gives the host a thread's stack, for the error or the fault that follows.
void tell_stack(lua_State *L);
void open_errors(lua_State *L);

// The other parts add what they have to the table `towbar`, which is on top of the stack.
void open_handles(lua_State *L);
void open_integers(lua_State *L);
void open_maps(lua_State *L);
void open_maths(lua_State *L);
void open_handlers(lua_State *L);

/// Makes all the globals, and a script's environment.
void open_globals(lua_State *L);

// modules.cpp

/// Pushes what a file of the mod returns. It runs once.
void push_module(lua_State *L, const char *path);
int require(lua_State *L);
/// Pushes the table of the library for the world.
void push_library(lua_State *L);

/// Pushes what that library is written in. It is in rows.cpp.
void push_natives(lua_State *L);

} // namespace towbar
