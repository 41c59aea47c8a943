// What the model knows of one entity.
#pragma once

#include <deque>
#include <map>
#include <optional>
#include <set>
#include <vector>

#include "ambit/spatial.hpp"
#include "ambit/virtual_entities.hpp"
#include "simulation/model/stored_value.hpp"

namespace ambit::simulation {

using FieldIndex = std::uint16_t;

/// All that decides what a client can learn of an entity.
struct Snapshot {
    MatchId match{};
    Dimension dimension = 0;
    EntityId owner{};
    bool owner_is_passer_by = false;  ///< Of a `nearest` entity: neither its driver nor pinned.
    EntityId parent{};
    Seat seat = on_foot;
    std::vector<Content> fields;  ///< Quantised.
    bool autonomous = false;
    std::set<FieldIndex> switched_on;
    std::map<EntityId, std::map<FieldIndex, bool>> exceptions;  ///< By player.
    /// What the owner was last sent of the fields that it writes and gets no echo of.
    std::map<FieldIndex, Content> unechoed;
    bool operator==(const Snapshot&) const = default;
};

/// What the owner has done since it last had to start again, and may yet arrive.
struct Epoch {
    Tick first_tick = 0;
    /// These two are by field, oldest first, and quantised.
    std::map<FieldIndex, std::deque<Content>> writes{};
    std::map<FieldIndex, std::deque<Edit>> edits{};
    /// While there is no owner: what each player has offered for each field, quantised.
    std::map<EntityId, std::map<FieldIndex, std::vector<Content>>> offers{};
};

struct MadeInput {
    StoredValues values;  ///< Quantised.
    Time view{};
    bool operator==(const MadeInput&) const = default;
};

struct Entity {
    ClassId class_id;
    bool is_player = false;
    bool is_bound = false;  ///< The server writes to it only through a `Binding`.
    bool always_relevant = false;
    std::optional<float> streaming_distance{};
    bool is_streamed = true;
    bool is_pinned = false, migration_disabled = false;
    bool is_contested = false;  ///< At the next pass its owner is no better than any other player.
    GroupId group{};
    Vec3 offset{};
    std::vector<EntityId> children{};
    /// The last ticks on which it changed match, and match or dimension; 0 for never.
    Tick changed_match_at = 0, changed_space_at = 0;
    /// The ticks on which it was put somewhere, and did not travel.
    std::set<Tick> jumps{};
    /// These three are a player's.
    std::map<Tick, MadeInput> inputs{};
    bool ownership_disabled = false;
    std::vector<Viewpoint> viewpoints{};
    Snapshot state{};
    std::vector<Content> written{};  ///< Not quantised.
    Epoch epoch{};
    /// When the present owner may next change each field.
    std::map<FieldIndex, Time> cool_at{};
    /// Every id that each collection has had.
    std::map<FieldIndex, std::set<ItemId>> used_ids{};
};

}  // namespace ambit::simulation
