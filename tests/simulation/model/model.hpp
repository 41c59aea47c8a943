// The world as it ought to be, on every tick so far, kept in the plainest way.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <vector>

#include "ambit/schema.hpp"
#include "ambit/server_config.hpp"
#include "simulation/model/stored_value.hpp"

namespace ambit::simulation {

/// All that a client can learn of an entity.
struct Snapshot {
    Dimension dimension = 0;
    EntityId owner{};
    std::vector<StoredValue> fields;  ///< Quantised.
    bool operator==(const Snapshot&) const = default;
};

struct Entity {
    ClassId class_id;
    bool is_player = false;
    bool always_relevant = false;
    std::optional<float> streaming_distance{};
    Snapshot state{};
    std::vector<StoredValue> written{};  ///< Not quantised.
    /// By field, oldest first: what the owner has written in this epoch, and may yet arrive.
    std::map<std::uint16_t, std::deque<StoredValue>> proposals{};
};

/// Sorted.
using View = std::vector<EntityId>;

class Model {
public:
    Model(Schema class_table, ServerConfig settings)
        : schema(std::move(class_table)), config(std::move(settings)) {}

    void add(EntityId id, ClassId class_id);
    void add_player(EntityId id);
    void remove(EntityId id);
    void write(EntityId id, std::uint16_t field, const StoredValue& value);
    void set_owner(EntityId id, EntityId player);
    void set_dimension(EntityId id, Dimension dimension);
    /// Recomputes every view, and files the present state under `tick`.
    void end_tick(Tick tick);

    const ClassInfo& class_of(const Entity& entity) const { return schema.info(entity.class_id); }
    /// Null if the entity did not exist on that tick.
    const Snapshot* snapshot_at(Tick tick, EntityId id) const;
    bool saw(Tick tick, EntityId player, EntityId id) const;

    Schema schema;
    ServerConfig config;
    std::map<EntityId, Entity> entities;  ///< The living.
    std::map<EntityId, View> views;       ///< By player.

private:
    /// An entry holds until the next; an empty one is the entity's end.
    std::map<EntityId, std::map<Tick, std::optional<Snapshot>>> past_states_;
    std::map<Tick, std::map<EntityId, View>> past_views_;
};

}  // namespace ambit::simulation
