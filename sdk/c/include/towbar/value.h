/* Statuses, strings and descriptions of types, which mods and engines share. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#ifdef __cplusplus
#define TB_BEGIN_C extern "C" {
#define TB_END_C }
#define TB_STATIC_ASSERT(condition) static_assert(condition, #condition)
#define TB_ZERO                                                                                    \
    {}
#else
#define TB_BEGIN_C
#define TB_END_C
#define TB_STATIC_ASSERT(condition) _Static_assert(condition, #condition)
#define TB_ZERO                                                                                    \
    { 0 }
#endif

#ifdef __GNUC__
#define TB_UNUSED __attribute__((__unused__))
#define TB_DEPRECATED(note) __attribute__((__deprecated__(note)))
#define TB_PRAGMA(text) _Pragma(#text)
#define TB_DEPRECATED_VALUE(note, value) (TB_PRAGMA(GCC warning note) value)
#define TB_BEGIN_GENERATED                                                                         \
    TB_PRAGMA(GCC diagnostic push) TB_PRAGMA(GCC diagnostic ignored "-Wdeprecated-declarations")
#define TB_END_GENERATED TB_PRAGMA(GCC diagnostic pop)
#else
#define TB_UNUSED
#define TB_DEPRECATED(note)
#define TB_DEPRECATED_VALUE(note, value) (value)
#define TB_BEGIN_GENERATED
#define TB_END_GENERATED
#endif

/** `TB_OK`, or why a call was refused. */
typedef int32_t tb_status;

enum {
    TB_OK = 0,
    /** The call failed for a reason that only its message tells. */
    TB_FAILED = 1,
    /** The handle is dead, forged, from the other side or another mod's. */
    TB_DEAD_HANDLE = 2,
    /** The handle is alive, but of another class. */
    TB_WRONG_TYPE = 3,
    /** The function belongs to the other side. */
    TB_WRONG_SIDE = 4,
    /** The manifest does not list the capability that the function needs. */
    TB_MISSING_CAPABILITY = 5,
    /** The mod already has as many of these as it may. */
    TB_QUOTA = 6,
    /** An argument is malformed or out of range. */
    TB_INVALID_ARGUMENT = 7,
    /** Nothing has that name or path. */
    TB_NOT_FOUND = 8,
    /** The function cannot be used at this point. */
    TB_WRONG_TIME = 9,
    /** The mod has faulted, and its remaining calls have no effect. */
    TB_STOPPED = 10
};

/** Returns the status of `call` from the enclosing function, unless it is `TB_OK`. */
#define TB_TRY(call)                                                                               \
    do {                                                                                           \
        const tb_status tb_tried_ = (call);                                                        \
        if (tb_tried_ != TB_OK) return tb_tried_;                                                  \
    } while (0)

/** UTF-8. One that you are given also has a NUL after its end. One that you give needs none. */
typedef struct tb_str {
    const char *data;
    size_t size;
} tb_str;

typedef struct tb_bytes {
    const uint8_t *data;
    size_t size;
} tb_bytes;

/** A case that a variant has gained since this mod was built. It can be given back unchanged. */
typedef struct tb_unknown_case {
    uint32_t tag;
    tb_bytes payload;
} tb_unknown_case;

/** A view of text that ends with a NUL. */
static inline tb_str tb_text(const char *text) {
    const tb_str view = {text, strlen(text)};
    return view;
}

/* The rest is for generated code, which describes each type so that one routine encodes all. */

enum {
    TB_KIND_BOOL,
    TB_KIND_INTEGER,
    TB_KIND_FLOAT,
    TB_KIND_TEXT,
    TB_KIND_LIST,
    TB_KIND_OPTION,
    TB_KIND_RECORD,
    /* These three are only an engine's. To a mod, a handle is an integer. */
    TB_KIND_CLASS,
    TB_KIND_RESOURCE,
    TB_KIND_ANY_OBJECT,
    /* A list of records, each with a key and a value. */
    TB_KIND_MAP,
    TB_KIND_ARRAY,
    TB_KIND_VARIANT,
    /* An option that is null if it is absent. */
    TB_KIND_POINTER
};

/* A record's field, an item, an option's value, or a variant's case, which may have no type. */
typedef struct tb_member {
    const struct tb_type *type;
    uint32_t offset;
    /* The zeros that follow a field in the encoding, an array's length, or a case's tag. */
    uint32_t padding;
} tb_member;

typedef struct tb_type {
    uint32_t kind;
    uint32_t size;
    uint32_t member_count;
    const tb_member *members;
} tb_type;

#define TB_MEMBERS(name) TB_UNUSED static const tb_member name[]

/* Passes a call from the host on to an engine's function. */
#define TB_THUNK(name)                                                                             \
    static tb_status name(tb_call *call, TB_UNUSED const void *const *arguments_,                  \
                          TB_UNUSED void *out)

#define TB_DESCRIBE(name, kind, type, member_count, members)                                       \
    TB_UNUSED static const tb_type name = {kind, sizeof(type), member_count, members}

/* For a type that is pointed to before it is described. C++ can do that only in a namespace. */
#ifdef __cplusplus
#define TB_PRIVATE(...)                                                                            \
    extern "C++" {                                                                                 \
    namespace {                                                                                    \
    __VA_ARGS__;                                                                                   \
    }                                                                                              \
    }
#define TB_ANNOUNCE(name) TB_PRIVATE(extern const tb_type name)
#else
#define TB_PRIVATE(...) static __VA_ARGS__;
#define TB_ANNOUNCE(name) TB_PRIVATE(const tb_type name)
#endif

#define TB_DESCRIBE_ANNOUNCED(name, kind, type, member_count, members)                             \
    TB_PRIVATE(const tb_type name = {kind, sizeof(type), member_count, members})

TB_DESCRIBE(tb_bool_type_, TB_KIND_BOOL, bool, 0, NULL);
TB_DESCRIBE(tb_int8_type_, TB_KIND_INTEGER, int8_t, 0, NULL);
TB_DESCRIBE(tb_int16_type_, TB_KIND_INTEGER, int16_t, 0, NULL);
TB_DESCRIBE(tb_int32_type_, TB_KIND_INTEGER, int32_t, 0, NULL);
TB_DESCRIBE(tb_int64_type_, TB_KIND_INTEGER, int64_t, 0, NULL);
TB_DESCRIBE(tb_float32_type_, TB_KIND_FLOAT, float, 0, NULL);
TB_DESCRIBE(tb_float64_type_, TB_KIND_FLOAT, double, 0, NULL);
TB_MEMBERS(tb_bytes_members_) = {{&tb_int8_type_, 0, 0}};
TB_DESCRIBE(tb_str_type_, TB_KIND_TEXT, tb_str, 1, tb_bytes_members_);
TB_DESCRIBE(tb_bytes_type_, TB_KIND_LIST, tb_bytes, 1, tb_bytes_members_);
