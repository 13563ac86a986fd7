// Writes `state`, a table at a time, so that no depth is too great. What cannot be saved is left
// out and named, and all the rest is kept.

#include <ctype.h>

#include "saved.hpp"

namespace towbar {
namespace {

/// Each is said once, and an instance says only so many.
constexpr int kMostComplaints = 32;

struct Saver {
    lua_State *L;
    Writer &out;
    /// Tables on the stack: each value's number, and by number the value, its table's number and
    /// its key.
    int numbers, values, parents, keys;
    int count = 0;

    /// Gives the value at `at` the next number. Its key is at `key`.
    void remember(int at, int parent, int key) {
        lua_pushvalue(L, at);
        lua_pushinteger(L, ++count);
        lua_rawset(L, numbers);
        lua_pushvalue(L, at);
        lua_rawseti(L, values, count);
        lua_pushinteger(L, parent);
        lua_rawseti(L, parents, count);
        lua_pushvalue(L, key);
        lua_rawseti(L, keys, count);
    }

    /// Replaces the key on top of the stack with how a script would write it after a table.
    void spell_key() {
        const int type = lua_type(L, -1);
        const char *const text = lua_isstring(L, -1) ? lua_tostring(L, -1) : luaL_typename(L, -1);
        bool is_name = type == LUA_TSTRING && *text && !isdigit(*text);
        for (const char *next = text; is_name && *next; next++)
            is_name = isalnum(*next) || *next == '_';
        if (is_name) {
            lua_pushfstring(L, ".%.60s", text);
        } else {
            lua_pushfstring(L, type == LUA_TSTRING ? "[\"%.60s\"]" : "[%.60s]", text);
        }
        lua_replace(L, -2);
    }

    void complain(int table, int key, void (*log)(tb_str), const char *what) {
        static int complaints, said = LUA_NOREF;
        if (complaints == kMostComplaints) return;
        lua_pushvalue(L, key);
        spell_key();
        for (int steps = 0; table > kScriptsTable && steps < 32; steps++) {
            lua_rawgeti(L, keys, table);
            spell_key();
            lua_insert(L, -2);
            lua_concat(L, 2);
            lua_rawgeti(L, parents, table);
            table = lua_tointeger(L, -1);
            lua_pop(L, 1);
        }
        const char *const root = table == kStateTable     ? "state"
                                 : table == kScriptsTable ? "scripts"
                                                          : "...";
        const char *const line = lua_pushfstring(L, "%s%s %s", root, lua_tostring(L, -1), what);
        if (said == LUA_NOREF) lua_newtable(L), said = lua_ref(L, -1), lua_pop(L, 1);
        lua_getref(L, said);
        if (lua_rawgetfield(L, -1, line) == LUA_TNIL) {
            complaints++;
            log(tb_text(line));
            lua_pushboolean(L, true);
            lua_rawsetfield(L, -3, line);
        }
        lua_pop(L, 4);
    }

    bool can_write(int at) {
        if (lua_isfunction(L, at) || lua_isthread(L, at)) return false;
        if (lua_type(L, at) != LUA_TUSERDATA) return true;
        const int tag = lua_userdatatag(L, at);
        return tag == kHandle ? to_handle(L, at)->top->role("id") != nullptr
                              : tag == kWide || tag == kQuat || tag == kMat4;
    }

    /// An object that a load has not found keeps its id, since it may only lie dormant.
    void write_object(int at) {
        const Node &top = *to_handle(L, at)->top;
        out.put(Saved::Object);
        out.put_counted(top.parts[0].bytes.next, top.parts[0].bytes.left);
        push(L, Kept::Unfound);
        lua_pushvalue(L, at);
        if (lua_rawget(L, -2) == LUA_TNIL) {
            lua_pop(L, 1);
            lua_pushvalue(L, at);
            try_call(L, *top.role("id"));
        }
        lua_isnil(L, -1) ? out.put(Saved::False) : write(lua_gettop(L), 0, 0);
        lua_pop(L, 2);
    }

    /// A table, a buffer or an object, which is written once however many hold it.
    void write_shared(int at, int parent, int key) {
        lua_pushvalue(L, at);
        lua_rawget(L, numbers);
        const auto known = uint32_t(lua_tointeger(L, -1));
        lua_pop(L, 1);
        if (known) return out.put(Saved::Again), out.put(known);
        remember(at, parent, key);
        size_t size;
        if (const void *const bytes = lua_tobuffer(L, at, &size)) {
            return out.put(Saved::Buffer), out.put_counted(bytes, size);
        }
        if (!lua_istable(L, at)) return write_object(at);
        out.put(Saved::Table);
        if (has_order(L, at) || !lua_getmetatable(L, at)) return;
        lua_pop(L, 1);
        complain(parent, key, core_Log_warn, "is saved without its metatable");
    }

