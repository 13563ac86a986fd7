// Makes a failure in the C++ library stop the mod, where it would end the game.

#include <cstdarg>
#include <cstdio>
#include <exception>

#include "towbar.h"

#ifdef _LIBCPP_VERSION
// Without exceptions, this is what `vector::at`, `optional::value` and their like call.
void std::__libcpp_verbose_abort(const char *format, ...) noexcept {
    char message[512];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    tb_panic(message, "", 0);
}
#endif

#ifndef __wasm__
// The library itself is built with exceptions there. Each mod has its own copy of it.
[[maybe_unused]] static const std::terminate_handler previous =
    std::set_terminate([] { tb_panic("the C++ library threw an exception", "", 0); });
#endif
