// What the checks of one pass found.
#pragma once

#include <cstdint>
#include <string>
#include <utility>

#include "ambit/types.hpp"

namespace ambit::bench {

struct Findings {
    std::uint64_t entities_checked = 0;
    /// Both are among `entities_checked`.
    std::uint64_t vehicles_checked = 0, virtuals_checked = 0;
    std::uint64_t mismatches = 0;
    Tick staleness_max = 0;
    std::string first_mismatch;

    void mismatch(std::string description) {
        if (mismatches++ == 0) first_mismatch = std::move(description);
    }
};

}  // namespace ambit::bench
