// Counts updates from the workload alone, so that the server has no say in its own score.
#pragma once

#include <cstdint>
#include <span>

#include "workload.hpp"

namespace ambit::bench {

/// Pairs of an observer and a body in one tick.
struct PairCounts {
    std::uint64_t visible = 0;
    std::uint64_t updates = 0;  ///< The body changed, or the observer did not see it before.
};

PairCounts count_pairs(const WorkloadShape& shape, std::span<const Body> before,
                       std::span<const Body> after);

}  // namespace ambit::bench
