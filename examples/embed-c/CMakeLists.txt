cmake_minimum_required(VERSION 3.16)
project(crypt C)

add_executable(crypt src/archive.c src/main.c src/menu.c src/save.c src/screen.c src/world.c)
target_compile_features(crypt PRIVATE c_std_11)
target_compile_definitions(crypt PRIVATE _POSIX_C_SOURCE=200809L)
configure_file(crypt.dat crypt.dat COPYONLY)
