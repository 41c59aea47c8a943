// Dimensions, ranges, relevance, withholding, viewpoints and the server's own settings change.
#include <algorithm>

#include "simulation/feature.hpp"

namespace ambit::simulation {
namespace {

void change_dimension(World& world, EntityId id) {
    const bool is_player = world.model.entities.at(id).is_player;
    const Dimension dimension = world.random.one_of({0, 0, 0, 1, -7, global_dimension});
    const bool has_player = std::ranges::any_of(world.model.tree_of(id), [&](EntityId member) {
        return world.model.views.contains(member);
    });
    if (has_player && dimension == global_dimension) {
        if (!world.testbed.server.set_dimension(id, dimension)) return;
        violate("call", id, "took a player into the global dimension");
    }
    world.set_dimension(id, dimension);
    ++world.tally[is_player ? "players changing dimension" : "entities changing dimension"];
}

void change_range(World& world, EntityId id) {
    std::optional<float> distance;
    if (world.random.chance(0.8)) {
        distance = world.plan.config.streaming_distance * world.random.one_of({0.25F, 1.5F, 4.F});
    }
    require_success(world.testbed.server.set_streaming_distance(id, distance));
    Entity& entity = world.model.entities.at(id);
    if (distance && entity.group) {
        distance = std::min(*distance, world.model.groups.at(entity.group).max_streaming_distance);
    }
    entity.streaming_distance = distance;
    ++world.tally["ranges changed"];
}

void change_relevance(World& world, EntityId id) {
    const bool always = world.random.chance(0.3);
    require_success(world.testbed.server.set_always_relevant(id, always));
    world.model.entities.at(id).always_relevant = always;
}

void set_streamed(World& world, EntityId id, bool streamed) {
    if (!id) return;
    const Entity& entity = world.model.entities.at(id);
    require_success(world.testbed.server.set_streamed(id, streamed));
    if (!streamed && !entity.children.empty()) ++world.tally["parents withheld"];
    world.model.set_streamed(id, streamed);
}

void change_viewpoints(World& world, EntityId player) {
    if (!player) return;
    std::vector<Viewpoint> viewpoints;
    for (auto left = world.random.one_of({0, 0, 1, 1, 3}); left > 0; --left) {
        const EntityId followed = world.any_entity();
        if (world.position_of(followed) != nullptr && world.random.chance(0.6)) {
            viewpoints.emplace_back(followed);
        } else {
            viewpoints.emplace_back(world.any_round_place());
        }
        ++world.tally["viewpoints"];
    }
    require_success(world.testbed.server.set_viewpoints(player, viewpoints));
    world.model.entities.at(player).viewpoints = viewpoints;
}

/// Often a parent, since its family has to go along.
EntityId any_subject(World& world) {
    const bool wants_parent = world.random.chance(0.3);
    const EntityId id = world.any_entity(
        [&](const Entity& entity) { return !wants_parent || !entity.children.empty(); });
    return id ? id : world.any_entity();
}

class Visibility final : public Feature {
public:
    void act(World& world) override {
        if (world.model.entities.empty()) return;
        if (world.random.chance(0.3)) change_dimension(world, any_subject(world));
        if (world.random.chance(0.15)) change_range(world, any_subject(world));
        if (world.random.chance(0.1)) change_relevance(world, world.any_entity());
        if (world.random.chance(0.15)) set_streamed(world, any_subject(world), false);
        if (world.random.chance(0.12)) {
            set_streamed(world, world.any_entity([](const Entity& e) { return !e.is_streamed; }),
                         true);
        }
        if (world.random.chance(0.1)) change_viewpoints(world, world.any_player());
    }
};

class Reconfiguration final : public Feature {
public:
    void act(World& world) override {
        if (!world.random.chance(0.012)) return;
        ServerConfig& config = world.model.config;
        const float scale = world.plan.config.streaming_distance;
        config.streaming_distance = scale * world.random.one_of({0.5F, 1.F, 1.F, 1.25F});
        draw_changeable_settings(config, scale, world.random);
        require_success(world.testbed.server.reconfigure(config));
        ++world.tally["reconfigurations"];
    }
};

}  // namespace

std::unique_ptr<Feature> make_visibility() { return std::make_unique<Visibility>(); }
std::unique_ptr<Feature> make_reconfiguration() { return std::make_unique<Reconfiguration>(); }

}  // namespace ambit::simulation
