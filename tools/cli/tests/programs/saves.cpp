// An engine that saves two games under one name, and deletes and restores one.

#include <iostream>

#include "bare_host.hpp"

struct Bare : towbar::bare::Api {};

static void check(tb_status status) {
    if (status != TB_OK) std::cout << "refused: " << tb_last_error() << '\n';
}

static void show(const char *what, tb_blob *text) {
    std::cout << what << ":\n" << tb_blob_data(text) << '\n';
    tb_blob_free(text);
}

int main() {
    const towbar::Prepared prepared(towbar::Plan({"a", "stale"}), Bare::table());
    Bare game;
    towbar::Host mods(TB_SERVER, prepared, game);
    mods.start();
    std::cout << mods.status(1)->reason << '\n';

    const auto tick_and_save = [&](tb_save_label *label) {
        mods.tick();
        const std::vector<uint8_t> saved = mods.save();
        check(tb_save_label_read_mods(label, saved.data(), saved.size()));
        check(tb_save_label_describe(label, "Harbour", nullptr, 0));
        check(tb_save_write_labelled("home", "auto", saved.data(), saved.size(), label));
    };
    tb_save_label *const voyage = tb_save_label_new(), *const errand = tb_save_label_new();
    tick_and_save(voyage);
    tick_and_save(errand);
    tb_blob_free(tb_save_load("home", "auto.previous", errand));
    tick_and_save(errand);
    show("the first game goes on", tb_save_names("home"));
    show("deleted", tb_save_delete("home", "auto"));
    show("the other is left", tb_save_names("home"));
    check(tb_save_restore("home", "auto"));
    check(tb_save_restore("home", "none"));
    show("restored", tb_save_names("home"));
    show("failed writes", tb_host_failed_writes(mods));
    tb_save_label_free(voyage);
    tb_save_label_free(errand);
}
