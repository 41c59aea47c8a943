// Real values between two ticks. Drawing and rewinding must agree on them.
#pragma once

#include "store/layout.hpp"

namespace ambit::store {

/// Whether an entity was put somewhere between the two, and did not travel.
inline bool is_jump(const Standing& before, const Standing& after) {
    return after.teleports != before.teleports || after.dimension != before.dimension ||
           after.match != before.match;
}

/// A real-valued field between its values in two rows. An amount above 1 extrapolates.
Value blend(const FieldLayout& field, const Word* from, const Word* to, double amount);

/// The same for a field whose values are known to be `Vec3`s, `Quat`s or `float`s.
template <class T>
T blend_as(const FieldLayout& field, const Word* from, const Word* to, double amount);
template <>
Vec3 blend_as(const FieldLayout& field, const Word* from, const Word* to, double amount);
template <>
Quat blend_as(const FieldLayout& field, const Word* from, const Word* to, double amount);
template <>
float blend_as(const FieldLayout& field, const Word* from, const Word* to, double amount);

}  // namespace ambit::store
