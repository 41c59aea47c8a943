// Which acknowledged states a record is coded against. Both ends derive them from their ledgers.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>

#include "store/history.hpp"

namespace ambit::protocol {

/// Baselines that are closer together magnify rounding noise, and more distant ones miss turns.
inline constexpr std::uint32_t usual_gap = 3;

/// The ticks at which the client is known to have decoded a record for one slot.
class Confirmed {
public:
    Confirmed() = default;
    explicit Confirmed(Tick tick) : bits_(tick << earlier_bits) {}
    bool operator==(const Confirmed&) const = default;

    Tick newest() const { return bits_ >> earlier_bits; }
    /// Bit n stands for the tick n + 1 before the newest.
    std::uint32_t earlier() const {
        return static_cast<std::uint32_t>(bits_ & low_bits(earlier_bits));
    }

    /// The oldest that could be chosen as a baseline.
    Tick oldest() const { return newest() - wire::width(earlier()); }

    /// Whether its baselines are the usual gap apart, unless the newest is very old.
    bool has_usual_gaps() const {
        constexpr std::uint32_t both = 1U << (usual_gap - 1) | 1U << (2 * usual_gap - 1);
        return (earlier() & both) == both;
    }

    /// `tick` must be after the newest.
    void add(Tick tick) {
        const Tick gap = std::min<Tick>(tick - newest(), earlier_bits + 1);
        const std::uint64_t shifted = (std::uint64_t{earlier()} << 1U | 1U) << gap >> 1U;
        bits_ = tick << earlier_bits | (shifted & low_bits(earlier_bits));
    }

    /// Without its newest few ticks, if baselines are then the usual gap apart and, if `sparse`,
    /// start on an even tick. Clients with different delays and losses so have the same baselines.
    Confirmed aligned(bool sparse) const {
        const std::uint64_t ticks = std::uint64_t{earlier()} << 1U | 1U;
        const std::uint64_t allowed = sparse ? 0b101'0101U << newest() % 2 : 0b1111U;
        const std::uint64_t starts = ticks & ticks >> usual_gap & ticks >> 2 * usual_gap & allowed;
        if (starts == 0) return *this;
        const auto skipped = static_cast<unsigned>(std::countr_zero(starts));
        Confirmed thinned(newest() - skipped);
        thinned.bits_ |= ticks >> skipped >> 1U;
        return thinned;
    }

private:
    static constexpr unsigned earlier_bits = 16;
    std::uint64_t bits_ = 0;
};

/// Up to three baselines, newest first. A gap of 0 repeats the one before.
struct Baselines {
    Tick age = 0;
    std::uint32_t first_gap = 0, second_gap = 0;

    Baselines() = default;
    Baselines(Confirmed confirmed, Tick now) : age(now - confirmed.newest()) {
        // The newest may be of any age, since an entity at rest keeps its last value.
        const Tick reach = store::history_depth - 1 - std::min<Tick>(age, store::history_depth - 1);
        const auto usable = static_cast<std::uint32_t>(confirmed.earlier() & low_bits(reach));
        first_gap = next_gap(usable);
        second_gap = next_gap(usable >> first_gap);
    }

    std::array<Tick, 3> ticks(Tick now) const {
        return {now - age, now - age - first_gap, now - age - first_gap - second_gap};
    }

private:
    static constexpr std::uint32_t gap_max = 12;

    static std::uint32_t next_gap(std::uint32_t earlier) {
        const auto ticks = static_cast<std::uint32_t>(earlier & low_bits(gap_max));
        const std::uint32_t far_enough = ticks >> (usual_gap - 1) << (usual_gap - 1);
        // The nearest that is far enough, or else the farthest, with no branch to mispredict.
        const std::uint32_t nearest = far_enough & (0 - far_enough);
        return wire::width(nearest | (ticks & (nearest - 1)));
    }
};

}  // namespace ambit::protocol
