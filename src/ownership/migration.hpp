// The pass that decides the owners of `nearest` entities. It looks only at what players stream and
// own, so what is parked far from everyone costs nothing.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/index_set.hpp"
#include "ownership/owners.hpp"

namespace ambit::ownership {

class Migration {
public:
    /// Both must outlive this.
    Migration(const world::World& world, Owners& owners) : world_(&world), owners_(&owners) {}

    /// Unpins a `nearest` entity, whose owner then has no head start in the next pass.
    void contest(EntityIndex entity, Time now);
    /// Server code has named its owner since.
    void settle_contest(EntityIndex entity) { contested_.erase(entity); }
    /// Something has been contested since the last pass.
    bool pass_wanted() const { return pass_wanted_; }

    /// The world must be settled. `distance` is in units of the ground plane.
    void run(std::span<Owner* const> players, std::uint32_t distance, Time now);

private:
    /// Lower is better, and one with no owner is the worst.
    struct Bid {
        EntityIndex entity;
        std::uint64_t distance;
        EntityIndex player;
        Owner* owner;
    };

    /// The squared distance, if that is near enough.
    std::optional<std::uint64_t> nearness(EntityIndex entity, const Owner& player) const;
    void claim_driven(Owner& player, Time now);
    void defend(const Owner& player);
    void bid(Owner& player);

    const world::World* world_;
    Owners* owners_;
    std::uint32_t distance_ = 0;
    /// The entities whose owners keep them.
    IndexSet defended_;
    absl::flat_hash_set<EntityIndex> contested_;
    bool pass_wanted_ = false;
    std::vector<Bid> bids_;
};

}  // namespace ambit::ownership
