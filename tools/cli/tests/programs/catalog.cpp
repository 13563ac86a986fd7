// An engine with no API of its own, which manages its player's mods as they run.

#include <iostream>

#include "bare_host.hpp"

struct Bare : towbar::bare::Api {};

static void check(tb_status status) {
    if (status != TB_OK) std::cout << "refused: " << tb_last_error() << '\n';
}

static void show(tb_catalog *catalog) {
    for (size_t place = 0; const tb_mod_row *const row = tb_catalog_row(catalog, place); place++) {
        std::cout << (row->will_load ? '+' : '-') << row->id << ' ' << row->kind << '\n';
        if (const tb_problem *const problem = tb_catalog_problem(catalog, place, 0)) {
            std::cout << problem->message << " [" << problem->fix << "]\n";
        }
    }
}

int main() {
    const towbar::Catalog catalog = towbar::Catalog::of_game("bare");
    check(tb_catalog_install(catalog, "a"));
    check(tb_catalog_install(catalog, "b"));
    std::cout << tb_catalog_message(catalog, 0) << '\n';
    check(tb_catalog_enable(catalog, "c"));
    towbar::Prepared prepared(towbar::Plan(catalog), Bare::table());
    check(tb_catalog_check_with(catalog, prepared));
    show(catalog);

    Bare game;
    towbar::Host mods(TB_SERVER, prepared, game);
    mods.start();
    const auto apply_and_tick = [&](towbar::Prepared next) {
        prepared = std::move(next);
        check(mods.apply(prepared));
        mods.tick();
        while (const tb_log_line *const line = mods.next_log()) {
            std::cout << line->mod_id << ':' << (line->level == TB_ERROR ? "fault" : line->text)
                      << ' ';
        }
        std::cout << '\n';
    };
    std::cout << "sort moves " << tb_catalog_sort_move(catalog, 0)->id << '\n';
    check(tb_catalog_fix(catalog, 0, 0));
    apply_and_tick(prepared.next(towbar::Plan(catalog)));

    check(tb_catalog_set(catalog, "b", "word", "fancy"));
    const tb_setting *const setting = tb_catalog_setting(catalog, 0, 0);
    std::cout << setting->kind << ' ' << setting->name << " = " << setting->value << '\n';
    apply_and_tick(prepared.next(towbar::Plan(catalog)));
    apply_and_tick(prepared.restarting("a"));

    check(tb_catalog_undo(catalog));
    check(tb_catalog_remove(catalog, "a"));
    apply_and_tick(prepared.next(towbar::Plan(catalog)));
    const bool has_left = mods.status(0)->state == TB_MOD_UNLOADED;
    std::cout << "first is number " << mods.mod_at(0) << ", and 0 has left: " << has_left << '\n';

    const std::vector<uint8_t> saved = mods.save();
    check(tb_save_write("home", "mine", saved.data(), saved.size()));
    tb_blob *const read = tb_save_read("home", "mine");
    const towbar::Plan other({"b", "a"});
    tb_blob *const differences = tb_plan_mismatches(other, tb_blob_data(read), tb_blob_size(read));
    std::cout << tb_blob_data(differences);
    towbar::Host loaded(TB_SERVER, prepared, game);
    check(tb_host_restore(loaded, tb_blob_data(read), 20));
    check(tb_host_restore(loaded, tb_blob_data(read), tb_blob_size(read)));
    tb_blob_free(read);
    tb_blob_free(differences);
    loaded.start();
    check(tb_host_purge(loaded, "b"));
    check(loaded.reload(prepared.next(other)));
    std::cout << loaded.mod_count() << " goes on from tick " << loaded.current_tick() << '\n';

    check(tb_catalog_export_profile(catalog, tb_catalog_active_profile(catalog), "Shared.json"));
    check(tb_catalog_import_profile(catalog, "Shared.json"));
    std::cout << tb_catalog_profile(catalog, 1) << '\n';
}
