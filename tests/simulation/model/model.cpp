#include "simulation/model/model.hpp"

#include <algorithm>
#include <utility>

#include "simulation/model/quantise.hpp"
#include "simulation/model/view_rule.hpp"

namespace ambit::simulation {

Model::Model(Schema class_table, ServerConfig settings)
    : schema(std::move(class_table)), config(std::move(settings)) {
    for (const ClassInfo& info : schema.classes()) rules_.push_back(rules_for(info));
}

void Model::add(EntityId id, ClassId class_id, MatchId match) {
    Entity& entity = entities[id] = {.class_id = class_id};
    classes[id] = class_id;
    entity.state.match = match;
    for (const FieldRule& rule : rules_of(class_id)) {
        entity.written.push_back(initial_content(*rule.info));
        entity.state.fields.push_back(rule.initial);
    }
}

void Model::add_player(EntityId id) {
    add(id, schema.find_class(config.player_class).value(), {});
    Entity& player = entities.at(id);
    player.is_player = true;
    set_owner(id, id);
    if (const auto position = class_of(player).position) write(id, *position, single(config.spawn));
    views[id] = {};
}

void Model::remove(EntityId id) {
    entities.erase(id);
    views.erase(id);
    departed.push_back(id);
    past_states_[id][next_tick()] = std::nullopt;
    for (auto& [other_id, other] : entities) {
        other.state.exceptions.erase(id);
        if (other.state.owner == id) set_owner(other_id, {});
    }
}

void Model::overrule(Entity& entity, FieldIndex field) const {
    if (rules_of(entity.class_id)[field].client_owned && entity.state.owner) start_epoch(entity);
}

void Model::write(EntityId id, FieldIndex field, const Content& content) {
    Entity& entity = entities.at(id);
    entity.written[field] = content;
    entity.state.fields[field] = quantise(class_of(entity).fields[field], content);
    overrule(entity, field);
}

void Model::edit(EntityId id, FieldIndex field, const Edit& edit) {
    Entity& entity = entities.at(id);
    make_edit(entity.written[field].items, edit);
    make_edit(entity.state.fields[field].items,
              {edit.id, quantise(class_of(entity).fields[field], edit.values)});
    entity.used_ids[field].insert(edit.id);
    overrule(entity, field);
}

void Model::set_owner(EntityId id, EntityId player) {
    Entity& entity = entities.at(id);
    if (std::exchange(entity.state.owner, player) == player) return;
    entity.cool_at.clear();
    start_epoch(entity);
}

void Model::move(EntityId id, MatchId match, Dimension dimension) {
    Entity& moved = entities.at(id);
    if (moved.state.match == match && moved.state.dimension == dimension) return;
    moved.state.match = match;
    moved.state.dimension = dimension;
    for (const auto& [other_id, other] : entities) {
        const EntityId owner = other.state.owner;
        if (owner && !shares_space(entities.at(owner), other)) set_owner(other_id, {});
    }
    if (moved.is_player) views[id] = compute_view(*this, id);
}

void Model::end_tick() {
    const Tick tick = next_tick();
    for (auto& [player, player_view] : views) player_view = compute_view(*this, player);
    for (auto& [id, entity] : entities) {
        const Snapshot* before = snapshot_at(tick - 1, id);
        if (entity.state.owner || !entity.state.unechoed.empty()) {
            note_echoes(rules_of(entity.class_id), entity.state, before,
                        entity.epoch.first_tick == tick);
        }
        if (before == nullptr || *before != entity.state) past_states_[id][tick] = entity.state;
    }
    past_views_[tick] = views;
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

std::vector<const Content*> Model::contents_in_view(Tick tick, EntityId player, EntityId id,
                                                    FieldIndex field) const {
    std::vector<const Content*> contents;
    for (; saw(tick, player, id); --tick) {
        const Content& then = snapshot_at(tick, id)->fields[field];
        if (contents.empty() || *contents.back() != then) contents.push_back(&then);
    }
    return contents;
}

}  // namespace ambit::simulation
