// Finds entities by where they are. The world must be settled, and the grid up to date with it.
#pragma once

#include <cstdint>
#include <vector>

#include "ambit/spatial.hpp"
#include "interest/grid.hpp"

namespace ambit::interest {

/// These two find only entities that have a position. The first is by index.
std::vector<EntityIndex> find_in_range(const world::World& world, const Grid& grid,
                                       world::Point centre, std::uint32_t range,
                                       const Scope& scope);
std::vector<EntityIndex> find_closest(const world::World& world, const Grid& grid,
                                      world::Point centre, std::uint32_t range, std::size_t limit,
                                      const Scope& scope);
/// By index.
std::vector<EntityIndex> find_in_dimension(const world::World& world, const Scope& scope);

}  // namespace ambit::interest
