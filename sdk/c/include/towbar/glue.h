/* What generated bindings are written in. It is not part of the SDK's stable API. */
#pragma once

#include "link.h"
#include "sdk.h"

TB_BEGIN_C

/* Each sets what `tb_error_message` says. */
tb_status tb_fail_with(tb_str message);
tb_status tb_refused(tb_status status);

static inline tb_status tb_checked(uint64_t status) {
    return (uint32_t)status == 0 ? TB_OK : tb_refused((tb_status)status);
}

/* Room for a result of no fixed size. One that is larger takes a second call. */
typedef struct tb_buffer {
    uint32_t size;
    uint8_t bytes[256];
} tb_buffer;

#define TB_DECLARE_BUFFER(buffer)                                                                  \
    tb_buffer buffer;                                                                              \
    (buffer).size = 0

#define TB_BUFFER(buffer)                                                                          \
    TB_POINTER((buffer).bytes), TB_I32(sizeof(buffer).bytes), TB_POINTER(&(buffer).size)

/* A mod's copy of a channel. */
typedef struct tb_room {
    uint8_t *items;
    uint32_t capacity;
    uint32_t size;
} tb_room;

#define TB_ROOM(room) TB_POINTER((room).items), TB_I32((room).capacity), TB_POINTER(&(room).size)

/* Makes room if the items did not fit. Returns whether to ask for them again. */
bool tb_room_grew(tb_room *room, uint64_t status);

/* Encoded bytes that are still to be read. Past their end, it reads zeros. */
typedef struct tb_reader {
    const uint8_t *next;
    size_t left;
} tb_reader;

/* These put what they make in scratch memory. */
tb_bytes tb_encode(const tb_type *type, const void *value);
void tb_read(tb_reader *input, const tb_type *type, void *out);
tb_reader tb_take(uint64_t size);
void tb_receive_items(const tb_buffer *buffer, uint32_t item_size, void *out);
void tb_receive_encoded(const tb_buffer *buffer, const tb_type *type, void *out);

/* Returns how many bytes the value takes, and writes them unless `out` is null. */
size_t tb_write(uint8_t *out, const tb_type *type, const void *value);

/* Gives the host the result of a hook or callback that succeeded. */
tb_status tb_answer(tb_status status, const tb_type *type, const void *value);

typedef struct tb_closure {
    /* Reads the arguments, and calls `run` by its real type. */
    tb_status (*entry)(const struct tb_closure *closure, tb_reader *arguments);
    void (*run)(void);
    void *context;
    void (*release)(void *context);
} tb_closure;

#define TB_IS_SAME(one, other) (memcmp(&(one), &(other), sizeof(one)) == 0)
#define TB_APPEND(bytes, size, value)                                                              \
    (memcpy((bytes) + (size), &(value), sizeof(value)), (size) += sizeof(value))

/* `TB_OK` if the handle is that of a living object whose line of classes starts with this one. */
tb_status tb_check_class(uint64_t handle, const char *name);

/* Keeps a closure, and returns its token. Tokens count up, the same on every target. */
uint64_t tb_offer(tb_status (*entry)(const tb_closure *, tb_reader *), void (*run)(void),
                  void *context, void (*release)(void *));

#define TB_OFFER(entry, callback)                                                                  \
    tb_offer(entry, (void (*)(void))(callback).run, (callback).context, (callback).release)

/* Releases the `count` closures that a call offered, and returns its status. */
tb_status tb_release_all(tb_status status, uint64_t first, uint32_t count);

/* Ends a call that offered `count` closures. They are released if it was refused. */
tb_status tb_settle(tb_status status, uint64_t first, uint32_t count, tb_subscription *out);

/* What the SDK's own hooks do. Each is null until it is needed, so that the linker can drop it. */
typedef struct tb_plumbing {
    tb_status (*run_callback)(uint64_t token, uint32_t size);
    void (*release_callback)(uint64_t token);
    void (*end_printing)(void);
    void (*end_hook)(void);
    void (*unload)(void);
} tb_plumbing;

extern tb_plumbing tb_sdk;

/* As `realloc`, but it panics when there is no memory. */
void *tb_reallocate(void *memory, size_t size);

TB_END_C
