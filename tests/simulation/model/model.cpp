#include "simulation/model/model.hpp"

#include <algorithm>

#include "simulation/model/quantise.hpp"
#include "simulation/model/view_rule.hpp"

namespace ambit::simulation {

void Model::add(EntityId id, ClassId class_id) {
    Entity& entity = entities[id] = {.class_id = class_id};
    for (const FieldInfo& field : class_of(entity).fields) {
        entity.written.push_back(initial_value(field));
        entity.state.fields.push_back(quantise(field, entity.written.back()));
    }
}

void Model::add_player(EntityId id) {
    add(id, schema.find_class(config.player_class).value());
    Entity& player = entities.at(id);
    player.is_player = true;
    player.state.owner = id;
    if (const auto position = class_of(player).position) write(id, *position, config.spawn);
    views[id] = {};
}

void Model::remove(EntityId id) {
    entities.erase(id);
    views.erase(id);
    past_states_[id][past_views_.size() + 1] = std::nullopt;
    for (const auto& [other_id, other] : entities) {
        if (other.state.owner == id) set_owner(other_id, {});
    }
}

void Model::write(EntityId id, std::uint16_t field, const StoredValue& value) {
    Entity& entity = entities.at(id);
    const FieldInfo& info = class_of(entity).fields[field];
    entity.written[field] = value;
    entity.state.fields[field] = quantise(info, value);
    if (info.options.authority == Authority::client_owned) entity.proposals.clear();
}

void Model::set_owner(EntityId id, EntityId player) {
    Entity& entity = entities.at(id);
    if (std::exchange(entity.state.owner, player) != player) entity.proposals.clear();
}

void Model::set_dimension(EntityId id, Dimension dimension) {
    entities.at(id).state.dimension = dimension;
    for (const auto& [other_id, other] : entities) {
        const EntityId owner = other.state.owner;
        if (owner && !shares_dimension(entities.at(owner), other)) set_owner(other_id, {});
    }
    if (entities.at(id).is_player) views[id] = compute_view(*this, id);
}

void Model::end_tick(Tick tick) {
    for (auto& [player, player_view] : views) player_view = compute_view(*this, player);
    past_views_[tick] = views;
    for (const auto& [id, entity] : entities) {
        auto& past = past_states_[id];
        if (past.empty() || past.rbegin()->second != entity.state) past[tick] = entity.state;
    }
}

const Snapshot* Model::snapshot_at(Tick tick, EntityId id) const {
    const auto past = past_states_.find(id);
    if (past == past_states_.end() || tick > past_views_.size()) return nullptr;
    const auto after = past->second.upper_bound(tick);
    if (after == past->second.begin()) return nullptr;
    const std::optional<Snapshot>& snapshot = std::prev(after)->second;
    return snapshot ? &*snapshot : nullptr;
}

bool Model::saw(Tick tick, EntityId player, EntityId id) const {
    const auto then = past_views_.find(tick);
    if (then == past_views_.end()) return false;
    const auto player_view = then->second.find(player);
    return player_view != then->second.end() && std::ranges::binary_search(player_view->second, id);
}

}  // namespace ambit::simulation
