// The reliable messages about what a client knows without streaming it.
//
//   meta_entry   kind; the entity, or null; its class; the key; the value, or none; whether silent
//   group        its id; unless it has been destroyed, its cap and its radius
//   new_match    the entities that have come along; the others' synced keys no longer hold
//   match_told   nothing: nor do those of theirs that have not been sent again since
//   forget       a tick; then remembered virtual entities that are gone
#pragma once

#include <bit>
#include <optional>
#include <string>
#include <vector>

#include "ambit/messages.hpp"
#include "ambit/virtual_entities.hpp"
#include "protocol/body.hpp"

namespace ambit::protocol {

/// The value of one synced or local key.
struct MetaEntry {
    Meta kind = Meta::synced;
    EntityId entity;
    /// By the server's number.
    std::uint16_t class_number = 0;
    std::string key;
    std::optional<Data> value;
    /// It goes with its entity, which is no change to tell the game of.
    bool silent = false;
};

inline std::string body_of(const MetaEntry& entry) {
    std::string bytes;
    BodyWriter out(bytes);
    out.number(entry.kind == Meta::local ? 1 : 0).entity(entry.entity).number(entry.class_number);
    out.text(entry.key).data(entry.value ? &*entry.value : nullptr).number(entry.silent ? 1 : 0);
    return bytes;
}

inline MetaEntry get_meta_entry(BodyReader& in, std::size_t class_count) {
    return {in.number_up_to(1) == 1 ? Meta::local : Meta::synced,
            in.entity(),
            static_cast<std::uint16_t>(in.number_up_to(class_count - 1)),
            std::string(in.text()),
            in.data(),
            in.number_up_to(1) == 1};
}

struct GroupEntry {
    GroupId id;
    std::optional<Group> settings;
};

inline std::string body_of(const GroupEntry& entry) {
    std::string bytes;
    BodyWriter out(bytes);
    out.number(entry.id.number);
    if (entry.settings) {
        out.number(entry.settings->max_entities_in_stream);
        out.number(std::bit_cast<std::uint32_t>(entry.settings->max_streaming_distance));
    }
    return bytes;
}

inline GroupEntry get_group_entry(BodyReader& in) {
    const GroupId id{in.number_up_to(word_max)};
    if (!in.more()) return {id, std::nullopt};
    return {id, Group{in.number_up_to(word_max), std::bit_cast<float>(in.number_up_to(word_max))}};
}

struct Forgetting {
    /// Those last known to have been streamed before this tick go too.
    Tick before = 0;
    std::vector<EntityId> entities;
};

inline std::string body_of(const Forgetting& forgetting) {
    std::string bytes;
    BodyWriter out(bytes);
    out.number(forgetting.before);
    for (const EntityId entity : forgetting.entities) out.entity(entity);
    return bytes;
}

/// All that are left in the message.
inline std::vector<EntityId> get_entities(BodyReader& in) {
    std::vector<EntityId> entities;
    while (in.more()) entities.push_back(in.entity());
    return entities;
}

inline Forgetting get_forgetting(BodyReader& in) { return {in.number(), get_entities(in)}; }

}  // namespace ambit::protocol
