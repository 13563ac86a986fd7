/* The byte encoding, for any type that generated code has described. */

#include "towbar.h"

/* Every list and string has this layout. */
typedef tb_bytes Sequence;

static size_t put(uint8_t *out, const void *bytes, size_t size) {
    if (out && size > 0) memcpy(out, bytes, size);
    return size;
}

static uint8_t *after(uint8_t *out, size_t size) {
    return out ? out + size : NULL;
}

static size_t write_items(uint8_t *out, const tb_type *item, Sequence items) {
    if (item->kind <= TB_KIND_FLOAT) return put(out, items.data, items.size * item->size);
    size_t size = 0;
    for (size_t index = 0; index < items.size; index++) {
        size += tb_write(after(out, size), item, items.data + index * item->size);
    }
    return size;
}

static size_t write_sequence(uint8_t *out, const tb_type *item, const void *value) {
    Sequence items;
    memcpy(&items, value, sizeof items);
    const uint32_t count = (uint32_t)items.size;
    return put(out, &count, sizeof count) + write_items(after(out, sizeof count), item, items);
}

static size_t write_variant(uint8_t *out, const tb_type *type, const uint8_t *value) {
    const void *const payload = value + type->members->offset;
    /* The tag, and the payload's size. */
    uint32_t head[2] = {0, 0}, which;
    memcpy(&which, value, sizeof which);
    if (which >= type->member_count) {
        const tb_unknown_case *const unknown = payload;
        head[0] = unknown->tag;
        head[1] =
            (uint32_t)put(after(out, sizeof head), unknown->payload.data, unknown->payload.size);
    } else {
        const tb_member *const known = &type->members[which];
        head[0] = known->padding;
        if (known->type)
            head[1] = (uint32_t)tb_write(after(out, sizeof head), known->type, payload);
    }
    return put(out, head, sizeof head) + head[1];
}

static size_t write_pointer(uint8_t *out, const tb_type *inner, const void *value) {
    const void *pointer;
    memcpy((void *)&pointer, value, sizeof pointer);
    const bool is_present = pointer != NULL;
    return put(out, &is_present, 1) + (is_present ? tb_write(after(out, 1), inner, pointer) : 0);
}

static size_t write_members(uint8_t *out, const tb_type *type, const uint8_t *value) {
    static const uint8_t zeros[8];
    size_t size = 0;
    for (uint32_t index = 0; index < type->member_count; index++) {
        const tb_member *const member = &type->members[index];
        size += tb_write(after(out, size), member->type, value + member->offset);
        size += put(after(out, size), zeros, member->padding);
    }
    return size;
}

size_t tb_write(uint8_t *out, const tb_type *type, const void *value) {
    switch (type->kind) {
    case TB_KIND_TEXT:
    case TB_KIND_LIST:
    case TB_KIND_MAP:
        return write_sequence(out, type->members->type, value);
    case TB_KIND_ARRAY:
        return write_items(out, type->members->type, (Sequence){value, type->members->padding});
    case TB_KIND_VARIANT:
        return write_variant(out, type, value);
    case TB_KIND_POINTER:
        return write_pointer(out, type->members->type, value);
    case TB_KIND_OPTION:
        put(out, value, 1);
        return 1 + (*(const bool *)value ? write_members(after(out, 1), type, value) : 0);
    case TB_KIND_RECORD:
        return write_members(out, type, value);
    default:
        return put(out, value, type->size);
    }
}

tb_bytes tb_encode(const tb_type *type, const void *value) {
    uint8_t *const bytes = tb_scratch(tb_write(NULL, type, value));
    return (tb_bytes){bytes, tb_write(bytes, type, value)};
}

static void get(tb_reader *input, void *out, size_t size) {
    if (size > input->left) {
        memset(out, 0, size);
    } else if (size > 0) {
        memcpy(out, input->next, size);
        input->next += size;
        input->left -= size;
    }
}

static void read_items(tb_reader *input, const tb_type *item, uint8_t *bytes, size_t size) {
    if (item->kind <= TB_KIND_FLOAT) {
        get(input, bytes, size);
        return;
    }
    for (size_t at = 0; at < size; at += item->size) {
        tb_read(input, item, bytes + at);
    }
}

