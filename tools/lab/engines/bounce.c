/*
 * What `../src/bounce.rs` does, as an engine in plain C: random values go to a mod and must come
 * back equal. Run it with `--native` or `--wasm`, and then the mod's folder.
 */

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "bounce_host.h"

/* Past that depth, a type that holds itself ends. */
enum { VALUES_PER_TYPE = 40, DEEPEST = 7 };

#define ECHO(function, type)                                                                       \
    tb_status function(TB_UNUSED tb_call *call, type value, type *out) {                           \
        *out = value;                                                                              \
        return TB_OK;                                                                              \
    }
#include "echoes.h"

/* Strings and lists all have this shape. */
typedef struct {
    char *data;
    size_t size;
} Items;

static _Alignas(8) char arena[16 << 20];
static size_t arena_used;

static char *allocate(size_t size) {
    char *const memory = arena + arena_used;
    arena_used += (size + 7) / 8 * 8;
    if (arena_used > sizeof arena) abort();
    return memset(memory, 0, size);
}

static bool equal(const tb_type *type, const char *one, const char *other);

/* An entry's key is its first field. */
static bool repeats_a_key(const tb_type *entry, const char *entries, size_t last) {
    bool repeats = false;
    for (size_t at = 0; at < last; at++) {
        repeats |=
            equal(entry->members->type, entries + at * entry->size, entries + last * entry->size);
    }
    return repeats;
}

static void fill(const tb_type *type, char *value, int depth) {
    const tb_member *const first = type->members;
    switch (type->kind) {
    case TB_KIND_BOOL:
    case TB_KIND_CLASS:
        *value = (char)(rand() % 2);
        break;
    case TB_KIND_ANY_OBJECT:
        *(core_AnyObject *)value = bounce_Thing_To_any((bounce_Thing){(uint64_t)rand() % 2});
        break;
    case TB_KIND_INTEGER:
    case TB_KIND_FLOAT:
        for (size_t at = 0; at < type->size; at++) {
            value[at] = (char)rand();
        }
        /* A NaN arrives as the one NaN, so it would not be equal. */
        if (type->kind == TB_KIND_FLOAT &&
            (type->size == 4 ? isnan(*(float *)value) : isnan(*(double *)value))) {
            fill(type, value, depth);
        }
        break;
    case TB_KIND_TEXT:
        *(tb_str *)value = (tb_str[]){{"", 0}, {"a\0b", 3}, tb_text("é日🚀")}[rand() % 3];
        break;
    case TB_KIND_LIST:
    case TB_KIND_MAP: {
        Items *const items = (Items *)value;
        items->size = depth > DEEPEST ? 0 : (size_t)rand() % 4;
        items->data = allocate(items->size * first->type->size);
        for (size_t at = 0; at < items->size; at++) {
            fill(first->type, items->data + at * first->type->size, depth + 1);
            if (type->kind == TB_KIND_MAP && repeats_a_key(first->type, items->data, at))
                items->size = at;
        }
        break;
    }
    case TB_KIND_ARRAY:
        for (size_t at = 0; at < type->size; at += first->type->size) {
            fill(first->type, value + at, depth + 1);
        }
        break;
    case TB_KIND_OPTION:
        *value = (char)(rand() % 3 != 0);
        if (*value) fill(first->type, value + first->offset, depth + 1);
        break;
    case TB_KIND_POINTER:
        if (depth > DEEPEST || rand() % 3 == 0) break;
        fill(first->type, *(char **)value = allocate(first->type->size), depth + 1);
        break;
    case TB_KIND_VARIANT: {
        const tb_member own = first[*(uint32_t *)value = (uint32_t)rand() % type->member_count];
        if (own.type) fill(own.type, value + own.offset, depth + 1);
        break;
    }
    default:
        for (size_t at = 0; at < type->member_count; at++) {
            fill(first[at].type, value + first[at].offset, depth + 1);
        }
    }
}

static bool equal_items(const tb_type *item, const char *one, const char *other, size_t count) {
    bool same = true;
    for (size_t at = 0; same && at < count * item->size; at += item->size) {
        same = equal(item, one + at, other + at);
    }
    return same;
}

static bool equal(const tb_type *type, const char *one, const char *other) {
    const tb_member *const first = type->members;
    bool same = true;
    switch (type->kind) {
    case TB_KIND_TEXT:
    case TB_KIND_LIST:
    case TB_KIND_MAP: {
        const Items left = *(const Items *)one, right = *(const Items *)other;
        return left.size == right.size &&
               equal_items(first->type, left.data, right.data, left.size);
    }
    case TB_KIND_ARRAY:
        return equal_items(first->type, one, other, type->size / first->type->size);
    case TB_KIND_OPTION:
        return *one == *other &&
               (!*one || equal(first->type, one + first->offset, other + first->offset));
    case TB_KIND_POINTER: {
        const char *const left = *(char *const *)one, *const right = *(char *const *)other;
        return left && right ? equal(first->type, left, right) : left == right;
    }
    case TB_KIND_VARIANT: {
        const tb_member own = first[*(const uint32_t *)one];
        return memcmp(one, other, sizeof(uint32_t)) == 0 &&
               (!own.type || equal(own.type, one + own.offset, other + own.offset));
    }
    case TB_KIND_RECORD:
        for (size_t at = 0; same && at < type->member_count; at++) {
            same = equal(first[at].type, one + first[at].offset, other + first[at].offset);
        }
        return same;
    default:
        return memcmp(one, other, type->size) == 0;
    }
}

static bool bounces(tb_host *mods, const tb_signature *hook) {
    const tb_type *const type = hook->shape.params[0].described;
    arena_used = 0;
    char *const sent = allocate(type->size), *const answer = allocate(type->size);
    fill(type, sent, 0);
    return tb_host_ask(mods, 0, hook, (const void *[]){sent}, answer) && equal(type, sent, answer);
}

int main(int count, char **arguments) {
    if (count != 3) return 2;
    const tb_api *const api = bounce_Api();
    tb_plan *const plan = tb_plan_new((const char *[]){arguments[2]}, 1);
    tb_plan_prefer_native(plan, strcmp(arguments[1], "--native") == 0);
    tb_prepared *const prepared = tb_prepare(plan, api, NULL);
    tb_host *const mods = tb_host_new(TB_SERVER, prepared, NULL);
    tb_plan_free(plan);
    tb_prepared_free(prepared);
    tb_host_start(mods);
    int came_back = 0;
    for (size_t at = 0; at < api->hook_count; at++) {
        const tb_signature *const hook = api->hooks[at];
        for (int round = 0; round < VALUES_PER_TYPE && strcmp(hook->api, "bounce") == 0; round++) {
            if (!bounces(mods, hook)) {
                const tb_log_line *const line = tb_host_next_log(mods);
                printf("%s changed a value: %s\n", hook->name, line ? line->text : tb_last_error());
                return 1;
            }
            tb_host_tick(mods, tb_tick_seconds());
            came_back++;
        }
    }
    printf("%d values came back from %s\n", came_back, tb_host_status(mods, 0)->backend);
    return tb_host_free(mods);
}
