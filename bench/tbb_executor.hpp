// oneTBB's threads, in the shape that the server takes them.
#pragma once

#include <cstdint>

#include "ambit/server.hpp"

namespace ambit::bench {

/// `threads` counts the calling thread. The others are started before this returns.
Executor make_tbb_executor(std::uint32_t threads);

}  // namespace ambit::bench
