/* Crypt: walk down three floors, and strike what is in the way. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { TICK_RATE = 35, WIDTH = 40, HEIGHT = 12, MAX_MONSTERS = 64, MAX_FILES = 64 };

typedef enum { LEFT, RIGHT, UP, DOWN, STRIKE, MENU, BUTTONS } Button;

/* From malloc. There are none if `data` is null. */
typedef struct {
    uint8_t *data;
    size_t size;
} Bytes;

typedef struct {
    char letter;
    const char *name;
    int32_t health, damage, pace;
} Kind;

/* A slot is free if its serial is 0. No two monsters of one game have the same. */
typedef struct {
    int32_t serial, kind, x, y, health, wait;
} Monster;

/* All that a save holds. It has no pointers and no padding. */
typedef struct {
    int32_t floor, x, y, health, wait, last_serial, is_hard, has_won;
    uint32_t random;
    Monster monsters[MAX_MONSTERS];
    char tiles[HEIGHT][WIDTH];
} World;

/* archive.c: crypt.dat holds every file. A line with a colon and a name begins each. */
extern const char *file_names[MAX_FILES];
extern size_t file_count;
void append(Bytes *bytes, const void *data, size_t size);
Bytes read_whole(const char *path);
bool open_archive(const char *path);
Bytes read_file(const char *name);

/* world.c */
extern const Kind kinds[];
extern World world;
extern bool held[BUTTONS];
extern const char *const button_names[BUTTONS];
bool is_sound(const World *saved);
bool new_game(int32_t floor, uint32_t seed, bool is_hard);
void hurt_monster(Monster *monster, int32_t amount);
void run_tick(void);

/* save.c */
extern const char *save_path;
uint64_t checksum(const World *summed);
Bytes pack_game(void);
bool unpack_game(const uint8_t *data, size_t size);
bool save_game(void);
bool load_game(void);

/* menu.c */
enum { MENU_ITEMS = 5 };
extern const char *const menu_items[MENU_ITEMS];
extern int menu_choice;
extern bool is_paused, must_quit;
void run_menu(void);

/* screen.c */
void say(const char *text);
void open_screen(void);
void wait_for_tick(void);
void read_keys(void);
void draw(void);

#include "crypt_host.h"
extern tb_tools *tools;
extern tb_host *mods;
bool open_mods(void);
bool append_blob(Bytes *bytes, tb_blob *blob);
