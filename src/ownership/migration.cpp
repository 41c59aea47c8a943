#include "ownership/migration.hpp"

#include <algorithm>
#include <limits>
#include <tuple>

namespace ambit::ownership {

void Migration::contest(EntityIndex entity, Time now) {
    const Tenure* held = owners_->tenure(entity);
    owners_->assign(entity, held == nullptr ? nullptr : held->owner, Grip::usual, now);
    contested_.insert(entity);
    pass_wanted_ = true;
}

void Migration::run(std::span<Owner* const> players, std::uint32_t distance, Time now) {
    distance_ = distance;
    defended_.clear();
    bids_.clear();
    for (Owner* player : players) claim_driven(*player, now);
    for (const Owner* player : players) defend(*player);
    for (Owner* player : players) bid(*player);
    contested_.clear();
    pass_wanted_ = false;

    std::ranges::sort(bids_, [](const Bid& a, const Bid& b) {
        return std::tie(a.entity, a.distance, a.player) < std::tie(b.entity, b.distance, b.player);
    });
    EntityIndex decided = 0;
    for (const Bid& best : bids_) {
        if (std::exchange(decided, best.entity) != best.entity)
            owners_->assign(best.entity, best.owner, Grip::usual, now);
    }
}

std::optional<std::uint64_t> Migration::nearness(EntityIndex entity, const Owner& player) const {
    const world::Place& place = world_->places()[entity];
    const std::uint64_t limit = std::min(distance_, place.reach());
    const std::uint64_t distance =
        distance_squared(place.at, world_->places()[player.player.index].at);
    return distance <= limit * limit && !player.passed_over ? std::optional(distance)
                                                            : std::nullopt;
}

void Migration::claim_driven(Owner& player, Time now) {
    if (!world_->traits()[player.player.index].linked) return;
    const world::Link link = world_->families().link_of(player.player.index);
    if (link.seat != driver_seat || !owners_->may_migrate(link.parent)) return;
    owners_->assign(link.parent, &player, Grip::usual, now);
    defended_.insert(link.parent);
}

void Migration::defend(const Owner& player) {
    for (const EntityIndex entity : player.entities) {
        if (!world_->traits()[entity].migrates || defended_.contains(entity)) continue;
        if ((!contested_.contains(entity) && nearness(entity, player)) ||
            owners_->tenure(entity)->grip == Grip::pinned) {
            defended_.insert(entity);
        } else {
            bids_.push_back({entity, std::numeric_limits<std::uint64_t>::max(), 0, nullptr});
        }
    }
}

void Migration::bid(Owner& player) {
    player.view.each(&interest::View::Block::migrating, [&](std::uint32_t, EntityIndex entity) {
        if (defended_.contains(entity)) return;
        const auto distance = nearness(entity, player);
        // The view is a tick old.
        if (distance && world_->store().alive(entity) &&
            world_->share_space(entity, player.player.index) && owners_->may_migrate(entity)) {
            bids_.push_back({entity, *distance, player.player.index, &player});
        }
    });
}

}  // namespace ambit::ownership
