// The cases, by subject, and the checks that several share.
#pragma once

#include <algorithm>
#include <cmath>
#include <span>

#include "rig.hpp"

namespace ambit::width {

/// The small size, the usual one, and ten times that: of things in a room, or of players in a town.
using Sizes = std::array<std::size_t, 3>;
inline constexpr Sizes room_sizes{100, 1000, 10'000}, town_sizes{10, 100, 1000};

struct Case {
    const char* name;
    void (*run)(Rig& rig);
    const char* unit;
    /// How many clients handle each unit; 0 if it is none of their business.
    std::size_t audience = room_players;
    Sizes sizes = room_sizes;
    Dialect dialect = Dialect::stream;
    const char* player_class = "player";
};

std::vector<Case> entity_cases();
std::vector<Case> data_cases();
std::vector<Case> message_cases();
std::vector<Case> player_cases();
std::vector<Case> spatial_cases();
std::vector<Case> gateway_cases();

/// What moves rises by 10 cm in each round.
inline Vec3 lifted(Vec3 spot, std::int64_t round) {
    return {spot.x, spot.y, static_cast<float>(round) / 10};
}

/// To the positions' precision.
inline bool is_at(const Result<Vec3>& found, Vec3 spot) {
    return found && std::hypot(found->x - spot.x, found->y - spot.y, found->z - spot.z) < 0.01F;
}

inline bool every_index(std::size_t count, absl::FunctionRef<bool(std::size_t)> holds) {
    for (std::size_t i = 0; i < count; ++i) {
        if (!holds(i)) return false;
    }
    return true;
}

/// Whether that is so for each index, on each client.
inline bool everywhere(const Rig& rig, std::size_t count,
                       absl::FunctionRef<bool(const Client&, std::size_t)> holds) {
    return rig.every_client([&](const Client& client) {
        return every_index(count, [&](std::size_t i) { return holds(client, i); });
    });
}

/// Moves each thing of a room to its spot in that round.
inline void lift(Rig& rig, std::span<const EntityId> props, std::int64_t round) {
    for (std::size_t i = 0; i < props.size(); ++i)
        rig.server.set(props[i], rig.fields.prop, lifted(Rig::room_spot(i), round)).check();
}

inline void lift_town(Rig& rig, std::span<const EntityId> props) {
    for (std::size_t i = 0; i < props.size(); ++i) {
        const Vec3 spot = lifted(Rig::town_spot(i, block_props), rig.round);
        rig.server.set(props[i], rig.fields.prop, spot).check();
    }
}

inline std::vector<ItemId> fill_chest(Rig& rig, EntityId chest, std::size_t count) {
    std::vector<ItemId> items(count);
    for (ItemId& item : items) item = *rig.server.add_item(chest, rig.fields.items, rig.round);
    return items;
}

/// A room's cars, which are pinned to its players in turn.
inline std::vector<EntityId> hand_out_cars(Rig& rig) {
    std::vector<EntityId> cars = rig.spawn(rig.fields.car, rig.size);
    for (std::size_t i = 0; i < cars.size(); ++i)
        rig.server.set_net_owner(cars[i], rig.player(i), true).check();
    return cars;
}

}  // namespace ambit::width
