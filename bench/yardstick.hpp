// A ruler for timing: the same kind of workload, replicated by code hard-wired to its one class,
// with no decoder, loss handling or API. Times drift with the machine; ratios to this one hold.
#pragma once

#include "scenario.hpp"

namespace ambit::bench {

/// The sum of the median CPU times of its three phases: apply, interest and encode.
double yardstick_tick_ms(const Scenario& scenario);

}  // namespace ambit::bench
