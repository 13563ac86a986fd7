// A component with a number and a text, which the server changes and the client reads.

#include <towbar.hpp>

using namespace towbar;

struct Marks {
    int64_t count = 0;
    int64_t step = 1;
    std::string drawn = "é";

    Result<> tick(world::Object /*object*/, float /*dt*/) {
        count += step;
        drawn += '|';
        return {};
    }

    Result<> client_tick(world::Object object, float /*dt*/) const {
        info("{} has {}", TOWBAR_TRY(object.name()), drawn);
        return {};
    }
};

struct Tally {
    Result<> start() {
        return register_component<Marks>("marks", field("count", &Marks::count),
                                         field("step", &Marks::step),
                                         replicated("drawn", &Marks::drawn));
    }
};

TOWBAR_HOOK(Tally, core, start);
