// The virtual entities that one client remembers after they have left its stream. The server bounds
// them, and tells the client of those that are gone.
#pragma once

#include <cstdint>
#include <vector>

#include "interest/view.hpp"
#include "protocol/message_stream.hpp"
#include "protocol/postings.hpp"

namespace ambit::server {

class Remembered {
public:
    /// Call once a tick, after the view's refresh.
    void note_changes(const interest::View& view, const world::World& world, Tick now);
    void prefetch() const {
        leaving_.prefetch();
        entries_.prefetch();
    }
    bool owes_any() const { return news_.before != 0 || !news_.entities.empty(); }
    void fill(protocol::Outbox& outbox);

private:
    struct Entry {
        /// Null once it is forgotten.
        EntityId entity;
        /// The client cannot have had it streamed after this.
        Tick tick;
    };

    void sweep(const world::World& world);
    void forget_until(Tick tick);

    /// Their leaves are not acknowledged yet, so a message about them could come too soon.
    Fifo<interest::Transition> leaving_;
    Fifo<Entry> entries_;
    /// A sweep runs from the newest entry to the oldest, and has this many to go. The next starts
    /// once it is done, if any virtual entity has died since this one began.
    std::size_t unswept_ = 0;
    std::uint64_t swept_deaths_ = 0;
    protocol::Forgetting news_;
};

}  // namespace ambit::server
