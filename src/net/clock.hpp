#pragma once

#include <chrono>

#include "ambit/types.hpp"

namespace ambit::net {

inline constexpr Time never = Time::max();

/// Steady. It is alone in its source file, so that a test can link a clock of its own.
Time now();

}  // namespace ambit::net
