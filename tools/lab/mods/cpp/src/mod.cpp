// The lab's scenario. Its neighbours do the same in the other languages, line for line.

#include <cfloat>
#include <cmath>
#include <memory>

#include <towbar.hpp>

using namespace towbar;
using namespace towbar::lab;
using core::Vec3;

static void check(std::string_view name, bool holds) {
    info("{} {}", holds ? "ok" : "BAD", name);
}

template <class T>
static void refused(const Result<T> &result, ErrorKind kind) {
    if (!result && result.error().kind == kind) {
        info("refused {}", result.error().message);
    } else {
        info("BAD refusal");
    }
}

static void scalars() {
    check("bool", *echo::bool_(true) && !*echo::bool_(false));
    check("u8", *echo::u8(UINT8_MAX) == UINT8_MAX);
    check("u16", *echo::u16(UINT16_MAX) == UINT16_MAX);
    check("u32", *echo::u32(UINT32_MAX) == UINT32_MAX);
    check("u64", *echo::u64(kHuge) == UINT64_MAX && *echo::u64(0) == 0);
    check("i8", *echo::i8(INT8_MIN) == INT8_MIN && echo::sure_i8(INT8_MIN) == INT8_MIN);
    check("i16", *echo::i16(INT16_MIN) == INT16_MIN && *echo::i16(INT16_MAX) == INT16_MAX);
    check("i32", *echo::i32(INT32_MIN) == INT32_MIN && *echo::i32(kAnswer) == -42);
    check("i64", *echo::i64(kTiny) == INT64_MIN && *echo::i64(INT64_MAX) == INT64_MAX);
    check("f32", *echo::f32(FLT_MAX) == FLT_MAX && *echo::f32(kThird) == 1.0f / 3.0f);
    check("f64", *echo::f64(5e-324) == 5e-324 && std::signbit(*echo::f64(-0.0)));
    check("nan",
          std::bit_cast<uint32_t>(*echo::f32(std::bit_cast<float>(0xffc00123))) == 0x7fc00000);
    check("enum", *echo::gear(Gear::reverse) == Gear::reverse && *echo::gear(Gear{99}) == Gear{99});
    check("flags", *echo::layers(Layers::top | Layers::ground) == Layers{0x80000001} && kReady);
}

static void sequences() {
    using namespace std::literals;
    check("text", echo::text("")->empty() && *echo::text(kGreeting) == "héllo \"you\"\n");
    check("wide text", *echo::text("日本\0🚀"sv) == "日本\0🚀"sv);
    const std::vector<uint8_t> ends{0, 255};
    check("bytes", echo::data({})->empty() && *echo::data(ends) == ends);
    check("texts",
          *echo::texts({""s, "é"s}) == std::vector{""s, "é"s} && echo::sure_texts({}).empty());
    using Maybe = std::optional<std::optional<uint8_t>>;
    for (const Maybe value : {Maybe{}, Maybe{std::in_place}, Maybe{uint8_t{255}}}) {
        check("options", *echo::maybe(value) == value);
    }
    for (const uint32_t count : {256u, 257u, 1u << 20}) {
        const std::vector<uint8_t> ramp = *bench::ramp(count);
        bool counts_up = ramp.size() == count;
        for (size_t at = 0; at < ramp.size(); at += 64) {
            counts_up &= ramp[at] == uint8_t(at);
        }
        check("ramp", counts_up && ramp.back() == uint8_t(count - 1));
    }
}

static Result<> records(Thing anchor) {
    const Padded padded{255, -1e300, Gear::drive, true};
    check("flat", *echo::padded(padded) == padded && echo::sure_padded(padded) == padded);
    check("flat list", *echo::padded_list({padded, padded}) == std::vector{padded, padded});
    const Tree tree{"oak", {1, 2, 3}, {padded}, "é", {{}, {INT16_MIN, 2}}};
    check("tree", *echo::tree(tree) == tree);
    for (const std::optional<Thing> to : {std::optional<Thing>{}, std::optional{anchor}}) {
        const Link link{anchor, to, -1};
        check("link", *echo::link(link) == link && *echo::thing(to) == to);
    }
    TB_BEGIN_GENERATED
    return bench::old();
    TB_END_GENERATED
}

