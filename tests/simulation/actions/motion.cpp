// The server moves what no client owns: curves, rests, teleports, and landings on a range's edge.
#include <cmath>
#include <map>

#include "simulation/feature.hpp"

namespace ambit::simulation {
namespace {

struct Course {
    float heading = 0, turn = 0, speed = 0, climb = 0;
};

Course draw_course(test::Random& random) {
    return {random.real(-4, 4), random.one_of({0.F, 0.02F, -0.2F}),
            random.one_of({0.F, 0.F, 0.F, 0.004F, 0.05F, 0.8F, 5.F}),
            random.one_of({0.F, 0.F, 0.1F})};
}

void follow(World& world, EntityId id, Course& course) {
    const Entity& entity = world.model.entities.at(id);
    const ClassInfo& info = world.model.class_of(entity);
    if (!info.position || course.speed == 0) return;
    course.heading += course.turn;
    const Vec3 at = *world.position_of(id);
    const Vec3 step = world.on_ground(std::cos(course.heading) * course.speed,
                                      std::sin(course.heading) * course.speed, course.climb);
    const Vec3 next{at.x + step.x, at.y + step.y, at.z + step.z};
    if (entity.state.parent) {
        require_failure(world.testbed.server.set_value(id, {entity.class_id, *info.position}, next),
                        Errc::not_allowed, "a write to a child's position");
    } else {
        world.write(id, *info.position, single(next));
    }
    if (!info.rotation) return;
    const Quat turned{0.3F, 0, std::sin(course.heading / 2), std::cos(course.heading / 2)};
    const bool is_angle = info.fields[*info.rotation].type == FieldType::angle;
    world.write(id, *info.rotation, is_angle ? single(course.heading) : single(turned));
}

/// A 3-4-5 triangle puts the entity exactly at the limit, or as near as its precision allows.
void land_on_edge(World& world, EntityId id, EntityId player) {
    const Vec3 eye = *world.position_of(player);
    const ServerConfig& config = world.model.config;
    const bool migrates =
        world.model.class_of(world.model.entities.at(id)).ownership == Ownership::nearest;
    const float fifth = (migrates ? config.migration_distance : config.streaming_distance) / 5;
    const Vec3 step = world.on_ground(-3 * fifth, 4 * fifth + world.random.one_of({0.F, 0.01F}));
    world.teleport(id, {eye.x + step.x, eye.y + step.y, eye.z + step.z});
    ++world.tally["landings on an edge"];
}

class Motion final : public Feature {
public:
    void act(World& world) override {
        for (const auto& [id, entity] : world.model.entities) {
            if (entity.state.owner || entity.is_bound) continue;
            if (!courses_.contains(id) || world.random.chance(0.02)) {
                courses_[id] = draw_course(world.random);
            }
            follow(world, id, courses_[id]);
        }
        const EntityId id = world.any_entity();
        const EntityId player = world.any_player();
        if (!player) return;
        if (world.random.chance(0.3)) {
            world.teleport(id, world.any_place());
            ++world.tally["teleports"];
        } else if (world.random.chance(0.2)) {
            land_on_edge(world, id, player);
        }
    }

private:
    std::map<EntityId, Course> courses_;
};

}  // namespace

std::unique_ptr<Feature> make_motion() { return std::make_unique<Motion>(); }

}  // namespace ambit::simulation
