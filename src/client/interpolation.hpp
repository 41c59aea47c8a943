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

/// The value of a real-valued field at that moment.
Value interpolate(const store::FieldLayout& field, const Track& track, const Moment& moment);

}  // namespace ambit::client
