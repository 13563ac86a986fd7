// What the VM imports beside the core API. `host/runtime/src/interpreter/imports.rs` describes
// each.
#pragma once

#include "towbar.h"

#define IMPORT(name) __attribute__((import_module("interpreter"), import_name(name)))

namespace towbar::host {

IMPORT("call") uint64_t call(uint32_t function, const uint64_t *slots);
IMPORT("node") uint32_t node(uint32_t number, void *out, uint32_t capacity);
IMPORT("member") uint32_t member(uint32_t scope, const char *name, size_t size);
IMPORT("class_of") uint32_t class_of(uint64_t handle);
IMPORT("slot") uint64_t slot(uint32_t place);
IMPORT("frame") void frame(const char *text, size_t size);
IMPORT("fail") void fail(const char *message, size_t size);
IMPORT("not_a_hook") void not_a_hook(const char *name, size_t size);
IMPORT("ran") bool ran(uint32_t function, uint32_t depth, bool returns);
IMPORT("name_function") void name_function(uint32_t function, const char *name, size_t size);

/// The number of this mod's own node.
constexpr uint32_t kProgram = 1u << 31;

} // namespace towbar::host
