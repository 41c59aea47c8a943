// One admitted client, whatever it speaks: its player, what that sees and owns, and its limits.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "ambit/server.hpp"
#include "base/token_bucket.hpp"
#include "interest/sight.hpp"
#include "ownership/owners.hpp"
#include "protocol/notes.hpp"
#include "server/allowance.hpp"
#include "server/conduct.hpp"
#include "server/input_buffer.hpp"
#include "server/mailbox.hpp"
#include "server/metadata.hpp"
#include "server/probe.hpp"

namespace ambit::server {

class Dialect;
struct Realm;

/// When the latest ticks were.
class TickTimes {
public:
    void note(Tick tick, Time now) { times_[(newest_ = tick) % times_.size()] = now; }
    /// One that is too old to be known counts as the oldest that is.
    Time of(Tick tick) const {
        return times_[(newest_ - std::min<Tick>(newest_ - tick, times_.size() - 1)) %
                      times_.size()];
    }

private:
    std::array<Time, 1024> times_{};
    Tick newest_ = 0;
};

/// What all sessions read during one tick.
struct TickContext {
    const world::World& world;
    const interest::Grid& grid;
    const interest::Rules& rules;
    const Metadata& metadata;
    const StreamLetters& letters;
    Tick tick;
    Time now;
    /// Each view searches on every tick that is this many after its last.
    std::uint32_t search_interval;
    const TickTimes& times;
    /// Null unless the tick is being measured.
    Probe* probe;
};

/// Who a client is. No tick reads it.
struct Pass {
    /// Empty if it is exempt from the limit per address.
    std::string address;
    /// These two are null for a guest.
    Data claims, subject;
    std::optional<Digest> ticket;
    bool has_resumed = false;
    /// Until then its client may be on its way to or from another server.
    Time travels_until = Time::min();
};

struct Session {
    Session(EntityId player_id, const Realm& realm);
    Session(const Session&) = delete;
    Session& operator=(const Session&) = delete;

    EntityId player() const { return owner.player; }
    bool is_away() const { return dialect == nullptr; }
    /// These two are for the end of a connection, and for the start of one.
    void go_away();
    void start_afresh(const Realm& realm);

    /// How many ticks after this one its view next searches; 0 if it does in this one.
    Tick wait_for_search(Tick tick, std::uint32_t interval) const {
        return interval == 1 ? 0 : (interval - (tick + player().index) % interval) % interval;
    }
    /// Brings the view and the sight up to date for this tick.
    void look(const TickContext& context, interest::Scratch& scratch);
    /// Call for each message from the client.
    void note_heard(Time now);
    void note_round_trip(Time sample);

    /// These two are null while it is away.
    ConnectionId connection;
    Dialect* dialect = nullptr;
    ownership::Owner owner;
    interest::Sight sight;
    LinkState link;
    /// Bytes for each tick.
    std::size_t tick_budget;
    /// The connection is lost when this is `clientTimeout` old.
    Time last_progress{};
    Time last_heard{};
    /// The longest recent wait between two of the client's messages, and when it ended.
    Time silence{}, silence_ended{};
    StallGuard stalls;
    FloodGuard floods;
    /// Kicked from the veto hook: nothing more from it is applied.
    bool leaving = false;
    /// Its dialect has events, calls and metadata.
    bool takes_notes = false;
    TrafficStats stats;
    /// Null unless the players' class has an input.
    std::unique_ptr<InputBuffer> inputs;
    /// The latest view that one of them had.
    Time view_time{};
    Mailbox mailbox;
    protocol::NoteTally notes_taken;
    Reader reader;
    Allowance allowance;
    TokenBucket note_rate;
    std::unique_ptr<Pass> pass;
};

}  // namespace ambit::server
