// The module's exports: starting a mod, running a hook, and reporting what was running.

#include <stdio.h>

#include "lbytecode.h"

#include "handlers.hpp"
#include "values.hpp"

#define EXPORT(name) __attribute__((export_name(name)))

bool is_profiling;

namespace towbar {
namespace {

/// The threads that have resumed another, outermost first. Each resumption counts as a C call.
lua_State *resumers[2 * LUAI_MAXCCALLS];
int resumer_count;

HookRunner *runners;

/// The hook that is about to run.
struct {
    uint32_t hook;
    Slots slots;
} next_call;

void before_resuming(lua_State *L) {
    resumers[resumer_count++] = running_thread;
    running_thread = L;
}

void after_resuming(lua_State *) {
    running_thread = resumers[--resumer_count];
}

int enter_hook(lua_State *L) {
    const auto [hook, slots] = next_call;
    runners[hook](L, hook, slots);
    return 0;
}

/// Takes the hooks from the main file's table, which is on top of the stack.
void take_hooks(lua_State *L, const Node &program) {
    const int table = lua_gettop(L);
    push(L, Kept::Hooks);
    lua_newtable(L);
    for (uint32_t hook = 0; hook < program.count; hook++) {
        const Part &part = program.parts[hook];
        const int type = lua_getfield(L, table, part.text());
        if (type == LUA_TNIL && !part.has(Flag::Optional)) {
            raise_error(L, "its IDL file declares `%s`, which %s does not return", part.text(),
                        program.name);
        }
        if (type != LUA_TNIL && type != LUA_TFUNCTION) {
            raise_error(L, "the hook `%s` must be a function, not %s", part.text(),
                        luaL_typename(L, -1));
        }
        lua_rawseti(L, table + 1, int(hook) + 1);
        lua_pushboolean(L, true);
        lua_rawsetfield(L, table + 2, part.text());
    }
    for (int next = 0; (next = lua_rawiter(L, table, next)) >= 0; lua_settop(L, table + 2)) {
        if (lua_type(L, -2) != LUA_TSTRING || !lua_isfunction(L, -1)) continue;
        const char *const name = lua_tostring(L, -2);
        if (lua_rawgetfield(L, table + 2, name) == LUA_TNIL) host::not_a_hook(name, strlen(name));
    }
}

/// A hook that has been written as a global, as other games have them, would never run.
void refuse_global_hooks(lua_State *L, const Node &program) {
    push(L, Kept::Environment);
    for (const Part &hook : program) {
        if (lua_rawgetfield(L, -1, hook.text()) == LUA_TFUNCTION) {
            raise_error(L, "%s must end with a table of its hooks, as in `return { %s = %s }`",
                        program.name, hook.text(), hook.text());
        }
        lua_pop(L, 1);
    }
}

int run_main_file(lua_State *L) {
    const Node &program = node(host::kProgram);
    is_profiling = program.has(Flag::Profiled);
    runners = static_cast<HookRunner *>(reallocate(nullptr, program.count * sizeof *runners));
    for (uint32_t hook = 0; hook < program.count; hook++)
        runners[hook] = runner_for(program.parts[hook].text());
    if (program.has(Flag::Serves)) {
        push_library(L);
        lua_getfield(L, -1, "serve");
        lua_call(L, 0, 0);
    }
    if (!*program.name) return 0;
    push_module(L, program.name);
    if (lua_isnil(L, -1)) {
        refuse_global_hooks(L, program);
        lua_newtable(L);
    }
    if (!lua_istable(L, -1)) {
        raise_error(L, "%s must return a table of hooks, not %s", program.name,
                    luaL_typename(L, -1));
    }
    take_hooks(L, program);
    return 0;
}

int open_all(lua_State *L) {
    open_globals(L);
    for (const Kept table : {Kept::Hooks, Kept::Modules, Kept::Scripts})
        keep_new_table(L, table);
    keep_new_table(L, Kept::Unfound, "k");
    lua_pushcfunction(L, enter_hook, "hook");
    keep(L, Kept::Enter);
    lua_callbacks(L)->preresume = before_resuming;
    lua_callbacks(L)->postresume = after_resuming;
    return 0;
}

} // namespace
} // namespace towbar

using namespace towbar;

/// The build runs this, with no host, and each mod starts with the memory that it leaves.
EXPORT("prepare") void prepare() {
    main_thread = running_thread = luaL_newstate();
    if (!main_thread || lua_cpcall(main_thread, open_all, nullptr) != LUA_OK) __builtin_trap();
}

/// It takes the place of the constructors, which the host runs on the mod's fuel just before
/// `start`.
EXPORT("begin") void begin() {
    lua_State *const L = main_thread;
    push(L, Kept::Explain);
    lua_pushcfunction(L, run_main_file, "main");
    if (lua_pcall(L, 0, 0, 1) != LUA_OK) host::fail(lua_tostring(L, -1), lua_strlen(L, -1));
    lua_settop(L, 0);
}

/// A scoped callback comes within a call to the host, and runs on the thread that has made that.
EXPORT("run") void run(uint32_t hook, uint64_t first, uint64_t second, uint64_t third) {
    lua_State *const L = running_thread;
    next_call = {hook, {first, second, third}};
    lua_rawcheckstack(L, 3);
    push(L, Kept::Enter);
    call_and_report(L, 0);
}

EXPORT("report_stack") void report_stack() {
    tell_stack(running_thread);
    while (resumer_count > 0)
        tell_stack(resumers[--resumer_count]);
}

/// All that has run since the last call or return was the function that now calls or returns.
void note_step(lua_State *L, const Instruction *pc) {
    const uint8_t operation = LUAU_INSN_OP(*pc);
    if (operation != LOP_CALL && operation != LOP_CALLFB && operation != LOP_RETURN) return;
    const Proto &function = *L->ci->p;
    const char *const file = function.source->data;
    const uint32_t depth = resumer_count * 2 * LUAI_MAXCALLS + int(L->ci - L->base_ci);
    if (!host::ran(*file == kGlueMark ? UINT32_MAX : function.funid, depth,
                   operation == LOP_RETURN))
        return;
    char name[512];
    (void)snprintf(name, sizeof name, "%s (%s:%d)",
                   function.debugname ? function.debugname->data : "a function", file + 1,
                   function.linedefined);
    host::name_function(function.funid, name, strlen(name));
}
