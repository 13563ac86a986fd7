// Errors, refusals and stacks. Each names only the mod's own files.

#include <stdio.h>

#include "api.hpp"

namespace towbar {
namespace {

/// A stack that has overflowed has thousands of levels, and a report shows few.
constexpr int kLevelsSearched = 64;

bool is_own(const lua_Debug &level) {
    return *level.what != 'C' && *level.source != kGlueMark;
}

/// Pushes the file and the line that are running. It is empty if none of the mod's is.
const char *push_place(lua_State *L) {
    lua_Debug level;
    lua_rawcheckstack(L, 4);
    for (int depth = 0; depth < kLevelsSearched && lua_getinfo(L, depth, "sl", &level); depth++) {
        if (is_own(level)) return lua_pushfstring(L, "%s:%d", level.source + 1, level.currentline);
    }
    return lua_pushfstring(L, "%s", "");
}

bool is_refusal(lua_State *L, int at) {
    if (!lua_getmetatable(L, at)) return false;
    push(L, Kept::RefusalMeta);
    const bool is_it = lua_rawequal(L, -1, -2);
    lua_pop(L, 2);
    return is_it;
}

int describe_refusal(lua_State *L) {
    lua_getfield(L, 1, "place");
    lua_pushliteral(L, ": ");
    lua_getfield(L, 1, "message");
    lua_concat(L, 3);
    return 1;
}

/// So that `"it failed: " .. problem` works for any error.
int join_with_refusal(lua_State *L) {
    luaL_tolstring(L, 1, nullptr);
    luaL_tolstring(L, 2, nullptr);
    lua_concat(L, 2);
    return 1;
}

/// Runs where an error is raised, while its stack is still there. It returns the error as text.
int explain(lua_State *L) {
    lua_settop(L, 1);
    // The stack has its place, and the rest then reads as in any other language.
    if (is_refusal(L, 1)) lua_getfield(L, 1, "message");
    luaL_tolstring(L, -1, nullptr);
    tell_stack(L);
    return 1;
}

} // namespace

void raise_error(lua_State *L, const char *format, ...) {
    const bool has_place = *push_place(L);
    lua_pushstring(L, has_place ? ": " : "");
    va_list arguments;
    va_start(arguments, format);
    lua_pushvfstring(L, format, arguments);
    va_end(arguments);
    lua_concat(L, 3);
    lua_error(L);
}

void raise_refusal(lua_State *L, uint32_t status) {
    static const char *const kKinds[] = {
        "failed",     "failed",           "dead_handle",
        "wrong_type", "wrong_side",       "missing_capability",
        "quota",      "invalid_argument", "not_found",
        "wrong_time",
    };
    tb_buffer small;
    core_Abi_error_message_import_(small.bytes, sizeof small.bytes, &small.size);
    lua_rawcheckstack(L, 4);
    const uint32_t size = small.size;
    const Reader message =
        size <= sizeof small.bytes ? Reader(small.bytes, size) : take(L, size, small);
    lua_createtable(L, 0, 3);
    lua_pushlstring(L, message.chars(), size);
    lua_setfield(L, -2, "message");
    lua_pushstring(L, kKinds[status <= TB_WRONG_TIME ? status : TB_FAILED]);
    lua_setfield(L, -2, "kind");
    push_place(L);
    lua_setfield(L, -2, "place");
    push(L, Kept::RefusalMeta);
    lua_setmetatable(L, -2);
    lua_error(L);
}

/// It allocates nothing, since it also runs after a fault.
void tell_stack(lua_State *L) {
    lua_Debug level;
    for (int depth = 0; depth < kLevelsSearched && lua_getinfo(L, depth, "sln", &level); depth++) {
        if (!is_own(level)) continue;
        char text[512];
        const char *const unnamed = level.linedefined == 1 ? "the file itself" : "a function";
        (void)snprintf(text, sizeof text, "%s (%s:%d)", level.name ? level.name : unnamed,
                       level.source + 1, level.currentline);
        host::frame(text, strlen(text));
    }
}

bool call_and_report(lua_State *L, int arguments) {
    const int handler = lua_gettop(L) - arguments;
    push(L, Kept::Explain);
    lua_insert(L, handler);
    const int status = lua_pcall(L, arguments, 0, handler);
    if (status != LUA_OK) {
        size_t size = 0;
        const char *const message = lua_tolstring(L, -1, &size);
        core_Abi_hook_failed({message, size});
    }
    lua_settop(L, handler - 1);
    // The collector goes by what has been allocated, and does not know of the limit.
    if (status == LUA_ERRMEM) lua_gc(L, LUA_GCCOLLECT, 0);
    return status == LUA_OK;
}

void open_errors(lua_State *L) {
    lua_pushcfunction(L, explain, "explain");
    keep(L, Kept::Explain);
    lua_newtable(L);
    add_functions(L, {{"__tostring", describe_refusal}, {"__concat", join_with_refusal}});
    lua_setreadonly(L, -1, true);
    keep(L, Kept::RefusalMeta);
}

} // namespace towbar
