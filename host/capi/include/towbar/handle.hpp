// Typed handles, which tie an API's classes and resources to an engine's own classes.
#pragma once

#include <cstdint>
#include <type_traits>

namespace towbar {

/// The engine's class behind a handle. `TOWBAR_BIND` says which.
template <class H>
struct Bound;

/// Makes a handle stand for a pointer to a class of yours: `TOWBAR_BIND(pond::Fish, Carp);`.
/// Write it outside any namespace. A derived handle's class must derive from its base's.
#define TOWBAR_BIND(Handle, Class)                                                                 \
    template <>                                                                                    \
    struct towbar::Bound<Handle> {                                                                 \
        using Type = Class;                                                                        \
    }

/// What the engine knows an object by: a pointer to it, or a number. Mods never see either.
template <class Tag, class Base = void>
struct Handle {
    using Raw_ = uint64_t;
    uint64_t raw_ = 0;

    template <class Other>
    static constexpr bool is_a() {
        if constexpr (std::is_void_v<Base>) {
            return std::is_same_v<Other, Handle>;
        } else {
            return std::is_same_v<Other, Handle> || Base::template is_a<Other>();
        }
    }

    Handle() = default;

    /// An object has one key, whichever of its classes it is named by.
    template <class Self = Handle, class T,
              class = std::enable_if_t<std::is_convertible_v<T *, typename Bound<Self>::Type *>>>
    Handle(T *object) {
        typename Bound<Self>::Type *const own = object;
        if constexpr (std::is_void_v<Base>) {
            raw_ = reinterpret_cast<uintptr_t>(own);
        } else {
            raw_ = Base(own).raw_;
        }
    }

    template <class OtherTag, class OtherBase,
              class = std::enable_if_t<Handle<OtherTag, OtherBase>::template is_a<Handle>()>>
    Handle(Handle<OtherTag, OtherBase> derived) : raw_(derived.raw_) {}

    /// For an engine that knows its objects by number, and binds no class.
    static Handle with_key(uint64_t key) {
        Handle handle;
        handle.raw_ = key;
        return handle;
    }

    uint64_t key() const { return raw_; }

    template <class Self = Handle>
    typename Bound<Self>::Type *get() const {
        using Own = typename Bound<Self>::Type;
        if constexpr (std::is_void_v<Base>) {
            // NOLINTNEXTLINE(performance-no-int-to-ptr): the key was made from this pointer.
            return reinterpret_cast<Own *>(static_cast<uintptr_t>(raw_));
        } else {
            return static_cast<Own *>(Base::with_key(raw_).get());
        }
    }

    template <class Self = Handle>
    typename Bound<Self>::Type *operator->() const {
        return get<Self>();
    }

    friend bool operator==(Handle a, Handle b) { return a.raw_ == b.raw_; }
    friend bool operator!=(Handle a, Handle b) { return a.raw_ != b.raw_; }
};

} // namespace towbar