static void read_variant(tb_reader *input, const tb_type *type, uint8_t *out) {
    uint32_t tag, which = 0;
    get(input, &tag, sizeof tag);
    while (which < type->member_count && type->members[which].padding != tag) {
        which++;
    }
    memset(out, 0, type->size);
    memcpy(out, &which, sizeof which);
    void *const payload = out + type->members->offset;
    if (which == type->member_count) {
        tb_unknown_case *const unknown = payload;
        unknown->tag = tag;
        tb_read(input, &tb_bytes_type_, &unknown->payload);
        return;
    }
    uint32_t size;
    get(input, &size, sizeof size);
    if (type->members[which].type) tb_read(input, type->members[which].type, payload);
}

static void read_pointer(tb_reader *input, const tb_type *inner, void *out) {
    bool is_present;
    get(input, &is_present, 1);
    void *const pointer = is_present ? tb_scratch(inner->size) : NULL;
    if (pointer) tb_read(input, inner, pointer);
    memcpy(out, (const void *)&pointer, sizeof pointer);
}

static void read_sequence(tb_reader *input, const tb_type *item, void *out) {
    uint32_t count;
    get(input, &count, sizeof count);
    const size_t size = (size_t)count * item->size;
    if (size / item->size != count) tb_panic("it ran out of memory", "", 0);
    uint8_t *const bytes = tb_scratch(size + 1);
    bytes[size] = '\0';
    read_items(input, item, bytes, size);
    memcpy(out, &(Sequence){bytes, count}, sizeof(Sequence));
}

static void read_members(tb_reader *input, const tb_type *type, uint8_t *out) {
    for (uint32_t index = 0; index < type->member_count; index++) {
        const tb_member *const member = &type->members[index];
        uint8_t padding[8];
        tb_read(input, member->type, out + member->offset);
        get(input, padding, member->padding);
    }
}

void tb_read(tb_reader *input, const tb_type *type, void *out) {
    switch (type->kind) {
    case TB_KIND_TEXT:
    case TB_KIND_LIST:
    case TB_KIND_MAP:
        read_sequence(input, type->members->type, out);
        break;
    case TB_KIND_ARRAY:
        read_items(input, type->members->type, out, type->size);
        break;
    case TB_KIND_VARIANT:
        read_variant(input, type, out);
        break;
    case TB_KIND_POINTER:
        read_pointer(input, type->members->type, out);
        break;
    case TB_KIND_OPTION:
        memset(out, 0, type->size);
        get(input, out, 1);
        if (*(const bool *)out) read_members(input, type, out);
        break;
    case TB_KIND_RECORD:
        memset(out, 0, type->size);
        read_members(input, type, out);
        break;
    default:
        get(input, out, type->size);
    }
}

tb_status tb_answer(tb_status status, const tb_type *type, const void *value) {
    if (status == TB_OK) core_Abi_answer(tb_encode(type, value));
    return status;
}

tb_reader tb_take(uint64_t size) {
    uint8_t *const bytes = tb_scratch((size_t)(uint32_t)size + 1);
    uint32_t taken = 0;
    if ((uint32_t)size > 0) {
        TB_CALL(core_Abi_take_import_, TB_POINTER(bytes), TB_I32(size), TB_POINTER(&taken));
    }
    taken = taken <= (uint32_t)size ? taken : 0;
    bytes[taken] = '\0';
    return (tb_reader){bytes, taken};
}

void tb_receive_items(const tb_buffer *buffer, uint32_t item_size, void *out) {
    tb_reader result = {NULL, buffer->size};
    if (buffer->size > sizeof buffer->bytes) {
        result = tb_take(buffer->size);
    } else {
        uint8_t *const bytes = memcpy(tb_scratch(result.left + 1), buffer->bytes, result.left);
        bytes[result.left] = '\0';
        result.next = bytes;
    }
    memcpy(out, &(Sequence){result.next, result.left / item_size}, sizeof(Sequence));
}

void tb_receive_encoded(const tb_buffer *buffer, const tb_type *type, void *out) {
    tb_reader result = {buffer->bytes, buffer->size};
    if (buffer->size > sizeof buffer->bytes) result = tb_take(buffer->size);
    tb_read(&result, type, out);
}
