// Towbar's host for C++17 engines. Each class owns its C object and converts to it, so all that
// `host.h` declares takes these too.
#pragma once

#include <memory>
#include <optional>

#include "convert.hpp"
#include "handle.hpp"
#include "host.h"
#include "result.hpp"

namespace towbar {
namespace detail {

template <class T, auto Free>
class Owner {
public:
    explicit Owner(T *raw) : raw_(raw) {}

    /// Null if it could not be made, and then `tb_last_error` says why.
    operator T *() const { return raw_.get(); }

private:
    struct Deleter {
        void operator()(T *raw) const { Free(raw); }
    };
    std::unique_ptr<T, Deleter> raw_;
};

/// Takes over a blob. It is empty after a failure.
inline std::vector<uint8_t> bytes_of(tb_blob *raw) {
    const Owner<tb_blob, tb_blob_free> blob(raw);
    return {tb_blob_data(blob), tb_blob_data(blob) + tb_blob_size(blob)};
}

/// The same, for one that has an item on each line.
inline std::vector<std::string> lines_of(tb_blob *raw) {
    std::vector<std::string> lines(1);
    for (const uint8_t byte : bytes_of(raw)) {
        if (byte == '\n') {
            lines.emplace_back();
        } else {
            lines.back() += static_cast<char>(byte);
        }
    }
    lines.pop_back();
    return lines;
}

inline Result<> checked(tb_status status) {
    return status == TB_OK ? Result<>{} : Error{ErrorKind{status}, tb_last_error()};
}

} // namespace detail

/// The base of a game's generated `Api`.
struct Game {
    virtual ~Game() = default;
};

/// The player's mods and profiles, which the `tb_catalog_` functions read and change.
struct Catalog : detail::Owner<tb_catalog, tb_catalog_free> {
    explicit Catalog(const std::string &home) : Owner(tb_catalog_open(home.c_str())) {}

    /// In the home that the `towbar` command uses for this game.
    static Catalog of_game(const std::string &id) {
        return Catalog(tb_catalog_open_default(id.c_str()));
    }

private:
    explicit Catalog(tb_catalog *raw) : Owner(raw) {}
};

/// Mods in load order, and which native code the player trusts.
struct Plan : detail::Owner<tb_plan, tb_plan_free> {
    explicit Plan(const std::vector<std::string> &paths) : Owner(open(paths)) {}
    /// The enabled mods of the active profile.
    explicit Plan(const Catalog &catalog) : Owner(tb_catalog_plan(catalog)) {}

    /// Trusts every native library, and runs it in place of a mod's wasm.
    void prefer_native(bool prefer) { tb_plan_prefer_native(*this, prefer); }
    /// Chooses what runs wasm: `wamr`, `auto` or `wasmtime`.
    tb_status runtime(const std::string &name) { return tb_plan_runtime(*this, name.c_str()); }

private:
    friend struct Joining;
    explicit Plan(tb_plan *raw) : Owner(raw) {}

    static tb_plan *open(const std::vector<std::string> &paths) {
        std::vector<const char *> raw;
        raw.reserve(paths.size());
        for (const std::string &path : paths) {
            raw.push_back(path.c_str());
        }
        return tb_plan_new(raw.data(), raw.size());
    }
};

/// A game's choices, which the `tb_options_` functions set.
struct Options : detail::Owner<tb_options, tb_options_free> {
    Options() : Owner(tb_options_new()) {}
};

/// The files of the game and its mods, as one plan has them. Any threads may use it at once.
struct Resources : detail::Owner<tb_resources, tb_resources_free> {
    explicit Resources(tb_resources *raw) : Owner(raw) {}

