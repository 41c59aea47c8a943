#include "server/delta_sheets.hpp"

#include <algorithm>

#include "base/headroom.hpp"

namespace ambit::server {

void DeltaSheets::begin_tick(Tick tick, std::span<const EntityIndex> changed) {
    tick_ = tick;
    chosen_ = 0;
    const Demand demand = std::exchange(demands_[tick % demands_.size()], {});
    for (std::size_t age = 1; age < ages; ++age) {
        // A delta on a sheet costs under two thirds of one that is asked for.
        if (!changed.empty() && 3 * std::size_t{demand[age]} > 2 * changed.size())
            chosen_ |= 1U << age;
    }
    if (changed.empty()) return;
    const std::size_t size = std::size_t{std::ranges::max(changed)} + 2;
    grow_to(rests_, size);
    for (const std::uint32_t age : SetBits(chosen_)) grow_to(sheets_[age], size);
}

inline void DeltaSheets::note_rest(EntityIndex entity, const interest::Faces& faces,
                                   RecordCache& cache) {
    const store::Store& store = faces.entities();
    if (store.last_move(entity) == tick_) {
        if (!store.moved_twice_running(entity)) rests_[entity] = {};
        return;
    }
    const store::Snapshot now = store.snapshot(entity);
    if (now.plain_changed != tick_) return;
    Tick since = store.last_move(entity);
    for (const Tick stamp : std::span(now.changed, now.layout->standing_index() + 1U))
        since = std::max(since, stamp < tick_ ? stamp : 0);
    // Clients get such an entity's faces instead.
    const bool is_wanted = !faces.is_special(now.layout->id);
    rests_[entity] = {is_wanted ? cache.encode_at_rest(entity) : Encoded(), tick_,
                      std::min(tick_ - since, low_bits(Rest::calm_bits))};
}

void DeltaSheets::fill(std::span<const EntityIndex> entities, const interest::Faces& faces,
                       RecordCache& cache) {
    for (const EntityIndex entity : entities) note_rest(entity, faces, cache);
    for (const std::uint32_t age : SetBits(chosen_)) {
        protocol::Confirmed confirmed(tick_ - age - Tick{2} * protocol::usual_gap);
        confirmed.add(confirmed.newest() + protocol::usual_gap);
        confirmed.add(confirmed.newest() + protocol::usual_gap);
        cache.encode_ahead(entities, confirmed, sheets_[age].data());
    }
}

void DeltaSheets::add_demand(const Demand& demand) {
    for (std::size_t age = 0; age < ages; ++age)
        demands_[tick_ % demands_.size()][age] += demand[age];
}

void DeltaSheets::end_tick(std::span<const EntityIndex> changed) {
    for (const std::uint32_t age : SetBits(chosen_)) {
        for (const EntityIndex entity : changed) sheets_[age][entity] = {};
    }
}

}  // namespace ambit::server
