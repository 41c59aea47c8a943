// Entities change hands: one at a time, there and back within a tick, or all to one player. Some
// are pinned or reset, and some players are kept out of migration.
#include "simulation/actions/hand_overs.hpp"

#include "simulation/feature.hpp"
#include "simulation/model/view_rule.hpp"

namespace ambit::simulation {
namespace {

void hand_over(World& world, EntityId id) {
    const EntityId player = world.random.chance(0.2) ? EntityId{} : world.any_player();
    if (!id || !can_hand_over(world, id, player)) return;
    const EntityId former = world.model.entities.at(id).state.owner;
    const bool pin = player && world.random.chance(0.4);
    world.set_owner(id, player, pin);
    ++world.tally["hand-overs"];
    if (world.random.chance(0.1)) world.set_owner(id, former);
}

void hand_over_everything(World& world, EntityId player) {
    for (const auto& [id, entity] : world.model.entities) {
        if (can_hand_over(world, id, player)) world.set_owner(id, player);
    }
    ++world.tally["players given everything"];
}

void reset_owner(World& world) {
    Model& model = world.model;
    const EntityId id = world.any_entity([&](const Entity& entity) {
        return !entity.is_player && model.class_of(entity).ownership != Ownership::server &&
               (entity.state.owner || entity.migration_disabled);
    });
    if (!id) return;
    Entity& entity = model.entities.at(id);
    const bool migrates = model.class_of(entity).ownership == Ownership::nearest;
    const bool disable = world.random.chance(0.25);
    require_success(world.testbed.server.reset_net_owner(id, disable));
    if (migrates && entity.is_pinned) ++world.tally["pins undone"];
    entity.migration_disabled = disable;
    if (disable || !migrates) return model.set_owner(id, {});
    model.set_owner(id, entity.state.owner);
    entity.is_contested = model.must_migrate = true;
}

/// Pins the present owner, or unpins it, which is no change of hands.
void flip_pin(World& world) {
    const EntityId id = world.any_entity([&](const Entity& entity) {
        return entity.state.owner && world.model.class_of(entity).ownership == Ownership::nearest;
    });
    if (!id) return;
    const Entity& entity = world.model.entities.at(id);
    world.set_owner(id, entity.state.owner, !entity.is_pinned);
}

void flip_ownership_disabled(World& world, EntityId player) {
    if (!player) return;
    const bool disabled = world.random.chance(0.3);
    require_success(world.testbed.server.set_net_ownership_disabled(player, disabled));
    world.model.entities.at(player).ownership_disabled = disabled;
}

class HandOvers final : public Feature {
public:
    void act(World& world) override {
        hand_over(world, world.any_entity());
        if (world.random.chance(0.2)) {
            hand_over(world, world.any_seen([](const Entity& seen) { return !seen.is_player; }));
        }
        if (world.random.chance(0.008)) hand_over_everything(world, world.any_player());
        if (world.random.chance(0.2)) reset_owner(world);
        if (world.random.chance(0.05)) flip_pin(world);
        if (world.random.chance(0.1)) flip_ownership_disabled(world, world.any_player());
    }
};

}  // namespace

bool can_hand_over(const World& world, EntityId id, EntityId player) {
    const Entity& entity = world.model.entities.at(id);
    return world.model.class_of(entity).ownership != Ownership::server &&
           entity.state.owner != player && !world.model.is_withheld(id) &&
           (!player || shares_space(world.model.entities.at(player), entity));
}

std::unique_ptr<Feature> make_hand_overs() { return std::make_unique<HandOvers>(); }

}  // namespace ambit::simulation
