#pragma once

#include <cstdint>

namespace ambit::net {

/// Names one listener's connection from `opened` until `closed`, after which it is reused. Small
/// and dense.
using PeerId = std::uint32_t;

}  // namespace ambit::net
