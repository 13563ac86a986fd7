#include <towbar.hpp>

using namespace towbar;

/// The mod. The server and the client each have their own value of it. A member is not in a saved
/// game unless the hooks `save` and `load` carry it.
struct MyMod {
    Result<> start() {
        info("hello from the {}",
             core::instance::side() == core::Side::server ? "server" : "client");
        return {};
    }

    Result<> server_tick(float /*dt*/) {
        const auto ticks = core::time::tick() + 1;
        if (ticks % 60 == 0) info("{} s of play", ticks / 60);
        return {};
    }
};

TOWBAR_HOOK(MyMod, core, start);
TOWBAR_HOOK(MyMod, core, server_tick);
