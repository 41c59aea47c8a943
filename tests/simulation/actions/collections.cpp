// The server adds, changes and removes items, singly and in bursts that outrun its change log.
#include "simulation/actions/random_value.hpp"
#include "simulation/feature.hpp"

namespace ambit::simulation {
namespace {

/// The log holds an entry for each item and 32 more; about half of these leave one.
constexpr int burst_edits = 150;

void edit_once(World& world, EntityId id, const FieldRule& rule) {
    const Entity& entity = world.model.entities.at(id);
    const Items& items = entity.written[rule.index].items;
    const StoredValues values = random_values(*rule.info, world.random, world.model);
    if (!items.empty() && world.random.chance(0.6)) {
        const ItemId item = world.random.pick(items).first;
        world.edit(id, rule.index, world.random.chance(0.5) ? Edit{item, values} : Edit{item});
    } else if (items.size() < rule.info->max_items) {
        world.add_item(id, rule.index, values);
    } else {
        const auto surplus = world.testbed.server.add_item_values(id, {entity.class_id, rule.index},
                                                                  view_all(values));
        if (surplus || surplus.error().code != Errc::full) {
            violate("server", "did not say that", rule.info->name, "of", id, "is full");
        }
    }
}

void edit_some(World& world, int edits) {
    const auto collections_of = [&](const Entity& entity) {
        std::vector<const FieldRule*> found;
        for (const FieldRule& rule : world.model.rules_of(entity.class_id)) {
            if (rule.is_collection && !entity.is_bound) found.push_back(&rule);
        }
        return found;
    };
    const EntityId id =
        world.any_seen([&](const Entity& entity) { return !collections_of(entity).empty(); });
    if (!id) return;
    const Entity& entity = world.model.entities.at(id);
    const auto collections = collections_of(entity);
    const FieldRule& rule = *world.random.pick(collections);
    // Rarely, or no owner's edit would outlive a slow link.
    if (entity.state.owner && rule.client_owned && !world.random.chance(0.15)) return;
    for (int i = 0; i < edits; ++i) edit_once(world, id, rule);
    if (edits == burst_edits) ++world.tally["bursts of edits"];
}

class Collections final : public Feature {
public:
    void act(World& world) override {
        for (auto left = world.random.below(6); left > 0; --left) {
            edit_some(world,
                      world.random.chance(0.02) ? burst_edits : world.random.one_of({1, 1, 3}));
        }
    }
};

}  // namespace

std::unique_ptr<Feature> make_collections() { return std::make_unique<Collections>(); }

}  // namespace ambit::simulation
