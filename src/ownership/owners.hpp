// Who simulates what. It keeps one promise: an owner can always see what it owns.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <vector>

#include "interest/view.hpp"
#include "world/world.hpp"

namespace ambit::ownership {

using store::EntityIndex;

/// One player's side. It must keep its address while it owns anything.
struct Owner {
    explicit Owner(EntityId player_id) : player(player_id), view(player_id.index) {}

    EntityId player;
    std::vector<EntityIndex> entities;
    interest::View view;
};

/// One owned entity's side.
struct Tenure {
    Owner* owner = nullptr;
    std::uint32_t place_in_list = 0;
    /// How far the owner may move it, as of `credited_at`.
    double distance_credit = 0;
    Time credited_at{};
    /// By field: when the owner may next change it. Empty until a field with a cooldown changes.
    std::vector<Time> cool_at;
};

class Owners {
public:
    explicit Owners(world::World& world) : world_(&world) {}

    /// Null if nobody owns the entity.
    Tenure* tenure(EntityIndex entity);

    /// Hands the entity over, or takes it back if `owner` is null. A change starts a new epoch.
    void assign(EntityIndex entity, Owner* owner, Time now);
    void release_all(Owner& owner);
    /// Call after the entity has changed dimension or match. If it is a player, what it owns is
    /// checked too.
    void release_unseen(EntityIndex entity);

private:
    world::World* world_;
    absl::flat_hash_map<EntityIndex, Tenure> tenures_;
};

}  // namespace ambit::ownership
