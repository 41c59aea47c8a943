// Sends one client the large fields and stream-synced metadata of what it streams. A value is read
// only when the outbox has room, so one that changes faster than the link can carry is skipped and
// never queued.
#pragma once

#include <cstdint>
#include <vector>

#include "protocol/message_stream.hpp"
#include "server/metadata.hpp"
#include "server/stream_state.hpp"
#include "server/workspace.hpp"

namespace ambit::server {

class LargeSender {
public:
    struct Sources {
        const StreamState& stream;
        const Metadata& metadata;
        const Reader& reader;
        Tick now;
    };

    /// Call once a tick, after the sight's refresh.
    void note_changes(const interest::Sight& sight, const Metadata& metadata, Tick now);
    void prefetch() const { ambit::prefetch(std::span(blocks_)); }
    bool owes_any() const;
    /// The tick from which on a message has the slot as it is now; 0 if it needs none.
    Tick current_at(Slot slot, Tick now) const;

    /// Adds messages until the outbox holds `bytes` or nothing is owed. Slots take turns.
    void fill(protocol::Outbox& outbox, std::size_t bytes, const Sources& sources,
              Workspace& workspace);

private:
    struct Block {
        /// Its `Sent` is of this visit.
        std::uint64_t started = 0;
        std::uint64_t has_large = 0, owed = 0;
    };
    /// The last message of a slot's visit.
    struct Sent {
        /// 0 before the first.
        Tick tick = 0;
        std::uint32_t epoch = 0;
        store::FieldMask visible;
        /// Hidden at some time since. They go whole, or their changes would tell of hidden writes.
        store::FieldMask lapsed;
        /// The first waits for this posting, so that the entity comes with its group and synced
        /// keys.
        PostingNumber posted = 0;
    };

    static bool is_due(const store::FieldLayout& field, const Sent& sent,
                       const store::FieldMask& visible, const store::Snapshot& entity);
    bool has_news(Slot slot, const interest::Sight& sight) const;
    void owe(Slot slot, const interest::View& view, const Metadata& metadata);
    void send(Slot slot, protocol::Outbox& outbox, const Sources& sources, Workspace& workspace);
    void describe(Slot slot, const interest::Sight& sight, Workspace& workspace);

    std::vector<Block> blocks_;
    std::vector<Sent> sent_;
    Slot next_ = 0;
};

}  // namespace ambit::server
