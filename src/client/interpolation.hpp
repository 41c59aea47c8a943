#pragma once

#include "client/track.hpp"

namespace ambit::client {

/// The moment to draw, in ticks.
struct Moment {
    double tick = 0;
    /// The entity is known to have had its newest value until this tick.
    Tick current_until = 0;
    double extrapolation_max = 0;
};

/// A real-valued field between its values in two rows. An amount above 1 extrapolates.
Value blend(const store::FieldLayout& field, const Word* from, const Word* to, double amount);

/// The value of a real-valued field at that moment.
Value interpolate(const store::FieldLayout& field, const Track& track, const Moment& moment);

}  // namespace ambit::client
