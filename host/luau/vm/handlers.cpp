// The host's calls of a script: its hooks, and the callbacks that it has given.

#include "handlers.hpp"

#include "values.hpp"

namespace towbar {
namespace {

/// The items of a callback's entry.
enum { kCallbackFunction = 1, kCallbackNode, kCallbackEnd };

/// What saved data starts with. The last byte is the version of its format.
constexpr char kSavedMark[] = {'L', 'u', 'a', 'u', '\0', 1};

struct Subscription {
    uint32_t first;
    uint32_t count;
};

uint32_t last_token;

/// Pushes a callback's entry. Returns false if that is nil.
bool push_callback(lua_State *L, uint32_t token) {
    push(L, Kept::Callbacks);
    lua_rawgeti(L, -1, int(token));
    lua_replace(L, -2);
    return !lua_isnil(L, -1);
}

Subscription subscription_at(lua_State *L, int at) {
    return *static_cast<Subscription *>(luaL_checkudatatagged(L, at, kSubscription));
}

int cancel_subscription(lua_State *L) {
    const auto [first, count] = subscription_at(L, 1);
    for (uint32_t token = first; token < first + count; token++)
        core_Abi_cancel_callback(token);
    return 0;
}

int on_end(lua_State *L) {
    const auto [first, count] = subscription_at(L, 1);
    luaL_checktype(L, 2, LUA_TFUNCTION);
    const bool is_alive = push_callback(L, first + count - 1);
    lua_pushvalue(L, 2);
    is_alive ? lua_rawseti(L, -2, kCallbackEnd) : lua_call(L, 0, 0);
    return 0;
}

void answer_with_scratch() {
    core_Abi_answer({scratch.data, scratch.size});
}

void decode_argument(lua_State *L, const Part &param, const Slots &slots, Reader &held, bool lent) {
    if (param.way != Way::Slot) return decode(L, held, param.type(), lent);
    const uint64_t slot = slots[param.number];
    Reader input(&slot, sizeof slot);
    decode(L, input, param.type(), lent);
}

/// Leaves in `scratch` what an answer to the event at `at` is.
void encode_outcome(lua_State *L, int at, const Node &handler) {
    const Place whole = {nullptr, handler.name}, event = {&whole, "event"};
    scratch.size = 0;
    lua_rawgetfield(L, at, "cancelled");
    scratch.put<uint8_t>(lua_toboolean(L, -1));
    lua_pop(L, 1);
    for (const Part &param : handler) {
        if (!param.has(Flag::Mutable)) continue;
        param.push_name(L);
        lua_rawget(L, at);
        encode(L, lua_gettop(L), param.type(), {&event, param.text()});
        lua_pop(L, 1);
    }
}

void run_event(lua_State *L, int function, const Node &handler, const Slots &slots, Reader &held) {
    lua_createtable(L, 0, int(handler.count) + 1);
    const int event = lua_gettop(L);
    lua_pushboolean(L, false);
    lua_rawsetfield(L, event, "cancelled");
    for (const Part &param : handler) {
        param.push_name(L);
        decode_argument(L, param, slots, held, true);
        lua_rawset(L, event);
    }
    encode_outcome(L, event, handler);
    const size_t size = scratch.size;
    const void *const before = memcpy(lua_newbuffer(L, size), scratch.data, size);
    lua_pushvalue(L, function);
    lua_pushvalue(L, event);
    lua_call(L, 1, 0);
    release_collected();
    encode_outcome(L, event, handler);
    if (scratch.size != size || memcmp(scratch.data, before, size) != 0) answer_with_scratch();
}

/// Runs the function on top of the stack.
void run_handler(lua_State *L, const Node &handler, const Slots &slots, uint32_t held_size) {
    const int function = lua_gettop(L), count = int(handler.params());
    tb_buffer small;
    lua_rawcheckstack(L, count + 8);
    Reader held = take(L, held_size, small);
    if (handler.has(Flag::Event)) return run_event(L, function, handler, slots, held);
    lua_pushvalue(L, function);
    for (int at = 0; at < count; at++)
        decode_argument(L, handler.parts[at], slots, held, false);
    lua_call(L, count, handler.has(Flag::Returns));
    release_collected();
    if (!handler.has(Flag::Returns)) return;
    const Part &result = handler.parts[count];
    const Kind kind = result.type().kind;
    if (lua_isnil(L, -1) && kind != Kind::Option && kind != Kind::Any) return;
    const Place whole = {nullptr, handler.name};
    scratch.size = 0;
    encode(L, lua_gettop(L), result.type(), {&whole, result.text()});
    answer_with_scratch();
}

/// Pushes the mod's function for a hook. Returns false if that is nil.
bool push_own(lua_State *L, uint32_t hook) {
    push(L, Kept::Hooks);
    return lua_rawgeti(L, -1, int(hook) + 1) != LUA_TNIL;
}

void run_own(lua_State *L, uint32_t hook, const Slots &slots) {
    const Node &handler = node(host::kProgram).parts[hook].type();
    if (push_own(L, hook))
        run_handler(L, handler, slots, handler.number ? slots[handler.number - 1] : 0);
}

void run_callback(lua_State *L, uint32_t, const Slots &slots) {
    if (!push_callback(L, slots[0])) return;
    lua_rawgeti(L, -1, kCallbackNode);
    const Node &handler = *static_cast<const Node *>(lua_tolightuserdata(L, -1));
    lua_rawgeti(L, -2, kCallbackFunction);
    run_handler(L, handler, slots, slots[1]);
}

void release_callback(lua_State *L, uint32_t, const Slots &slots) {
    if (!push_callback(L, slots[0])) return;
    forget_callbacks(L, slots[0], 1);
    if (lua_rawgeti(L, -1, kCallbackEnd) != LUA_TNIL) lua_call(L, 0, 0);
}

void run_enter(lua_State *L, uint32_t hook, const Slots &slots) {
    note_first_keys(L);
    find_saved_objects(L);
    run_own(L, hook, slots);
}

/// The mod's own hook comes first, so that it can put things into `state`.
void run_save(lua_State *L, uint32_t hook, const Slots &) {
    static Writer out;
    size_t size = 0;
    const void *own = "";
    if (push_own(L, hook)) lua_call(L, 0, 1);
    if (!lua_isnil(L, -1)) {
        own = lua_type(L, -1) == LUA_TSTRING ? lua_tolstring(L, -1, &size)
                                             : lua_tobuffer(L, -1, &size);
    }
    if (!own) raise_error(L, "save: the result must be a string, a buffer or nil");
    out.size = 0;
    const size_t start = out.begin_sized();
    out.append(kSavedMark, sizeof kSavedMark);
    out.put_counted(own, size);
    save_state(L, out);
    out.end_sized(start);
    core_Abi_answer({out.data, out.size});
}

/// Data with no mark is from a version of the mod in another language, and is all its own.
void run_load(lua_State *L, uint32_t hook, const Slots &slots) {
    tb_buffer small;
    Reader held = take(L, slots[0], small);
    Reader data = held.counted();
    const Reader version = held.counted();
    constexpr size_t kVersionAt = sizeof kSavedMark - 1;
    const bool has_mark = data.left > kVersionAt && memcmp(data.next, kSavedMark, kVersionAt) == 0;
    note_first_keys(L);
    if (has_mark) {
        if (data.skip(sizeof kSavedMark)[kVersionAt] != kSavedMark[kVersionAt]) {
            raise_error(L, "its data is from a newer version of the game");
        }
        const Reader own = data.counted();
        load_state(L, data);
        data = own;
    }
    if (push_own(L, hook)) {
        lua_pushlstring(L, data.chars(), data.left);
        lua_pushlstring(L, version.chars(), version.left);
        lua_call(L, 2, 0);
    } else if (data.left > 0) {
        raise_error(L, "an earlier version has saved data of its own, and this one has no `load`");
    }
}

} // namespace

HookRunner runner_for(const char *hook) {
    const auto is = [hook](const char *name) { return strcmp(hook, name) == 0; };
    if (is("abi_run_callback")) return run_callback;
    if (is("abi_release_callback")) return release_callback;
    if (is("enter")) return run_enter;
    if (is("save")) return run_save;
    return is("load") ? run_load : run_own;
}

uint32_t offer_callback(lua_State *L, int at, const Node &handler) {
    lua_rawcheckstack(L, 3);
    push(L, Kept::Callbacks);
    lua_createtable(L, kCallbackNode, 0);
    lua_pushvalue(L, at);
    lua_rawseti(L, -2, kCallbackFunction);
    lua_pushlightuserdata(L, const_cast<Node *>(&handler));
    lua_rawseti(L, -2, kCallbackNode);
    lua_rawseti(L, -2, int(++last_token));
    lua_pop(L, 1);
    return last_token;
}

void forget_callbacks(lua_State *L, uint32_t first, uint32_t count) {
    lua_rawcheckstack(L, 2);
    push(L, Kept::Callbacks);
    for (uint32_t token = first; token < first + count; token++) {
        lua_pushnil(L);
        lua_rawseti(L, -2, int(token));
    }
    lua_pop(L, 1);
}

void push_subscription(lua_State *L, uint32_t first, uint32_t count) {
    void *const place = lua_newuserdatataggedwithmetatable(L, sizeof(Subscription), kSubscription);
    *static_cast<Subscription *>(place) = {first, count};
}

void open_handlers(lua_State *L) {
    keep_new_table(L, Kept::Callbacks);
    lua_newtable(L);
    lua_newtable(L);
    add_functions(L, {{"cancel", cancel_subscription}, {"on_end", on_end}});
    lua_setfield(L, -2, "__index");
    set_metatable_of(L, kSubscription, "Subscription");
}

} // namespace towbar
