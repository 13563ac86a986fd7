// Writing and reading encodings.
#pragma once

#include "machine.hpp"

namespace towbar {

struct Writer {
    uint8_t *data = nullptr;
    size_t size = 0;
    size_t capacity = 0;

    /// Returns the place of so many more bytes.
    uint8_t *extend(size_t count) {
        if (count > capacity - size) grow(count);
        size += count;
        return data + size - count;
    }

    void append(const void *bytes, size_t count) { memcpy(extend(count), bytes, count); }
    void append_zeros(size_t count) { memset(extend(count), 0, count); }

    template <typename T>
    void put(T value) {
        memcpy(extend(sizeof value), &value, sizeof value);
    }

    /// With its length before it.
    void put_counted(const void *bytes, size_t count) {
        put<uint32_t>(count);
        append(bytes, count);
    }

    /// Leaves room for a size, which `end_sized` fills with that of what follows.
    size_t begin_sized() {
        put<uint32_t>(0);
        return size;
    }

    void end_sized(size_t start) {
        const uint32_t written = size - start;
        memcpy(data + start - sizeof written, &written, sizeof written);
    }

private:
    __attribute__((noinline)) void grow(size_t count) {
        if (count > (1u << 30) - size) luaD_throw(main_thread, LUA_ERRMEM);
        const size_t wanted = (size + count) * 3 / 2 + 256;
        data = static_cast<uint8_t *>(reallocate(data, wanted));
        capacity = wanted;
    }
};

/// For a value on its way to the host. No script runs while one is written, so all share it.
inline Writer scratch;

struct Reader {
    const uint8_t *next;
    size_t left;

    Reader(const void *bytes, size_t size)
        : next(static_cast<const uint8_t *>(bytes)), left(size) {}

    const uint8_t *skip(size_t count) {
        // Only a damaged save can bring this about.
        if (count > left) raise_error(running_thread, "the data ends early");
        next += count, left -= count;
        return next - count;
    }

    template <typename T>
    T get() {
        T value;
        memcpy(&value, skip(sizeof value), sizeof value);
        return value;
    }

    /// Bytes that have their length before them.
    Reader counted() {
        const auto size = get<uint32_t>();
        return {skip(size), size};
    }

    const char *chars() const { return reinterpret_cast<const char *>(next); }
};

} // namespace towbar
