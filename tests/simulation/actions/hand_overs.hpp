// Changes of owner, which the veto hook makes too.
#pragma once

#include "simulation/world.hpp"

namespace ambit::simulation {

/// Whether that would be legal, and a change. A null `player` is nobody.
bool can_hand_over(const World& world, EntityId id, EntityId player);

}  // namespace ambit::simulation
