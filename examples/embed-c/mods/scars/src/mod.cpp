// Keeps a count on each monster. The host saves it, so this mod needs no `save` or `load`.

#include <towbar.hpp>

using namespace towbar;
using crypt::Monster;

struct Scars {
    Result<> on_hurt(Monster monster, int32_t /*amount*/) {
        std::vector<uint8_t> count = TOWBAR_TRY(monster.mod_data());
        count.resize(1);
        if (count[0] < UINT8_MAX) count[0]++;
        info("scar {} on monster {}", unsigned{count[0]}, TOWBAR_TRY(monster.lasting_id()));
        return monster.set_mod_data(count);
    }
};

TOWBAR_HOOK(Scars, crypt, on_hurt);
