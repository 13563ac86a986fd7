// What an engine's generated C++ is written in. Only `Callback` is for the engine's own code.
#pragma once

#include <exception>
#include <functional>
#include <tuple>

#include "host.hpp"

namespace towbar {
namespace detail {

/// Memory for the C form of a hook's arguments.
class Room {
public:
    static constexpr bool copies = false;

    void *allocate(size_t size) { return blocks_.emplace_back(size / sizeof(uint64_t) + 1).data(); }

    template <class C, class T>
    C view(const T &value) {
        return lower<C>(value, *this);
    }

private:
    std::vector<std::vector<uint64_t>> blocks_;
};

/// Memory for the C form of a result, which outlives the C++ one.
struct CallRoom {
    static constexpr bool copies = true;
    tb_call *call;

    void *allocate(size_t size) const {
        void *const memory = tb_call_allocate(call, size);
        if (!memory) std::terminate();
        return memory;
    }
};

/// An object in an `any`. The bindings have `to_any` and `from_any` for each class with no base.
struct AnyObject {
    uint64_t key = 0;
    uint64_t of = 0;

    template <class Own, class Raw, class Visit>
    static void zip_(Own &own, Raw &raw, Visit visit) {
        visit(own.key, raw.key);
        visit(own.of, raw.of);
    }

    friend bool operator==(AnyObject a, AnyObject b) { return a.key == b.key && a.of == b.of; }
};

template <class Event, class C>
bool send_event(tb_host *host, Event &event, bool (*send)(tb_host *, C *)) {
    Room room;
    C raw = room.view<C>(event);
    const bool goes_on = send(host, &raw);
    event = lift<Event>(raw);
    return goes_on;
}

inline tb_status give(tb_call *call, const Result<> &result, std::nullptr_t) {
    if (result) return TB_OK;
    const Error &error = result.error();
    return tb_call_refuse(call, tb_status(error.kind),
                          {error.message.data(), error.message.size()});
}

template <class T, class C>
tb_status give(tb_call *call, const T &value, C *out) {
    *out = lower<C>(value, CallRoom{call});
    return TB_OK;
}

template <class T, class C>
tb_status give(tb_call *call, const Result<T> &result, C *out) {
    return result ? give(call, *result, out) : give(call, Result<>{result.error()}, nullptr);
}

template <class Api>
Api &game(void *raw) {
    return static_cast<Api &>(*static_cast<Game *>(raw));
}

template <class Api, class Out, class Method>
tb_status run(tb_call *raw, [[maybe_unused]] Out out, Method &method) {
    Api &api = game<Api>(tb_call_game(raw));
    Call call(raw);
    if constexpr (std::is_void_v<decltype(method(api, call))>) {
        method(api, call);
        return TB_OK;
    } else {
        return give(raw, method(api, call), out);
    }
}

/// An exception stops the calling mod, and goes no further.
template <class Api, class Out, class Method>
tb_status serve(tb_call *raw, Out out, Method method) noexcept {
#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
    try {
        return run<Api>(raw, out, method);
    } catch (const std::exception &exception) {
        return tb_call_abort(raw, tb_text(exception.what()));
    } catch (...) {
        return tb_call_abort(raw, tb_text("it threw an exception"));
    }
#else
    return run<Api>(raw, out, method);
#endif
}

} // namespace detail

template <class Signature>
class Callback;

/// A mod's closure. When the last copy is destroyed, the mod frees it.
template <class R, class... Arguments>
class Callback<R(Arguments...)> {
public:
    /// The answer, if the callback gave one. With no result, whether it was alive.
    using Answer = std::conditional_t<std::is_void_v<R>, bool, std::optional<R>>;

    template <class Raw, class... WithOut, class... C>
    Callback(Raw lent, bool (*invoke)(tb_host *, Raw, WithOut...),
             tb_status (*queue)(tb_call *, Raw, C...))
        : raw_(tb_callback_clone(lent.raw), tb_callback_free) {
        const Raw own{raw_.get()};
        invoke_ = [=](tb_host *host, const Arguments &...arguments) -> Answer {
            [[maybe_unused]] detail::Room room;
            if constexpr (std::is_void_v<R>) {
                return invoke(host, own, room.view<C>(arguments)...);
            } else {
                std::remove_pointer_t<std::tuple_element_t<sizeof...(C), std::tuple<WithOut...>>>
                    out{};
                if (!invoke(host, own, room.view<C>(arguments)..., &out)) return std::nullopt;
                return Answer{std::in_place, detail::lift<R>(out)};
            }
        };
        raise_ = [=](tb_call *call, const Arguments &...arguments) {
            [[maybe_unused]] detail::Room room;
            return queue(call, own, room.view<C>(arguments)...);
        };
    }

    /// Runs it now. If its mod is in a call, it runs later, unless it has a result or is `@scoped`.
    Answer operator()(tb_host *host, const Arguments &...arguments) const {
        // A copy, since the mod may make the engine destroy this one.
        return Callback(*this).invoke_(host, arguments...);
    }

    /// Runs it once the calling mod has returned.
    Result<> raise(Call &call, const Arguments &...arguments) const {
        return detail::checked(raise_(call, arguments...));
    }

    /// False once the mod has cancelled it, or has stopped.
    bool is_alive() const { return tb_callback_is_alive(raw_.get()); }

private:
    std::shared_ptr<tb_callback> raw_;
    std::function<Answer(tb_host *, const Arguments &...)> invoke_;
    std::function<tb_status(tb_call *, const Arguments &...)> raise_;
};

} // namespace towbar