static Result<> maths() {
    const Vec3 one{1.1f, 2.2f, 3.3f}, other{-4.7f, 5.9f, 0.61f};
    const core::Quat turn =
        from_axis_angle(normalize(one), 0.7f) * from_axis_angle(Vec3{0, 1, 0}, -2.1f);
    const core::Mat4 matrix = from_transform(one, turn, other);
    const std::pair<const char *, Vec3> vectors[] = {
        {"cross", cross(one, other) * dot(one, other)},
        {"lerp", lerp(one, other, 0.3f) * length(one)},
        {"rotate", turn * other},
        {"inverse", inverse(turn) * other},
        {"transform", transform_point(matrix * matrix, other)},
        {"slerp", slerp(turn, core::no_rotation, 0.3f) * other},
        {"undo", transform_point(inverse(matrix), one)},
    };
    for (const auto &[label, vector] : vectors) {
        TOWBAR_TRY(bench::note(label, {vector.x, vector.y, vector.z}));
    }
    return {};
}

static Result<> classes() {
    const Thing thing = TOWBAR_TRY(Thing::make("machine"));
    const Machine machine = TOWBAR_TRY(thing.cast<Machine>());
    check("downcast", *machine.power() == 7 && *Thing::count() == 2);
    refused(machine.cast<Robot>(), ErrorKind::wrong_type);
    TOWBAR_TRY(thing.set_name("machine robot"));
    const Robot robot = TOWBAR_TRY(thing.cast<Robot>());
    check("upcast", *robot.beep() == "beep" && *robot.name() == "machine robot");
    TOWBAR_TRY(robot.destroy());
    refused(machine.power(), ErrorKind::dead_handle);
    return {};
}

static void resources() {
    {
        Token token = *Token::mint(40);
        const Token copy = token;
        token = {};
        check("counted", *copy.value() == 40);
    }
    std::vector<Token> batch = *Token::batch(3);
    check("batch", *Token::total(batch) == 6);
    // A vector destroys its items in no fixed order.
    std::fill(batch.begin(), batch.end(), Token{});
    new Token(*Token::mint(13));
}

static Result<Subscription> watch(Thing watched, const char *name) {
    std::shared_ptr<const char> label(name, [](const char *it) { info("{} was released", it); });
    return watched.watch([watched, label = std::move(label)](Thing thing, const std::string &note)
                             -> Result<std::optional<int32_t>> {
        info("{} sees {} at {}", label.get(), TOWBAR_TRY(thing.name()), note);
        return watched.name() ? std::optional{INT32_MIN} : std::nullopt;
    });
}

static Result<> shapes(Thing anchor) {
    using core::Any;
    check("wide flags", *echo::traits(Traits::last | Traits::brave) == Traits{0x8000000000000001});
    Scores scores = TOWBAR_TRY(echo::scores({{"b", 1}, {"a", -2}}));
    check("map", scores.front().first == "b" && scores["a"] == -2);
    const Target targets[] = {Target::Nothing{}, Target::Point{{0, 1, 0}}, Target::Thing{anchor},
                              Target::Named{"é"}};
    for (const Target &target : targets) {
        check("variant", *echo::target(target) == target);
    }
    const Tile tile{{1, 2, 3, 4, 5, 255}, 0.5f};
    check("array", *echo::tile(tile) == tile);

    Tech tech{"wheel", {{"cart", {}, {}}}, {}};
    tech.needs.emplace({"axe", {}, {}});
    check("recursion", *echo::tech(tech) == tech);
    for (int level = 0; level < 70; level++) {
        tech = Tech{"", {}, {std::in_place, std::move(tech)}};
    }
    refused(echo::tech(tech), ErrorKind::invalid_argument);

    const Any object = Any::Object{anchor};
    const Any all =
        Any::List{{Any::Nothing{}, Any::Boolean{true}, Any::Integer{-3}, Any::Float{1.5},
                   Any::Bytes{{9}}, object, Any::Map{{{Any::Integer{1}, Any::Text{"one"}}}}}};
    check("any", *echo::any(all) == all);
    const core::AnyObject back = std::get<Any::Object>(*echo::any(object)).value;
    check("any object", *back.cast<Thing>() == anchor);
    refused(back.cast<Machine>(), ErrorKind::wrong_type);
    return {};
}

static Result<> calls(Thing anchor) {
    check("defaults", *bench::greet("a") == "a 2 ! 5" && *bench::greet("b", 2, "?") == "b 2 ? 5");
    check("no callback", !bench::offer()->first && bench::offer([] { return Result<>{}; })->first);
    size_t letters = 0;
    const auto count_letters = [&](Thing thing) -> Result<bool> {
        letters += TOWBAR_TRY(thing.name()).size();
        return true;
    };
    const uint32_t shown = TOWBAR_TRY(Thing::each(count_letters));
    check("scoped", shown == 1 && letters == 6);
    const auto poked = [](ThingPokedEvent &event) -> Result<> {
        event.force += static_cast<int32_t>(TOWBAR_TRY(event.sender.name()).size());
        return {};
    };
    TOWBAR_TRY(anchor.on_poked(poked));
    check("own event", *bench::strike(anchor, 3) == 3);

    check("base", *Coin::strike(2026)->value() == 2026);
    check("derived", *Token::mint(2500)->cast<Coin>()->year() == 2500);
    refused(Token::mint(5)->cast<Coin>(), ErrorKind::wrong_type);
    return {};
}

