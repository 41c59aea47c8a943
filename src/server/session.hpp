// One admitted client, whatever it speaks: its player, what that sees and owns, and its limits.
#pragma once

#include <cstdint>

#include "ambit/server.hpp"
#include "interest/sight.hpp"
#include "ownership/owners.hpp"
#include "server/allowance.hpp"

namespace ambit::server {

class Dialect;

/// What all sessions read during one tick.
struct TickContext {
    const world::World& world;
    const interest::Grid& grid;
    const interest::Rules& rules;
    Tick tick;
    Time now;
    /// Each view searches on every tick that is this many after its last.
    std::uint32_t search_interval;
};

struct Session {
    Session(ConnectionId address, Dialect& speech, EntityId player_id, const interest::Faces& faces,
            std::size_t budget, Time now);
    Session(const Session&) = delete;
    Session& operator=(const Session&) = delete;

    EntityId player() const { return owner.player; }

    /// Brings the view and the sight up to date for this tick.
    void look(const TickContext& context, interest::Scratch& scratch);
    /// Call for each message from the client.
    void note_heard(Time now);

    ConnectionId connection;
    Dialect* dialect;
    ownership::Owner owner;
    interest::Sight sight;
    LinkState link;
    /// Bytes for each tick.
    std::size_t tick_budget;
    /// The client is dropped when this is `clientTimeout` old.
    Time last_progress;
    Time last_heard;
    /// The longest recent wait between two of the client's messages, and when it ended.
    Time silence{}, silence_ended{};
    /// Kicked from the veto hook: nothing more from it is applied.
    bool leaving = false;
    TrafficStats stats;
    Allowance allowance;
};

}  // namespace ambit::server
