// Every kind of field, and every moment of a life. Its twins in the other languages do the same.

#include <towbar.hpp>

using namespace towbar;

struct Tune {
    float pitch = 1;
};

struct Part {
    int64_t size = 2;
    std::string label;
};

enum class Mode { off, slow, fast };

struct Gadget {
    static constexpr const char *about = "A thing.";
    static constexpr const char *removed_fields[] = {"colour"};

    int64_t count = 0;
    Mode mode = Mode::off;
    float height = 0;
    std::optional<world::Object> partner;
    std::optional<world::Asset> tune;
    std::vector<Part> parts;
    std::optional<int64_t> limit;
    Map<std::string, int64_t> stock;
    std::variant<std::monostate, float, std::string> plan;

    Result<> created(world::Object object) const {
        info("created {} in mode {}", TOWBAR_TRY(object.name()), static_cast<int>(mode));
        for (const Part &part : parts) {
            info("part {} of {}", part.label, part.size);
        }
        return {};
    }

    Result<> ready(world::Object /*object*/) const {
        if (!partner) return {};
        const std::optional<Gadget> other = TOWBAR_TRY(read_component<Gadget>(*partner));
        info("its partner has {} of {}", other->count, other->limit.value_or(-1));
        return {};
    }

    Result<> tick(world::Object /*object*/, float /*dt*/) {
        count++;
        return {};
    }

    Result<> update(world::Object object, float /*dt*/) const {
        if (limit == count) info("{} is at its limit", TOWBAR_TRY(object.name()));
        if (const auto *const word = std::get_if<std::string>(&plan); word && count == 48)
            info("it says {} of {} kinds", *word, stock.size());
        return {};
    }

    Result<> destroyed(world::Object object) const {
        info("destroyed {} at {}", TOWBAR_TRY(object.name()), count);
        return {};
    }
};

static Result<> poke(world::Object target, const world::Signal &signal) {
    Gadget gadget = *TOWBAR_TRY(read_component<Gadget>(target));
    const Tune before = TOWBAR_TRY(read_asset<Tune>(*gadget.tune));
    TOWBAR_TRY(write_asset(*gadget.tune, Tune{before.pitch * 2}));
    const Tune after = TOWBAR_TRY(read_asset<Tune>(*gadget.tune));
    info("{} raised the pitch to {}", signal.name, static_cast<int>(after.pitch));
    gadget.mode = Mode::fast;
    gadget.height = 12.5f;
    gadget.parts.pop_back();
    if (gadget.plan == decltype(gadget.plan)(1.5f)) {
        gadget.plan = gadget.stock.back().first;
        gadget.stock.pop_back();
    }
    return write_component(target, gadget);
}

struct Gadgets {
    Result<> start() {
        TOWBAR_TRY(register_asset<Tune>("tune", field("pitch", &Tune::pitch)));
        describe_group<Part>(field("size", &Part::size), field("label", &Part::label));
        TOWBAR_TRY(register_component<Gadget>(
            "gadget", replicated("count", &Gadget::count).renamed_from("total"),
            field("mode", &Gadget::mode).choices({"off", "slow", "fast"}),
            field("height", &Gadget::height).unit("m").about("How high.").range(0, 50),
            field("partner", &Gadget::partner), field("tune", &Gadget::tune).asset_type("tune"),
            field("parts", &Gadget::parts), field("limit", &Gadget::limit),
            replicated("stock", &Gadget::stock),
            replicated("plan", &Gadget::plan).choices({"idle", "wait", "say"})));
        TOWBAR_TRY(world::signals::define_handler("poke", poke));
        return {};
    }

    Result<> level_loaded(const std::string &path) {
        const std::vector<uint8_t> data(path.begin(), path.end());
        TOWBAR_TRY(world::messages::send("hello", data, world::Delivery::reliable));
        if (core::instance::side() == core::Side::client) return {};
        return world::timers::start("soon", 0.1f, false);
    }

    Result<> timer_fired(const std::string &name) {
        const auto hit = TOWBAR_TRY(world::physics::cast_ray({9, 5, 0}, {0, -1, 0}, 50, {}));
        info("{}: {} is below", name, TOWBAR_TRY(hit->object.name()));
        return TOWBAR_TRY(world::Object::with_id("Two"))->despawn();
    }

    Result<> message_received(const std::string &name, const std::vector<uint8_t> &data,
                              std::optional<world::Object> sender) {
        info("{} of {} bytes from {}", name, data.size(), sender ? "a player" : "the server");
        return {};
    }
};

TOWBAR_HOOK(Gadgets, core, start);
TOWBAR_HOOK(Gadgets, world, level_loaded);
TOWBAR_HOOK(Gadgets, world, timer_fired);
TOWBAR_HOOK(Gadgets, world, message_received);
