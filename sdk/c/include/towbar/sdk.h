/* Logging, errors, panics and scratch memory. */
#pragma once

#include <stdarg.h>

#include "value.h"

#define TB_PRINTF(format, first) __attribute__((__format__(__printf__, format, first)))

TB_BEGIN_C

/** Each logs a line, and takes what `printf` does. */
void tb_debug(const char *format, ...) TB_PRINTF(1, 2);
void tb_info(const char *format, ...) TB_PRINTF(1, 2);
void tb_warn(const char *format, ...) TB_PRINTF(1, 2);
void tb_error(const char *format, ...) TB_PRINTF(1, 2);

/** Formats text in scratch memory. */
tb_str tb_format(const char *format, ...) TB_PRINTF(1, 2);
tb_str tb_format_list(const char *format, va_list arguments) TB_PRINTF(1, 0);

/** Sets the error's message, and returns `TB_FAILED`: `return tb_fail("no %s", name);`. */
tb_status tb_fail(const char *format, ...) TB_PRINTF(1, 2);

/** Why the last call in this hook was refused, or what `tb_fail` was told. In scratch memory. */
tb_str tb_error_message(void);

/** Stops the mod, and only the mod, with a report that has this place. So does `assert`. */
#define TB_PANIC(...) tb_panic(tb_format(__VA_ARGS__).data, __FILE__, __LINE__)
__attribute__((__noreturn__)) void tb_panic(const char *message, const char *file, uint32_t line);

/**
 * Memory that is freed when the running hook or callback returns. Every string and list that the
 * host gives lies there, so none is freed by hand: copy what you keep into memory from `malloc`.
 * It panics when there is no memory.
 */
void *tb_scratch(size_t size);

/** A long loop can free scratch memory early, by going back to a mark that it took before. */
size_t tb_scratch_mark(void);
void tb_scratch_rewind(size_t mark);

/** The callbacks that one call gave to the host. */
typedef struct tb_subscription {
    uint64_t first;
    uint32_t count;
} tb_subscription;

/** Makes sure that they are not run again. They are released at the end of the tick. */
void tb_cancel(tb_subscription subscription);

TB_END_C
