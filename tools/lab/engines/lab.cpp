// The game and the scenario of `../src`, as a C++ engine. It prints the same trace, but for the
// notes of what it got. Run it with `wamr`, `wasmtime` or `native`, and then the mods' folders.

#include <cfloat>
#include <iostream>
#include <map>
#include <numeric>

#include "lab_host.hpp"

using namespace towbar;
using namespace towbar::lab;
using std::optional;
using std::string;
using std::to_string;
using std::vector;

using Watcher = Callback<optional<int32_t>(Thing, string)>;

// The first thing goes with this token. Only C and C++ can retire an object during a release.
constexpr uint64_t deed = 1000;

#define ECHO(method, Type)                                                                         \
    Result<Type> method(Call &, Type value) override {                                             \
        return value;                                                                              \
    }
#define ECHO_LENT(method, Type)                                                                    \
    Result<Type> method(Call &, const Type &value) override {                                      \
        return value;                                                                              \
    }

struct Lab : Api {
    vector<string> notes;
    std::map<uint64_t, string> things;
    vector<std::pair<Thing, Watcher>> watchers;
    optional<Callback<bool(Thing)>> kept_visit;
    uint64_t made = 0;
    tb_host *host = nullptr;

    Thing make(std::string_view name) {
        things[++made] = name;
        return Thing::with_key(made);
    }

    ECHO(echo_bool, bool)
    ECHO(echo_u8, uint8_t)
    ECHO(echo_u16, uint16_t)
    ECHO(echo_u32, uint32_t)
    ECHO(echo_u64, uint64_t)
    ECHO(echo_i8, int8_t)
    ECHO(echo_i16, int16_t)
    ECHO(echo_i32, int32_t)
    ECHO(echo_i64, int64_t)
    ECHO(echo_f32, float)
    ECHO(echo_f64, double)
    ECHO(echo_gear, Gear)
    ECHO(echo_layers, Layers)
    ECHO_LENT(echo_data, vector<uint8_t>)
    ECHO_LENT(echo_padded, Padded)
    ECHO_LENT(echo_padded_list, vector<Padded>)
    ECHO_LENT(echo_texts, vector<string>)
    ECHO_LENT(echo_maybe, optional<optional<uint8_t>>)
    ECHO_LENT(echo_tree, Tree)
    ECHO_LENT(echo_link, Link)
    ECHO_LENT(echo_thing, optional<Thing>)
    ECHO(echo_traits, Traits)
    ECHO_LENT(echo_scores, Scores)
    ECHO_LENT(echo_target, Target)
    ECHO_LENT(echo_tile, Tile)
    ECHO_LENT(echo_tech, Tech)
    ECHO_LENT(echo_any, core::Any)

    Result<string> echo_text(Call &, std::string_view value) override { return string(value); }
    int8_t echo_sure_i8(Call &, int8_t value) override { return value; }
    Padded echo_sure_padded(Call &, const Padded &value) override { return value; }
    vector<string> echo_sure_texts(Call &, const vector<string> &value) override { return value; }

    Result<vector<uint8_t>> bench_ramp(Call &, uint32_t count) override {
        notes.push_back("ramp " + to_string(count));
        vector<uint8_t> ramp(count);
        std::iota(ramp.begin(), ramp.end(), uint8_t{0});
        return ramp;
    }

    Result<uint32_t> bench_refuse(Call &) override {
        return Error{ErrorKind::not_found, "not today"};
    }

    Result<> bench_explode(Call &call) override {
        // The host is busy with the call, and must say so.
        if (tb_host_tick(call.host(), 0) != TB_OK) notes.emplace_back(tb_last_error());
        throw std::runtime_error("boom");
    }

    Result<> bench_signal(Call &call, uint32_t number) override {
        return hooks::on_signal(call, number);
    }

    Result<> bench_note(Call &, std::string_view label, const vector<float> &values) override {
        string &note = notes.emplace_back(label);
        for (const float value : values) {
            uint32_t bits;
            memcpy(&bits, &value, sizeof bits);
            note += " " + to_string(bits);
        }
        return {};
    }

