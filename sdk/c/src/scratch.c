/* Memory that lasts until the running hook returns. */

#include <stdlib.h>

#include "towbar.h"

enum { BLOCK_BYTES = 16 << 10, ALIGNMENT = _Alignof(max_align_t) };

/* A mark counts bytes through all the blocks, as if they lay end to end. */
typedef struct Block {
    struct Block *previous;
    size_t start;
    size_t end;
    max_align_t bytes[];
} Block;

static Block *newest;
static size_t used;

static void free_all(void) {
    tb_scratch_rewind(0);
}

void *tb_scratch(size_t size) {
    if (size > SIZE_MAX / 4) tb_panic("it ran out of memory", "", 0);
    const size_t rounded = (size / ALIGNMENT + 1) * ALIGNMENT;
    if (!newest || rounded > newest->end - used) {
        const size_t capacity = rounded > BLOCK_BYTES ? rounded : BLOCK_BYTES;
        Block *const block = tb_reallocate(NULL, sizeof(Block) + capacity);
        block->previous = newest;
        block->start = used;
        block->end = used + capacity;
        newest = block;
        tb_sdk.end_hook = free_all;
    }
    void *const memory = (char *)newest->bytes + (used - newest->start);
    used += rounded;
    return memory;
}

size_t tb_scratch_mark(void) {
    return used;
}

void tb_scratch_rewind(size_t mark) {
    if (mark >= used) return;
    used = mark;
    // One block of the usual size is kept, so that most hooks allocate nothing.
    while (newest && newest->start >= mark && (newest->previous || newest->end != BLOCK_BYTES)) {
        Block *const previous = newest->previous;
        free(newest);
        newest = previous;
    }
}

#if defined(__GNUC__) && !defined(__wasm__)
/* A library's heap is the game's, so the kept block would outlast each reload. */
__attribute__((destructor)) static void free_kept_block(void) {
    free_all();
    free(newest);
    newest = NULL;
}
#endif
