// Sends one client the large fields of what it streams. A value is read only when the outbox has
// room, so one that changes faster than the link can carry is skipped and never queued.
#pragma once

#include <cstdint>
#include <vector>

#include "protocol/message_stream.hpp"
#include "server/stream_state.hpp"
#include "server/workspace.hpp"

namespace ambit::server {

class LargeSender {
public:
    /// Call once a tick, after the view's refresh.
    void note_changes(const interest::View& view, const store::Store& store, Tick now);
    bool owes_any() const;

    /// Adds messages until the outbox holds `bytes` or nothing is owed. Slots take turns.
    void fill(protocol::Outbox& outbox, std::size_t bytes, const StreamState& stream,
              const store::Store& store, Tick now, Workspace& workspace);

private:
    struct Block {
        std::uint64_t has_large = 0, owed = 0;
    };

    std::vector<Block> blocks_;
    /// By slot: the tick of the last message of this visit, or 0.
    std::vector<Tick> sent_;
    Slot next_ = 0;
};

}  // namespace ambit::server
