// The server writes any field but the position and collections, and often puts the old value back
// soon after.
#include <map>

#include "simulation/actions/random_value.hpp"
#include "simulation/feature.hpp"

namespace ambit::simulation {
namespace {

class FieldWrites final : public Feature {
public:
    void act(World& world) override {
        const Tick now = world.testbed.server.last_tick();
        for (auto left = world.random.below(8); left > 0; --left)
            write_one(world, world.any_entity(), now);
        // A class with many fields needs many writes for each to meet a change of its condition.
        const EntityId wide =
            world.any_seen([](const Entity& entity) { return entity.written.size() > 40; });
        for (auto left = world.random.below(12); left > 0; --left) write_one(world, wide, now);
        while (!undos_.empty() && undos_.begin()->first <= now) {
            const Undo undo = std::move(undos_.extract(undos_.begin()).mapped());
            if (!world.model.entities.contains(undo.entity)) continue;
            world.write(undo.entity, undo.field, undo.value);
            ++world.tally["values put back"];
        }
    }

private:
    struct Undo {
        EntityId entity;
        std::uint16_t field = 0;
        Content value;
    };

    void write_one(World& world, EntityId id, Tick now) {
        if (!id) return;
        const Entity& entity = world.model.entities.at(id);
        const ClassInfo& info = world.model.class_of(entity);
        const auto field = static_cast<std::uint16_t>(world.random.below(info.fields.size()));
        if (entity.is_bound || field == info.position || field == serial_field(info) ||
            info.fields[field].type == FieldType::collection)
            return;
        if (entity.state.owner && info.fields[field].options.authority == Authority::client_owned) {
            // Rarely, or no owner's write would outlive a slow link.
            if (!world.random.chance(0.1)) return;
            ++world.tally["owners overruled"];
        }
        if (world.random.chance(0.3)) {
            undos_.emplace(now + world.random.below(5), Undo{id, field, entity.written[field]});
        }
        world.write(id, field, {random_values(info.fields[field], world.random, world.model)});
    }

    std::multimap<Tick, Undo> undos_;
};

}  // namespace

std::unique_ptr<Feature> make_field_writes() { return std::make_unique<FieldWrites>(); }

}  // namespace ambit::simulation
