/* Entering and leaving hooks, panics, and the hooks that the SDK exports for every mod. */

#include <stdlib.h>

#include "towbar.h"

#ifndef __wasm__
#include <setjmp.h>

/* Where a panic goes. Null outside a hook. */
static jmp_buf *way_out;
#endif

tb_plumbing tb_sdk;

static enum { NO_ERROR_YET, OWN_ERROR, HOST_ERROR } last_error;
static char *own_message;

static void run(tb_entry *entry, const uint64_t *slots) {
    // A `@scoped` callback runs within a hook, whose scratch memory must stay.
    static uint32_t depth;
    last_error = NO_ERROR_YET;
    depth++;
    const tb_status status = entry(slots);
    if (tb_sdk.end_printing) tb_sdk.end_printing();
    if (status != TB_OK) core_Abi_hook_failed(tb_error_message());
    if (--depth == 0 && tb_sdk.end_hook) tb_sdk.end_hook();
}

void tb_run_hook(tb_entry *entry, const uint64_t *slots) {
#ifdef __wasm__
    run(entry, slots);
#else
    jmp_buf here, *const outer = way_out;
    way_out = &here;
    if (setjmp(here) == 0) run(entry, slots);
    way_out = outer;
#endif
}

void tb_panic(const char *message, const char *file, uint32_t line) {
    if (tb_sdk.end_printing) tb_sdk.end_printing();
    core_Abi_panic(tb_text(message), tb_text(file), line);
#ifndef __wasm__
    if (way_out) longjmp(*way_out, 1);
#endif
    __builtin_trap();
}

/* The mod's own of each function below, since the C library's would end the game. */

#define NO_RETURN __attribute__((__noreturn__))

NO_RETURN static void fail_assertion(const char *condition, const char *file, unsigned line) {
    tb_panic(tb_format("assertion failed: %s", condition).data, file, line);
}

#if defined(_WIN32)
static void assert_narrow(const char *condition, const char *file, unsigned line) {
    fail_assertion(condition, file, line);
}

static void assert_wide(const wchar_t *condition, const wchar_t *file, unsigned line) {
    char texts[2][512] = {{0}};
    for (size_t at = 0; at < 511 && condition[at]; at++)
        texts[0][at] = condition[at] < 128 ? (char)condition[at] : '?';
    for (size_t at = 0; at < 511 && file[at]; at++)
        texts[1][at] = file[at] < 128 ? (char)file[at] : '?';
    fail_assertion(texts[0], texts[1], line);
}

/* A header may declare them as imported, and a call then goes through these pointers. */
void (*__imp__assert)(const char *, const char *, unsigned) = assert_narrow;
void (*__imp__wassert)(const wchar_t *, const wchar_t *, unsigned) = assert_wide;
void _assert(const char *, const char *, unsigned) __attribute__((alias("assert_narrow")));
void _wassert(const wchar_t *, const wchar_t *, unsigned) __attribute__((alias("assert_wide")));
#elif defined(__APPLE__)
NO_RETURN void __assert_rtn(const char *function, const char *file, int line,
                            const char *condition);

void __assert_rtn(TB_UNUSED const char *function, const char *file, int line,
                  const char *condition) {
    fail_assertion(condition, file, (unsigned)line);
}
#else
NO_RETURN void __assert_fail(const char *condition, const char *file, unsigned line,
                             const char *function);

void __assert_fail(const char *condition, const char *file, unsigned line,
                   TB_UNUSED const char *function) {
    fail_assertion(condition, file, line);
}
#endif

#ifdef __ELF__
__asm__(".hidden abort\n.hidden exit\n.hidden _Exit\n.hidden quick_exit");
#endif

void abort(void) {
    tb_panic("it called abort()", "", 0);
}

void exit(TB_UNUSED int status) {
    tb_panic("it called exit()", "", 0);
}

void _Exit(TB_UNUSED int status) {
    tb_panic("it called _Exit()", "", 0);
}

NO_RETURN void quick_exit(int status);

void quick_exit(TB_UNUSED int status) {
    tb_panic("it called quick_exit()", "", 0);
}

void *tb_reallocate(void *memory, size_t size) {
    void *const moved = realloc(memory, size);
    if (!moved) tb_panic("it ran out of memory", "", 0);
    return moved;
}

tb_status tb_refused(tb_status status) {
    last_error = HOST_ERROR;
    return status >= TB_FAILED && status <= TB_STOPPED ? status : TB_FAILED;
}

tb_status tb_fail_with(tb_str message) {
    own_message = tb_reallocate(own_message, message.size + 1);
    memcpy(own_message, message.data, message.size);
    own_message[message.size] = '\0';
    last_error = OWN_ERROR;
    return TB_FAILED;
}

tb_status tb_check_class(uint64_t handle, const char *name) {
    if (core_Abi_is_of_class(handle, tb_text(name))) return TB_OK;
    (void)tb_fail_with(tb_text("the object is gone, or of another class"));
    return TB_WRONG_TYPE;
}

tb_str tb_error_message(void) {
    if (last_error == HOST_ERROR) return core_Abi_error_message();
    const tb_str own = tb_text(last_error == OWN_ERROR ? own_message : "it failed");
    const tb_str copy = {memcpy(tb_scratch(own.size + 1), own.data, own.size + 1), own.size};
    return copy;
}

static tb_status run_callback(uint64_t token, uint32_t size) {
    return tb_sdk.run_callback ? tb_sdk.run_callback(token, size) : TB_OK;
}
TB_HOOK(core_Hook_abi_run_callback, run_callback);

static tb_status release_callback(uint64_t token) {
    if (tb_sdk.release_callback) tb_sdk.release_callback(token);
    return TB_OK;
}
TB_HOOK(core_Hook_abi_release_callback, release_callback);

static tb_status unload(void) {
    if (tb_sdk.unload) tb_sdk.unload();
    return TB_OK;
}
TB_HOOK(core_Hook_abi_unload, unload);
