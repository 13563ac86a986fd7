// A script's call to any function of the API.

#include "values.hpp"

namespace towbar {
namespace {

/// Two for each parameter, and three for a result.
constexpr int kMostSlots = 53;

/// The host writes guard words before and after a channel's items.
constexpr uint32_t kGuardBytes = 64;

struct Arguments {
    uint64_t slots[kMostSlots];
    int count = 0;
    /// A bit for each slot that holds a place in `scratch`, which may still move.
    uint64_t in_scratch = 0;
    /// A bit for each slot that is to hold a token, and for now has its parameter's place.
    uint64_t callbacks = 0;

    void add(uint64_t slot) { slots[count++] = slot; }
    void add(const void *pointer) { add(uint64_t(uintptr_t(pointer))); }

    void add_from_scratch(size_t start) {
        in_scratch |= 1ull << count;
        add(uint64_t(start));
    }
};

/// A scalar, from its encoding at the end of `scratch`.
uint64_t take_slot(size_t start, const Node &type) {
    const uint32_t unused = 64 - 8 * (scratch.size - start);
    scratch.put<uint64_t>(0);
    const uint64_t bits = Reader(scratch.data + start, sizeof bits).get<uint64_t>();
    scratch.size = start;
    return type.kind == Kind::Signed ? uint64_t(int64_t(bits << unused) >> unused) : bits;
}

/// All but the most common ways, so that `call` stays small.
__attribute__((noinline)) void add_argument(lua_State *L, int at, const Part &param,
                                            const Place &place, Arguments &out) {
    const Node &type = param.type();
    const size_t start = scratch.size;
    size_t size = 0;
    const void *bytes = nullptr;
    if (param.way == Way::Callback) {
        if (type.kind == Kind::Option && is_absent(L, at)) return out.add(uint64_t(0));
        if (!lua_isfunction(L, at)) {
            raise_error(L, "%s: %s must be a function, not %s", place.outer->name, place.name,
                        luaL_typename(L, at));
        }
        out.callbacks |= 1ull << out.count;
        return out.add(uint64_t(at));
    }
    if (param.way == Way::Text && lua_type(L, at) == LUA_TSTRING)
        bytes = lua_tolstring(L, at, &size);
    if (!bytes && (type.kind == Kind::Bytes || type.kind == Kind::Slice)) {
        bytes = lua_tobuffer(L, at, &size);
    }
    if (bytes) {
        if (size % param.number != 0) {
            raise_error(L, "%s: the buffer does not hold whole items", place.outer->name);
        }
        out.add(bytes);
        return out.add(size / param.number);
    }
    encode(L, at, type, place);
    if (param.way == Way::Slot) return out.add(take_slot(start, type));
    if (param.way == Way::Encoded) {
        out.add_from_scratch(start);
        return out.add(uint64_t(scratch.size - start));
    }
    out.add_from_scratch(start + sizeof(uint32_t));
    out.add(uint64_t(Reader(scratch.data + start, sizeof(uint32_t)).get<uint32_t>()));
}

/// Leaves one value on the stack for each parameter.
__attribute__((noinline)) void fill_in_defaults(lua_State *L, const Node &function) {
    const int given = lua_gettop(L), wanted = int(function.params());
    if (given > wanted) {
        const bool is_method = wanted > 0 && strcmp(function.parts[0].text(), "self") == 0;
        const char *const hint = !is_method && lua_istable(L, 1) ? "; call it with `.`" : "";
        raise_error(L, "%s takes %d arguments, not %d%s", function.name, wanted - is_method,
                    given - is_method, hint);
    }
    lua_rawcheckstack(L, wanted + 4);
    lua_settop(L, wanted);
    for (int at = 1; at <= wanted; at++) {
        const Part &param = function.parts[at - 1];
        if (!param.has(Flag::Optional) || !lua_isnil(L, at)) continue;
        // For an option, a nil that is written out means none.
        if (at <= given && param.type().kind == Kind::Option) continue;
        Reader usual = param.bytes;
        decode(L, usual, param.type());
        lua_replace(L, at);
    }
}

/// Gives each callback its token. Returns how many there are.
uint32_t offer_all(lua_State *L, const Node &function, Arguments &arguments, uint32_t &first) {
    uint32_t count = 0;
    for (uint64_t left = arguments.callbacks; left; left &= left - 1) {
        uint64_t &slot = arguments.slots[__builtin_ctzll(left)];
        const Node &type = function.parts[slot - 1].type();
        slot = offer_callback(L, int(slot), type.kind == Kind::Option ? type.inner() : type);
        if (count++ == 0) first = slot;
    }
    return count;
}

/// A channel's items go to the function's own room, and from there to a new buffer.
int fetch_items(lua_State *L, const Node &function) {
    tb_room &room = function.room;
    for (;;) {
        const uint64_t slots[] = {uintptr_t(room.items), room.capacity, uintptr_t(&room.size)};
        if (const uint32_t status = host::call(function.number, slots)) raise_refusal(L, status);
        if (room.items && room.size <= room.capacity) break;
        const uint32_t capacity = room.size + room.size / 2;
        void *const whole = room.items ? room.items - kGuardBytes : nullptr;
        room.items =
            static_cast<uint8_t *>(reallocate(whole, capacity + 2 * kGuardBytes)) + kGuardBytes;
        room.capacity = capacity;
    }
    memcpy(lua_newbuffer(L, room.size), room.items, room.size);
    return 1;
}

void push_returned(lua_State *L, const Part &result, const void *bytes, tb_buffer &small) {
    if (result.way == Way::Slot || result.way == Way::Flat) {
        Reader input(bytes, result.way == Way::Slot ? sizeof(uint64_t) : size_t(result.number));
        return decode(L, input, result.type());
    }
    const uint32_t size = small.size;
    Reader input = size <= sizeof small.bytes ? Reader(small.bytes, size) : take(L, size, small);
    if (result.way == Way::Text) return lua_pushlstring(L, input.chars(), size);
    if (result.way == Way::Encoded) return decode(L, input, result.type());
    decode_items(L, input, result.type().inner(), size / result.number);
}

} // namespace

Reader take(lua_State *L, uint32_t size, tb_buffer &small) {
    void *const bytes = size <= sizeof small.bytes ? small.bytes : lua_newbuffer(L, size);
    if (size > 0) core_Abi_take_import_(bytes, size, &small.size);
    return {bytes, size};
}

int call(lua_State *L, const Node &function) {
    const int count = int(function.params());
    const Part *const result = function.has(Flag::Returns) ? &function.parts[count] : nullptr;
    if (lua_gettop(L) != count || (count > 0 && function.parts[count - 1].has(Flag::Optional))) {
        fill_in_defaults(L, function);
    }
    if (result && result->way == Way::Lent) return fetch_items(L, function);

    Arguments arguments;
    // The stack may move before the call, so the host is not pointed at that.
    core_Vec3 vectors[kMostSlots / 2];
    const Place whole = {nullptr, function.name};
    scratch.size = 0;
    for (int at = 1; at <= count; at++) {
        const Part &param = function.parts[at - 1];
        const Node &type = param.type();
        const TValue *const value = L->base + at - 1;
        const Handle *const handle = type.kind == Kind::Class ? to_handle(L, at) : nullptr;
        if (handle && handle->top == &type.inner()) {
            arguments.add(handle->value);
        } else if (type.kind == Kind::Vec3 && ttisvector(value)) {
            arguments.add(memcpy(&vectors[at - 1], vvalue(value), sizeof *vectors));
        } else if (type.kind == Kind::F32 && ttisnumber(value)) {
            arguments.add(uint64_t(__builtin_bit_cast(uint32_t, float(nvalue(value)))));
        } else if (param.way == Way::Flat) {
            arguments.add_from_scratch(scratch.size);
            encode(L, at, type, {&whole, param.text()});
        } else {
            add_argument(L, at, param, {&whole, param.text()}, arguments);
        }
    }
    for (uint64_t left = arguments.in_scratch; left; left &= left - 1) {
        arguments.slots[__builtin_ctzll(left)] += uintptr_t(scratch.data);
    }

    // Not in `scratch`, which a scoped callback may use before the result is written.
    tb_buffer small;
    void *room = small.bytes;
    if (result && result->way == Way::Flat) {
        if (result->number > sizeof small.bytes) room = lua_newbuffer(L, result->number);
        arguments.add(room);
    } else if (result && result->way != Way::Slot) {
        arguments.add(room);
        arguments.add(uint64_t(sizeof small.bytes));
        arguments.add(&small.size);
    }

    uint32_t first = 0;
    const uint32_t callbacks = arguments.callbacks ? offer_all(L, function, arguments, first) : 0;
    uint64_t returned = host::call(function.number, arguments.slots);
    const bool is_scoped = function.has(Flag::Scoped);
    if (!function.has(Flag::Infallible) && uint32_t(returned) != TB_OK) {
        if (uint32_t(returned) == TB_QUOTA && !is_scoped && release_unused(L)) {
            returned = host::call(function.number, arguments.slots);
        }
        if (uint32_t(returned) != TB_OK) {
            forget_callbacks(L, first, callbacks);
            raise_refusal(L, returned);
        }
    }
    if (is_scoped) forget_callbacks(L, first, callbacks);
    if (result) push_returned(L, *result, result->way == Way::Slot ? &returned : room, small);
    if (callbacks && !is_scoped) push_subscription(L, first, callbacks);
    // A cast gives its argument back.
    return function.has(Flag::Cast) + (result != nullptr) + (callbacks && !is_scoped);
}

} // namespace towbar
