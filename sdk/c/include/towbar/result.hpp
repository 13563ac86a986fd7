// Refusals as values, for mods and for engines. Nothing here throws.
#pragma once

#include <optional>
#include <string>
#include <utility>

#include "value.h"

namespace towbar {

/// Why a call was refused. `value.h` explains each.
enum class ErrorKind : tb_status {
    failed = TB_FAILED,
    dead_handle = TB_DEAD_HANDLE,
    wrong_type = TB_WRONG_TYPE,
    wrong_side = TB_WRONG_SIDE,
    missing_capability = TB_MISSING_CAPABILITY,
    quota = TB_QUOTA,
    invalid_argument = TB_INVALID_ARGUMENT,
    not_found = TB_NOT_FOUND,
    wrong_time = TB_WRONG_TIME,
    stopped = TB_STOPPED,
};

/// A refusal: a kind to match on, and a message for people.
struct Error {
    ErrorKind kind = ErrorKind::failed;
    std::string message;
};

template <class T = void>
class Result;

/// Success, as `{}`, or an `Error`.
template <>
class [[nodiscard]] Result<void> {
public:
    Result() = default;
    Result(Error error) : error_(std::move(error)) {}

    explicit operator bool() const { return !error_; }
    void operator*() const {}
    /// There must be one.
    const Error &error() const { return error_.value(); }

private:
    std::optional<Error> error_;
};

/// A value, or an `Error`. Taking the one that it does not hold is a fault, as with `optional`.
template <class T>
class [[nodiscard]] Result {
public:
    template <class From = T, class = std::enable_if_t<std::is_convertible_v<From, T>>>
    Result(From &&value) : value_(std::in_place, std::forward<From>(value)) {}
    Result(Error error) : error_(std::move(error)) {}

    explicit operator bool() const { return value_.has_value(); }
    T &operator*() & { return value_.value(); }
    const T &operator*() const & { return value_.value(); }
    T operator*() && { return std::move(value_).value(); }
    T *operator->() { return &value_.value(); }
    const T *operator->() const { return &value_.value(); }
    T value_or(T other) const { return value_.value_or(std::move(other)); }
    const Error &error() const { return error_.value(); }

private:
    std::optional<T> value_;
    std::optional<Error> error_;
};

} // namespace towbar

/// Gives IDL flags their operators.
#define TOWBAR_FLAGS(Flags)                                                                        \
    constexpr Flags operator|(Flags a, Flags b) {                                                  \
        return Flags(uint64_t(a) | uint64_t(b));                                                   \
    }                                                                                              \
    constexpr Flags operator&(Flags a, Flags b) {                                                  \
        return Flags(uint64_t(a) & uint64_t(b));                                                   \
    }                                                                                              \
    constexpr Flags operator~(Flags a) {                                                           \
        return Flags(~uint64_t(a));                                                                \
    }                                                                                              \
    constexpr Flags &operator|=(Flags &a, Flags b) {                                               \
        return a = a | b;                                                                          \
    }                                                                                              \
    constexpr Flags &operator&=(Flags &a, Flags b) {                                               \
        return a = a & b;                                                                          \
    }
