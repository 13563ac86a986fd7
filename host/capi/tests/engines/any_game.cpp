// Does what its first argument names with the mods after it, and prints what happens.

#include <ucontext.h>

#include <fstream>
#include <thread>

#include "arena.hpp"

namespace {

Arena game;

void act(const char *what, int64_t number = 1) {
    api::hooks::act(game.mods, what, number);
    while (const tb_log_line *const line = tb_host_next_log(game.mods)) {
        std::cout << line->mod_id << ": " << line->text << '\n';
    }
}

void in_a_fiber() {
    static std::vector<char> stack(size_t{256} << 10);
    ucontext_t here, fiber;
    getcontext(&fiber);
    fiber.uc_stack = {stack.data(), 0, stack.size()};
    fiber.uc_link = &here;
    makecontext(
        &fiber, [] { act("hurt"); }, 0);
    swapcontext(&here, &fiber);
}

size_t mapped_copies() {
    std::ifstream maps("/proc/self/maps");
    size_t count = 0;
    for (std::string line; std::getline(maps, line);) {
        count += line.find(" r-xp ") != std::string::npos &&
                 line.find("/home/cache/") != std::string::npos;
    }
    return count;
}

void play(towbar::Host &mods) {
    for (int tick = 0; tick < 35; tick++)
        mods.tick();
    for (const char *what : {"clock", "hurt", "who", "tick", "mark"})
        act(what);
    in_a_fiber();
    const std::vector<uint8_t> save = mods.save();
    mods.new_game();
    mods.start();
    act("marks");
    for (int load = 0; load < 50; load++) {
        mods.load_game(save);
        mods.start();
    }
    act("marks");
    std::cout << "health " << game.health[1] << ", and " << mapped_copies() << " libraries\n";
}

void read_files(towbar::Host &mods, const towbar::Prepared &prepared) {
    const towbar::Resources resources = mods.resources();
    mods.apply(prepared.next(towbar::Plan(std::vector<std::string>{})));
    for (const std::string &path : mods.take_changed_resources())
        std::cout << "changed " << path << '\n';
    std::thread([&] {
        for (const std::string &path : resources.list("maps/")) {
            const auto whole = resources.read(path).value_or(std::vector<uint8_t>{});
            const auto part = resources.read(path, 4, 99).value_or(std::vector<uint8_t>{});
            std::cout << path << " of " << resources.owner(path) << " has "
                      << resources.size(path).value_or(0) << ": "
                      << std::string(whole.begin(), whole.end()) << ", "
                      << std::string(part.begin(), part.end()) << '\n';
        }
        if (!resources.read("maps/2.map")) std::cout << tb_last_error() << '\n';
    }).join();
}

} // namespace

int main(int count, char **arguments) {
    const std::string what = arguments[1];
    towbar::Plan plan({arguments + 2, arguments + count});
    plan.prefer_native(true);
    tb_plan_in_home(plan, "home");
    const towbar::Options options;
    const char *const own[] = {"maps/1.map", "maps/2.map"};
    tb_options_game_files(options, own, 2);
    tb_options_tick_rate(options, 35);
    towbar::Tools tools;
    const towbar::Prepared prepared = tools.prepare(plan, Arena::table(), options);
    for (const std::string &problem : prepared.problems())
        std::cout << problem << '\n';
    towbar::Host mods(TB_SERVER, prepared, game);
    game.mods = mods;
    mods.start();
    if (what == "play") {
        play(mods);
    } else if (what == "files") {
        read_files(mods, prepared);
    } else {
        act(what.c_str());
    }
}
