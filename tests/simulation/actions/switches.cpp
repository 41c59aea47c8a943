// The switches behind the conditions flip at any time: autonomy, and custom fields for everyone or
// for one player.
#include <algorithm>

#include "simulation/feature.hpp"

namespace ambit::simulation {
namespace {

bool depends_on_autonomy(const FieldRule& rule) {
    return rule.condition == Condition::simulated_only ||
           rule.condition == Condition::autonomous_only;
}

bool is_custom(const FieldRule& rule) { return rule.condition == Condition::custom; }

EntityId any_seen_with(World& world, bool (*wanted)(const FieldRule&)) {
    return world.any_seen([&](const Entity& entity) {
        return std::ranges::any_of(world.model.rules_of(entity.class_id), wanted);
    });
}

void flip_autonomy(World& world) {
    const EntityId id = any_seen_with(world, depends_on_autonomy);
    if (!id) return;
    Snapshot& state = world.model.entities.at(id).state;
    state.autonomous = world.random.chance(0.6);
    require_success(world.testbed.server.set_autonomous(id, state.autonomous));
    if (state.owner && state.autonomous) ++world.tally["owners made autonomous"];
}

void set_exception(World& world, EntityId id, FieldId field, Snapshot& state) {
    EntityId player = world.any_player();
    if (state.owner && world.random.chance(0.3)) player = state.owner;
    if (!state.exceptions.empty() && world.random.chance(0.4)) {
        player = world.random.pick(state.exceptions).first;
    }
    const auto visible = world.random.one_of<std::optional<bool>>({true, false, std::nullopt});
    require_success(world.testbed.server.set_visible_to(id, field, player, visible));
    auto& exceptions = state.exceptions[player];
    exceptions.erase(field.index);
    if (visible) exceptions[field.index] = *visible;
    if (exceptions.empty()) state.exceptions.erase(player);
    ++world.tally["exceptions to a switch"];
}

void flip_custom(World& world) {
    const EntityId id = any_seen_with(world, is_custom);
    if (!id) return;
    Entity& entity = world.model.entities.at(id);
    std::vector<FieldId> fields;
    for (const FieldRule& rule : world.model.rules_of(entity.class_id)) {
        if (is_custom(rule)) fields.push_back({entity.class_id, rule.index});
    }
    const FieldId field = world.random.pick(fields);
    if (world.random.chance(0.5)) return set_exception(world, id, field, entity.state);
    const bool visible = entity.state.switched_on.erase(field.index) == 0;
    if (visible) entity.state.switched_on.insert(field.index);
    require_success(world.testbed.server.set_visible(id, field, visible));
}

class Switches final : public Feature {
public:
    void act(World& world) override {
        if (world.random.chance(0.5)) flip_autonomy(world);
        for (auto left = world.random.below(4); left > 0; --left) flip_custom(world);
    }
};

}  // namespace

std::unique_ptr<Feature> make_switches() { return std::make_unique<Switches>(); }

}  // namespace ambit::simulation
