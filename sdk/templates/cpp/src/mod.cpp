#include <towbar.hpp>

using namespace towbar;

/// The mod. The server and the client each have their own value of it.
struct MyMod {
    unsigned seconds = 0;

    Result<> start() {
        info("hello from the {}",
             core::instance::side() == core::Side::server ? "server" : "client");
        return {};
    }

    Result<> server_tick(float /*dt*/) {
        if (core::time::tick() % 60 == 59) info("{} s of play", ++seconds);
        return {};
    }
};

TOWBAR_HOOK(MyMod, core, start);
TOWBAR_HOOK(MyMod, core, server_tick);
