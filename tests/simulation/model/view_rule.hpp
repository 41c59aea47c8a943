// Who sees what, by trying every entity in exact integer arithmetic.
#pragma once

#include "simulation/model/model.hpp"

namespace ambit::simulation {

/// The same match, and the same dimension or the global one.
bool shares_space(const Entity& player, const Entity& entity);

/// The player's next view. Its present one, in `model.views`, decides what the margin keeps.
View compute_view(const Model& model, EntityId player);

}  // namespace ambit::simulation
