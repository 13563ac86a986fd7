/* The closures that the host may call, by token. */

#include <stdlib.h>

#include "towbar.h"

typedef struct {
    uint64_t token;
    /* Its `entry` is null once it has been released. */
    tb_closure closure;
} Entry;

/* In order of token. */
static Entry *entries;
static size_t count, released, capacity;
static uint64_t last_token;

static int compare(const void *token, const void *entry) {
    const uint64_t wanted = *(const uint64_t *)token, found = ((const Entry *)entry)->token;
    return (wanted > found) - (wanted < found);
}

static Entry *find(uint64_t token) {
    if (count == 0) return NULL;
    Entry *const found = bsearch(&token, entries, count, sizeof(Entry), compare);
    return found && found->closure.entry ? found : NULL;
}

static tb_status run(uint64_t token, uint32_t size) {
    const Entry *const found = find(token);
    if (!found) return TB_OK;
    // A copy, since it may offer callbacks of its own, which moves the entries.
    const tb_closure closure = found->closure;
    tb_reader arguments = tb_take(size);
    return closure.entry(&closure, &arguments);
}

static void drop_released_entries(void) {
    size_t kept = 0;
    for (size_t index = 0; index < count; index++) {
        if (entries[index].closure.entry) entries[kept++] = entries[index];
    }
    count = kept;
    released = 0;
}

static void release(uint64_t token) {
    Entry *const found = find(token);
    if (!found) return;
    const tb_closure closure = found->closure;
    found->closure.entry = NULL;
    if (++released > count / 2) drop_released_entries();
    if (closure.release) closure.release(closure.context);
}

uint64_t tb_offer(tb_status (*entry)(const tb_closure *, tb_reader *), void (*own_run)(void),
                  void *context, void (*own_release)(void *)) {
    const tb_closure closure = {entry, own_run, context, own_release};
    // One that is absent takes a token too, so that a call's tokens follow each other.
    if (!own_run) return ++last_token;
    tb_sdk.run_callback = run;
    tb_sdk.release_callback = release;
    if (count == capacity) {
        capacity = capacity * 2 + 8;
        entries = tb_reallocate(entries, capacity * sizeof(Entry));
    }
    entries[count++] = (Entry){++last_token, closure};
    return last_token;
}

tb_status tb_release_all(tb_status status, uint64_t first, uint32_t offered) {
    for (uint32_t index = 0; index < offered; index++) {
        release(first + index);
    }
    return status;
}

tb_status tb_settle(tb_status status, uint64_t first, uint32_t offered, tb_subscription *out) {
    if (out) *out = (tb_subscription){first, status == TB_OK ? offered : 0};
    return tb_release_all(status, first, status == TB_OK ? 0 : offered);
}

void tb_cancel(tb_subscription subscription) {
    for (uint32_t index = 0; index < subscription.count; index++) {
        core_Abi_cancel_callback(subscription.first + index);
    }
}
