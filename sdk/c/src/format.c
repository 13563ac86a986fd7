/* What takes `printf`'s arguments. */

#include <stdarg.h>
#include <stdio.h>

#include "towbar.h"

tb_str tb_format_list(const char *format, va_list arguments) {
    char first_try[256];
    va_list again;
    va_copy(again, arguments);
    const int length = vsnprintf(first_try, sizeof first_try, format, arguments);
    const size_t size = length < 0 ? 0 : (size_t)length;
    char *const text = tb_scratch(size + 1);
    if (size < sizeof first_try) {
        memcpy(text, first_try, size);
    } else {
        (void)vsnprintf(text, size + 1, format, again);
    }
    va_end(again);
    text[size] = '\0';
    return (tb_str){text, size};
}

/* Declares `text`, formatted from the enclosing function's arguments. */
#define FORMAT(text)                                                                               \
    va_list arguments;                                                                             \
    va_start(arguments, format);                                                                   \
    const tb_str text = tb_format_list(format, arguments);                                         \
    va_end(arguments)

tb_str tb_format(const char *format, ...) {
    FORMAT(text);
    return text;
}

tb_status tb_fail(const char *format, ...) {
    FORMAT(message);
    return tb_fail_with(message);
}

#define LOGGER(level)                                                                              \
    void tb_##level(const char *format, ...) {                                                     \
        const size_t mark = tb_scratch_mark();                                                     \
        FORMAT(line);                                                                              \
        core_Log_##level(line);                                                                    \
        tb_scratch_rewind(mark);                                                                   \
    }

LOGGER(debug)
LOGGER(info)
LOGGER(warn)
LOGGER(error)
