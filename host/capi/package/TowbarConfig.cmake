# Towbar's host library: link Towbar::host, which is static, or Towbar::host_shared.

get_filename_component(towbar_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)

if(NOT TARGET Towbar::host)
  add_library(Towbar::host STATIC IMPORTED)
  set_target_properties(Towbar::host PROPERTIES
    IMPORTED_LOCATION "${towbar_prefix}/lib/@STATIC@"
    INTERFACE_INCLUDE_DIRECTORIES "${towbar_prefix}/include"
    INTERFACE_LINK_LIBRARIES "@SYSTEM_LIST@")

  add_library(Towbar::host_shared SHARED IMPORTED)
  set_target_properties(Towbar::host_shared PROPERTIES
    IMPORTED_LOCATION "${towbar_prefix}/lib/@SHARED@"
    IMPORTED_IMPLIB "${towbar_prefix}/lib/@IMPORT@"
    IMPORTED_NO_SONAME TRUE
    INTERFACE_INCLUDE_DIRECTORIES "${towbar_prefix}/include")
endif()

unset(towbar_prefix)

# Generates an IDL file's bindings as TARGET is built, and adds them to it. API is the name that the
# file declares, in snake case; by default it is the file's own. With C, the target implements
# plain functions in place of the C++ interface.
#
#   towbar_add_api(<target> IDL <file> [API <name>] [C])
function(towbar_add_api target)
  cmake_parse_arguments(arg "C" "IDL;API" "" ${ARGN})
  find_program(TOWBAR_COMMAND towbar HINTS "${Towbar_DIR}/../../../bin" REQUIRED)
  get_filename_component(idl "${arg_IDL}" ABSOLUTE)
  if(NOT arg_API)
    get_filename_component(arg_API "${idl}" NAME_WE)
  endif()
  set(out "${CMAKE_CURRENT_BINARY_DIR}/towbar/${target}")
  set(source "${out}/host/c/${arg_API}_host.cpp")
  if(arg_C)
    set(source "${out}/host/c/${arg_API}_host.c")
  endif()
  # It runs with every build, since a file may use others. Only what changes is written.
  add_custom_target(${target}_towbar_api
    COMMAND "${TOWBAR_COMMAND}" idl gen "${idl}" --out "${out}" --only host/c
    BYPRODUCTS "${source}" "${out}/host/c/${arg_API}_host.h" "${out}/host/c/${arg_API}_host.hpp"
    VERBATIM)
  add_dependencies(${target} ${target}_towbar_api)
  target_sources(${target} PRIVATE "${source}")
  target_include_directories(${target} PRIVATE "${out}/host/c")
endfunction()
