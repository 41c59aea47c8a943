// The named scenes, and the generated motion that fills them.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string_view>

#include "workload.hpp"

namespace ambit::bench {

struct Scenario {
    std::string_view name;
    std::uint32_t players = 0;
    std::uint32_t others = 0;
    std::uint32_t side_m = 0;
    Variant variant = Variant::plain;
    std::uint32_t vehicles = 0;
    std::uint32_t virtuals = 0;
    Limits limits{};
    /// The scenario that the yardstick runs beside it, if not the same.
    std::string_view ruler{};
};

inline constexpr std::array<Scenario, 9> scenarios{{
    {"arena", 64, 1'000, 200},
    {"crowd", 500, 0, 200},
    {"city", 1'000, 20'000, 6'000},
    {"continent", 10'000, 200'000, 19'000},
    {"inventory", 500, 2'000, 2'400, Variant::inventory},
    {"shadow", 1'000, 20'000, 6'000, Variant::shadow},
    {"traffic", 1'000, 20'000, 6'000, Variant::traffic, 5'000, 50'000},
    {"million", 1'000, 20'000, 6'000, Variant::distant, 0, 1'000'000},
    {"hotspot",
     2'000,
     0,
     200,
     Variant::plain,
     0,
     0,
     {.cap = 256, .bytes_per_second = 6'000},
     "crowd"},
}};

/// Null if there is none of that name.
const Scenario* find_scenario(std::string_view name);

/// The same density, with `divisor` times less of everything and of the area.
Scenario shrunk(Scenario scenario, std::uint32_t divisor);

/// Players and a quarter of the others wander the square, and bounce off its sides.
std::unique_ptr<Workload> generate(const Scenario& scenario, std::uint64_t seed);

}  // namespace ambit::bench
