// All that a seed decides before the first tick: the classes, the settings and the size of the run.
#pragma once

#include <cstdint>

#include "ambit/schema.hpp"
#include "ambit/server_config.hpp"
#include "support/random.hpp"

namespace ambit::simulation {

/// Positions are legal this far along every axis; play stays within `Plan::half_side`.
inline constexpr float coordinate_max = 60'000;
inline constexpr float owner_speed_max = 40;

struct Plan {
    Schema schema;
    Schema newer_schema;  ///< The same classes in another order, among others.
    ServerConfig config;
    float half_side = 0;
    std::size_t clients = 0;
    std::size_t entities = 0;
    Tick stormy_ticks = 0;
};

Plan draw_plan(test::Random& random);

}  // namespace ambit::simulation
