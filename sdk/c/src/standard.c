/* What `towbar/standard.h` puts in place of the C library's functions. */

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "towbar.h"

size_t tb_fwrite(const void *items, size_t size, size_t count, FILE *file);
int tb_vfprintf(FILE *file, const char *format, va_list arguments) TB_PRINTF(2, 0);
int tb_vprintf(const char *format, va_list arguments) TB_PRINTF(1, 0);
int tb_fprintf(FILE *file, const char *format, ...) TB_PRINTF(2, 3);
int tb_printf(const char *format, ...) TB_PRINTF(1, 2);
int tb_fputs(const char *text, FILE *file);
int tb_fputc(int character, FILE *file);
int tb_puts(const char *text);
int tb_putchar(int character);
time_t tb_time(time_t *out);
clock_t tb_clock(void);
int tb_rand(void);
void tb_srand(unsigned seed);

/* The line that has not ended yet. The log shortens a longer one anyway. */
static struct {
    char text[4096];
    size_t size;
    bool is_warning;
} line;

static void end_line(void) {
    const tb_str text = {line.text, line.size};
    line.is_warning ? core_Log_warn(text) : core_Log_info(text);
    line.size = 0;
}

static void end_open_line(void) {
    if (line.size > 0) end_line();
}

size_t tb_fwrite(const void *items, size_t size, size_t count, FILE *file) {
    if (file != stdout && file != stderr) return fwrite(items, size, count, file);
    if (line.is_warning != (file == stderr)) end_open_line();
    line.is_warning = file == stderr;
    tb_sdk.end_printing = end_open_line;
    for (const char *next = items, *const end = next + size * count; next < end; next++) {
        if (*next == '\n') {
            end_line();
        } else if (line.size < sizeof line.text) {
            line.text[line.size++] = *next;
        }
    }
    return count;
}

int tb_vfprintf(FILE *file, const char *format, va_list arguments) {
    const size_t mark = tb_scratch_mark();
    const tb_str text = tb_format_list(format, arguments);
    const size_t written = tb_fwrite(text.data, 1, text.size, file);
    tb_scratch_rewind(mark);
    return written == text.size ? (int)written : EOF;
}

int tb_vprintf(const char *format, va_list arguments) {
    return tb_vfprintf(stdout, format, arguments);
}

int tb_fprintf(FILE *file, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const int written = tb_vfprintf(file, format, arguments);
    va_end(arguments);
    return written;
}

int tb_printf(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const int written = tb_vprintf(format, arguments);
    va_end(arguments);
    return written;
}

int tb_fputs(const char *text, FILE *file) {
    return tb_fwrite(text, 1, strlen(text), file) == strlen(text) ? 0 : EOF;
}

int tb_fputc(int character, FILE *file) {
    const unsigned char byte = (unsigned char)character;
    return tb_fwrite(&byte, 1, 1, file) == 1 ? byte : EOF;
}

int tb_puts(const char *text) {
    return tb_fputs(text, stdout) == EOF ? EOF : tb_putchar('\n');
}

int tb_putchar(int character) {
    return tb_fputc(character, stdout);
}

time_t tb_time(time_t *out) {
    const time_t seconds = (time_t)core_Time_seconds();
    if (out) *out = seconds;
    return seconds;
}

clock_t tb_clock(void) {
    return (clock_t)(core_Time_seconds() * (double)CLOCKS_PER_SEC);
}

/* After `srand`, the mod has a sequence of its own, as C promises. */
static bool has_own_seed;
static uint64_t own_state;

void tb_srand(unsigned seed) {
    has_own_seed = true;
    own_state = seed;
}

int tb_rand(void) {
    own_state = own_state * 6364136223846793005u + 1442695040888963407u;
    return (int)(((has_own_seed ? own_state : core_Random_bits()) >> 33) & RAND_MAX);
}
