#include "server/delta_sheets.hpp"

#include <algorithm>

#include "base/headroom.hpp"

namespace ambit::server {

void DeltaSheets::begin_tick(Tick tick, std::span<const EntityIndex> changed) {
    tick_ = tick;
    chosen_ = 0;
    const Demand demand = std::exchange(demands_[tick % demands_.size()], {});
    for (std::size_t age = 1; age < ages; ++age) {
        if (!changed.empty() && demand[age] > changed.size()) chosen_ |= 1U << age;
    }
    if (chosen_ == 0) return;
    const std::size_t size = std::size_t{std::ranges::max(changed)} + 2;
    for (const std::uint32_t age : SetBits(chosen_)) grow_to(sheets_[age], size);
}

void DeltaSheets::fill(std::span<const EntityIndex> entities, RecordCache& cache) {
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
