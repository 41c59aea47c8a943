// What one client has been told about each slot of its view, and what it is still owed.
//
// A change is sent on the tick that it happens, and again whenever an ack shows that a datagram
// with it was lost. On a link that has lost anything lately it is also repeated on the next ticks,
// so that a value does not stay stale for a whole round trip.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "interest/sight.hpp"
#include "protocol/frame.hpp"
#include "protocol/upload.hpp"
#include "server/record_batch.hpp"

namespace ambit::server {

using protocol::Slot;

class StreamState {
public:
    /// The sight must outlive this. A slot that its view `held` has a keyframe on its way or
    /// confirmed.
    StreamState(interest::Sight& sight, Tick start)
        : sight_(&sight), view_(&sight.view()), ledger_(start) {}

    const interest::Sight& sight() const { return *sight_; }
    const interest::View& view() const { return *view_; }
    const protocol::Ledger& ledger() const { return ledger_; }
    std::size_t words() const { return blocks_.size(); }
    /// How many entities have had the slot, this one included.
    std::uint32_t visit(Slot slot) const { return visits_[slot].count; }

    /// The client is known to have the keyframe of the slot's present visit.
    bool established(Slot slot) const {
        return (ledger_.blocks()[slot / word_bits].established & bit_of(slot)) != 0;
    }

    void prefetch() const {
        view().prefetch();
        ambit::prefetch(std::span(blocks_));
        ledger_.prefetch();
    }

    /// Asks for the memory that this tick's rarer records will need. Call after the sight's
    /// refresh.
    void prefetch_changes(const DeltaSheets& sheets) const;

    /// Returns how many datagrams it shows to be lost.
    std::size_t apply(const protocol::Ack& ack, Tick now);
    /// Call once a tick, after the sight's refresh.
    void note_changes(Tick now);

    /// Gives a streamed entity a record in this tick, whether or not it has changed.
    void owe(store::EntityIndex entity) {
        const Slot slot = view_->slot_of(entity);
        if (slot == interest::Candidate::no_slot) return;
        blocks_[slot / word_bits].owed |= view_->blocks()[slot / word_bits].held & bit_of(slot);
    }

    /// The slots of one block that need a record.
    std::uint64_t due(std::size_t word) const {
        const interest::View::Block& seen = view_->blocks()[word];
        return blocks_[word].owed | ((seen.live ^ seen.held) & ~blocks_[word].leaving);
    }
    /// Those whose records are deltas.
    std::uint64_t in_motion(std::size_t word) const {
        return view_->blocks()[word].live & ledger_.blocks()[word].established;
    }
    /// Those that would gain from one, in case an earlier one was lost.
    std::uint64_t repeats(std::size_t word) const { return blocks_[word].repeats; }

    /// Whether the link has lost anything lately.
    bool is_lossy(Tick now) const { return now < repeat_until_; }
    /// Whether this tick's frame is `FrameHeader::sparse`.
    bool is_sparse() const { return sparse_; }
    /// Whether the repeats make up for the last ticks' frames. Leaves are not repeated.
    bool recaps(Tick now) const {
        return is_lossy(now) && now - last_leave_ > protocol::recapped_ticks;
    }

    /// Fills the batch with the records of `slots`, which start at `first_word`. It may stop early
    /// if they take more than `bits_max`, and then returns false.
    bool encode(std::span<const std::uint64_t> slots, std::size_t first_word, RecordBatch& batch,
                RecordBatch::Joining joining, std::size_t bits_max = SIZE_MAX) const;

    /// Logs a datagram. Its notices are found here, with `notices` as scratch.
    void note_sent(protocol::Ledger::Datagram datagram, std::vector<protocol::Notice>& notices);

private:
    struct Block {
        /// Changed since its last record that is not known to be lost.
        std::uint64_t owed = 0;
        /// A leave is on its way.
        std::uint64_t leaving = 0;
        /// Lost, and to be sent again unless a later record has been confirmed.
        std::uint64_t lost = 0;
        std::uint64_t repeats = 0, players = 0;
        /// Newly owed on each of the last ticks, newest first.
        std::array<std::uint64_t, protocol::recapped_ticks> fresh{};
    };
    struct Visit {
        Tick keyframe_tick = 0;
        std::uint32_t count = 0;
    };

    std::uint64_t plain_deltas(std::size_t word) const;
    void add_unusual(Slot slot, RecordBatch& batch) const;
    void add_block(std::size_t word, std::uint64_t slots, RecordBatch& batch,
                   const auto& add_deltas) const;
    Tick known_tick(Slot slot) const;
    void note_entry(Slot slot);
    void note_lost(const protocol::Ledger::Datagram& datagram);
    std::uint64_t unconfirmed(std::size_t word, std::uint64_t slots) const;
    std::uint64_t unconfirmed_since(std::size_t word, std::uint64_t slots, Tick since) const;

    const interest::Sight* sight_;
    interest::View* view_;
    protocol::Ledger ledger_;
    std::vector<Block> blocks_;
    std::vector<Visit> visits_;
    Tick repeat_until_ = 0, last_leave_ = 0;
    bool sparse_ = false;
};

}  // namespace ambit::server
