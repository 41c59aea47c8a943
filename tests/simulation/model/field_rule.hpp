// Which clients get a field, and what the others read.
#pragma once

#include <vector>

#include "ambit/schema.hpp"
#include "simulation/model/entity.hpp"

namespace ambit::simulation {

struct FieldRule {
    const FieldInfo* info = nullptr;
    FieldIndex index = 0;
    Condition condition = Condition::none;
    bool client_owned = false;
    bool is_collection = false;
    bool is_large = false;
    bool is_position = false;
    bool takes_offers = false;  ///< Any client may write it while the entity has no owner.
    Content initial;            ///< Quantised.

    /// By the condition alone.
    bool is_meant_for(EntityId player, const Snapshot& state) const;
    /// The player owns the entity and writes this field, which its condition would skip.
    bool is_own_write_of(EntityId player, const Snapshot& state) const;
    bool is_sent_to(EntityId player, const Snapshot& state) const {
        return is_meant_for(player, state) || is_own_write_of(player, state);
    }
    /// The server alone writes it, whatever its authority.
    bool follows_parent(const Snapshot& state) const { return is_position && state.parent; }
    /// What a client that streams the entity should hold. An initial-only field may be older.
    const Content& content_for(EntityId player, const Snapshot& state) const;
};

std::vector<FieldRule> rules_for(const ClassInfo& info);

/// Updates `state.unechoed` as a tick ends. `before` is the state as the last one ended, if any.
void note_echoes(const std::vector<FieldRule>& rules, Snapshot& state, const Snapshot* before,
                 bool new_epoch);

}  // namespace ambit::simulation