    /// Nothing if there is no such resource.
    std::optional<uint64_t> size(const std::string &path) const {
        uint64_t size = 0;
        return tb_resources_find(*this, path.c_str(), &size) ? std::optional(size) : std::nullopt;
    }
    /// The id of the mod that supplies it. It is empty if no mod does.
    std::string owner(const std::string &path) const {
        const std::vector<uint8_t> id = detail::bytes_of(tb_resources_owner(*this, path.c_str()));
        return {id.begin(), id.end()};
    }
    /// Nothing if there is no such resource, or it is damaged. `tb_last_error` says which.
    std::optional<std::vector<uint8_t>> read(const std::string &path) const {
        tb_blob *const blob = tb_resources_read(*this, path.c_str());
        return blob ? std::optional(detail::bytes_of(blob)) : std::nullopt;
    }
    /// Up to `size` bytes, from `offset` on.
    std::optional<std::vector<uint8_t>> read(const std::string &path, uint64_t offset,
                                             size_t size) const {
        std::vector<uint8_t> bytes(size);
        const tb_status status =
            tb_resources_read_range(*this, path.c_str(), offset, bytes.data(), size, &size);
        bytes.resize(size);
        return status == TB_OK ? std::optional(std::move(bytes)) : std::nullopt;
    }
    /// The paths that begin with `prefix`, in alphabetical order.
    std::vector<std::string> list(const std::string &prefix) const {
        return detail::lines_of(tb_resources_list(*this, prefix.c_str()));
    }
};

/// The mods of a plan, ready to run. Any thread may use it.
struct Prepared : detail::Owner<tb_prepared, tb_prepared_free> {
    Prepared(const Plan &plan, const tb_api *api, const Options &options = {})
        : Owner(tb_prepare(plan, api, options)) {}

    /// Another plan for the same game, for `Host::apply`.
    Prepared next(const Plan &plan) const { return Prepared(tb_prepare_next(*this, plan)); }
    /// The same mods. Applying them starts this one afresh.
    Prepared restarting(const std::string &id) const {
        return Prepared(tb_prepare_restart(*this, id.c_str()));
    }

    Resources resources() const { return Resources(tb_prepared_resources(*this)); }

    /// Why each mod that is skipped is, and each warning, ready to print.
    std::vector<std::string> problems() const {
        std::vector<std::string> all;
        while (const char *const problem = tb_prepared_problem(*this, all.size())) {
            all.emplace_back(problem);
        }
        return all;
    }

private:
    friend struct Tools;
    explicit Prepared(tb_prepared *raw) : Owner(raw) {}
};

/// An instance of each mod, on one side. It stays on its thread, and the game must outlive it.
struct Host : detail::Owner<tb_host, tb_host_free> {
    Host(tb_side side, const Prepared &prepared, Game &game)
        : Owner(tb_host_new(side, prepared, &game)) {}

    tb_status start() { return tb_host_start(*this); }
    tb_status tick(float dt) { return tb_host_tick(*this, dt); }
    /// With the length that the last had, or that of `tb_options_tick_rate`.
    tb_status tick() { return tick(tb_host_tick_seconds(*this)); }
    tb_status update(float dt) { return tb_host_update(*this, dt); }
    tb_status apply(const Prepared &prepared) { return tb_host_apply(*this, prepared); }
    /// The same, but after a failure to start the mods go on as they were.
    tb_status reload(const Prepared &prepared) { return tb_host_reload(*this, prepared); }
    /// This side's mods' part of a save. It is empty after a failure.
    std::vector<uint8_t> save() { return detail::bytes_of(tb_host_save(*this)); }
    /// Goes on from that, before the mods start.
    tb_status restore(const std::vector<uint8_t> &saved) {
        return tb_host_restore(*this, saved.data(), saved.size());
    }
    /// Stops the mods, and forgets their game. Build the new world, and `start` them.
    tb_status new_game() { return tb_host_new_game(*this); }
    /// The same, but they go on from a save. After a failure the game goes on untouched.
    tb_status load_game(const std::vector<uint8_t> &saved) {
        return tb_host_load_game(*this, saved.data(), saved.size());
    }
    Resources resources() const { return Resources(tb_host_resources(*this)); }
    /// The paths that changes of mods have added, taken away or altered since the last call.
    std::vector<std::string> take_changed_resources() {
        return detail::lines_of(tb_host_take_changed_resources(*this));
    }
    /// A mod's text in the plan's language. Call it on each text as you show it.
    std::string translate(const std::string &text) {
        const std::vector<uint8_t> words = detail::bytes_of(tb_host_translate(*this, text.c_str()));
        return {words.begin(), words.end()};
    }
    /// As `tb_host_command`, with the lines apart.
    std::vector<std::string> command(const std::string &line, const char *player, bool is_owner,
                                     bool *is_refused = nullptr) {
        return detail::lines_of(tb_host_command(*this, line.c_str(), player, is_owner, is_refused));
    }
    /// As `tb_host_complete_command`, with the lines apart.
    std::vector<std::string> complete_command(const std::string &line, bool is_owner) {
        return detail::lines_of(tb_host_complete_command(*this, line.c_str(), is_owner));
    }
    tb_status stop() { return tb_host_stop(*this); }
    uint64_t current_tick() const { return tb_host_current_tick(*this); }
    size_t mod_count() const { return tb_host_mod_count(*this); }
    size_t mod_at(size_t place) const { return tb_host_mod_at(*this, place); }
    const tb_mod_status *status(size_t mod) const { return tb_host_status(*this, mod); }
    const tb_log_line *next_log() { return tb_host_next_log(*this); }
};

/// The link to whichever tool has started the game. The `tb_tools_on_` functions give it callbacks,
/// whose `game` is the host's `Game *`.
struct Tools : detail::Owner<tb_tools, tb_tools_free> {
    Tools() : Owner(tb_tools_new()) {}

