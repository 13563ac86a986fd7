// The format of `state` in a save. `docs/formats.md` describes it.
#pragma once

#include "values.hpp"

namespace towbar {

enum class Saved : uint8_t {
    /// In place of a key: the table has no more entries.
    End,
    /// In place of a key: one more than the last such, from 1.
    NextIndex,
    False,
    True,
    Number,
    Text,
    Vector,
    None,
    Integer,
    Rotation,
    Matrix,
    /// The next three each take the next number.
    Table,
    Buffer,
    Object,
    /// One of those that has been written before, by its number.
    Again,
};

/// The first tables, by their numbers. The last has the keys that `state` had at first and has lost
/// since.
enum { kStateTable = 1, kScriptsTable, kLostKeysTable };

/// Pushes the global `state`.
inline int push_state(lua_State *L) {
    push(L, Kept::Environment);
    const int type = lua_rawgetfield(L, -1, "state");
    lua_replace(L, -2);
    return type;
}

/// Calls a function of the API with the value on top of the stack, and leaves its result there, or
/// nil if it fails.
inline void try_call(lua_State *L, const Node &function) {
    push_member(L, function);
    lua_insert(L, -2);
    if (lua_pcall(L, 1, 1, 0) == LUA_OK) return;
    lua_pop(L, 1);
    lua_pushnil(L);
}

} // namespace towbar
