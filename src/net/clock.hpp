#pragma once

#include <chrono>

#include "ambit/types.hpp"

namespace ambit::net {

inline constexpr Time never = Time::max();

inline Time now() {
    return std::chrono::duration_cast<Time>(std::chrono::steady_clock::now().time_since_epoch());
}

}  // namespace ambit::net
