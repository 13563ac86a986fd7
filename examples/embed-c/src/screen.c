/* The terminal, and the clock. */

#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <termios.h>
#include <time.h>
#include <unistd.h>

#include "crypt.h"

static const char keys[BUTTONS] = {'a', 'd', 'w', 's', ' ', 'p'};
static char message[160];
static struct termios usual;
static volatile sig_atomic_t is_interrupted;

void say(const char *text) { snprintf(message, sizeof message, "%s", text); }

static void close_screen(void) {
    tcsetattr(STDIN_FILENO, TCSANOW, &usual);
    fputs("\x1b[?25h\x1b[?1049l", stdout);
}

static void interrupt(int number) { is_interrupted = number; }

void open_screen(void) {
    signal(SIGINT, interrupt);
    if (tcgetattr(STDIN_FILENO, &usual) != 0) return;
    struct termios raw = usual;
    raw.c_lflag &= ~(tcflag_t)(ICANON | ECHO);
    tcsetattr(STDIN_FILENO, TCSANOW, &raw);
    fputs("\x1b[?1049h\x1b[?25l", stdout);
    atexit(close_screen);
}

void wait_for_tick(void) {
    static double due;
    struct timespec clock;
    clock_gettime(CLOCK_MONOTONIC, &clock);
    const double now = (double)clock.tv_sec + (double)clock.tv_nsec / 1e9;
    /* After a stall it does not race to catch up. */
    due = due + 1.0 / TICK_RATE < now ? now : due + 1.0 / TICK_RATE;
    nanosleep(&(struct timespec){.tv_nsec = (long)((due - now) * 1e9)}, NULL);
}

/* A terminal never says that a key is up, so each is down for one tick, and then up for one. */
void read_keys(void) {
    const bool was_down = memchr(held, true, sizeof held);
    memset(held, 0, sizeof held);
    must_quit |= is_interrupted != 0;
    char key = 0;
    if (was_down || poll(&(struct pollfd){.fd = STDIN_FILENO, .events = POLLIN}, 1, 0) <= 0) return;
    must_quit |= read(STDIN_FILENO, &key, 1) <= 0;
    for (int button = 0; button < BUTTONS; button++) {
        held[button] = key == keys[button];
    }
}

void draw(void) {
    char tiles[HEIGHT][WIDTH];
    memcpy(tiles, world.tiles, sizeof tiles);
    for (const Monster *it = world.monsters; it < world.monsters + MAX_MONSTERS; it++) {
        if (it->serial) tiles[it->y][it->x] = kinds[it->kind].letter;
    }
    tiles[world.y][world.x] = '@';
    const char *const end = world.has_won       ? "You have escaped."
                            : world.health <= 0 ? "You have died."
                                                : "";
    printf("\x1b[HFloor %d   Health %d   %s\x1b[K\n", (int)world.floor, (int)world.health, end);
    for (int y = 0; y < HEIGHT; y++) {
        const bool has_item = is_paused && y < MENU_ITEMS;
        const char *const cursor = has_item && y == menu_choice ? "> " : "  ";
        printf("%.*s%s%s\x1b[K\n", WIDTH, tiles[y], cursor, has_item ? menu_items[y] : "");
    }
    printf("WASD walks, space strikes, P pauses.\x1b[K\n%s\x1b[J", message);
    fflush(stdout);
}
