// One admitted client: its player, its view, and both directions of its stream. It knows its
// connection only as an address, so that it can outlive one.
#pragma once

#include <cstdint>
#include <optional>

#include "ambit/server.hpp"
#include "ownership/owners.hpp"
#include "protocol/handshake.hpp"
#include "server/frame_writer.hpp"
#include "server/large_sender.hpp"

namespace ambit::server {

/// What all sessions read during one tick.
struct TickContext {
    const world::World& world;
    const interest::Grid& grid;
    const interest::Rules& rules;
    Tick tick;
    Time now;
    /// Each view searches on every tick that is this many after its last.
    std::uint32_t search_interval;
    bool has_large_fields;
};

class Session {
public:
    Session(ConnectionId connection, EntityId player, Tick tick, Time now, std::size_t tick_budget);
    Session(const Session&) = delete;
    Session& operator=(const Session&) = delete;

    ConnectionId connection() const { return connection_; }
    EntityId player() const { return owner_.player; }
    ownership::Owner& owner() { return owner_; }
    const interest::View& view() const { return owner_.view; }
    TrafficStats& stats() { return stats_; }
    const TrafficStats& stats() const { return stats_; }
    protocol::Sequence last_sequence() const { return frames_.last_sequence(); }
    Time last_progress() const { return last_progress_; }
    /// The longest recent wait between two of the client's datagrams.
    Time recent_silence() const { return silence_; }

    void set_link(const LinkState& link) { link_ = link; }
    void set_tick_budget(std::size_t bytes) { tick_budget_ = bytes; }
    /// Sent whole at the next tick, outside the budget.
    void greet(const protocol::Welcome& welcome);

    /// Takes in a datagram's header. False if the datagram is repeated or overtaken.
    bool accept(const protocol::UploadHeader& header, Time now);

    /// Asks for the memory that `tick` will need, beyond the session itself.
    void prefetch() const { stream_.prefetch(); }
    /// Refreshes the view and writes the tick's bytes. It touches nothing that other sessions do.
    void tick(const TickContext& context, Workspace& workspace);

private:
    void send_reliable(std::size_t bytes, Workspace& workspace);

    ConnectionId connection_;
    ownership::Owner owner_;
    StreamState stream_;
    FrameWriter frames_;
    LinkState link_;
    std::size_t tick_budget_;
    /// Budget put by for a record that is larger than one tick's.
    std::size_t saved_bytes_ = 0;

    /// The newest ack covers all earlier ones, and is applied in the tick, when the memory is warm.
    protocol::Ack ack_;
    Time last_progress_;
    std::uint32_t upload_sequence_ = 0;
    std::uint32_t upload_run_ = 0;
    bool receipt_wanted_ = false;
    Time last_upload_, silence_{}, silence_ended_{};

    TrafficStats stats_;
    std::size_t greeting_bytes_ = 0;
    protocol::Outbox outbox_;
    LargeSender large_;
};

}  // namespace ambit::server
