// In a twin run, the metadata and fields that are hidden from the watched client get values from a
// seed of their own just before each tick. They are put back just after it, so that nothing else
// draws on them.
#include <functional>
#include <vector>

#include "simulation/actions/random_value.hpp"
#include "simulation/feature.hpp"

namespace ambit::simulation {
namespace {

/// Migration comes after the secrets are written, and may change what is hidden from whom.
bool stays_hidden(const World& world, EntityId watched, EntityId id, const FieldRule& rule) {
    const Entity& entity = world.model.entities.at(id);
    const bool hidden = !rule.is_sent_to(watched, entity.state);
    if (world.model.class_of(entity).ownership != Ownership::nearest) return hidden;
    if (rule.client_owned) return false;
    if (rule.condition == Condition::owner_only) {
        return world.model.occupant(id, driver_seat) != watched &&
               !(entity.is_pinned && entity.state.owner == watched);
    }
    return hidden && (rule.condition == Condition::custom || rule.condition == Condition::never);
}

class Secrets final : public Feature {
public:
    void act(World& world) override {
        if (!world.twin || world.testbed.peers.empty()) return;
        const EntityId watched = world.testbed.peers.front().player;
        if (!watched) return;
        if (!random_) random_.emplace(world.twin->secrets_seed);
        for (const auto& [id, entity] : world.model.entities) {
            if (random_->chance(0.02)) alter_metadata(world, watched, id);
        }
        for (const auto& [id, entity] : world.model.entities) {
            if (entity.is_bound || !random_->chance(0.5)) continue;
            for (const FieldRule& rule : world.model.rules_of(entity.class_id)) {
                if (rule.follows_parent(entity.state)) continue;
                const bool hidden = stays_hidden(world, watched, id, rule) ||
                                    rule.condition == world.twin->mistaken_for_hidden;
                // Overruling an owner starts an epoch, which is no secret from it or its heirs.
                const bool could_own = !entity.is_player || id == watched;
                if (!hidden || (rule.client_owned && entity.state.owner && could_own)) continue;
                while (random_->chance(0.4)) alter(world, id, entity, rule);
            }
        }
    }

    void check(World& /*world*/) override {
        for (; !undos_.empty(); undos_.pop_back()) undos_.back()();
    }

private:
    void alter_metadata(World& world, EntityId watched, EntityId id) {
        const bool is_local = id != watched && world.model.views.contains(id);
        const MetaKey key{id, is_local ? Meta::local : Meta::plain, "secret"};
        world.set_meta(key, random_data(*random_, world.model));
        undos_.emplace_back([=, &world] { world.set_meta(key, std::nullopt); });
    }

    void alter(World& world, EntityId id, const Entity& entity, const FieldRule& rule) {
        const FieldIndex field = rule.index;
        const Content before = entity.written[field];
        const StoredValues values = random_values(*rule.info, *random_, world.model);
        if (!rule.is_collection) {
            const bool is_position = field == world.model.class_of(entity).position;
            world.write(id, field, is_position ? at_any_height(world, before) : Content{values});
            undos_.emplace_back([=, &world] { world.write(id, field, before); });
        } else if (rule.condition == Condition::never &&
                   before.items.size() < rule.info->max_items) {
            // An add shifts the ids of later items, so it suits only what is never shown.
            const ItemId item = world.add_item(id, field, values);
            undos_.emplace_back([=, &world] { world.edit(id, field, {item}); });
        } else if (!before.items.empty()) {
            const auto& [item, old_values] = random_->pick(before.items);
            world.edit(id, field, {item, values});
            undos_.emplace_back(
                [=, &world, undo = Edit{item, old_values}] { world.edit(id, field, undo); });
        }
        ++world.tally["secret writes"];
        world.tally["sum of the secret writes' ticks"] += world.testbed.server.last_tick();
    }

    /// The rest of a position decides who streams the entity, hidden or not.
    Content at_any_height(const World& world, const Content& position) {
        Vec3 at = std::get<Vec3>(position.parts[0]);
        (world.plan.config.up_axis == UpAxis::z ? at.z : at.y) = random_->real(-500, 500);
        return single(at);
    }

    std::optional<test::Random> random_;
    std::vector<std::function<void()>> undos_;
};

}  // namespace

std::unique_ptr<Feature> make_secrets() { return std::make_unique<Secrets>(); }

}  // namespace ambit::simulation
