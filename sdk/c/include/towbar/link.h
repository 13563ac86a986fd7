/* Calls to the host and hooks from it, spelt for each target. It is for generated code. */
#pragma once

#include "value.h"

static inline uint64_t tb_f32_slot(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline uint64_t tb_f64_slot(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline float tb_slot_f32(uint64_t slot) {
    const uint32_t bits = (uint32_t)slot;
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static inline double tb_slot_f64(uint64_t slot) {
    double value;
    memcpy(&value, &slot, sizeof value);
    return value;
}

#ifdef __cplusplus
#define TB_LINKAGE extern "C"
#else
#define TB_LINKAGE
#endif

#define TB_UNWRAP(...) __VA_ARGS__

TB_BEGIN_C

typedef tb_status tb_entry(const uint64_t *slots);

/* Runs a hook, logs its failure, and frees the scratch memory. No panic gets past it. */
void tb_run_hook(tb_entry *entry, const uint64_t *slots);

#ifndef __wasm__
/* `function` is where the host's answer to `text` is kept. */
uint64_t tb_call_host(const char *text, const void **function, const uint64_t *slots,
                      uint32_t count);
#endif

TB_END_C

#ifdef __wasm__

#define TB_IMPORT(name, api, field, result, parameters)                                            \
    __attribute__((__import_module__(api), __import_name__(field))) result name parameters;
#define TB_CALL(name, ...) name(__VA_ARGS__)
#define TB_CALL_BARE(name) name()
#define TB_F32(value) (value)
#define TB_F64(value) (value)
#define TB_POINTER(value) (value)
#define TB_AS_F32(result) (result)
#define TB_AS_F64(result) (result)

#define TB_EXPORT(symbol, name, entry, parameters, slots)                                          \
    TB_LINKAGE __attribute__((__export_name__(name))) void symbol parameters;                      \
    void symbol parameters {                                                                       \
        const uint64_t tb_slots_[] = {TB_UNWRAP slots};                                            \
        tb_run_hook(entry, tb_slots_);                                                             \
    }

#else

/* The linker keeps the text only if the function is used, and the host looks for it in the file. */
#define TB_IMPORT(name, api, field, result, parameters)                                            \
    static inline uint64_t name(const uint64_t *tb_slots_, uint32_t tb_count_) {                   \
        static const char tb_text_[] = "towbar-import:" api "/" field;                             \
        static const void *tb_function_;                                                           \
        return tb_call_host(tb_text_, &tb_function_, tb_slots_, tb_count_);                        \
    }
#ifdef __cplusplus
#include <initializer_list>
static inline uint64_t tb_call_with(uint64_t (*import)(const uint64_t *, uint32_t),
                                    std::initializer_list<uint64_t> slots) {
    return import(slots.begin(), (uint32_t)slots.size());
}
#define TB_CALL(name, ...) tb_call_with(name, {__VA_ARGS__})
#else
#define TB_CALL(name, ...)                                                                         \
    name((const uint64_t[]){__VA_ARGS__}, sizeof((const uint64_t[]){__VA_ARGS__}) / 8)
#endif
#define TB_CALL_BARE(name) name(0, 0)
#define TB_F32(value) tb_f32_slot(value)
#define TB_F64(value) tb_f64_slot(value)
#define TB_POINTER(value) ((uint64_t)(uintptr_t)(value))
#define TB_AS_F32(result) tb_slot_f32(result)
#define TB_AS_F64(result) tb_slot_f64(result)

#ifdef _WIN32
#define TB_VISIBLE __declspec(dllexport)
#else
#define TB_VISIBLE __attribute__((__visibility__("default")))
#endif

#define TB_EXPORT(symbol, name, entry, parameters, slots)                                          \
    TB_LINKAGE TB_VISIBLE void symbol(const uint64_t *tb_slots_);                                  \
    void symbol(const uint64_t *tb_slots_) {                                                       \
        tb_run_hook(entry, tb_slots_);                                                             \
    }

#endif

#define TB_I32(value) ((uint32_t)(value))
#define TB_I64(value) ((uint64_t)(value))

/**
 * Makes the host call `function` for a hook, as in `TB_HOOK(core_Hook_start, start)`. If it
 * returns anything but `TB_OK`, `tb_error_message` is logged, and the mod goes on.
 */
#define TB_HOOK(hook, function)                                                                    \
    static tb_status hook##_bound_(const uint64_t *tb_slots_) {                                    \
        hook *const tb_hook_ = function;                                                           \
        return hook##_entry_(tb_hook_, tb_slots_);                                                 \
    }                                                                                              \
    hook##_export_(hook##_bound_) struct tb_semicolon_
