// Entities change hands: one at a time, there and back within a tick, or all to one player.
#include "simulation/actions/hand_overs.hpp"

#include "simulation/feature.hpp"
#include "simulation/model/view_rule.hpp"

namespace ambit::simulation {
namespace {

void hand_over(World& world, EntityId id) {
    const EntityId player = world.random.chance(0.2) ? EntityId{} : world.any_player();
    if (!id || !can_hand_over(world, id, player)) return;
    const EntityId former = world.model.entities.at(id).state.owner;
    world.set_owner(id, player);
    ++world.tally["hand-overs"];
    if (world.random.chance(0.1)) world.set_owner(id, former);
}

void hand_over_everything(World& world, EntityId player) {
    for (const auto& [id, entity] : world.model.entities) {
        if (can_hand_over(world, id, player)) world.set_owner(id, player);
    }
    ++world.tally["players given everything"];
}

class HandOvers final : public Feature {
public:
    void act(World& world) override {
        hand_over(world, world.any_entity());
        if (world.random.chance(0.2)) {
            hand_over(world, world.any_seen([](const Entity& seen) { return !seen.is_player; }));
        }
        if (world.random.chance(0.008)) hand_over_everything(world, world.any_player());
    }
};

}  // namespace

bool can_hand_over(const World& world, EntityId id, EntityId player) {
    const Entity& entity = world.model.entities.at(id);
    return world.model.class_of(entity).ownership == Ownership::manual &&
           entity.state.owner != player &&
           (!player || shares_space(world.model.entities.at(player), entity));
}

std::unique_ptr<Feature> make_hand_overs() { return std::make_unique<HandOvers>(); }

}  // namespace ambit::simulation
