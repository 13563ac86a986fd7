// Between the C++ types of an API and its C types. It is for generated code, of mods and engines.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <variant>
#include <vector>

#include "containers.hpp"
#include "value.h"

namespace towbar::detail {

template <class T>
constexpr bool is_optional = false;
template <class T>
constexpr bool is_optional<std::optional<T>> = true;

template <class T>
constexpr bool is_box = false;
template <class T>
constexpr bool is_box<Box<T>> = true;

template <class T>
constexpr bool is_array = false;
template <class T, size_t Size>
constexpr bool is_array<std::array<T, Size>> = true;

template <class T>
constexpr bool is_entry = false;
template <class K, class V>
constexpr bool is_entry<std::pair<K, V>> = true;

template <class T, class = void>
constexpr bool is_variant = false;
template <class T>
constexpr bool is_variant<T, std::void_t<typename T::Variant_>> = true;

template <class T, class = void>
constexpr bool is_sequence = false;
template <class T>
constexpr bool is_sequence<T, std::void_t<typename T::iterator>> = true;

/// A handle names its C type as `Raw_`, which holds one number.
template <class T, class = void>
constexpr bool is_handle = false;
template <class T>
constexpr bool is_handle<T, std::void_t<typename T::Raw_>> = true;

/// Whether a C type is an option with a flag. A mod's optional handle is the handle itself.
template <class C, class = void>
constexpr bool has_flag = false;
template <class C>
constexpr bool has_flag<C, std::void_t<decltype(C::present)>> = true;

/// Whether the items of a sequence lie in memory as C's do.
template <class T, class Item>
constexpr bool is_plain =
    std::is_same_v<typename T::value_type, Item> && !std::is_same_v<Item, bool>;

template <class C>
using ItemOf = std::remove_const_t<std::remove_pointer_t<decltype(C::data)>>;

/// `room.allocate(size)` gives memory. Unless `Room::copies`, the result may point into `value`.
template <class C, class T, class Room>
void lower_into(C &out, const T &value, Room &room) {
    if constexpr (std::is_scalar_v<T>) {
        out = static_cast<C>(value);
    } else if constexpr (is_handle<T>) {
        out = C{value.raw_};
    } else if constexpr (is_optional<T>) {
        if constexpr (has_flag<C>) {
            out.present = value.has_value();
            if (value) lower_into(out.value, *value, room);
        } else {
            out = C{value ? value->raw_ : 0};
        }
    } else if constexpr (is_box<T>) {
        using Inner = std::remove_const_t<std::remove_pointer_t<C>>;
        auto *const inner = value ? static_cast<Inner *>(room.allocate(sizeof(Inner))) : nullptr;
        if (inner) lower_into(*inner, *value, room);
        out = inner;
    } else if constexpr (is_array<T>) {
        for (size_t index = 0; index < value.size(); index++) {
            lower_into(out.items[index], value[index], room);
        }
    } else if constexpr (is_entry<T>) {
        lower_into(out.key, value.first, room);
        lower_into(out.value, value.second, room);
    } else if constexpr (is_variant<T>) {
        out.which = static_cast<uint32_t>(value.index());
        T::cases_(out, [&](auto place, [[maybe_unused]] auto &raw) {
            const auto *const own = std::get_if<decltype(place)::value>(&value);
            if constexpr (!std::is_empty_v<std::remove_pointer_t<decltype(own)>>) {
                if (own) lower_into(raw, own->value, room);
            }
        });
    } else if constexpr (is_sequence<T>) {
        using Item = ItemOf<C>;
        out.size = value.size();
        if constexpr (is_plain<T, Item> && !Room::copies) {
            out.data = value.data();
        } else {
            auto *items = static_cast<Item *>(room.allocate(out.size * sizeof(Item)));
            out.data = items;
            if constexpr (is_plain<T, Item>) {
                if (out.size > 0) memcpy(items, value.data(), out.size * sizeof(Item));
            } else {
                for (const typename T::value_type &item : value) {
                    lower_into(*items++, item, room);
                }
            }
        }
    } else {
        T::zip_(value, out, [&](const auto &own, auto &raw) { lower_into(raw, own, room); });
    }
}

template <class C, class T, class Room>
C lower(const T &value, Room &&room) {
    C out{};
    lower_into(out, value, room);
    return out;
}

/// Copies a value. A mod's resource is adopted, so each is lifted once.
template <class T, class C>
T lift(const C &raw) {
    T out{};
    if constexpr (std::is_scalar_v<T>) {
        out = static_cast<T>(raw);
    } else if constexpr (is_handle<T>) {
        const auto [number] = raw;
        out.raw_ = number;
    } else if constexpr (is_optional<T>) {
        if constexpr (has_flag<C>) {
            if (raw.present) out.emplace(lift<typename T::value_type>(raw.value));
        } else {
            if (raw.handle != 0) out.emplace(lift<typename T::value_type>(raw));
        }
    } else if constexpr (is_box<T>) {
        if (raw) out.emplace(lift<typename T::value_type>(*raw));
    } else if constexpr (is_array<T>) {
        for (size_t index = 0; index < out.size(); index++) {
            out[index] = lift<typename T::value_type>(raw.items[index]);
        }
    } else if constexpr (is_entry<T>) {
        out.first = lift<typename T::first_type>(raw.key);
        out.second = lift<typename T::second_type>(raw.value);
    } else if constexpr (is_variant<T>) {
        T::cases_(raw, [&](auto place, [[maybe_unused]] const auto &payload) {
            if (raw.which != decltype(place)::value) return;
            [[maybe_unused]] auto &own = out.template emplace<decltype(place)::value>();
            if constexpr (!std::is_empty_v<std::remove_reference_t<decltype(own)>>) {
                own.value = lift<decltype(own.value)>(payload);
            }
        });
    } else if constexpr (std::is_same_v<T, std::string_view>) {
        out = {raw.data, raw.size};
    } else if constexpr (std::is_same_v<T, std::string>) {
        // From two pointers it would be copied a byte at a time, which costs a wasm mod dearly.
        out.assign(raw.data, raw.size);
    } else if constexpr (is_sequence<T>) {
        if constexpr (is_plain<T, ItemOf<C>>) {
            out.assign(raw.data, raw.data + raw.size);
        } else {
            out.reserve(raw.size);
            for (size_t index = 0; index < raw.size; index++) {
                out.push_back(lift<typename T::value_type>(raw.data[index]));
            }
        }
    } else {
        T::zip_(out, raw, [](auto &own, const auto &field) {
            own = lift<std::remove_reference_t<decltype(own)>>(field);
        });
    }
    return out;
}

} // namespace towbar::detail
