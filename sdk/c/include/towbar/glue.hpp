// What generated C++ bindings are written in. Only `Subscription` and the macros are for mods.
#pragma once

#include <functional>
#include <span>
#include <tuple>

#include "../towbar.h"
#include "convert.hpp"
#include "result.hpp"

/// The value of a `Result`. If it holds an error, the enclosing function returns that.
#define TOWBAR_TRY(...)                                                                            \
    __extension__({                                                                                \
        auto tb_tried_ = (__VA_ARGS__);                                                            \
        if (!tb_tried_) return tb_tried_.error();                                                  \
        *std::move(tb_tried_);                                                                     \
    })

/// Makes the host call a method of the mod's struct, as in `TOWBAR_HOOK(MyMod, core, start)`.
/// Each side has one value of the struct, which is made on first use and destroyed at the end.
#define TOWBAR_HOOK(Mod, api, name)                                                                \
    TB_HOOK(api##_Hook_##name, ::towbar::detail::api##_Hook_##name##_method_<Mod>)

namespace towbar {

/// The callbacks that one call gave to the host. Destroying this leaves them running.
struct Subscription {
    tb_subscription raw_{};

    /// Makes sure that they are not run again. They are destroyed at the end of the tick.
    void cancel() const { tb_cancel(raw_); }
};

namespace detail {

template <bool Copies>
struct Scratch {
    static constexpr bool copies = Copies;
    static void *allocate(size_t size) { return tb_scratch(size); }
};

/// Frees the scratch memory that one call to the host uses.
class Frame {
public:
    Frame() = default;
    Frame(const Frame &) = delete;
    Frame &operator=(const Frame &) = delete;
    ~Frame() { tb_scratch_rewind(mark_); }

private:
    size_t mark_ = tb_scratch_mark();
};

/// The C form of an argument, which points into it.
template <class C, class T>
C view(const T &value) {
    return lower<C>(value, Scratch<false>{});
}

inline Error refusal(tb_status status) {
    const Frame frame;
    return {ErrorKind{status}, lift<std::string>(tb_error_message())};
}

inline Result<> finish(tb_status status) {
    return status == TB_OK ? Result<>{} : refusal(status);
}

template <class T, class C>
Result<T> finish(tb_status status, const C &out) {
    if (status != TB_OK) return refusal(status);
    return lift<T>(out);
}

/// A channel's items are numbers alone, so they lie in memory as C's do.
template <class Span, class C>
Result<Span> lent(tb_status status, const C &out) {
    static_assert(sizeof(typename Span::value_type) == sizeof *out.data);
    if (status != TB_OK) return refusal(status);
    return Span{reinterpret_cast<typename Span::pointer>(out.data), out.size};
}

template <class C, class T>
C slice(std::span<const T> items) {
    return {reinterpret_cast<decltype(C::data)>(const_cast<T *>(items.data())), items.size()};
}

inline Result<Subscription> subscribed(tb_status status, tb_subscription given) {
    if (status != TB_OK) return refusal(status);
    return Subscription{given};
}

template <class T, class C>
Result<std::pair<T, Subscription>> subscribed(tb_status status, const C &out,
                                              tb_subscription given) {
    if (status != TB_OK) return refusal(status);
    return std::pair{lift<T>(out), Subscription{given}};
}

/// Turns what a hook or callback returned into a status, and its value into `out`.
inline tb_status answer(const Result<> &result) {
    return result ? TB_OK
                  : tb_fail_with({result.error().message.data(), result.error().message.size()});
}

template <class T, class C>
tb_status answer(const Result<T> &result, C *out) {
    if (!result) return answer(Result<>{result.error()});
    *out = lower<C>(*result, Scratch<true>{});
    return TB_OK;
}

/// Gives a handler an event, and takes back what it has made of that.
template <class Event, class C, class Handler>
tb_status handle(C *raw, Handler &&handler) {
    auto event = lift<Event>(*raw);
    const Result<> result = handler(event);
    if (result) *raw = lower<C>(event, Scratch<true>{});
    return answer(result);
}

template <class Signature>
struct Closure;

template <class Event>
struct Closure<Result<>(Event &)> {
    using Function = std::function<Result<>(Event &)>;

    template <class C>
    static tb_status run(void *context, C *raw) {
        return handle<Event>(raw, *static_cast<Function *>(context));
    }

    static void release(void *context) { delete static_cast<Function *>(context); }
};

template <class R, class... Arguments>
struct Closure<Result<R>(Arguments...)> {
    using Function = std::function<Result<R>(Arguments...)>;

    /// The C arguments end with a place for the result, if there is one.
    template <class... C>
    static tb_status run(void *context, C... raw) {
        const std::tuple all{raw...};
        const auto result = [&]<size_t... At>(std::index_sequence<At...>) {
            return (*static_cast<Function *>(context))(lift<Arguments>(std::get<At>(all))...);
        }
        (std::index_sequence_for<Arguments...>{});
        if constexpr (std::is_void_v<R>) {
            return answer(result);
        } else {
            return answer(result, std::get<sizeof...(Arguments)>(all));
        }
    }

    static void release(void *context) { delete static_cast<Function *>(context); }
};

template <class C, class Signature>
C callback(std::function<Signature> function) {
    using Own = Closure<Signature>;
    if (!function) return C{};
    return C{Own::run, new typename Own::Function(std::move(function)), Own::release};
}

template <class Mod>
Mod &state() {
    static Mod *value;
    static void (*unload_others)();
    if (!value) {
        value = new Mod();
        unload_others = std::exchange(tb_sdk.unload, [] {
            delete std::exchange(value, nullptr);
            if (unload_others) unload_others();
        });
    }
    return *value;
}

struct Number {
    uint64_t handle;
};

/// An object of any class.
struct AnyObject_ {
    using Raw_ = uint64_t;
    uint64_t raw_ = 0;

    AnyObject_() = default;
    template <class Class, class = decltype(Class::class_name_)>
    AnyObject_(const Class &object) : raw_(object.raw_) {}

    /// The same thing as a class. If it is not one, the error's kind is `wrong_type`.
    template <class Class>
    Result<Class> cast() const {
        const tb_status status = tb_check_class(raw_, Class::class_name_);
        return finish<Class>(status == TB_OK ? Class::check_(raw_) : status, Number{raw_});
    }

    bool operator==(const AnyObject_ &) const = default;
};

/// The top of a line of classes. The underscores keep it clear of an API's own names.
template <class Root>
struct Class_ {
    using Raw_ = uint64_t;
    uint64_t raw_ = 0;

    /// The same thing as a derived class. If it is not one, the error's kind is `wrong_type`.
    template <class Derived>
    Result<Derived> cast() const {
        static_assert(std::is_base_of_v<Root, Derived>, "the classes are not related");
        return finish<Derived>(Derived::check_(raw_), Number{raw_});
    }

    static tb_status check_(uint64_t) { return TB_OK; }
    bool operator==(const Class_ &) const = default;
};

/// One counted reference. One that was made by default or moved from is dead.
template <class Self>
struct Resource_ {
    using Raw_ = uint64_t;
    uint64_t raw_ = 0;

    Resource_() = default;
    Resource_(const Resource_ &other) : raw_(other.raw_) {
        if (raw_ != 0) Self::retain_(raw_);
    }
    Resource_(Resource_ &&other) noexcept : raw_(std::exchange(other.raw_, 0)) {}
    Resource_ &operator=(Resource_ other) noexcept {
        std::swap(raw_, other.raw_);
        return *this;
    }
    ~Resource_() {
        if (raw_ != 0) Self::release_(raw_);
    }
    bool operator==(const Resource_ &) const = default;

    /// Another reference to it, as a derived resource. If it is not one, the error's kind is
    /// `wrong_type`.
    template <class Derived>
    Result<Derived> cast() const {
        static_assert(std::is_base_of_v<Self, Derived>, "the resources are not related");
        const tb_status status = Derived::check_(raw_);
        return finish<Derived>(status == TB_OK ? Self::retain_(raw_) : status, Number{raw_});
    }
};

} // namespace detail
} // namespace towbar
