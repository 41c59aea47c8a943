// Vectors in double precision, and hitboxes by their definitions.
#pragma once

#include <array>

#include "ambit/schema.hpp"
#include "ambit/server_config.hpp"
#include "simulation/model/stored_value.hpp"

namespace ambit::simulation {

using Triple = std::array<double, 3>;

inline Triple triple(Vec3 v) { return {v.x, v.y, v.z}; }
Vec3 vec3(const Triple& v);
/// `from` + `step` * `times`.
Triple moved(Triple from, const Triple& step, double times);
double length(const Triple& v);

/// A rotation is a quaternion, or an angle about the up axis.
Triple turned(Triple v, const StoredValue& rotation, UpAxis up_axis);
StoredValue inverse(const StoredValue& rotation);

/// How far a point, in the entity's own frame, is from the hitbox's surface; negative inside.
double signed_distance(const Hitbox& hitbox, const Triple& point, UpAxis up_axis);

}  // namespace ambit::simulation
