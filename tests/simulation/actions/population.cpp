// Entities are made and destroyed, singly and in bursts, some within one tick.
#include "simulation/actions/random_value.hpp"
#include "simulation/feature.hpp"

namespace ambit::simulation {
namespace {

void spawn_one(World& world) {
    const auto name = world.random.chance(0.03)
                          ? "notice"
                          : world.random.one_of({"walker", "walker", "vehicle", "prop"});
    const ClassId class_id = world.plan.schema.find_class(name).value();
    const ClassInfo& info = world.plan.schema.info(class_id);
    const EntityId id = world.spawn(class_id);
    for (std::size_t i = 0; i < info.fields.size(); ++i) {
        const auto field = static_cast<std::uint16_t>(i);
        if (field == info.position) {
            world.write(id, field, world.any_place());
        } else if (world.random.chance(0.6)) {
            world.write(id, field, random_value(info.fields[field], world.random));
        }
    }
    if (world.random.chance(0.05)) {
        world.destroy(id);
        ++world.tally["lives shorter than a tick"];
    }
}

void destroy_one(World& world) {
    const EntityId id = world.any_entity();
    if (id && !world.model.entities.at(id).is_player) world.destroy(id);
}

class Population final : public Feature {
public:
    void act(World& world) override {
        if (world.random.chance(0.4)) destroy_one(world);
        if (world.random.chance(0.006)) {
            for (std::size_t i = 0; i < world.plan.entities; ++i) destroy_one(world);
            ++world.tally["mass destructions"];
        }
        while (world.model.entities.size() - world.model.views.size() < world.plan.entities &&
               world.random.chance(0.9)) {
            spawn_one(world);
        }
    }
};

}  // namespace

std::unique_ptr<Feature> make_population() { return std::make_unique<Population>(); }

}  // namespace ambit::simulation
