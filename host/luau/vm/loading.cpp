// Reads `state` back. The saved keys replace those that the mod has set as it started, and a key
// that the saved version did not know keeps its new default.

#include "saved.hpp"

namespace towbar {
namespace {

struct Loader {
    lua_State *L;
    Reader &input;
    /// A table on the stack, with each shared value by its number.
    int values;
    int count = 0;

    [[noreturn]] void refuse() { raise_error(L, "its saved `state` is damaged"); }

    /// Gives the value on top of the stack the next number.
    void remember() {
        lua_pushvalue(L, -1);
        lua_rawseti(L, values, ++count);
    }

    /// The world is not there yet, so the object is as one that is gone until that is.
    void read_object() {
        const Reader name = input.counted();
        const uint32_t top = host::member(kGlobals, name.chars(), name.left);
        if (!top || !node(top).role("with_id")) {
            raise_error(L, "its saved `state` has a %.*s, which this game cannot find again",
                        int(name.left), name.chars());
        }
        push_new_handle(L, kDeadHandle, node(top));
        remember();
        const auto tag = input.get<Saved>();
        if (tag == Saved::False) return;
        if (tag != Saved::Number && tag != Saved::Text && tag != Saved::Integer) refuse();
        push(L, Kept::Unfound);
        lua_pushvalue(L, -2);
        read(tag);
        lua_rawset(L, -3);
        lua_pop(L, 1);
    }

    void read(Saved tag) {
        switch (tag) {
        case Saved::False:
        case Saved::True:
            return lua_pushboolean(L, tag == Saved::True);
        case Saved::Number:
            return lua_pushnumber(L, input.get<double>());
        case Saved::Text: {
            const Reader text = input.counted();
            return lua_pushlstring(L, text.chars(), text.left);
        }
        case Saved::Vector: {
            const auto [x, y, z] = input.get<core_Vec3>();
            return lua_pushvector(L, x, y, z);
        }
        case Saved::None:
            return push_none(L);
        case Saved::Integer:
            return push_integer(L, {input.get<uint64_t>(), input.get<uint8_t>() != 0});
        case Saved::Rotation:
            return push_maths(L, input.get<core_Quat>());
        case Saved::Matrix:
            return push_maths(L, input.get<core_Mat4>());
        case Saved::Table:
            return lua_newtable(L), remember();
        case Saved::Buffer: {
            const Reader bytes = input.counted();
            memcpy(lua_newbuffer(L, bytes.left), bytes.next, bytes.left);
            return remember();
        }
        case Saved::Object:
            return read_object();
        case Saved::Again:
            if (lua_rawgeti(L, values, input.get<int>()) == LUA_TNIL) refuse();
            return;
        default:
            refuse();
        }
    }

    /// Into the table on top of the stack.
    void read_entries() {
        const int table = lua_gettop(L);
        const bool is_ordered = input.get<uint8_t>();
        if (is_ordered) lua_newtable(L);
        int last_index = 0, entries = 0;
        for (Saved tag; (tag = input.get<Saved>()) != Saved::End;) {
            tag == Saved::NextIndex ? lua_pushinteger(L, ++last_index) : read(tag);
            if (is_ordered) lua_pushvalue(L, -1), lua_rawseti(L, table + 1, ++entries);
            read(input.get<Saved>());
            lua_rawset(L, table);
        }
        if (is_ordered) set_order(L, table);
    }
};

} // namespace

void load_state(lua_State *L, Reader &input) {
    lua_rawcheckstack(L, 16);
    lua_newtable(L);
    Loader loader = {L, input, lua_gettop(L)};
    const int state = loader.values + 1, lost = loader.values + kLostKeysTable;
    if (push_state(L) != LUA_TTABLE)
        raise_error(L, "`state` must be a table, not %s", luaL_typename(L, -1));
    loader.remember();
    push(L, Kept::Scripts);
    loader.remember();
    lua_newtable(L);
    loader.remember();
    for (int number = 1; number <= loader.count; number++) {
        if (lua_rawgeti(L, loader.values, number) == LUA_TTABLE) loader.read_entries();
        lua_settop(L, lost);
    }
    for (int next = 0; (next = lua_rawiter(L, lost, next)) >= 0;) {
        lua_pop(L, 1);
        lua_pushnil(L);
        lua_rawset(L, state);
    }
    lua_settop(L, loader.values - 1);
}

void find_saved_objects(lua_State *L) {
    push(L, Kept::Unfound);
    const int unfound = lua_gettop(L);
    for (int next = 0; (next = lua_rawiter(L, unfound, next)) >= 0; lua_settop(L, unfound)) {
        Handle &saved = *to_handle(L, -2);
        try_call(L, *saved.top->role("with_id"));
        const Handle *const found = to_handle(L, -1);
        if (!found) continue;
        saved.value = found->value;
        lua_pop(L, 1);
        make_canonical(L);
        lua_pushnil(L);
        lua_rawset(L, unfound);
    }
    lua_pop(L, 1);
}

} // namespace towbar
