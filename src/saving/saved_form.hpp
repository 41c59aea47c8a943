// What export and import share of the saved form.
#pragma once

#include <array>
#include <string_view>
#include <utility>

#include "ambit/server.hpp"
#include "wire/text.hpp"

namespace ambit::saving {

/// As deep as `Data::from_msgpack` reads.
inline constexpr std::size_t saved_depth_max = 64;

inline constexpr auto meta_kinds = std::to_array<std::pair<std::string_view, Meta>>({
    {"plain", Meta::plain},
    {"synced", Meta::synced},
    {"streamSynced", Meta::stream_synced},
    {"local", Meta::local},
});

/// The only key of an object that stands for a reference. A game's own object whose only key is
/// this, with any number of `$`, is saved with one `$` more.
inline constexpr std::string_view reference_key = "$entity";

inline bool looks_like_reference(const Data::Members& members) {
    if (members.size() != 1) return false;
    const std::string_view key = members.front().first;
    return key.ends_with(reference_key) &&
           key.find_first_not_of('$') == key.size() - reference_key.size() + 1;
}

/// False for nearly all values, which can then be copied as they are.
inline bool mentions_reference_key(const Data& value) {
    return wire::text_of(value.msgpack()).find(reference_key) != std::string_view::npos;
}

inline bool is_player(const Server& server, EntityId entity) {
    return server.net_owner(entity).value() == entity;
}

}  // namespace ambit::saving
