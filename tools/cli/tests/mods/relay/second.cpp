#include <towbar.hpp>

using namespace towbar;

struct Desk {
    Result<> selling(first::SellingEvent &sale) {
        std::get<notes::Payment::Coins>(sale.price).value += 1;
        sale.seen["C++"] = core::Any::Boolean{true};
        return {};
    }

    Result<notes::Note> second_desk_pass(const notes::Note &note, uint8_t hops) {
        notes::Note back = TOWBAR_TRY(first::first_desk::pass(note, hops + 1));
        for (const notes::Stamp &stamp : TOWBAR_TRY(first::first_stamps::receive())) {
            back.marks.push_back(stamp.hop);
        }
        back.text += ", C++";
        return back;
    }
};

TOWBAR_HOOK(Desk, first, selling);
TOWBAR_HOOK(Desk, second, second_desk_pass);
