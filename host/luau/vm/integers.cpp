// Integers of 64 bits. Past 2^53 a number would round one, so it is a value of its own. Two that
// are equal are the same value, and arithmetic takes the nearest number.

#include <math.h>

#include "values.hpp"

namespace towbar {
namespace {

constexpr uint64_t kExactUpTo = 1ull << 53;

double nearest_number(lua_State *L, int at) {
    const auto *const wide = static_cast<const Wide *>(lua_touserdatatagged(L, at, kWide));
    if (!wide) return luaL_checknumber(L, at);
    return wide->is_negative ? double(int64_t(wide->bits)) : double(wide->bits);
}

template <double (*operation)(double, double)>
int calculate(lua_State *L) {
    lua_pushnumber(L, operation(nearest_number(L, 1), nearest_number(L, 2)));
    return 1;
}

Wide wide_at(lua_State *L, int at) {
    return *static_cast<const Wide *>(luaL_checkudatatagged(L, at, kWide));
}

/// It is exact, so that `random.bits() % 6` is as good as it looks.
int wide_remainder(lua_State *L) {
    Wide divisor;
    const auto *const wide = static_cast<const Wide *>(lua_touserdatatagged(L, 1, kWide));
    if (wide && !wide->is_negative && to_integer(L, 2, divisor) && !divisor.is_negative &&
        divisor.bits) {
        push_integer(L, {wide->bits % divisor.bits, false});
        return 1;
    }
    return calculate<[](double a, double b) { return a - floor(a / b) * b; }>(L);
}

int is_less_wide(lua_State *L) {
    const Wide one = wide_at(L, 1), other = wide_at(L, 2);
    lua_pushboolean(L,
                    one.is_negative != other.is_negative ? one.is_negative : one.bits < other.bits);
    return 1;
}

int describe_wide(lua_State *L) {
    const auto [bits, is_negative] = wide_at(L, 1);
    const unsigned long long magnitude = is_negative ? 0 - bits : bits;
    lua_pushfstring(L, "%s%llu", is_negative ? "-" : "", magnitude);
    return 1;
}

int parse_integer(lua_State *L) {
    const char *const text = luaL_checkstring(L, 1);
    const bool is_negative = *text == '-';
    const char *digit = text + is_negative;
    uint64_t bits = 0;
    bool fits = *digit != '\0';
    for (; fits && *digit; digit++) {
        fits = *digit >= '0' && *digit <= '9' && !__builtin_mul_overflow(bits, 10, &bits) &&
               !__builtin_add_overflow(bits, *digit - '0', &bits);
    }
    if (!fits || (is_negative && bits > 1ull << 63)) {
        raise_error(L, "\"%.40s\" is not a whole number that fits 64 bits", text);
    }
    push_integer(L, {is_negative ? 0 - bits : bits, is_negative && bits});
    return 1;
}

} // namespace

void push_integer(lua_State *L, Wide integer) {
    const auto [bits, is_negative] = integer;
    if ((is_negative ? 0 - bits : bits) <= kExactUpTo)
        return lua_pushnumber(L, double(int64_t(bits)));
    lua_rawcheckstack(L, 4);
    push(L, Kept::Wides);
    lua_pushlstring(L, reinterpret_cast<const char *>(&integer), sizeof bits + 1);
    lua_pushvalue(L, -1);
    if (lua_rawget(L, -3) == LUA_TNIL) {
        lua_pop(L, 1);
        *static_cast<Wide *>(lua_newuserdatataggedwithmetatable(L, sizeof(Wide), kWide)) = integer;
        lua_pushvalue(L, -2);
        lua_pushvalue(L, -2);
        lua_rawset(L, -5);
    }
    lua_replace(L, -3);
    lua_pop(L, 1);
}

bool to_integer(lua_State *L, int at, Wide &out) {
    if (lua_type(L, at) != LUA_TNUMBER) {
        const auto *const wide = static_cast<const Wide *>(lua_touserdatatagged(L, at, kWide));
        return wide && (out = *wide, true);
    }
    const double number = lua_tonumber(L, at);
    if (number != trunc(number) || number < -0x1p63 || number >= 0x1p64) return false;
    out = {number < 0 ? uint64_t(int64_t(number)) : uint64_t(number), number < 0};
    return true;
}

void open_integers(lua_State *L) {
    keep_new_table(L, Kept::Wides, "v");
    add_functions(L, {{"integer", parse_integer}});
    lua_createtable(L, 0, 10);
    add_functions(L, {
                         {"__add", calculate<[](double a, double b) { return a + b; }>},
                         {"__sub", calculate<[](double a, double b) { return a - b; }>},
                         {"__mul", calculate<[](double a, double b) { return a * b; }>},
                         {"__div", calculate<[](double a, double b) { return a / b; }>},
                         {"__idiv", calculate<[](double a, double b) { return floor(a / b); }>},
                         {"__mod", wide_remainder},
                         {"__lt", is_less_wide},
                         {"__tostring", describe_wide},
                     });
    set_metatable_of(L, kWide, "integer");
}

} // namespace towbar
