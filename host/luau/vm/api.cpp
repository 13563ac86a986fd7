#include "api.hpp"

#include "lgc.h"
#include "lstring.h"

namespace towbar {
namespace {

constexpr uint32_t kNodesPerPage = 256;

/// By number, in pages, since a script uses little of a large API.
const Node ***node_pages;
uint32_t node_page_count;

void *zeroed(size_t size) {
    return memset(reallocate(nullptr, size + 1), 0, size);
}

const Node *&place_of(uint32_t number) {
    const uint32_t page = number / kNodesPerPage;
    if (page >= node_page_count) {
        node_pages =
            static_cast<const Node ***>(reallocate(node_pages, (page + 1) * sizeof(void *)));
        while (node_page_count <= page)
            node_pages[node_page_count++] = nullptr;
    }
    if (!node_pages[page]) {
        node_pages[page] = static_cast<const Node **>(zeroed(kNodesPerPage * sizeof(void *)));
    }
    return node_pages[page][number % kNodesPerPage];
}

TString *read_name(Reader &input) {
    const Reader name = input.counted();
    return lasting_text(name.chars(), name.left);
}

void read_part(Reader &input, Part &part) {
    part.link = input.get<uint32_t>();
    part.way = input.get<Way>();
    part.flags = input.get<uint32_t>();
    part.number = input.get<uint64_t>();
    part.name = read_name(input);
    part.bytes = input.counted();
}

const Node &fetch(uint32_t number) {
    uint8_t small[512];
    const uint32_t size = host::node(number, small, sizeof small);
    void *const bytes = reallocate(nullptr, size);
    if (size > sizeof small) {
        host::node(number, bytes, size);
    } else {
        memcpy(bytes, small, size);
    }
    Reader input(bytes, size);
    const auto count = input.get<uint32_t>();
    Node &read = new_node(input.get<Kind>(), count);
    read.own_number = number;
    read.flags = input.get<uint32_t>();
    read.number = input.get<uint32_t>();
    read.name = read_name(input)->data;
    for (uint32_t at = 0; at < count; at++)
        read_part(input, read.parts[at]);
    return read;
}

} // namespace

TString *lasting_text(const char *text, size_t size) {
    TString *const made = luaS_newlstr(main_thread, text, size);
    luaS_fix(made);
    return made;
}

Node &new_node(Kind kind, uint32_t count) {
    Node &made = *static_cast<Node *>(zeroed(sizeof(Node) + count * sizeof(Part)));
    made.kind = kind, made.count = count, made.name = "";
    made.parts = reinterpret_cast<Part *>(&made + 1);
    return made;
}

const Node &node(uint32_t number) {
    static const Node *program;
    const Node *&known = number == host::kProgram ? program : place_of(number);
    if (!known) known = &fetch(number);
    return *known;
}

const Node *Node::role(const char *wanted) const {
    for (const Part &part : *this) {
        if (strcmp(part.text(), wanted) == 0) return &part.type();
    }
    return nullptr;
}

Part push_file(lua_State *L, uint32_t number, const char **path) {
    const uint32_t size = host::node(number, nullptr, 0);
    void *const bytes = lua_newbuffer(L, size);
    host::node(number, bytes, size);
    Reader input(bytes, size);
    input.skip(4 * sizeof(uint32_t));
    *path = read_name(input)->data;
    Part contents = {.bytes = input};
    read_part(input, contents);
    return contents;
}

} // namespace towbar
