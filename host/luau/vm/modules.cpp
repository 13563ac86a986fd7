// `require`, and loading the files that the host has compiled.

#include "api.hpp"

namespace towbar {
namespace {

constexpr char kLibraryPath[] = "@towbar/world";

/// The longest path in a mod, with room for an ending.
constexpr size_t kPathBytes = 1100;

struct Path {
    char text[kPathBytes];
    size_t size = 0;

    /// Drops the last part. Returns false if there is none.
    bool go_up() {
        if (size == 0) return false;
        while (size > 0 && text[--size] != '/') {
        }
        return true;
    }

    /// Returns false if the way leads out of the mod, or is too long.
    bool follow(const char *way) {
        for (size_t length; *way; way += length + (way[length] != '\0')) {
            length = strcspn(way, "/\\");
            if (length == 2 && strncmp(way, "..", 2) == 0) {
                if (!go_up()) return false;
            } else if (length > 1 || (length == 1 && *way != '.')) {
                if (size + length + 16 > kPathBytes) return false;
                if (size > 0) text[size++] = '/';
                memcpy(text + size, way, length);
                size += length;
            }
        }
        return true;
    }

    bool ends_with(const char *ending) const {
        return size >= strlen(ending) &&
               memcmp(text + size - strlen(ending), ending, strlen(ending)) == 0;
    }

    /// The number of the file that has this path and then an ending, or 0.
    uint32_t file(const char *ending) {
        memcpy(text + size, ending, strlen(ending) + 1);
        return member_of(host::kProgram, text);
    }
};

/// Pushes a file's function.
void push_chunk(lua_State *L, uint32_t file, bool is_own) {
    const char *path;
    const Part contents = push_file(L, file, &path);
    if (contents.has(Flag::Failed)) {
        lua_pushlstring(L, contents.bytes.chars(), contents.bytes.left);
        lua_error(L);
    }
    const char *const name = lua_pushfstring(L, "%c%s", is_own ? '@' : kGlueMark, path);
    // Names are looked up in advance only among the fixed globals, so a script's own may change.
    is_own ? push(L, Kept::Environment) : lua_pushvalue(L, LUA_GLOBALSINDEX);
    if (luau_load(L, name, contents.bytes.chars(), contents.bytes.left, -1) != 0) lua_error(L);
    lua_replace(L, -4);
    lua_pop(L, 2);
}

bool is_running_file(lua_State *L, const void *function) {
    lua_Debug level;
    for (int depth = 0; lua_getinfo(L, depth, "f", &level); depth++) {
        const bool is_it = lua_topointer(L, -1) == function;
        lua_pop(L, 1);
        if (is_it) return true;
    }
    return false;
}

/// A file's entry holds its function until that has returned, and then a list with its result.
void push_returned_by(lua_State *L, uint32_t file, bool is_own) {
    lua_rawcheckstack(L, 8);
    push(L, Kept::Modules);
    const int modules = lua_gettop(L), key = int(file - host::kProgram);
    if (lua_rawgeti(L, modules, key) != LUA_TTABLE) {
        if (lua_isfunction(L, -1) && is_running_file(L, lua_topointer(L, -1))) {
            raise_error(L, "files require each other in a circle");
        }
        lua_createtable(L, 1, 0);
        push_chunk(L, file, is_own);
        lua_pushvalue(L, -1);
        lua_rawseti(L, modules, key);
        if (!is_own) push_natives(L);
        lua_call(L, !is_own, 1);
        lua_rawseti(L, -2, 1);
        lua_pushvalue(L, -1);
        lua_rawseti(L, modules, key);
    }
    lua_rawgeti(L, -1, 1);
    lua_replace(L, modules);
    lua_settop(L, modules);
}

} // namespace

void push_module(lua_State *L, const char *path) {
    const uint32_t file = *path == '@' ? 0 : member_of(host::kProgram, path);
    if (!file) raise_error(L, "this mod has no script `%.200s`", path);
    push_returned_by(L, file, true);
}

void push_library(lua_State *L) {
    const uint32_t file = member_of(host::kProgram, kLibraryPath);
    if (!file) raise_error(L, "this game has no world, and so no components");
    push_returned_by(L, file, false);
}

/// As in Luau's own tools, `init.luau` stands for its folder, and reaches into that with `@self`.
int require(lua_State *L) {
    const char *const typed = luaL_checkstring(L, 1);
    const bool is_within = strncmp(typed, "@self/", 6) == 0;
    if (!is_within && strncmp(typed, "./", 2) != 0 && strncmp(typed, "../", 3) != 0) {
        raise_error(L, "a path for `require` starts with ./ or ../, as in \"./%.200s\"", typed);
    }
    lua_Debug level;
    int depth = 0;
    while (lua_getinfo(L, ++depth, "s", &level) && *level.what == 'C') {
    }
    Path path;
    path.follow(lua_getinfo(L, depth, "s", &level) ? level.source + 1 : "");
    if (path.ends_with("/init.luau") && !is_within) path.go_up();
    path.go_up();
    if (!path.follow(typed + (is_within ? 6 : 0)) || path.size == 0 || *path.text == '@') {
        raise_error(L, "`%.200s` leads out of the mod", typed);
    }
    for (const char *const ending : {".luau", "/init.luau", ""}) {
        if (const uint32_t file = path.file(ending)) return push_returned_by(L, file, true), 1;
    }
    raise_error(L, "this mod has no script `%.200s%s`", path.text,
                path.ends_with(".luau") ? "" : ".luau");
}

} // namespace towbar
