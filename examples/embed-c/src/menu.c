/* The pause menu. The world stands still while it is open. */

#include <string.h>

#include "crypt.h"

enum { RESUME, SAVE, LOAD, NEW_GAME, QUIT };

const char *const menu_items[MENU_ITEMS] = {"Resume", "Save", "Load", "New game", "Quit"};
int menu_choice;
bool is_paused, must_quit;

static void choose(void) {
    /* The key that chose must not strike as well. */
    is_paused = held[STRIKE] = false;
    if (menu_choice == SAVE) say(save_game() ? "Saved." : "The game cannot be saved.");
    if (menu_choice == LOAD) say(load_game() ? "Loaded." : "There is no whole save.");
    if (menu_choice == NEW_GAME) must_quit = !new_game(1, world.random, world.is_hard);
    if (menu_choice == QUIT) must_quit = true;
}

void run_menu(void) {
    static bool was_held[BUTTONS];
    bool pressed[BUTTONS];
    for (int button = 0; button < BUTTONS; button++) {
        pressed[button] = held[button] && !was_held[button];
    }
    memcpy(was_held, held, sizeof held);
    if (pressed[MENU]) is_paused = !is_paused, menu_choice = RESUME;
    if (!is_paused) return;
    menu_choice = (menu_choice + MENU_ITEMS + pressed[DOWN] - pressed[UP]) % MENU_ITEMS;
    if (pressed[STRIKE]) choose();
}
