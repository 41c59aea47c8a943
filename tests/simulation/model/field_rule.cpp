#include "simulation/model/field_rule.hpp"

#include "simulation/model/quantise.hpp"

namespace ambit::simulation {
namespace {

constexpr std::uint32_t short_text_bytes_max = 64;
constexpr std::uint32_t class_short_text_bytes_max = 256;

std::map<FieldIndex, bool> owners_exceptions(const Snapshot& state) {
    const auto found = state.exceptions.find(state.owner);
    return found == state.exceptions.end() ? std::map<FieldIndex, bool>{} : found->second;
}

bool is_switched_on(FieldIndex field, EntityId player, const Snapshot& state) {
    const auto own = state.exceptions.find(player);
    if (own != state.exceptions.end() && own->second.contains(field)) return own->second.at(field);
    return state.switched_on.contains(field);
}

}  // namespace

bool FieldRule::is_meant_for(EntityId player, const Snapshot& state) const {
    // The server moves a child, so its position is no echo to its owner.
    const bool is_carried = client_owned && follows_parent(state);
    switch (condition) {
        case Condition::owner_only: return player == state.owner && !state.owner_is_passer_by;
        case Condition::skip_owner: return player != state.owner || is_carried;
        case Condition::simulated_only:
            return player != state.owner || !state.autonomous || is_carried;
        case Condition::autonomous_only: return player == state.owner && state.autonomous;
        case Condition::custom: return is_switched_on(index, player, state);
        case Condition::never: return false;
        default: return true;
    }
}

bool FieldRule::is_own_write_of(EntityId player, const Snapshot& state) const {
    const bool skips = condition == Condition::skip_owner ||
                       (condition == Condition::simulated_only && state.autonomous);
    return client_owned && skips && player && player == state.owner && !follows_parent(state);
}

const Content& FieldRule::content_for(EntityId player, const Snapshot& state) const {
    if (is_meant_for(player, state)) return state.fields[index];
    if (!is_own_write_of(player, state)) return initial;
    return is_large ? state.fields[index] : state.unechoed.at(index);
}

std::vector<FieldRule> rules_for(const ClassInfo& info) {
    std::vector<FieldRule> rules;
    std::uint32_t short_text_bytes = 0;
    for (const FieldInfo& field : info.fields) {
        const bool is_collection = field.type == FieldType::collection;
        const bool is_large = is_collection || field.max_length > short_text_bytes_max ||
                              short_text_bytes + field.max_length > class_short_text_bytes_max;
        if (!is_large) short_text_bytes += field.max_length;
        const bool client_owned = field.options.authority == Authority::client_owned;
        Condition condition = field.options.condition;
        if (client_owned && condition == Condition::initial_only) condition = Condition::none;
        const auto index = static_cast<FieldIndex>(rules.size());
        const bool takes_offers = info.takes_ownerless_writes() && client_owned &&
                                  (index == info.position || index == info.rotation);
        rules.push_back({&field, index, condition, client_owned, is_collection, is_large,
                         index == info.position, takes_offers,
                         quantise(field, initial_content(field))});
    }
    return rules;
}

void note_echoes(const std::vector<FieldRule>& rules, Snapshot& state, const Snapshot* before,
                 bool new_epoch) {
    for (const FieldRule& rule : rules) {
        if (rule.is_large || !rule.is_own_write_of(state.owner, state)) {
            state.unechoed.erase(rule.index);
        } else if (new_epoch || before == nullptr ||
                   owners_exceptions(*before) != owners_exceptions(state)) {
            state.unechoed[rule.index] = state.fields[rule.index];
        } else {
            state.unechoed.try_emplace(rule.index, before->fields[rule.index]);
        }
    }
}

}  // namespace ambit::simulation
