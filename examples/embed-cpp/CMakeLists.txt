cmake_minimum_required(VERSION 3.16)
project(garden CXX)

find_package(Towbar REQUIRED)

add_executable(garden main.cpp)
target_compile_features(garden PRIVATE cxx_std_17)
target_link_libraries(garden PRIVATE Towbar::host)
towbar_add_api(garden IDL garden.idl)
