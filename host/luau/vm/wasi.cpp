// The C library refers to these parts of WASI wherever it could print. Nothing here ever does.

#include <stddef.h>
#include <stdint.h>

#define WASI(name, ...) extern "C" int32_t __imported_wasi_snapshot_preview1_##name(__VA_ARGS__)

constexpr int32_t kBadFile = 8;

WASI(fd_write, int32_t, int32_t, int32_t, int32_t) {
    return kBadFile;
}

WASI(fd_seek, int32_t, int64_t, int32_t, int32_t) {
    return kBadFile;
}

WASI(fd_fdstat_get, int32_t, int32_t) {
    return kBadFile;
}

extern "C" int close(int) {
    return -1;
}
