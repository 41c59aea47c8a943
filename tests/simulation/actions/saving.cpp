// Entities are exported, turned into bytes and back, and imported: as new entities, or over others.
// The model copies them for itself, so the usual checks show that the copy is exact.
#include "ambit/saving.hpp"

#include <algorithm>

#include "simulation/feature.hpp"
#include "simulation/reading.hpp"

namespace ambit::simulation {
namespace {

Data key_of(EntityId id) { return Data::list({id.index, id.generation}); }

ImportOptions import_options(const Model& model) {
    return {.entity_of = [&model](const Data& key) {
        const Data::List parts = key.items();
        const EntityId id{static_cast<std::uint32_t>(parts.at(0).as_integer().value()),
                          static_cast<std::uint32_t>(parts.at(1).as_integer().value())};
        return model.entities.contains(id) ? id : EntityId{};
    }};
}

StoredValues without_the_dead(const Model& model, StoredValues values) {
    for (StoredValue& value : values) {
        auto* target = std::get_if<EntityId>(&value);
        if (target != nullptr && !model.entities.contains(*target)) *target = {};
    }
    return values;
}

/// The server picks the items' ids, so the model learns those from it.
void copy_items(World& world, const Items& saved, EntityId id, FieldId field) {
    Model& model = world.model;
    std::vector<StoredValues> due;
    for (const auto& [item, values] : saved) due.push_back(without_the_dead(model, values));
    const Items held = read(world.testbed.server, id, field).items;
    if (!std::ranges::is_permutation(std::views::values(held), due)) {
        violate("saving", "left", describe(Content{{}, held}), "in field", field.index, "of", id);
    }
    for (const auto& [item, values] : Items(model.entities.at(id).written[field.index].items)) {
        model.edit(id, field.index, {item});
    }
    for (const auto& [item, values] : held) model.edit(id, field.index, {item, values});
}

void copy_metadata(Model& model, EntityId from, EntityId to) {
    for (const Meta kind : {Meta::plain, Meta::synced, Meta::stream_synced, Meta::local}) {
        const MetaValues saved = model.metadata.all(from, kind);
        for (const auto& [name, value] : model.metadata.all(to, kind)) {
            if (!saved.contains(name)) model.set_meta({to, kind, name}, std::nullopt);
        }
        for (const auto& [name, value] : saved) {
            model.set_meta({to, kind, name}, keeping(value, [&](EntityId id) {
                               return model.entities.contains(id);
                           }));
        }
    }
}

void copy(World& world, EntityId from, EntityId to) {
    Model& model = world.model;
    const Entity& original = model.entities.at(from);
    for (const FieldRule& rule : model.rules_of(original.class_id)) {
        // Between two ticks a child may or may not have caught up with its parent.
        const Content saved =
            rule.follows_parent(original.state)
                ? read(world.testbed.server, from, {original.class_id, rule.index})
                : original.written[rule.index];
        if (rule.is_collection) {
            copy_items(world, saved.items, to, {original.class_id, rule.index});
        } else {
            model.write(to, rule.index, {without_the_dead(model, saved.parts)});
            if (rule.is_position) model.note_jump(to);
        }
    }
    copy_metadata(model, from, to);
    model.move(to, model.entities.at(to).state.match, original.state.dimension);
    world.write_serial(to);
}

bool can_take(const World& world, const Entity& original, const Entity& target) {
    if (&target == &original || target.class_id != original.class_id || target.state.parent) {
        return false;
    }
    // Whether a view is recomputed before or after the position is written is not promised.
    const bool keeps_views = target.state.dimension == original.state.dimension ||
                             (!target.is_player && target.children.empty());
    // And the keys that a client asks for are its own to change.
    return keeps_views && !(target.is_player && world.plan.config.client_stream_synced_meta);
}

class Saving final : public Feature {
public:
    void act(World& world) override {
        if (!world.random.chance(0.08)) return;
        const EntityId from =
            world.any_entity([](const Entity& entity) { return !entity.is_bound; });
        if (!from) return;
        Server& server = world.testbed.server;
        const Entity& original = world.model.entities.at(from);
        const Data exported = export_entity(server, from, {.key_of = key_of}).value();
        const Data saved = Data::from_msgpack(exported.msgpack()).value();
        if (!entities_in(saved).empty()) violate("saving", "kept an id in", saved.to_string());
        EntityId to;
        if (original.is_player || original.group || world.random.chance(0.5)) {
            to = world.any_entity(
                [&](const Entity& other) { return can_take(world, original, other); });
            if (!to) return;
            require_success(import_entity(server, to, saved, import_options(world.model)));
            ++world.tally["imports over an entity"];
        } else {
            const MatchId match = world.any_match();
            to = spawn_imported(server, saved, match, import_options(world.model)).value();
            world.adopt(to, original.class_id, match);
            ++world.tally["imports as a new entity"];
        }
        copy(world, from, to);
    }
};

}  // namespace

std::unique_ptr<Feature> make_saving() { return std::make_unique<Saving>(); }

}  // namespace ambit::simulation
