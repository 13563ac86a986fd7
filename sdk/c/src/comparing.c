/* Comparing bytes in wasm, as every search among strings does. The C library's takes one byte at a
 * time. */

#include <stdint.h>
#include <string.h>

#ifdef __wasm__
__attribute__((weak)) int memcmp(const void *one, const void *other, size_t size) {
    const unsigned char *const own = one;
    const unsigned char *const theirs = other;
    size_t at = 0;
    for (uint64_t words[2]; size - at >= sizeof *words; at += sizeof *words) {
        memcpy(&words[0], own + at, sizeof *words);
        memcpy(&words[1], theirs + at, sizeof *words);
        if (words[0] != words[1]) {
            at += (size_t)__builtin_ctzll(words[0] ^ words[1]) / 8;
            break;
        }
    }
    for (; at < size; at++) {
        if (own[at] != theirs[at]) return own[at] - theirs[at];
    }
    return 0;
}
#endif
