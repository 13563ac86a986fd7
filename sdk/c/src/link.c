/* Each target's end of the link to the host. */

#include "towbar.h"

#ifdef __wasm__

/*
 * The C library refers to these parts of WASI wherever it could print or stop. Defining them keeps
 * them out of the mod's imports. A mod that opens files is still refused.
 */
#define WASI(name, ...)                                                                            \
    int32_t __imported_wasi_snapshot_preview1_##name(__VA_ARGS__);                                 \
    int32_t __imported_wasi_snapshot_preview1_##name(__VA_ARGS__)

enum { BAD_FILE = 8 };

WASI(fd_write, TB_UNUSED int32_t file, TB_UNUSED int32_t parts, TB_UNUSED int32_t count,
     TB_UNUSED int32_t written) {
    return BAD_FILE;
}

WASI(fd_read, TB_UNUSED int32_t file, TB_UNUSED int32_t parts, TB_UNUSED int32_t count,
     TB_UNUSED int32_t read) {
    return BAD_FILE;
}

WASI(fd_seek, TB_UNUSED int32_t file, TB_UNUSED int64_t offset, TB_UNUSED int32_t whence,
     TB_UNUSED int32_t position) {
    return BAD_FILE;
}

WASI(fd_fdstat_get, TB_UNUSED int32_t file, TB_UNUSED int32_t out) {
    return BAD_FILE;
}

WASI(environ_sizes_get, size_t *count, size_t *bytes) {
    *count = *bytes = 0;
    return 0;
}

WASI(environ_get, TB_UNUSED int32_t pointers, TB_UNUSED int32_t bytes) {
    return 0;
}

void __imported_wasi_snapshot_preview1_proc_exit(int32_t status);
void __imported_wasi_snapshot_preview1_proc_exit(TB_UNUSED int32_t status) {
    tb_panic("it called exit", "", 0);
}

int close(int file);
int close(TB_UNUSED int file) {
    return -1;
}

#else

enum { NATIVE_ABI_VERSION = 1 };

typedef struct {
    uint32_t version;
    const void *(*find)(const char *import_text);
    uint64_t (*call)(const void *function, const uint64_t *slots, uint32_t count);
} Host;

static const Host *host;

TB_VISIBLE uint32_t towbar_mod_entry(const Host *given);
uint32_t towbar_mod_entry(const Host *given) {
    host = given;
    return NATIVE_ABI_VERSION;
}

uint64_t tb_call_host(const char *text, const void **function, const uint64_t *slots,
                      uint32_t count) {
    if (!*function && host) *function = host->find(text);
    return *function ? host->call(*function, slots, count) : TB_WRONG_TIME;
}

#endif
