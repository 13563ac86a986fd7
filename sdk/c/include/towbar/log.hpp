// Log lines and errors with formatting. Each takes what `std::format` does.
#pragma once

#include <format>

#include "../towbar.hpp"

namespace towbar {

/// Logs a detail that only the mod's author needs.
template <class... Values>
void debug(std::format_string<Values...> format, Values &&...values) {
    core::log::debug(std::format(format, std::forward<Values>(values)...));
}

/// Logs a line.
template <class... Values>
void info(std::format_string<Values...> format, Values &&...values) {
    core::log::info(std::format(format, std::forward<Values>(values)...));
}

/// Logs about something that looks wrong.
template <class... Values>
void warn(std::format_string<Values...> format, Values &&...values) {
    core::log::warn(std::format(format, std::forward<Values>(values)...));
}

/// Logs about something that failed.
template <class... Values>
void error(std::format_string<Values...> format, Values &&...values) {
    core::log::error(std::format(format, std::forward<Values>(values)...));
}

/// An error of the mod's own, for a hook to return.
template <class... Values>
Error fail(std::format_string<Values...> format, Values &&...values) {
    return {ErrorKind::failed, std::format(format, std::forward<Values>(values)...)};
}

} // namespace towbar
