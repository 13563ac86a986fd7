// Compiles one file. An instance does that once, so nothing is freed.

#include <typeinfo>

#include "Luau/BytecodeBuilder.h"
#include "Luau/Compiler.h"
#include "Luau/ParseResult.h"

#define IMPORT(name) __attribute__((import_module("compiler"), import_name(name)))

IMPORT("source") void read_source(char *out);
IMPORT("done") void done(const char *bytecode, size_t size);
IMPORT("failed") void failed(unsigned line, unsigned column, const char *message, size_t size);

LUAU_FASTINT(LuauParseErrorLimit)

namespace {

template <typename Error>
void report_if(const void *thrown, const std::type_info &type) {
    if (type != typeid(Error)) return;
    const Error &error = *static_cast<const Error *>(thrown);
    const Luau::Position place = error.getLocation().begin;
    failed(place.line + 1, place.column + 1, error.what(), strlen(error.what()));
}

} // namespace

// Nothing unwinds in this module. The first error is reported as it is thrown, and ends the
// instance.
extern "C" void *__cxa_allocate_exception(size_t size) noexcept {
    return malloc(size);
}

extern "C" void __cxa_throw(void *thrown, std::type_info *type, void *(*)(void *)) {
    report_if<Luau::ParseError>(thrown, *type);
    report_if<Luau::CompileError>(thrown, *type);
    __builtin_trap();
}

__attribute__((export_name("compile"))) void compile(size_t size) {
    std::string source(size, '\0');
    read_source(source.data());
    FInt::LuauParseErrorLimit.value = 1;
    // The default level inlines nothing, so that a stack has every function.
    Luau::CompileOptions options;
    const char *const changing[] = {"state", nullptr};
    options.mutableGlobals = changing;
    Luau::BytecodeBuilder builder;
    Luau::compileOrThrow(builder, source, options);
    done(builder.getBytecode().data(), builder.getBytecode().size());
}
