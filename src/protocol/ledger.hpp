// What both ends know that the client has decoded. Each logs the datagrams that it sends or
// decodes, and confirms them in order: the server when an ack arrives, and the client when a frame
// names that ack as its horizon. The two ledgers are then equal, so no record has to name its
// baselines.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "base/bit_set.hpp"
#include "base/fifo.hpp"
#include "base/headroom.hpp"
#include "base/prefetch.hpp"
#include "protocol/baselines.hpp"

namespace ambit::protocol {

/// An entity's place in one client's stream.
using Slot = std::uint32_t;
inline constexpr Slot slots_max = 32768;

/// Counts one connection's datagrams in one direction, from 1.
using Sequence = std::uint64_t;

/// The slots that a datagram speaks for: [first, end).
struct SlotRange {
    Slot first = 0, end = slots_max;
    bool operator==(const SlotRange&) const = default;
};

/// A record that begins or ends a slot's use.
struct Notice {
    Slot slot;
    bool leave;
};

class Ledger {
public:
    struct Datagram {
        Sequence sequence = 0;
        Tick tick = 0;
        SlotRange range;
        /// The slots that had a record, as words from the one that holds `range.first`.
        std::span<const std::uint64_t> present;
        std::span<const Notice> notices;
    };

    /// 64 slots.
    struct Block {
        /// The keyframe is confirmed, and no leave since.
        std::uint64_t established = 0;
        /// Had a record in the last confirmed datagram that spoke for it.
        std::uint64_t recent = 0;
        /// And in the one before that, so it will probably have one again.
        std::uint64_t expected = 0;
        std::array<Confirmed, word_bits> confirmed;
    };

    /// `start` is the tick that the handshake gave as that of sequence 0.
    explicit Ledger(Tick start = 0) : horizon_tick_(start) {}

    /// The newest confirmed datagram. Every one before it is confirmed or known to be lost.
    Sequence horizon() const { return horizon_; }
    Tick horizon_tick() const { return horizon_tick_; }

    std::span<const Block> blocks() const { return blocks_; }
    void cover(std::size_t block_count) { grow_to(blocks_, block_count); }

    void prefetch() const {
        ambit::prefetch(blocks());
        ambit::prefetch(entries_.items());
        ambit::prefetch(present_.items());
    }

    /// The blocks must cover `datagram.present`.
    void log(const Datagram& datagram);
    std::size_t pending() const { return entries_.size(); }
    Sequence pending_sequence(std::size_t index) const { return entries_.items()[index].sequence; }
    /// The oldest pending datagram. Valid until the next `log`.
    Datagram oldest() const;
    void confirm_oldest();
    void discard_oldest();

private:
    struct Entry {
        Sequence sequence;
        Tick tick;
        SlotRange range;
        std::uint32_t words, notices;
    };

    Sequence horizon_ = 0;
    Tick horizon_tick_;
    std::vector<Block> blocks_;
    Fifo<Entry> entries_;
    Fifo<std::uint64_t> present_;
    Fifo<Notice> notices_;
};

}  // namespace ambit::protocol
