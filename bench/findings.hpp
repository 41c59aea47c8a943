// What the checks of one pass found.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <utility>

#include "ambit/types.hpp"

namespace ambit::bench {

/// An update is delivered if the replica has it, rightly, in the tick in which it was made.
struct Updates {
    std::uint64_t made = 0, delivered = 0;
};

struct Findings {
    std::uint64_t entities_checked = 0;
    /// Both are among `entities_checked`.
    std::uint64_t vehicles_checked = 0, virtuals_checked = 0;
    std::uint64_t mismatches = 0;
    Tick staleness_max = 0;
    /// Of the checked clients after the warm-up: their ticks, and the entities in their views.
    std::uint64_t client_ticks = 0, visible = 0;
    /// In the nearest, the middle and the farthest third of each of those views.
    std::array<Updates, 3> updates{};
    std::string first_mismatch;

    void mismatch(std::string description) {
        if (mismatches++ == 0) first_mismatch = std::move(description);
    }
};

}  // namespace ambit::bench
