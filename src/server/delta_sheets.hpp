// Deltas that are encoded before anyone asks.
//
// Where many clients have baselines of one age, nearly every changed entity's delta is wanted at
// that age. Encoding them all in the order of memory is then much faster than as the clients ask.
// The bytes are the same either way.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "server/record_cache.hpp"

namespace ambit::server {

class DeltaSheets {
public:
    static constexpr std::size_t ages = 16;
    /// By age, how many deltas with the usual gaps were asked for. Age 0 stands for all others.
    using Demand = std::array<std::uint32_t, ages>;

    /// Chooses this tick's ages, for these changed entities.
    void begin_tick(Tick tick, std::span<const EntityIndex> changed);
    /// Call for all of them once they are committed, in parts and on any threads.
    void fill(std::span<const EntityIndex> entities, RecordCache& cache);
    /// By entity, with no bits where there is none, as in the last. Empty if the age was not
    /// chosen.
    std::span<const Encoded> sheet(std::size_t age) const {
        return (chosen_ >> age & 1U) != 0 ? std::span(sheets_[age]) : std::span<const Encoded>();
    }
    void add_demand(const Demand& demand);
    void end_tick(std::span<const EntityIndex> changed);

private:
    Tick tick_ = 0;
    std::uint32_t chosen_ = 0;
    std::array<std::vector<Encoded>, ages> sheets_;
    /// The ages of baselines on the grid come round with its period.
    std::array<Demand, protocol::usual_gap> demands_{};
};

}  // namespace ambit::server
