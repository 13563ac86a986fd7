// The lab's game with one side, in C++.
#pragma once

#include <iostream>
#include <map>

#include "arena_host.hpp"

namespace api = towbar::arena;

struct Arena : api::Api {
    std::map<uint64_t, int32_t> health{{1, 100}, {2, 100}};
    /// It needs only this, and does not know whether a mod is running.
    tb_host *mods = nullptr;

    void hurt(api::Beast beast, int32_t amount) {
        for (size_t place = 0; place < tb_host_mod_count(mods); place++) {
            if (api::hooks::may_hurt(mods, tb_host_mod_at(mods, place), beast, amount) == false)
                return;
        }
        health[beast.key()] -= amount;
        api::hooks::on_hurt(mods, beast, amount);
    }

    towbar::Result<std::vector<api::Beast>> beast_all(towbar::Call &) override {
        std::vector<api::Beast> all;
        all.reserve(health.size());
        for (const auto &each : health)
            all.push_back(api::Beast::with_key(each.first));
        return all;
    }

    towbar::Result<> beast_hurt(towbar::Call &, api::Beast self, int32_t amount) override {
        hurt(self, amount);
        return {};
    }

    towbar::Result<> beast_remove(towbar::Call &, api::Beast self) override {
        api::retire(mods, self);
        health.erase(self.key());
        return {};
    }

    towbar::Result<std::string> engine_ask(towbar::Call &, std::string_view what) override {
        if (what == "exit") std::exit(0);
        if (what == "tick")
            return std::string(tb_host_tick(mods, 1) == TB_OK ? "ticked" : tb_last_error());
        const tb_mod_status *const last =
            tb_host_status(mods, tb_host_mod_at(mods, tb_host_mod_count(mods) - 1));
        return "the last is " + std::string(last->id) + " at tick " +
               std::to_string(tb_host_current_tick(mods));
    }
};
