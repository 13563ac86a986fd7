// How a hook is run.
#pragma once

#include "machine.hpp"

namespace towbar {

/// A hook's raw arguments. The first few come with the call, and the host keeps the rest.
struct Slots {
    uint64_t direct[3];

    uint64_t operator[](uint32_t at) const { return at < 3 ? direct[at] : host::slot(at - 3); }
};

/// `hook` is a place among the program's.
using HookRunner = void (*)(lua_State *L, uint32_t hook, const Slots &slots);

/// The VM has work of its own in a few of the core hooks.
HookRunner runner_for(const char *hook);

} // namespace towbar
