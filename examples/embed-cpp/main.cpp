// A garden whose mods tend it for a second. Run it with their folders, and `--native` to trust
// them.

#include <algorithm>
#include <iostream>

#include "garden_host.hpp"

// The engine's own classes, which know nothing of mods.

struct Plant {
    std::string name;
    float centimetres = 0;

    explicit Plant(std::string kind) : name(std::move(kind)) {}
    virtual ~Plant() = default;
};

struct Tree : Plant {
    using Plant::Plant;
    uint32_t fruit = 0;
};

// Mods get handles, which the host checks, and never these pointers.

namespace api = towbar::garden;
using towbar::Call;
using towbar::Result;

TOWBAR_BIND(api::Plant, Plant);
TOWBAR_BIND(api::Tree, Tree);

struct Garden : api::Api {
    std::vector<std::unique_ptr<Plant>> plants;
    float rain = 0;

    Result<std::vector<api::Plant>> plant_all(Call &) override {
        std::vector<api::Plant> all;
        all.reserve(plants.size());
        for (const auto &plant : plants) {
            all.emplace_back(plant.get());
        }
        return all;
    }

    Result<std::string> plant_name(Call &, api::Plant self) override { return self->name; }

    Result<> plant_water(Call &, api::Plant self, float litres) override {
        if (!(litres >= 0 && litres <= 10)) {
            return towbar::Error{towbar::ErrorKind::invalid_argument, "give it 0 to 10 litres"};
        }
        self->centimetres += litres;
        return {};
    }

    Result<> plant_pull(Call &call, api::Plant self) override {
        api::retire(call.host(), self);
        const auto is_it = [&](const auto &plant) { return plant.get() == self.get(); };
        plants.erase(std::find_if(plants.begin(), plants.end(), is_it));
        return {};
    }

    bool is_tree(api::Plant self) noexcept override { return dynamic_cast<Tree *>(self.get()); }

    Result<uint32_t> tree_harvest(Call &, api::Tree self) override {
        return std::exchange(self->fruit, 0);
    }
};

// With these, the `towbar` command can test and replay it too.

Garden &garden_of(void *game) {
    return *static_cast<Garden *>(static_cast<towbar::Game *>(game));
}

void offer_to(const towbar::Tools &tools) {
    tb_tools_on_input(tools, [](void *game, const char *name, float strength) {
        const bool is_rain = std::string(name) == "rain";
        if (is_rain) garden_of(game).rain = strength;
        return is_rain;
    });
    tb_tools_on_hash(tools, [](void *game) {
        uint64_t hash = 0;
        for (const auto &plant : garden_of(game).plants) {
            hash = hash * 1000003 + static_cast<uint64_t>(plant->centimetres * 100) + 1;
        }
        return hash;
    });
    tb_tools_on_describe(tools, [](void *game, tb_objects *objects) {
        for (const auto &plant : garden_of(game).plants) {
            tb_objects_number(objects, plant->name.c_str(), "centimetres", plant->centimetres);
        }
    });
}

int main(int count, char **arguments) {
    std::vector<std::string> paths(arguments + 1, arguments + count);
    const auto flags = std::remove(paths.begin(), paths.end(), "--native");
    towbar::Plan plan({paths.begin(), flags});
    plan.prefer_native(flags != paths.end());
    towbar::Tools tools;
    offer_to(tools);
    const towbar::Prepared prepared = tools.prepare(plan, Garden::table());
    for (const std::string &problem : prepared.problems()) {
        std::cerr << problem << '\n';
    }

    Garden garden;
    auto *const pear = new Tree("pear");
    garden.plants.emplace_back(pear);
    towbar::Host mods(TB_SERVER, prepared, garden);
    mods.start();
    for (size_t mod = 0; mod < mods.mod_count(); mod++) {
        const tb_mod_status *const status = mods.status(mod);
        std::cout << status->id << " runs on " << status->backend << '\n';
    }

    // A game that runs in real time asks a `towbar::Clock` how many ticks are due.
    for (int tick = 0; (tick < 60 || tools.is_driving()) && tools.next_tick(mods); tick++) {
        for (const auto &plant : garden.plants) {
            plant->centimetres += garden.rain / 2;
        }
        if (tick % 20 == 0 && tick < 60) {
            garden.plants.push_back(std::make_unique<Plant>(tick == 20 ? "thistle" : "bean"));
            api::hooks::on_sprout(mods, garden.plants.back().get());
        }
        if (tick % 10 == 0) pear->fruit++;
        mods.tick();
        while (const tb_log_line *const line = mods.next_log()) {
            std::cout << line->printable << '\n';
        }
    }
    mods.stop();
    for (const auto &plant : garden.plants) {
        std::cout << "the " << plant->name << " grew " << plant->centimetres << " cm\n";
    }
}
