// Threads, in the shape that a server takes them.
#pragma once

#include <cstdint>

#include "ambit/server.hpp"

namespace ambit {

inline constexpr std::uint32_t threads_max = 256;

/// oneTBB's threads, for a game that has none to lend. The count takes in the calling thread, and
/// no more are started than there are cores. Fails with `bad_config` outside 1 to `threads_max`,
/// and above 1 in a build without `AMBIT_THREADS`. It is in `ambit::ambit`, and not in the core.
Result<Executor> start_threads(std::uint32_t threads);

}  // namespace ambit
