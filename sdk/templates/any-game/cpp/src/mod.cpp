#include <towbar.hpp>

using namespace towbar;

/// The mod. A member is not in a saved game unless the hooks `save` and `load` carry it.
struct MyMod {
    Result<> start() {
        info("hello from {{id}}");
        return {};
    }
};

// The game's reference lists every hook.
TOWBAR_HOOK(MyMod, core, start);
