// The game's API, as `codegen/src/emit/graph` describes it. Each node is fetched when it is first
// needed.
#pragma once

#include "bytes.hpp"
#include "graph.hpp"

namespace towbar {

struct Node;

/// It lasts as long as the VM.
const Node &node(uint32_t number);

struct Part {
    /// It is never collected.
    TString *name;
    /// The number of its node, or 0 if it has none.
    uint32_t link;
    Way way;
    uint32_t flags;
    uint64_t number;
    Reader bytes;
    mutable const Node *linked;

    bool has(Flag flag) const { return flags & uint32_t(flag); }
    bool has_type() const { return linked || link; }
    const Node &type() const { return linked ? *linked : *(linked = &node(link)); }
    const char *text() const { return name->data; }

    void push_name(lua_State *L) const {
        setsvalue(L, L->top, name);
        L->top++;
    }
};

struct alignas(Part) Node {
    uint32_t own_number;
    Kind kind;
    uint32_t flags;
    uint32_t number;
    const char *name;
    uint32_t count;
    Part *parts;
    /// For a class at the top of its line: a reference to the metatable of its objects.
    mutable int metatable;
    /// For a function that fetches a channel: its copy. It is never freed, since the host looks at
    /// its guards.
    mutable tb_room room;

    bool has(Flag flag) const { return flags & uint32_t(flag); }
    const Part *begin() const { return parts; }
    const Part *end() const { return parts + count; }
    const Node &inner() const { return parts[0].type(); }

    /// For a function or a handler: how many parameters it has.
    uint32_t params() const { return count - has(Flag::Returns); }

    bool is_handle() const {
        return kind == Kind::Class || kind == Kind::Resource || kind == Kind::AnyObject;
    }

    /// The node of a class's part, or null.
    const Node *role(const char *wanted) const;
};

/// A text that is never collected.
TString *lasting_text(const char *text, size_t size);

/// A node with so many parts, all of which are zeros.
Node &new_node(Kind kind, uint32_t count);

/// 0 if it has no such member.
inline uint32_t member_of(uint32_t scope, const char *name) {
    return host::member(scope, name, strlen(name));
}

/// The same as `node`, for one that is read once. Its bytes lie in a buffer, which this pushes.
Part push_file(lua_State *L, uint32_t number, const char **path);

// scopes.cpp

/// Pushes what a script gets for a function, a constant, a module or a class.
void push_member(lua_State *L, const Node &member);
/// Has the table on top of the stack look up a scope's members as they are asked for.
void look_up_in(lua_State *L, const Node &scope);

// calls.cpp

/// Calls a function of the API with the arguments that a C function has.
int call(lua_State *L, const Node &function);
/// The bytes that the host holds. If they do not fit in `small`, this pushes a buffer for them.
Reader take(lua_State *L, uint32_t size, tb_buffer &small);

// handlers.cpp

/// Keeps the function at `at`, and returns its token.
uint32_t offer_callback(lua_State *L, int at, const Node &handler);
void forget_callbacks(lua_State *L, uint32_t first, uint32_t count);
void push_subscription(lua_State *L, uint32_t first, uint32_t count);

} // namespace towbar
