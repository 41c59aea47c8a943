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

/// What to `blend`. The two rows are one while the entity holds still.
struct Stretch {
    const Word* from;
    const Word* to;
    double amount;
};

Stretch stretch_at(const Track& track, const Moment& moment);

}  // namespace ambit::client
