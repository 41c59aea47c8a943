// Ranks the slots of a frame that is too large.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "base/headroom.hpp"
#include "protocol/ledger.hpp"

namespace ambit::server {

class WaitingList {
public:
    void clear() { entries_.clear(); }
    /// The priority must not be negative.
    void add(protocol::Slot slot, float priority) {
        entries_.push_back({slot, std::bit_cast<std::uint32_t>(priority)});
    }

    /// The most urgent first. It counts them into grades, since comparing would mispredict half the
    /// time. Priorities within a few percent may so tie, and then keep their order.
    std::span<const protocol::Slot> ranked() {
        // A float's bits are close enough to its logarithm.
        std::uint32_t low = UINT32_MAX, high = 0;
        for (const Entry& entry : entries_) {
            low = std::min(low, entry.bits);
            high = std::max(high, entry.bits);
        }
        const auto shift = std::bit_width((high - low) / grades);
        const auto grade_of = [&](const Entry& entry) { return (high - entry.bits) >> shift; };
        std::array<std::uint32_t, grades> places{};
        for (const Entry& entry : entries_) ++places[grade_of(entry)];
        std::uint32_t next = 0;
        for (std::uint32_t& place : places) next += std::exchange(place, next);
        grow_to(ranked_, entries_.size());
        for (const Entry& entry : entries_) ranked_[places[grade_of(entry)]++] = entry.slot;
        return std::span(ranked_).first(entries_.size());
    }

private:
    static constexpr std::uint32_t grades = 256;

    struct Entry {
        protocol::Slot slot;
        std::uint32_t bits;
    };

    std::vector<Entry> entries_;
    std::vector<protocol::Slot> ranked_;
};

}  // namespace ambit::server
