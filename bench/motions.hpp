// Small workloads that each change one thing about the usual motion, to show how the stream's codes
// suit other data. Each has 200 movers before 16 observers.
#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <string_view>

#include "workload.hpp"

namespace ambit::bench {

enum class Gait : std::uint8_t {
    wandering,    ///< As in the scenarios: 1.5, 6 or 25 m/s, and a new rate of turn once a second.
    driving,      ///< It speeds up and brakes at up to 5 m/s², and steers smoothly.
    jumping,      ///< It also jumps at 5 m/s, and falls.
    jittering,    ///< Each tick adds noise of up to 5 cm and 2 degrees.
    stop_and_go,  ///< It stands still for half of the time.
};

struct Motion {
    std::string_view name;
    Gait gait = Gait::wandering;
    double speed_factor = 1;
    Form form{};
    /// The movers are among three times as many at rest, half of all are away at any time, and
    /// the observers arrive one by one. So no two clients have the same slots.
    bool shuffled = false;
};

inline constexpr std::array<Motion, 15> motions{{
    {"wandering"},
    {.name = "slow", .speed_factor = 0.1},
    {.name = "fast", .speed_factor = 10},
    {"driving", Gait::driving},
    {"jumping", Gait::jumping},
    {"jittering", Gait::jittering},
    {"stop-and-go", Gait::stop_and_go},
    {.name = "1mm", .form = {.steps_per_metre = 1000}},
    {.name = "10cm", .form = {.steps_per_metre = 10}},
    {.name = "60hz", .form = {.ticks_per_second = 60}},
    {.name = "128hz", .form = {.ticks_per_second = 128}},
    {.name = "16-bit-yaw", .form = {.angle_bits = 16}},
    {.name = "upright-quaternion", .form = {.tumbles = true}},
    {.name = "counting", .form = {.counts = true}},
    {.name = "shuffled", .shuffled = true},
}};

/// Null if there is none of that name.
const Motion* find_motion(std::string_view name);

std::unique_ptr<Workload> generate(const Motion& motion, std::uint64_t seed);

}  // namespace ambit::bench
