// Recorded motion as a workload, watched by 16 still observers that see all of it.
#pragma once

#include <filesystem>

#include "ambit/result.hpp"
#include "workload.hpp"

namespace ambit::bench {

/// A trace of under 210 ticks gives only its first two sevenths to the warm-up, and holds its first
/// frame for the rest of it. Fails with `bad_config` if the file is not a trace, or is too long,
/// too wide or too crowded for one observer.
Result<WorkloadFactory> load_trace_workload(const std::filesystem::path& path);

}  // namespace ambit::bench
