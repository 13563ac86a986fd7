// Pulls up thistles, waters the rest twice a second, and picks what is ripe.

#include <towbar.hpp>

using namespace towbar;
using namespace towbar::garden;

struct Gardener {
    Result<> on_sprout(Plant plant) {
        if (TOWBAR_TRY(plant.name()) != "thistle") return {};
        info("pulled up a thistle");
        return plant.pull();
    }

    Result<> server_tick(float /*dt*/) {
        if (core::time::tick() % 30 != 29) return {};
        for (const Plant plant : TOWBAR_TRY(Plant::all())) {
            TOWBAR_TRY(plant.water(1.5f));
            if (const Result<Tree> tree = plant.cast<Tree>()) {
                const uint32_t picked = TOWBAR_TRY(tree->harvest());
                info("picked {} from the {}", picked, TOWBAR_TRY(tree->name()));
            }
        }
        return {};
    }
};

TOWBAR_HOOK(Gardener, garden, on_sprout);
TOWBAR_HOOK(Gardener, core, server_tick);