    Result<string> bench_greet(Call &, std::string_view name, uint32_t times, std::string_view mark,
                               const core::Vec3 &at) override {
        return string(name) + " " + to_string(times) + " " + string(mark) + " " +
               to_string(int(at.y));
    }

    Result<bool> bench_offer(Call &, optional<Callback<void()>> done) override {
        return done.has_value();
    }

    Result<optional<int32_t>> bench_strike(Call &call, Thing target, int32_t amount) override {
        DamageEvent damage{false, target, amount, {}, false};
        return send(call.host(), damage) ? optional(damage.amount) : std::nullopt;
    }

    Result<> bench_client_only(Call &) override { return {}; }
    Result<uint32_t> bench_secret(Call &) override { return 7; }
    Result<> bench_old(Call &) override { return {}; }

    Result<Thing> thing_make(Call &, std::string_view name) override { return make(name); }
    Result<uint32_t> thing_count(Call &) override { return things.size(); }
    Result<string> thing_name(Call &, Thing self) override { return things.at(self.key()); }

    Result<> thing_set_name(Call &, Thing self, std::string_view value) override {
        things.at(self.key()) = value;
        return {};
    }

    Result<> thing_destroy(Call &call, Thing self) override {
        things.erase(self.key());
        retire(call.host(), self);
        return {};
    }

    Result<> thing_watch(Call &, Thing self, Watcher watcher) override {
        watchers.emplace_back(self, std::move(watcher));
        return {};
    }

    Result<> thing_forget(Call &) override {
        watchers.erase(watchers.begin());
        return {};
    }

    Result<uint32_t> thing_each(Call &call, Callback<bool(Thing)> visit) override {
        uint32_t shown = 0;
        for (const auto &thing : std::map(things)) {
            shown++;
            if (visit(call.host(), Thing::with_key(thing.first)) != true) break;
        }
        kept_visit = visit;
        return shown;
    }

    bool is_machine(Thing self) noexcept override {
        return things[self.key()].find("machine") == 0;
    }
    Result<uint32_t> machine_power(Call &, Machine self) override {
        return things.at(self.key()).size();
    }
    bool is_robot(Machine self) noexcept override {
        return things[self.key()].find("robot") != string::npos;
    }
    Result<string> robot_beep(Call &, Robot) override { return "beep"; }

    Result<Token> token_mint(Call &, uint32_t value) override { return Token::with_key(value); }

    Result<vector<Token>> token_batch(Call &, uint32_t count) override {
        vector<Token> batch;
        while (batch.size() < count) {
            batch.push_back(Token::with_key(batch.size() + 1));
        }
        return batch;
    }

    Result<uint32_t> token_total(Call &, const vector<Token> &tokens) override {
        const auto add = [](uint64_t sum, Token token) { return sum + token.key(); };
        return std::accumulate(tokens.begin(), tokens.end(), uint64_t{0}, add);
    }

    Result<uint32_t> token_value(Call &, Token self) override { return self.key(); }
    Result<Coin> coin_strike(Call &, uint32_t year) override { return Coin::with_key(year); }
    Result<uint32_t> coin_year(Call &, Coin self) override { return self.key(); }
    bool is_coin(Token self) noexcept override { return self.key() > 2000; }
    void release_token(Token self) noexcept override {
        notes.push_back("released token " + to_string(self.key()));
        if (self.key() == deed && things.erase(1)) retire(host, Thing::with_key(1));
    }
};

static void call_hooks(Host &mods, Lab &game) {
    hooks::on_signal(mods, UINT32_MAX);
    hooks::on_gift(mods, Token::with_key(77));
    const Tree tree{"élm", {1, 2, 3}, {}, std::nullopt, {{-7}}};
    const auto described = hooks::describe(mods, 0, INT8_MIN, tree, game.make("visitor"),
                                           string(3 << 20, 'x'), DBL_MAX);
    for (const string &line : described.value_or(vector<string>{})) {
        game.notes.push_back("described: " + line);
    }
    for (uint32_t round = 0; round < 3; round++) {
        const optional<bool> vote = hooks::vote(mods, 0, round);
        game.notes.push_back("vote: " + (vote ? to_string(*vote) : "none"));
    }
}

