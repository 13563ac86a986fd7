// An engine with a network of its own. Here, that is handing bytes over.

#include <iostream>

#include "bare_host.hpp"

struct Bare : towbar::bare::Api {};

static void check(tb_status status) {
    if (status != TB_OK) std::cout << "refused: " << tb_last_error() << '\n';
}

static void take_in(tb_replica *client, const uint8_t *packet, size_t size) {
    check(tb_replica_receive(client, packet, size));
    while (const tb_update *const update = tb_replica_next_update(client)) {
        const uint8_t *const value = tb_replica_get(client, update->object, update->field, &size);
        std::cout << update->object << '.' << update->field << ' '
                  << (update->is_gone ? "is gone" : std::string(value, value + size)) << '\n';
    }
}

static void take_in(tb_replica *client, tb_blob *packet) {
    if (tb_blob_size(packet) > 0) take_in(client, tb_blob_data(packet), tb_blob_size(packet));
    tb_blob_free(packet);
}

static void replicate() {
    const towbar::Replica server, client;
    const auto set = [&](uint32_t field, uint8_t letter, bool is_reliable) {
        check(tb_replica_set(server, 7, field, &letter, 1, is_reliable));
    };
    set(0, 'a', true);
    set(1, 'x', false);
    tb_blob_free(tb_replica_take_outgoing(server));
    take_in(client, tb_replica_whole_state(server));
    set(0, 'b', true);
    set(1, 'y', false);
    take_in(client, tb_replica_take_outgoing(server));
    size_t size = 0;
    const uint8_t *const datagram = tb_replica_datagram(server, 0, &size);
    take_in(client, datagram, size);
    take_in(client, datagram, size - 1);
    check(tb_replica_remove(server, 7));
    take_in(client, tb_replica_take_outgoing(server));
}

int main() {
    const towbar::Prepared on_server(towbar::Plan({"b", "a"}), Bare::table());
    const towbar::Supply supply(on_server);
    towbar::Joining joining("home", "example.org", towbar::Plan({"own", "b"}), supply.lineup());
    for (size_t at = 0; const tb_difference *const it = tb_joining_difference(joining, at); at++) {
        std::cout << it->printable << " (" << it->remedy << ")\n";
    }
    if (joining.request().empty()) std::cout << tb_last_error() << '\n';
    if (tb_joining_is_possible(joining) && tb_joining_needs_consent(joining)) joining.accept();
    for (auto request = joining.request(); !request.empty(); request = joining.request()) {
        check(joining.receive(supply.answer(request)));
    }
    uint64_t total = 0;
    const uint64_t done = tb_joining_progress(joining, &total);
    std::cout << "all has come: " << (done > 0 && done == total) << '\n';

    Bare game;
    towbar::Host server(TB_SERVER, on_server, game);
    server.start();
    for (int tick = 0; tick < 5; tick++) {
        server.tick();
    }
    towbar::Host client(TB_CLIENT, towbar::Prepared(joining.plan(), Bare::table()), game);
    check(tb_host_skip_to(client, server.current_tick()));
    tb_blob *const notices = tb_host_all_notices(server);
    check(tb_host_apply_notices(client, tb_blob_data(notices), tb_blob_size(notices)));
    tb_blob_free(notices);
    client.start();
    for (size_t mod = 0; mod < client.mod_count(); mod++) {
        const tb_mod_status *const status = client.status(mod);
        std::cout << status->id << " runs: " << (status->state == TB_MOD_RUNNING) << '\n';
    }
    std::cout << "the client is at tick " << client.current_tick() << '\n';
    replicate();
}
