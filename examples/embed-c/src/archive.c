/* The game's own files. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "crypt.h"

const char *file_names[MAX_FILES];
size_t file_count;

static const char *contents[MAX_FILES];

void append(Bytes *bytes, const void *data, size_t size) {
    uint8_t *const grown = realloc(bytes->data, bytes->size + size + 1);
    if (!grown) abort();
    memcpy(grown + bytes->size, data, size);
    grown[bytes->size + size] = 0;
    *bytes = (Bytes){grown, bytes->size + size};
}

Bytes read_whole(const char *path) {
    Bytes bytes = {0};
    FILE *const file = fopen(path, "rb");
    if (!file) return bytes;
    char piece[4096];
    while (!feof(file) && !ferror(file)) {
        append(&bytes, piece, fread(piece, 1, sizeof piece, file));
    }
    fclose(file);
    return bytes;
}

bool open_archive(const char *path) {
    static char *text;
    text = (char *)read_whole(path).data;
    if (!text || strncmp(text, "CRYPT 1", 7) != 0) return false;
    for (char *at = text; file_count < MAX_FILES && (at = strstr(at, "\n:"));) {
        *at = 0;
        file_names[file_count] = at + 2;
        at += 2 + strcspn(at + 2, "\r\n");
        if (!*at) return false;
        *at++ = 0;
        at += *at == '\n';
        contents[file_count++] = at;
    }
    return true;
}

Bytes read_file(const char *name) {
    Bytes bytes = {0};
    append_blob(&bytes, tb_host_read_resource(mods, name));
    for (size_t file = 0; file < file_count && !bytes.data; file++) {
        if (!strcmp(file_names[file], name)) append(&bytes, contents[file], strlen(contents[file]));
    }
    return bytes;
}
