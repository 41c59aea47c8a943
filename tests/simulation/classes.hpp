// The classes of one run: a fixed cast, whose fields the seed fills out.
#pragma once

#include <cstdint>

#include "ambit/schema.hpp"
#include "support/random.hpp"

namespace ambit::simulation {

/// Positions are legal this far along every axis; play stays within `Plan::half_side`.
inline constexpr float coordinate_max = 60'000;
inline constexpr float owner_speed_max = 40;
inline constexpr std::uint32_t newest_layout = 3;
inline constexpr std::size_t condition_count = 8;

/// - "walker", "prop": the server's own, with no conditions. A prop has every type of field.
/// - "player", "vehicle", "notice": owned, with any conditions and cooldowns.
/// - "car", "stray": the same, and they migrate. Only a car takes ownerless writes.
/// - "zone": virtual.
/// - "vault": every condition on every kind of storage.
/// - "marker0" to "marker7": a position with each condition.
/// - "ped": for a `Binding`.
///
/// The last field of each is "serial", which tells a client that speaks bunches what it is.
/// `with_inputs` gives the player an input and predicted fields, and most classes a hitbox.
Schema draw_schema(test::Random& random, bool with_inputs);

/// The classes as an earlier release had them.
Schema at_layout(const Schema& schema, std::uint32_t version);

}  // namespace ambit::simulation