static void send_events(Host &mods, Lab &game) {
    if (!game.kept_visit) return;
    const optional<bool> answer = (*game.kept_visit)(mods, Thing::with_key(1));
    game.notes.push_back("kept visit: " + to_string(answer.has_value()));
    for (const auto &[amount, fire] : {std::pair(5, false), {5, true}, {-1, false}}) {
        DamageEvent damage{false, Thing::with_key(1), amount, {"sent"}, fire};
        const string goes_on = to_string(send(mods, damage));
        game.notes.push_back("damage: " + goes_on + " " + to_string(damage.amount) + " " +
                             std::accumulate(damage.tags.begin(), damage.tags.end(), string()));
    }
    TuningEvent tuning{false, 3, false, 0.5, 7, 1, Thing::with_key(1)};
    send(mods, tuning);
    string numbers = "tuning:";
    for (const int number :
         std::array<int, 6>{tuning.low, tuning.on, int(tuning.pitch), tuning.step, int(tuning.gain),
                            tuning.by.has_value()}) {
        numbers += " " + to_string(number);
    }
    game.notes.push_back(numbers);
    for (const uint64_t key : {1, 3}) {
        ThingPokedEvent poked{false, Thing::with_key(key), 10};
        send(mods, poked);
        game.notes.push_back("poked: " + to_string(poked.force));
    }
}

static void use_channels(Host &mods, Lab &game) {
    const Thing first = game.make("first"), gone = game.make("gone"), heir = game.make("heir");
    core_Slot stale, slot;
    size_t count;
    lab_Spots_add(mods, {first.key()}, &slot);
    lab_Spots_add(mods, {gone.key()}, &stale);
    retire(mods, gone);
    lab_Spots_add(mods, {heir.key()}, &slot);
    lab_Spots_items(mods, &count)[slot.index].heat = 40;
    const lab_Ping sent[] = {{1}, {UINT64_MAX}};
    lab_Pings_send(mods, sent, 2);
    hooks::use_channels(mods, heir, {stale.index, stale.generation});
    for (const lab_Spot *spot = lab_Spots_items(mods, &count); count--; spot++) {
        game.notes.push_back("spot: " + to_string(int(spot->at.y)) + " " + to_string(spot->heat));
    }
    for (const lab_Ping *ping = lab_Pings_receive(mods, &count); count--; ping++) {
        game.notes.push_back("ping: " + to_string(ping->number));
    }
    game.notes.push_back("dropped: " + to_string(lab_Pings_dropped(mods)));
}

static void run_watchers(Host &mods, Lab &game) {
    for (const auto &[thing, watcher] : vector(game.watchers)) {
        const Thing shown = game.things.count(thing.key()) ? thing : Thing::with_key(1);
        const Watcher::Answer answer =
            watcher(mods, shown, "tick " + to_string(mods.current_tick()));
        game.notes.push_back("watcher: " + (!answer   ? "no answer"
                                            : *answer ? to_string(**answer)
                                                      : "nothing"));
    }
}

static void flush(Host &mods, Lab &game) {
    while (const tb_log_line *const line = mods.next_log()) {
        std::cout << line->tick << ' ' << line->text << '\n';
    }
    for (const string &note : std::exchange(game.notes, {})) {
        std::cout << note << '\n';
    }
}

int main(int count, char **arguments) {
    Plan plan({arguments + 2, arguments + count});
    plan.prefer_native(arguments[1] == string("native"));
    if (arguments[1] == string("wasmtime")) plan.runtime("wasmtime");
    const Prepared prepared(plan, Lab::table());
    for (const string &problem : prepared.problems()) {
        std::cout << problem << '\n';
    }
    Lab game;
    Host mods(TB_SERVER, prepared, game);
    game.host = mods;
    mods.start();
    std::cerr << mods.status(0)->backend;
    for (int tick = 0; tick < 5; tick++) {
        if (tick == 1) call_hooks(mods, game);
        if (tick == 2) send_events(mods, game);
        if (tick == 3) use_channels(mods, game);
        tb_host_run_tick_hooks(mods, tb_tick_seconds());
        run_watchers(mods, game);
        tb_host_end_tick(mods);
        flush(mods, game);
    }
    mods.stop();
    flush(mods, game);
}