struct Scenario {
    Thing thing;
    Subscription second;

    Result<> first_tick() {
        const Thing anchor = TOWBAR_TRY(Thing::make("anchor"));
        scalars();
        sequences();
        TOWBAR_TRY(records(anchor));
        TOWBAR_TRY(maths());
        TOWBAR_TRY(shapes(anchor));
        TOWBAR_TRY(calls(anchor));
        refused(bench::refuse(), ErrorKind::not_found);
        refused(bench::client_only(), ErrorKind::wrong_side);
        refused(bench::secret(), ErrorKind::missing_capability);
        TOWBAR_TRY(classes());
        resources();
        thing = TOWBAR_TRY(Thing::make("watched"));
        TOWBAR_TRY(watch(thing, "first"));
        second = TOWBAR_TRY(watch(thing, "second"));
        TOWBAR_TRY(watch(thing, "third"));
        TOWBAR_TRY(bench::signal(5));
        info("signalled");
        return {};
    }

    Result<> server_tick(float /*dt*/) {
        switch (core::time::tick()) {
        case 0:
            return first_tick();
        case 1:
            second.cancel();
            return {};
        case 2:
            TOWBAR_TRY(thing.destroy());
            refused(watch(thing, "late"), ErrorKind::dead_handle);
            return {};
        case 3:
            return Thing::forget();
        default:
            return bench::refuse().error();
        }
    }

    Result<> use_channels(Thing heir, const core::Slot &stale) {
        const std::optional<core::Slot> slot = TOWBAR_TRY(spots::slot_of(heir));
        if (!slot) return fail("it has no slot");
        check("slot", slot->index == stale.index && *spots::object_in(*slot) == heir);
        check("stale slot", !*spots::object_in(stale));
        const std::span<Spot> all = TOWBAR_TRY(spots::fetch());
        const std::span<uint32_t> generations = TOWBAR_TRY(spots::generations());
        for (size_t at = 0; at < all.size(); at++) {
            all[at].at.y = -2;
            all[at].heat += generations[at];
        }
        refused(spots::store(all.subspan(1)), ErrorKind::invalid_argument);
        TOWBAR_TRY(spots::store(all));
        for (const Ping &ping : TOWBAR_TRY(pings::receive())) {
            info("ping {}", ping.number);
        }
        const Ping mine[] = {{7}, {8}};
        info("sent {}", TOWBAR_TRY(pings::send(mine)));
        return {};
    }

    Result<> damage(DamageEvent &event) {
        event.amount *= 2;
        event.tags.push_back(TOWBAR_TRY(event.target.name()));
        event.cancelled = event.fire;
        if (event.amount < 0) return fail("Healing");
        return {};
    }

    Result<> tuning(TuningEvent &it) {
        it = {false, int8_t(-it.low), true, 440, int16_t(-it.step), 2, it.by};
        return {};
    }

    Result<> on_signal(uint32_t number) {
        info("signal {}", number);
        return {};
    }

    Result<> on_gift(const Token &token) {
        info("gift {}", TOWBAR_TRY(token.value()));
        return {};
    }

    Result<std::vector<std::string>> describe(int8_t small, const Tree &tree, Thing visitor,
                                              const std::string &label, double large) {
        check("hook", large == DBL_MAX && tree.at.z == 3.0f && !tree.note);
        const std::string numbers = std::format("{} {} {}", small, tree.rows[0][0], label.size());
        return std::vector<std::string>{tree.name, TOWBAR_TRY(visitor.name()), numbers, ""};
    }

    Result<bool> vote(uint32_t round) {
        if (round == 2) return fail("Undecided");
        return round == 1;
    }
};

TOWBAR_HOOK(Scenario, core, server_tick);
TOWBAR_HOOK(Scenario, lab, use_channels);
TOWBAR_HOOK(Scenario, lab, damage);
TOWBAR_HOOK(Scenario, lab, tuning);
TOWBAR_HOOK(Scenario, lab, on_signal);
TOWBAR_HOOK(Scenario, lab, on_gift);
TOWBAR_HOOK(Scenario, lab, describe);
TOWBAR_HOOK(Scenario, lab, vote);
