// The `bodies` workload: 250 boxes that fall, tumble and collide in a pit, before 16 still
// observers.
#pragma once

#include <cstdint>
#include <memory>

#include "workload.hpp"

namespace ambit::bench {

std::unique_ptr<Workload> generate_bodies(std::uint64_t seed);

}  // namespace ambit::bench
