// Who sees what and who simulates what, by trying every entity in exact integer arithmetic.
#pragma once

#include "simulation/model/model.hpp"

namespace ambit::simulation {

/// In thousandths.
struct GroundPoint {
    std::int64_t across = 0, along = 0;
};

GroundPoint ground_point(const Model& model, Vec3 place);
/// Where its root is; nothing for an entity with no position.
std::optional<GroundPoint> ground_point(const Model& model, EntityId id);
std::int64_t squared_distance(GroundPoint one, GroundPoint other);
bool is_within(std::int64_t squared, float range, float margin = 0);

/// The same match, and the same dimension or the global one.
bool shares_space(const Entity& player, const Entity& entity);

/// The next view of each of these players. Its present one, in `model.views`, decides what the
/// margin keeps.
void recompute_views(Model& model, const std::vector<EntityId>& players);

/// Whom a migration pass gives a `nearest` entity to.
EntityId due_owner(const Model& model, EntityId id);

}  // namespace ambit::simulation
