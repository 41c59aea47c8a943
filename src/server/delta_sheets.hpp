// Deltas that are encoded before anyone asks.
//
// Where many clients have baselines of one age, nearly every changed entity's delta is wanted at
// that age. Encoding them all in the order of memory is then much faster than as the clients ask.
// A change to an entity at rest is the same delta against any baselines since it came to rest, so
// that too is encoded once. The bytes are the same either way.
#pragma once

#include <algorithm>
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
    void fill(std::span<const EntityIndex> entities, const interest::Faces& faces,
              RecordCache& cache);

    /// The age whose sheet has deltas against these ticks, or 0.
    std::size_t age_for(protocol::Confirmed confirmed) const {
        const Tick age = tick_ - confirmed.newest();
        return confirmed.has_usual_gaps() && age < ages ? age : 0;
    }
    bool has_sheet(std::size_t age) const { return (chosen_ >> age & 1U) != 0; }
    /// By entity, with no bits where there is none, as in the last.
    std::span<const Encoded> sheet(std::size_t age) const { return sheets_[age]; }
    /// No bits unless it is at rest, and has had one change since those ticks.
    Encoded at_rest(Source source, protocol::Confirmed confirmed) const {
        const Rest& rest = entry_in(std::span(rests_), source);
        const Tick changed_at = rest.changed_at;
        const bool suits =
            confirmed.oldest() + rest.calm >= changed_at && confirmed.newest() < changed_at;
        return suits ? rest.delta : Encoded();
    }
    void prefetch_rest(Source source) const { prefetch_line(&entry_in(std::span(rests_), source)); }
    template <class Entry>
    static const Entry& entry_in(std::span<const Entry> entries, Source source) {
        return entries[std::min<std::size_t>(source, entries.size() - 1)];
    }

    void add_demand(const Demand& demand);
    void end_tick(std::span<const EntityIndex> changed);

private:
    /// An entity's last change, if it was at rest then.
    struct Rest {
        static constexpr unsigned calm_bits = 20;

        Encoded delta;
        Tick changed_at : 64 - calm_bits = 0;
        /// Nothing else had changed for at least this many ticks.
        Tick calm : calm_bits = 0;
    };

    void note_rest(EntityIndex entity, const interest::Faces& faces, RecordCache& cache);

    Tick tick_ = 0;
    std::uint32_t chosen_ = 0;
    std::array<std::vector<Encoded>, ages> sheets_;
    std::vector<Rest> rests_{Rest()};
    /// The ages of sparse baselines come round on every other tick.
    std::array<Demand, 2> demands_{};
};

}  // namespace ambit::server
