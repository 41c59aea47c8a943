// Entities are made and destroyed, singly and in bursts, some within one tick.
#include "simulation/actions/random_value.hpp"
#include "simulation/feature.hpp"

namespace ambit::simulation {
namespace {

std::string any_class_name(test::Random& random) {
    if (random.chance(0.03)) return "notice";
    if (random.chance(0.08)) return "vault";
    if (random.chance(0.2)) return "marker" + std::to_string(random.below(condition_count));
    return random.one_of(
        {"walker", "walker", "walker", "vehicle", "vehicle", "car", "car", "stray", "prop"});
}

void spawn_one(World& world) {
    const ClassId class_id = world.plan.schema.find_class(any_class_name(world.random)).value();
    const ClassInfo& info = world.plan.schema.info(class_id);
    const EntityId id = world.spawn(class_id, world.any_match());
    for (FieldIndex field = 0; field < serial_field(info); ++field) {
        if (field == info.position) {
            world.write(id, field, single(world.any_place()));
        } else if (world.random.chance(0.6)) {
            const StoredValues values =
                random_values(info.fields[field], world.random, world.model);
            if (info.fields[field].type == FieldType::collection) {
                world.add_item(id, field, values);
            } else {
                world.write(id, field, {values});
            }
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
