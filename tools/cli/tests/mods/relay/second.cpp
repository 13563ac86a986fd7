#include <towbar.hpp>

using namespace towbar;

struct Desk {
    Result<notes::Note> second_desk_pass(const notes::Note &note, uint8_t hops) {
        notes::Note back = TOWBAR_TRY(first::first_desk::pass(note, hops + 1));
        for (const notes::Stamp &stamp : TOWBAR_TRY(first::first_stamps::receive())) {
            back.marks.push_back(stamp.hop);
        }
        back.text += ", C++";
        return back;
    }
};

TOWBAR_HOOK(Desk, second, second_desk_pass);
