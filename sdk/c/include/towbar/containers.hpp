// What the IDL has and the C++ library lacks, for mods and for engines.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

namespace towbar {

/// A map that keeps the order in which its keys were put in. No key may be there twice.
template <class K, class V>
struct Map : std::vector<std::pair<K, V>> {
    using std::vector<std::pair<K, V>>::vector;

    /// Null if it lacks the key. It looks through them all.
    const V *find(const K &key) const {
        for (const auto &entry : *this) {
            if (entry.first == key) return &entry.second;
        }
        return nullptr;
    }

    /// Adds the key if it lacks it.
    V &operator[](const K &key) {
        const V *const found = find(key);
        return found ? const_cast<V &>(*found) : this->emplace_back(key, V{}).second;
    }
};

/// An `optional` for a type that holds itself. A copy has a copy of the value.
template <class T>
class Box {
public:
    using value_type = T;

    Box() = default;
    Box(std::in_place_t, T value) : value_(new T(std::move(value))) {}
    Box(const Box &other) : value_(other ? new T(*other) : nullptr) {}
    Box(Box &&other) noexcept : value_(std::exchange(other.value_, nullptr)) {}
    Box &operator=(Box other) noexcept {
        std::swap(value_, other.value_);
        return *this;
    }
    ~Box() { delete value_; }

    T &emplace(T value) { return *(*this = Box(std::in_place, std::move(value))); }
    explicit operator bool() const { return value_ != nullptr; }
    T &operator*() { return *value_; }
    const T &operator*() const { return *value_; }
    T *operator->() { return value_; }
    const T *operator->() const { return value_; }

private:
    T *value_ = nullptr;
};

template <class T>
bool operator==(const Box<T> &a, const Box<T> &b) {
    return a && b ? *a == *b : !a && !b;
}

/// A case that a variant has gained since this mod was built. It can be given back unchanged.
struct UnknownCase {
    uint32_t tag = 0;
    std::vector<uint8_t> payload;

    template <class Own, class Raw, class Visit>
    static void zip_(Own &own, Raw &raw, Visit visit) {
        visit(own.tag, raw.tag);
        visit(own.payload, raw.payload);
    }

    friend bool operator==(const UnknownCase &a, const UnknownCase &b) {
        return a.tag == b.tag && a.payload == b.payload;
    }
};

namespace detail {

/// Each case of a variant is a type of its own, whatever it holds.
template <class Variant, size_t Place, class T>
struct Case {
    T value;
};

template <class Variant, size_t Place>
struct Case<Variant, Place, void> {};

template <class Variant, size_t Place, class T>
bool operator==([[maybe_unused]] const Case<Variant, Place, T> &a,
                [[maybe_unused]] const Case<Variant, Place, T> &b) {
    if constexpr (std::is_void_v<T>) {
        return true;
    } else {
        return a.value == b.value;
    }
}

} // namespace detail
} // namespace towbar