    /// Whether a tool decides when the game ticks, so that it must not wait for the clock.
    bool is_driving() const { return tb_tools_is_driving(*this); }
    /// A tool that drives the game gives the mods in place of `usual`.
    Prepared prepare(const Plan &usual, const tb_api *api, const Options &options = {}) {
        return Prepared(tb_tools_prepare(*this, usual, api, options));
    }
    /// Call it before each turn of the game's loop. It is false when the game is to end.
    bool next_tick(Host &host) { return tb_tools_next_tick(*this, host); }
};

/// What a server has for its clients. Any thread may use it.
struct Supply : detail::Owner<tb_supply, tb_supply_free> {
    explicit Supply(const Prepared &prepared, const tb_supply *earlier = nullptr)
        : Owner(tb_supply_new(prepared, earlier)) {}

    std::vector<uint8_t> lineup() const { return detail::bytes_of(tb_supply_lineup(*this)); }
    /// It is empty after a failure.
    std::vector<uint8_t> answer(const std::vector<uint8_t> &request) const {
        return detail::bytes_of(tb_supply_answer(*this, request.data(), request.size()));
    }
};

/// A player on their way to a server, which the `tb_joining_` functions tell more of.
struct Joining : detail::Owner<tb_joining, tb_joining_free> {
    Joining(const std::string &home, const std::string &server, const Plan &own,
            const std::vector<uint8_t> &lineup)
        : Owner(tb_joining_new(home.c_str(), server.c_str(), own, lineup.data(), lineup.size())) {}

    tb_status accept() { return tb_joining_accept(*this); }
    /// It is empty once nothing is lacking, and after a failure. Then `plan` fails too.
    std::vector<uint8_t> request() { return detail::bytes_of(tb_joining_request(*this)); }
    tb_status receive(const std::vector<uint8_t> &answer) {
        return tb_joining_receive(*this, answer.data(), answer.size());
    }
    Plan plan() { return Plan(tb_joining_plan(*this)); }
};

/// The fields of the engine's own objects, which the `tb_replica_` functions send and follow.
struct Replica : detail::Owner<tb_replica, tb_replica_free> {
    Replica() : Owner(tb_replica_new()) {}
};

/// Says how many ticks each frame owes.
struct Clock : detail::Owner<tb_clock, tb_clock_free> {
    Clock() : Owner(tb_clock_new()) {}
    explicit Clock(uint32_t ticks_per_second) : Owner(tb_clock_at_rate(ticks_per_second)) {}

    size_t due() { return tb_clock_due(*this); }
    double until_next_tick() const { return tb_clock_until_next_tick(*this); }
};

/// A mod's call to the engine. It lasts until the method returns.
class Call {
public:
    explicit Call(tb_call *raw) : raw_(raw) {}

    operator tb_call *() const { return raw_; }
    /// Until the method returns, it cannot tick, save, start, stop or change the mods.
    tb_host *host() const { return tb_call_owner(raw_); }
    /// The calling mod's number.
    size_t mod() const { return tb_call_mod(raw_); }
    /// Charges for work that grows with the arguments. Charge first, and return any error.
    Result<> charge(uint64_t fuel) const { return detail::checked(tb_call_charge(raw_, fuel)); }

private:
    tb_call *raw_;
};

} // namespace towbar

#include "serve.hpp"
