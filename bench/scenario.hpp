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
};

inline constexpr std::array<Scenario, 8> scenarios{{
    {"arena", 64, 1'000, 200},
    {"crowd", 500, 0, 200},
    {"city", 1'000, 20'000, 6'000},
    {"continent", 10'000, 200'000, 19'000},
    {"inventory", 500, 2'000, 2'400, Variant::inventory},
    {"shadow", 1'000, 20'000, 6'000, Variant::shadow},
    {"traffic", 1'000, 20'000, 6'000, Variant::traffic, 5'000, 50'000},
    {"million", 1'000, 20'000, 6'000, Variant::distant, 0, 1'000'000},
}};

/// Null if there is none of that name.
const Scenario* find_scenario(std::string_view name);

/// The same density, with `divisor` times less of everything and of the area.
Scenario shrunk(Scenario scenario, std::uint32_t divisor);

/// Players and a quarter of the others wander the square, and bounce off its sides.
std::unique_ptr<Workload> generate(const Scenario& scenario, std::uint64_t seed);

}  // namespace ambit::bench
