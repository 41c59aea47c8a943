// Dimensions, per-entity ranges and always-relevant entities change.
#include "simulation/feature.hpp"

namespace ambit::simulation {
namespace {

void change_dimension(World& world, EntityId id) {
    const bool is_player = world.model.entities.at(id).is_player;
    const Dimension dimension = world.random.one_of({0, 0, 0, 1, -7, global_dimension});
    if (is_player && dimension == global_dimension) return;
    world.set_dimension(id, dimension);
    ++world.tally[is_player ? "players changing dimension" : "entities changing dimension"];
}

void change_range(World& world, EntityId id) {
    std::optional<float> distance;
    if (world.random.chance(0.8)) {
        distance = world.plan.config.streaming_distance * world.random.one_of({0.25F, 1.5F, 4.F});
    }
    require_success(world.testbed.server.set_streaming_distance(id, distance));
    world.model.entities.at(id).streaming_distance = distance;
    ++world.tally["ranges changed"];
}

void change_relevance(World& world, EntityId id) {
    const bool always = world.random.chance(0.3);
    require_success(world.testbed.server.set_always_relevant(id, always));
    world.model.entities.at(id).always_relevant = always;
}

class Visibility final : public Feature {
public:
    void act(World& world) override {
        if (world.model.entities.empty()) return;
        if (world.random.chance(0.3)) change_dimension(world, world.any_entity());
        if (world.random.chance(0.15)) change_range(world, world.any_entity());
        if (world.random.chance(0.1)) change_relevance(world, world.any_entity());
    }
};

}  // namespace

std::unique_ptr<Feature> make_visibility() { return std::make_unique<Visibility>(); }

}  // namespace ambit::simulation
