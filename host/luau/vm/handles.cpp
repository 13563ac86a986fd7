// Objects and resources.

#include "values.hpp"

namespace towbar {
namespace {

struct Collected {
    uint64_t handle;
    const Node *top;
};

/// The collector may run at any moment, so the host hears of its finds later.
Writer collected;
/// How many resources are held or collected, and how many have come since the last search for
/// unused ones.
uint32_t owned_count, fresh_count;

void release(uint64_t handle, const Node &top) {
    owned_count--;
    host::call(top.role("release")->number, &handle);
}

/// Room for it was made with the resource, since the collector must not fail.
void collect(lua_State *, void *data) {
    const Handle &handle = *static_cast<Handle *>(data);
    if (handle.is_owned) collected.put(Collected{handle.value, handle.top});
}

int release_now(lua_State *L) {
    Handle *const handle = to_handle(L, 1);
    if (!handle) raise_error(L, "release: self must be a resource; call a method with `:`");
    if (handle->is_owned) release(handle->value, *handle->top);
    handle->is_owned = false;
    return 0;
}

int is_same_handle(lua_State *L) {
    const Handle *const one = to_handle(L, 1), *const other = to_handle(L, 2);
    lua_pushboolean(L, one && other && one->value == other->value && one->value != kDeadHandle);
    return 1;
}

int describe_handle(lua_State *L) {
    const Handle &handle = *static_cast<Handle *>(luaL_checkudatatagged(L, 1, kHandle));
    lua_pushstring(L, handle.top->name);
    return 1;
}

void push_metatable(lua_State *L, const Node &top) {
    if (top.metatable) return (void)lua_getref(L, top.metatable);
    lua_rawcheckstack(L, 5);
    lua_newtable(L);
    add_functions(L, {{"__eq", is_same_handle}, {"__tostring", describe_handle}});
    lua_newtable(L);
    if (top.kind == Kind::Resource) add_functions(L, {{"release", release_now}});
    if (const Node *const methods = top.role("methods")) look_up_in(L, *methods);
    lua_setfield(L, -2, "__index");
    seal_metatable(L, top.name);
    top.metatable = lua_ref(L, -1);
}

/// The low half of a handle is its slot, and those count up from 0.
int key_of(uint64_t handle) {
    return int(uint32_t(handle) + 1);
}

void push_resource(lua_State *L, uint64_t value, const Node &top, bool lent) {
    const size_t waiting = collected.size;
    collected.extend((owned_count + 1) * sizeof(Collected) - waiting);
    collected.size = waiting;
    push_new_handle(L, value, top).is_owned = !lent;
    owned_count += !lent, fresh_count += !lent;
}

} // namespace

Handle &push_new_handle(lua_State *L, uint64_t value, const Node &top) {
    lua_rawcheckstack(L, 2);
    Handle &handle = *static_cast<Handle *>(lua_newuserdatatagged(L, sizeof(Handle), kHandle));
    handle = {value, &top, false};
    push_metatable(L, top);
    lua_setmetatable(L, -2);
    return handle;
}

void make_canonical(lua_State *L) {
    lua_rawcheckstack(L, 2);
    push(L, Kept::Handles);
    lua_pushvalue(L, -2);
    lua_rawseti(L, -2, key_of(to_handle(L, -1)->value));
    lua_pop(L, 1);
}

void push_handle(lua_State *L, uint64_t value, const Node &type, bool lent) {
    if (type.kind == Kind::Resource) return push_resource(L, value, type.inner(), lent);
    lua_rawcheckstack(L, 2);
    push(L, Kept::Handles);
    lua_rawgeti(L, -1, key_of(value));
    lua_replace(L, -2);
    if (const Handle *const known = to_handle(L, -1); known && known->value == value) return;
    lua_pop(L, 1);
    if (type.kind == Kind::Class) {
        push_new_handle(L, value, type.inner());
    } else if (const uint32_t top = host::class_of(value)) {
        push_new_handle(L, value, node(top));
    } else {
        return (void)push_new_handle(L, value, type);
    }
    make_canonical(L);
}

void release_collected() {
    while (collected.size > 0) {
        collected.size -= sizeof(Collected);
        const auto [handle, top] = Reader(collected.data + collected.size, ~0u).get<Collected>();
        release(handle, *top);
    }
}

bool release_unused(lua_State *L) {
    if (fresh_count == 0) return false;
    fresh_count = 0;
    lua_gc(L, LUA_GCCOLLECT, 0);
    const bool has_any = collected.size > 0;
    release_collected();
    return has_any;
}

void open_handles(lua_State *L) {
    keep_new_table(L, Kept::Handles, "v");
    lua_setuserdatadtor(L, kHandle, collect);
}

} // namespace towbar
