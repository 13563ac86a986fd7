// The tables of modules, classes and methods. Each member is made as a script first names it.

#include "values.hpp"

namespace towbar {
namespace {

/// That of the running C function.
const Node &own_node(lua_State *L) {
    return *static_cast<const Node *>(pvalue(&clvalue(L->ci->func)->c.upvals[0]));
}

void push_function_of(lua_State *L, lua_CFunction function, const Node &of) {
    lua_pushlightuserdata(L, const_cast<Node *>(&of));
    lua_pushcclosure(L, function, of.name, 1);
}

int call_own(lua_State *L) {
    return call(L, own_node(L));
}

bool passes_test(uint32_t test, const Handle &handle) {
    return test == 0 || uint32_t(host::call(node(test).number, &handle.value)) == TB_OK;
}

/// If the object is of none of the classes, the last one's method words the refusal.
int call_fitting(lua_State *L) {
    const Handle *const handle = to_handle(L, 1);
    const Part *method = own_node(L).begin();
    while (method + 1 < own_node(L).end() && !(handle && passes_test(method->number, *handle)))
        method++;
    return call(L, method->type());
}

int is_of_type(lua_State *L) {
    const Node &type = own_node(L);
    const Handle *const handle = to_handle(L, 1);
    lua_pushboolean(L, handle && handle->top == &type.inner() &&
                           passes_test(member_of(type.own_number, "cast"), *handle));
    return 1;
}

/// The bytes of the item that the first two arguments name.
uint8_t *item_in_buffer(lua_State *L, const Node &channel) {
    size_t size;
    auto *const items = static_cast<uint8_t *>(luaL_checkbuffer(L, 1, &size));
    const double index = luaL_checknumber(L, 2);
    const size_t each = size_of(channel.inner()), count = size / each;
    if (!(index >= 0 && index < double(count))) {
        raise_error(L, "%s: there is no index %g among %zu items", channel.name, index, count);
    }
    return items + size_t(index) * each;
}

int read_item(lua_State *L) {
    const Node &channel = own_node(L);
    Reader item(item_in_buffer(L, channel), size_of(channel.inner()));
    decode(L, item, channel.inner());
    return 1;
}

int write_item(lua_State *L) {
    const Node &channel = own_node(L);
    const Place whole = {nullptr, channel.name};
    uint8_t *const item = item_in_buffer(L, channel);
    lua_settop(L, 3);
    scratch.size = 0;
    encode(L, 3, channel.inner(), {&whole, "item"});
    memcpy(item, scratch.data, scratch.size);
    return 0;
}

void add_channel_helpers(lua_State *L, const Node &channel) {
    push_function_of(L, read_item, channel);
    lua_setfield(L, -2, "read");
    push_function_of(L, write_item, channel);
    lua_setfield(L, -2, "write");
    lua_pushunsigned(L, size_of(channel.inner()));
    lua_setfield(L, -2, "item_size");
    lua_newtable(L);
    uint32_t offset = 0;
    for (const Part &field : channel.inner()) {
        lua_pushunsigned(L, offset);
        lua_setfield(L, -2, field.text());
        offset += size_of(field.type());
    }
    lua_setreadonly(L, -1, true);
    lua_setfield(L, -2, "offsets");
}

/// Its upvalues are the scope's node, and its table.
int look_up(lua_State *L) {
    size_t size;
    const char *const name = lua_type(L, 2) == LUA_TSTRING ? lua_tolstring(L, 2, &size) : nullptr;
    const uint32_t found = name ? host::member(own_node(L).own_number, name, size) : 0;
    if (!found) return 0;
    push_member(L, node(found));
    lua_pushvalue(L, 2);
    lua_pushvalue(L, -2);
    lua_setreadonly(L, lua_upvalueindex(2), false);
    lua_rawset(L, lua_upvalueindex(2));
    lua_setreadonly(L, lua_upvalueindex(2), true);
    return 1;
}

} // namespace

void look_up_in(lua_State *L, const Node &scope) {
    lua_createtable(L, 0, 1);
    lua_pushlightuserdata(L, const_cast<Node *>(&scope));
    lua_pushvalue(L, -3);
    lua_pushcclosure(L, look_up, "index", 2);
    lua_setfield(L, -2, "__index");
    lua_setreadonly(L, -1, true);
    lua_setmetatable(L, -2);
    // The compiler takes it that `module.name` never changes.
    lua_setreadonly(L, -1, true);
}

void push_member(lua_State *L, const Node &member) {
    lua_rawcheckstack(L, 5);
    if (member.kind == Kind::Function) return push_function_of(L, call_own, member);
    if (member.kind == Kind::Choice) return push_function_of(L, call_fitting, member);
    if (member.kind == Kind::Constant) {
        Reader value = member.parts[0].bytes;
        return decode(L, value, member.inner());
    }
    lua_newtable(L);
    if (member.kind == Kind::Channel) add_channel_helpers(L, member);
    if (member.kind == Kind::Class || member.kind == Kind::Resource) {
        push_function_of(L, is_of_type, member);
        lua_setfield(L, -2, "is");
    }
    look_up_in(L, member);
}

} // namespace towbar
