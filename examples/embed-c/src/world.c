/* The rules. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "crypt.h"

enum { KINDS = 3, FULL_HEALTH = 100, BLOW = 10, STEP_TICKS = 3, BLOW_TICKS = 10, SIGHT = 8 };

const Kind kinds[KINDS] = {
    {'r', "rat", 20, 2, 9}, {'g', "ghoul", 50, 6, 16}, {'k', "king", 200, 12, 20}};
const char *const button_names[BUTTONS] = {"left", "right", "up", "down", "strike", "menu"};
World world;
bool held[BUTTONS];

static uint32_t roll(uint32_t sides) {
    world.random = world.random * 1664525U + 1013904223U;
    return (world.random >> 16) % sides;
}

static bool is_inside(int32_t x, int32_t y) { return x >= 0 && y >= 0 && x < WIDTH && y < HEIGHT; }

bool is_sound(const World *saved) {
    for (const Monster *it = saved->monsters; it < saved->monsters + MAX_MONSTERS; it++) {
        if (it->kind < 0 || it->kind >= KINDS || !is_inside(it->x, it->y)) return false;
    }
    return is_inside(saved->x, saved->y);
}

static bool is_free(int32_t x, int32_t y) {
    if (!is_inside(x, y) || world.tiles[y][x] == '#' || (x == world.x && y == world.y))
        return false;
    for (const Monster *it = world.monsters; it < world.monsters + MAX_MONSTERS; it++) {
        if (it->serial && it->x == x && it->y == y) return false;
    }
    return true;
}

static void remove_monster(Monster *monster) {
    crypt_Retire_Monster(mods, (crypt_Monster){(uint64_t)monster->serial});
    *monster = (Monster){0};
}

static void place(uint8_t letter, int32_t x, int32_t y, size_t *monsters) {
    world.tiles[y][x] = (char)(letter && strchr("#+> ", letter) ? letter : '.');
    if (letter == '@') world.x = x, world.y = y;
    for (int32_t kind = 0; kind < KINDS && *monsters < MAX_MONSTERS; kind++) {
        if (kinds[kind].letter != (char)letter) continue;
        const int32_t health = kinds[kind].health * (world.is_hard ? 2 : 1);
        world.monsters[(*monsters)++] =
            (Monster){++world.last_serial, kind, x, y, health, TICK_RATE};
    }
}

static bool enter_floor(int32_t floor) {
    char name[32];
    snprintf(name, sizeof name, "maps/%d.map", (int)floor);
    const Bytes map = read_file(name);
    if (!map.data) return false;
    for (Monster *it = world.monsters; it < world.monsters + MAX_MONSTERS; it++) {
        if (it->serial) remove_monster(it);
    }
    memset(world.tiles, ' ', sizeof world.tiles);
    world.floor = floor;
    int32_t x = 0, y = 0;
    /* An editor may have put a byte order mark in front. */
    const size_t first = map.size >= 3 && !memcmp(map.data, "\xEF\xBB\xBF", 3) ? 3 : 0;
    for (size_t at = first, monsters = 0; at < map.size && y < HEIGHT; at++) {
        if (map.data[at] == '\n') {
            x = 0, y++;
        } else if (map.data[at] != '\r' && x < WIDTH) {
            place(map.data[at], x++, y, &monsters);
        }
    }
    free(map.data);
    return true;
}

bool new_game(int32_t floor, uint32_t seed, bool is_hard) {
    tb_host_new_game(mods);
    world = (World){.health = FULL_HEALTH, .random = seed, .is_hard = is_hard};
    return enter_floor(floor) && tb_host_start(mods) == TB_OK;
}

/* One that dies lies there until the tick ends. */
void hurt_monster(Monster *monster, int32_t amount) {
    const crypt_Monster handle = {(uint64_t)monster->serial};
    bool may = true;
    for (size_t place = 0; may && place < tb_host_mod_count(mods); place++)
        crypt_Ask_may_hurt(mods, tb_host_mod_at(mods, place), handle, amount, &may);
    if (!may || monster->health <= 0) return;
    monster->health -= amount;
    crypt_Emit_on_hurt(mods, handle, amount);
}

static bool is_near(const Monster *monster, int32_t tiles) {
    return abs(monster->x - world.x) + abs(monster->y - world.y) <= tiles;
}

static void move_player(void) {
    const int32_t x = world.x + held[RIGHT] - held[LEFT];
    const int32_t y = x == world.x ? world.y + held[DOWN] - held[UP] : world.y;
    if (world.wait > 0) {
        world.wait--;
    } else if (held[STRIKE]) {
        world.wait = BLOW_TICKS;
        for (Monster *it = world.monsters; it < world.monsters + MAX_MONSTERS; it++) {
            if (it->serial && is_near(it, 1)) hurt_monster(it, BLOW);
        }
    } else if (is_free(x, y)) {
        world.x = x, world.y = y, world.wait = STEP_TICKS;
        if (world.tiles[y][x] == '>') world.has_won = !enter_floor(world.floor + 1);
    }
}

static int32_t towards(int32_t from, int32_t to) { return from + (to > from) - (to < from); }

static void move_monster(Monster *monster) {
    if (monster->wait-- > 0) return;
    monster->wait = kinds[monster->kind].pace;
    if (is_near(monster, 1)) {
        world.health -= kinds[monster->kind].damage;
        return;
    }
    const bool hunts = is_near(monster, SIGHT), goes_sideways = roll(2);
    int32_t x = monster->x, y = monster->y;
    if (goes_sideways) {
        x = hunts ? towards(x, world.x) : x + (int32_t)roll(3) - 1;
    } else {
        y = hunts ? towards(y, world.y) : y + (int32_t)roll(3) - 1;
    }
    if (is_free(x, y)) monster->x = x, monster->y = y;
}

void run_tick(void) {
    tb_host_tick(mods, 1.0F / TICK_RATE);
    if (world.health > 0 && !world.has_won) move_player();
    for (Monster *it = world.monsters; it < world.monsters + MAX_MONSTERS; it++) {
        if (it->serial && it->health <= 0) remove_monster(it);
        if (it->serial && world.health > 0 && !world.has_won) move_monster(it);
    }
}
