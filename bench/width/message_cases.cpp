// Events and calls, in both directions. Each carries its number, and the numbers must add up.
#include "cases.hpp"

namespace ambit::width {
namespace {

/// Adds up the numbers that arrive, at either end.
class Takings {
public:
    void add(const Data& number) { sum_ += number.as_integer().value_or(0) + 1; }
    /// Whether 0 to `count` - 1 have each come `times` times, and if so it starts again.
    bool are(std::size_t count, std::size_t times = 1) {
        if (!std::cmp_equal(sum_, count * (count + 1) / 2 * times)) return false;
        sum_ = 0;
        return true;
    }

    void listen_to(Rig& rig) {
        rig.on_server_event = [this, &rig](const ServerEvent& event) { take(rig.server, event); };
        rig.on_client_event = [this](Client& client, const ClientEvent& event) {
            take(client, event);
        };
    }

private:
    template <class End, class Event>
    void take(End& end, const Event& event) {
        if (event.kind == Event::Kind::remote_event) add(event.args.at(0));
        if (event.kind == Event::Kind::call) end.answer(event.call, event.args.at(0)).check();
        if (event.kind == Event::Kind::call_result && event.value) add(*event.value);
    }

    std::int64_t sum_ = 0;
};

enum class From : std::uint8_t { server, clients };

/// In each round, `send` is called with each number below `count`.
void exchange(Rig& rig, From from, std::size_t count, std::size_t receivers,
              absl::FunctionRef<void(std::size_t)> send) {
    Takings takings;
    takings.listen_to(rig);
    const auto send_all = [&] {
        for (std::size_t i = 0; i < count; ++i) send(i);
    };
    while (rig.next_round()) {
        from == From::server ? rig.serve(send_all) : rig.play(send_all);
        rig.finish(rig.size, [&] { return takings.are(count, receivers); });
    }
}

void emit_to_one(Rig& rig, Delivery delivery) {
    rig.open_room();
    exchange(rig, From::server, rig.size, 1, [&](std::size_t i) {
        rig.server.emit(rig.player(i), "hit", {i, "head"}, delivery).check();
    });
}

void emit_to_streamers(Rig& rig) {
    const std::vector<EntityId> props = rig.spawn(rig.fields.prop, rig.size);
    rig.open_room();
    exchange(rig, From::server, rig.size, room_players, [&](std::size_t i) {
        rig.server.emit_streaming(props[i], "hit", {i, "head"}).check();
    });
}

void emit_to_all(Rig& rig) {
    rig.open_town();
    exchange(rig, From::server, 10, rig.size,
             [&](std::size_t i) { rig.server.emit_all("hit", {i, "head"}).check(); });
}

void emit_up(Rig& rig) {
    rig.open_room();
    exchange(rig, From::clients, rig.size, 1,
             [&](std::size_t i) { rig.client(i).emit("hit", {i, "head"}).check(); });
}

void call_down(Rig& rig) {
    rig.open_room();
    exchange(rig, From::server, rig.size, 1,
             [&](std::size_t i) { rig.server.call(rig.player(i), "ask", {i}).value(); });
}

void call_up(Rig& rig) {
    rig.open_room();
    exchange(rig, From::clients, rig.size, 1,
             [&](std::size_t i) { rig.client(i).call("ask", {i}).value(); });
}

}  // namespace

std::vector<Case> message_cases() {
    return {
        {"event-one", [](Rig& rig) { emit_to_one(rig, Delivery::reliable); }, "event", 1},
        {"event-unreliable", [](Rig& rig) { emit_to_one(rig, Delivery::unreliable); }, "event", 1},
        {"event-streaming", emit_to_streamers, "event"},
        {"event-all", emit_to_all, "player", 1, town_sizes},
        {"event-up", emit_up, "event", 1},
        {"call-down", call_down, "call", 1},
        {"call-up", call_up, "call", 1},
    };
}

}  // namespace ambit::width
