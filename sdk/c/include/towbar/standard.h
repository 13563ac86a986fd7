/*
 * Leads the C library's printing, time and chance to the game, alike on every target. `towbar
 * build` includes this before each of a project's files. It renames only symbols, so that headers
 * and macros see the usual names.
 */
#pragma once

/* Or WASI's `clock` is deprecated. */
#define _WASI_EMULATED_PROCESS_CLOCKS 1

#pragma redefine_extname printf tb_printf
#pragma redefine_extname vprintf tb_vprintf
#pragma redefine_extname fprintf tb_fprintf
#pragma redefine_extname vfprintf tb_vfprintf
#pragma redefine_extname puts tb_puts
#pragma redefine_extname fputs tb_fputs
#pragma redefine_extname putchar tb_putchar
#pragma redefine_extname putc tb_fputc
#pragma redefine_extname fputc tb_fputc
#pragma redefine_extname fwrite tb_fwrite
#pragma redefine_extname time tb_time
#pragma redefine_extname _time64 tb_time
#pragma redefine_extname clock tb_clock
#pragma redefine_extname rand tb_rand
#pragma redefine_extname srand tb_srand