    void write(int at, int parent, int key) {
        size_t size;
        Wide integer;
        switch (lua_type(L, at)) {
        case LUA_TBOOLEAN:
            return out.put(lua_toboolean(L, at) ? Saved::True : Saved::False);
        case LUA_TNUMBER:
            return out.put(Saved::Number), out.put(lua_tonumber(L, at));
        case LUA_TSTRING: {
            const char *const text = lua_tolstring(L, at, &size);
            return out.put(Saved::Text), out.put_counted(text, size);
        }
        case LUA_TVECTOR:
            return out.put(Saved::Vector), out.append(lua_tovector(L, at), sizeof(core_Vec3));
        case LUA_TLIGHTUSERDATA:
            return out.put(Saved::None);
        case LUA_TUSERDATA:
            if (to_integer(L, at, integer)) {
                return out.put(Saved::Integer), out.put(integer.bits), out.put(integer.is_negative);
            }
            if (const auto *const it = to_maths<core_Quat>(L, at))
                return out.put(Saved::Rotation), out.put(*it);
            if (const auto *const it = to_maths<core_Mat4>(L, at))
                return out.put(Saved::Matrix), out.put(*it);
            [[fallthrough]];
        default:
            return write_shared(at, parent, key);
        }
    }

    /// The key and the value on top of the stack, which it pops.
    void write_entry(int table, int &last_index) {
        const int value = lua_gettop(L), key = value - 1;
        if (can_write(key) && can_write(value)) {
            const bool is_next =
                lua_type(L, key) == LUA_TNUMBER && lua_tonumber(L, key) == last_index + 1;
            is_next ? (last_index++, out.put(Saved::NextIndex)) : write(key, table, key);
            write(value, table, key);
        } else {
            const bool is_of_key = can_write(value);
            const char *const what = lua_pushfstring(L, "cannot be saved, since %s is of type %s",
                                                     is_of_key ? "its key" : "it",
                                                     luaL_typename(L, is_of_key ? key : value));
            complain(table, key, core_Log_error, what);
        }
        lua_settop(L, key - 1);
    }

    /// The table on top of the stack.
    void write_entries(int number) {
        const int table = lua_gettop(L);
        const bool is_ordered = has_order(L, table);
        int last_index = 0;
        out.put(is_ordered);
        if (is_ordered) push_keys(L, table);
        for (int index = 1; is_ordered && lua_rawgeti(L, table + 1, index); index++) {
            lua_pushvalue(L, -1);
            lua_rawget(L, table);
            write_entry(number, last_index);
        }
        for (int next = 0; !is_ordered && (next = lua_rawiter(L, table, next)) >= 0;) {
            write_entry(number, last_index);
        }
        out.put(Saved::End);
    }
};

void push_lost_keys(lua_State *L, int state) {
    lua_newtable(L);
    const int lost = lua_gettop(L);
    push(L, Kept::FirstKeys);
    for (int next = 0; lua_istable(L, lost + 1) && (next = lua_rawiter(L, lost + 1, next)) >= 0;) {
        lua_pushvalue(L, -2);
        const bool is_lost = lua_rawget(L, state) == LUA_TNIL && lua_isstring(L, -3);
        lua_pop(L, 1);
        is_lost ? lua_rawset(L, lost) : lua_pop(L, 2);
    }
    lua_pop(L, 1);
}

} // namespace

void note_first_keys(lua_State *L) {
    if (kept_references[size_t(Kept::FirstKeys)] != LUA_REFNIL) return;
    lua_newtable(L);
    const int first = lua_gettop(L);
    const bool is_table = push_state(L) == LUA_TTABLE;
    for (int next = 0; is_table && (next = lua_rawiter(L, first + 1, next)) >= 0;) {
        lua_pop(L, 1);
        lua_pushboolean(L, true);
        lua_rawset(L, first);
    }
    lua_pop(L, 1);
    keep(L, Kept::FirstKeys);
}

void save_state(lua_State *L, Writer &out) {
    lua_rawcheckstack(L, 32);
    const int base = lua_gettop(L), state = base + 5;
    for (int table = 0; table < 4; table++)
        lua_newtable(L);
    Saver saver = {L, out, base + 1, base + 2, base + 3, base + 4};
    if (push_state(L) != LUA_TTABLE)
        raise_error(L, "`state` must be a table, not %s", luaL_typename(L, -1));
    push(L, Kept::Scripts);
    push_lost_keys(L, state);
    for (int root = state; root < state + kLostKeysTable; root++)
        saver.remember(root, 0, root);
    for (int number = 1; number <= saver.count; number++) {
        lua_settop(L, state);
        if (lua_rawgeti(L, saver.values, number) == LUA_TTABLE) saver.write_entries(number);
    }
    lua_settop(L, base);
}

} // namespace towbar
