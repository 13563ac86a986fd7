/* Luau calls `setjmp` in one place, with these three names in scope. `build/unwinding.rs` has the
 * rest. */
#pragma once

typedef int jmp_buf;

struct lua_State;

__attribute__((import_module("unwinding"), import_name("protect"))) void
run_protected(void (*function)(struct lua_State *, void *), struct lua_State *state, void *data);

__attribute__((import_module("unwinding"), import_name("throw"), noreturn)) void unwind(void);

#define setjmp(buffer) (run_protected(f, L, ud), 1)
#define longjmp(buffer, code) unwind()
