/* Preloaded into a program, kills it at the KILL_AT'th call that changes a file. */

#define _GNU_SOURCE
#include <dlfcn.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/types.h>

static bool is_due(void) {
    static atomic_int calls;
    return ++calls == atoi(getenv("KILL_AT"));
}

#define STEP(name, parameters, arguments)                                                          \
    int name parameters {                                                                          \
        if (is_due()) raise(SIGKILL);                                                              \
        return ((int(*) parameters)dlsym(RTLD_NEXT, #name))arguments;                              \
    }

STEP(fsync, (int file), (file))
STEP(mkdir, (const char *path, mode_t mode), (path, mode))
STEP(rmdir, (const char *path), (path))
STEP(unlink, (const char *path), (path))
STEP(unlinkat, (int at, const char *path, int flags), (at, path, flags))
STEP(rename, (const char *from, const char *to), (from, to))
STEP(renameat, (int at, const char *from, int to_at, const char *to), (at, from, to_at, to))

/* The last write is torn. */
ssize_t write(int file, const void *bytes, size_t size) {
    ssize_t (*const real)(int, const void *, size_t) = dlsym(RTLD_NEXT, "write");
    if (file > 2 && is_due()) {
        real(file, bytes, size / 2);
        raise(SIGKILL);
    }
    return real(file, bytes, size);
}
