// Chooses the records that fit a client's allowance, and cuts them into datagrams.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "ambit/server.hpp"
#include "protocol/frame.hpp"
#include "server/rota.hpp"
#include "server/stream_state.hpp"
#include "server/workspace.hpp"

namespace ambit::server {

struct FrameOrder {
    ConnectionId connection;
    Tick tick = 0;
    /// One tick's bytes, and the same with what earlier ticks have saved.
    std::size_t budget = 0, bytes_max = 0;
    std::size_t datagram_bytes = 0;
    std::optional<protocol::Receipt> receipt;
};

struct FrameOutcome {
    std::size_t bytes = 0;
    /// Not even the most urgent record fitted.
    bool blocked = false;
    /// Some record has to wait for a later frame.
    bool deferred = false;
    /// It keeps to a rota, which fits the budget only on average.
    bool rationed = false;
};

class FrameWriter {
public:
    protocol::Sequence last_sequence() const { return sequence_; }

    /// Sends at least a header, if that fits, so that the client can report what it has missed.
    FrameOutcome write(StreamState& stream, const world::World& world, const FrameOrder& order,
                       Workspace& workspace, TrafficStats& stats);

private:
    class Frame;

    protocol::Sequence sequence_ = 0;
    std::size_t last_records_ = 0;
    bool overflowed_ = false;
    Rota rota_;
    /// By slot, what a waiting record has accumulated. Empty while nothing waits.
    std::vector<float> priorities_;
};

}  // namespace ambit::server
