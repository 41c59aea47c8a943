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

    /// Its slots in one block.
    std::uint64_t bits_of(std::size_t word) const {
        return *this == SlotRange{} ? ~std::uint64_t{0} : bits_within(word, first, end);
    }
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
        /// What moves all the time has a record whenever any slot of its block does. Those slots
        /// are *steady*: they all have `common` for their ticks, and are dealt with as one.
        std::uint64_t steady = 0;
        Confirmed common;
        /// By the tick's remainder: had a record in the last such datagram that spoke for it.
        std::array<std::uint64_t, 8> beats{};

        /// Those that had none in any of them.
        std::uint64_t quiet() const {
            std::uint64_t any = 0;
            for (const std::uint64_t beat : beats) any |= beat;
            return ~any;
        }
    };
    static constexpr std::size_t guess_count = 4;

    /// `start` is the tick that the handshake gave as that of sequence 0.
    explicit Ledger(Tick start = 0) : horizon_tick_(start) {}

    /// The newest confirmed datagram. Every one before it is confirmed or known to be lost.
    Sequence horizon() const { return horizon_; }
    Tick horizon_tick() const { return horizon_tick_; }

    std::span<const Block> blocks() const { return blocks_; }
    void cover(std::size_t block_count);
    /// For an established slot.
    Confirmed confirmed(Slot slot) const {
        const Block& block = blocks_[slot / word_bits];
        return (block.steady & bit_of(slot)) != 0 ? block.common
                                                  : own_ticks(slot / word_bits)[slot % word_bits];
    }
    /// The same by index in a block, for those that are not steady.
    const Confirmed* own_ticks(std::size_t word) const { return confirmed_[word].ticks.data(); }
    /// The ticks among which its baselines are chosen, in a frame that is `sparse` or not.
    Confirmed candidates(Slot slot, bool sparse) const {
        const Block& block = blocks_[slot / word_bits];
        if ((block.steady & bit_of(slot)) == 0) return confirmed(slot);
        return block.common.aligned(sparse);
    }
    /// Which of a block's slots in `range` may have a record at `tick`: none; those that had one on
    /// the last two ticks; on the last four, which leaves out a change that was only repeated; and
    /// eight ticks before, for those that take turns.
    std::array<std::uint64_t, guess_count> guesses(std::size_t word, SlotRange range,
                                                   Tick tick) const {
        const auto& beats = blocks_[word].beats;
        const auto beat = [&](Tick at) { return beats[at % beats.size()]; };
        const std::uint64_t within = range.bits_of(word);
        const std::uint64_t twice = within & beat(horizon_tick_) & beat(horizon_tick_ - 1);
        return {0, twice, twice & beat(horizon_tick_ - 2) & beat(horizon_tick_ - 3),
                within & beat(tick)};
    }

    void prefetch() const {
        ambit::prefetch(blocks());
        ambit::prefetch(entries_.items());
        ambit::prefetch(present_.items());
        ambit::prefetch(notices_.items());
    }
    /// Asks for what `confirmed` reads for some of a block's slots.
    void prefetch_slots(std::size_t word, std::uint64_t slots) const {
        // One slot of each eight, which share a line.
        std::uint64_t lines = slots & ~blocks_[word].steady;
        for (const unsigned shift : {4U, 2U, 1U}) lines |= lines >> shift;
        for (const Slot slot : SetBits(lines & 0x0101'0101'0101'0101, word))
            prefetch_line(&own_ticks(word)[slot % word_bits]);
    }
    /// And for what `confirm_oldest` does, once `prefetch` has brought the rest.
    void prefetch_oldest() const;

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

    /// Stale for a steady slot.
    struct alignas(64) OwnTicks {
        std::array<Confirmed, word_bits> ticks;
    };

    void confirm_records(std::size_t word, std::uint64_t slots, Tick tick);

    Sequence horizon_ = 0;
    Tick horizon_tick_;
    std::vector<Block> blocks_;
    /// By block, and kept apart, since few are read in a tick.
    std::vector<OwnTicks> confirmed_;
    Fifo<Entry> entries_;
    Fifo<std::uint64_t> present_;
    Fifo<Notice> notices_;
};

}  // namespace ambit::protocol
