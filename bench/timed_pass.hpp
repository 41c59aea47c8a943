// The second pass: a fresh server alone, fed with what the clients sent in the first.
#pragma once

#include <cstdint>
#include <vector>

#include "checked_pass.hpp"
#include "workload.hpp"

namespace ambit::bench {

struct TimedPass {
    /// After the warm-up: CPU time on one thread, wall time on more.
    std::vector<double> tick_ms;
    /// The part of each that took in the clients' bytes.
    std::vector<double> receive_ms;
    std::uint64_t allocations = 0;  ///< In those ticks.
    /// The most that the server held at the end of any tick, joining and warm-up included.
    std::size_t server_bytes_max = 0;
    std::size_t server_bytes_at_end = 0;
    /// Ticks whose output was not that of the first pass.
    std::uint64_t differing_ticks = 0;

    /// Pools the ticks of another pass over the same recording.
    void add(const TimedPass& other);
};

TimedPass run_timed_pass(Workload& workload, const Recording& recording, std::uint32_t threads);

}  // namespace ambit::bench
