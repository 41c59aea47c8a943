// The world as it ought to be, on every tick so far, kept in the plainest way.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <vector>

#include "ambit/schema.hpp"
#include "ambit/server_config.hpp"
#include "simulation/model/entity.hpp"
#include "simulation/model/field_rule.hpp"

namespace ambit::simulation {

/// Sorted.
using View = std::vector<EntityId>;

class Model {
public:
    Model(Schema class_table, ServerConfig settings);

    void add(EntityId id, ClassId class_id, MatchId match);
    void add_player(EntityId id);
    void remove(EntityId id);
    /// These two are the server's own writes.
    void write(EntityId id, FieldIndex field, const Content& content);
    void edit(EntityId id, FieldIndex field, const Edit& edit);
    void set_owner(EntityId id, EntityId player);
    void move(EntityId id, MatchId match, Dimension dimension);
    void start_epoch(Entity& entity) const { entity.epoch = {next_tick()}; }
    /// Recomputes every view, and files the present state under `next_tick`.
    void end_tick();

    Tick next_tick() const { return past_views_.size() + 1; }
    const ClassInfo& class_of(const Entity& entity) const { return schema.info(entity.class_id); }
    const std::vector<FieldRule>& rules_of(ClassId class_id) const {
        return rules_[class_id.index];
    }
    /// Null if the entity did not exist on that tick.
    const Snapshot* snapshot_at(Tick tick, EntityId id) const;
    bool saw(Tick tick, EntityId player, EntityId id) const;
    /// What the field has held since the entity last entered the player's view, up to `tick`.
    std::vector<const Content*> contents_in_view(Tick tick, EntityId player, EntityId id,
                                                 FieldIndex field) const;

    Schema schema;
    ServerConfig config;
    std::map<EntityId, Entity> entities;  ///< The living.
    std::vector<EntityId> departed;
    std::map<EntityId, ClassId> classes;  ///< Of both.
    std::map<EntityId, View> views;       ///< By player.
    std::set<MatchId> matches{MatchId{}};

private:
    void overrule(Entity& entity, FieldIndex field) const;

    std::vector<std::vector<FieldRule>> rules_;
    /// An entry holds until the next; an empty one is the entity's end.
    std::map<EntityId, std::map<Tick, std::optional<Snapshot>>> past_states_;
    std::map<Tick, std::map<EntityId, View>> past_views_;
};

}  // namespace ambit::simulation
