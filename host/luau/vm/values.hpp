// A script's values, and how the API's types map to them. `docs/luau.md` has the table.
#pragma once

#include "api.hpp"

namespace towbar {

/// Where a value lies among a call's arguments, for the message of an error.
struct Place {
    const Place *outer;
    /// That of a function, a parameter or a field. Null for an item.
    const char *name;
    /// That of an item, from 1.
    int index = 0;
};

/// Appends the encoding of the value at `at`, which counts from the bottom, to `scratch`.
void encode(lua_State *L, int at, const Node &type, const Place &place, int depth = 0);

/// Pushes a value. A resource in it that is only `lent` is never released.
void decode(lua_State *L, Reader &input, const Node &type, bool lent = false);

/// The same for so many items, as a list.
void decode_items(lua_State *L, Reader &input, const Node &item, uint32_t count, bool lent = false);

/// The size of a flat type that holds only numbers.
uint32_t size_of(const Node &type);

/// `towbar.none`, which stands for nil where a table cannot hold that.
inline void push_none(lua_State *L) {
    lua_pushlightuserdata(L, nullptr);
}

inline bool is_absent(lua_State *L, int at) {
    return lua_isnil(L, at) || lua_islightuserdata(L, at);
}

// handles.cpp

struct Handle {
    uint64_t value;
    /// The class or the resource at the top of its line.
    const Node *top;
    /// Whether it is a resource that is yet to be released.
    bool is_owned;
};

/// No handle has this value, so the host refuses it as one that is dead.
constexpr uint64_t kDeadHandle = 1;

inline Handle *to_handle(lua_State *L, int at) {
    return static_cast<Handle *>(lua_touserdatatagged(L, at, kHandle));
}

/// An object has one value for as long as a script holds that, so it can be a table's key.
void push_handle(lua_State *L, uint64_t value, const Node &type, bool lent);
/// A value of its own, which is not that of any object.
Handle &push_new_handle(lua_State *L, uint64_t value, const Node &top);
/// Makes the value on top of the stack the one of its object.
void make_canonical(lua_State *L);
/// Releases the resources that have been collected.
void release_collected();
/// Collects those that nothing holds. Returns false if none can have come about since the last
/// time.
bool release_unused(lua_State *L);

// integers.cpp

/// An integer that a number cannot hold exactly.
struct Wide {
    uint64_t bits;
    bool is_negative;
};

/// As a number, if that is exact.
void push_integer(lua_State *L, Wide integer);

/// Returns false unless the value is a whole number of at most 64 bits.
bool to_integer(lua_State *L, int at, Wide &out);

// maps.cpp

/// Gives the map at `at` the order of the list of keys on top of the stack, which is popped.
void set_order(lua_State *L, int at);
bool has_order(lua_State *L, int at);
/// Pushes a list of a table's keys: in its order, and then the rest, sorted if they are all of one
/// kind.
void push_keys(lua_State *L, int at);

// maths.cpp

template <typename T>
constexpr Tag kTagOf = sizeof(T) == sizeof(core_Quat) ? kQuat : kMat4;

/// For a rotation or a matrix.
template <typename T>
void push_maths(lua_State *L, const T &value) {
    memcpy(lua_newuserdatataggedwithmetatable(L, sizeof value, kTagOf<T>), &value, sizeof value);
}

template <typename T>
const T *to_maths(lua_State *L, int at) {
    return static_cast<const T *>(lua_touserdatatagged(L, at, kTagOf<T>));
}

// saving.cpp and loading.cpp

/// Appends `state` and the data of objects' scripts.
void save_state(lua_State *L, Writer &out);
void load_state(lua_State *L, Reader &input);
/// Notes which keys `state` has once the mod has started.
void note_first_keys(lua_State *L);
/// Finds the objects that a save has named, once the world is there.
void find_saved_objects(lua_State *L);

} // namespace towbar
