/* Gets a native mod out of a hook when it panics. Zig does not unwind, and cannot call setjmp. */

#include <setjmp.h>
#include <stddef.h>
#include <stdint.h>

#define HIDDEN __attribute__((__visibility__("hidden")))

HIDDEN void towbar_run_guarded(void (*hook)(const uint64_t *slots), const uint64_t *slots);
HIDDEN void towbar_escape(void);

static jmp_buf *way_out;

void towbar_run_guarded(void (*hook)(const uint64_t *slots), const uint64_t *slots) {
    jmp_buf here, *const outer = way_out;
    way_out = &here;
    if (setjmp(here) == 0) hook(slots);
    way_out = outer;
}

/* Returns only if no hook is running. */
void towbar_escape(void) {
    if (way_out) longjmp(*way_out, 1);
}
