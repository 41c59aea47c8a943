// One seeded run: a storm of actions and network faults, checked on every tick, and then a calm in
// which every replica must reach its view and the stream must go quiet.
#pragma once

#include <cstdint>
#include <functional>
#include <string>

#include "simulation/world.hpp"

namespace ambit::simulation {

/// Ways to make the real system go wrong behind the model's back.
struct Sabotage {
    /// The model hears of this one.
    std::function<void(Plan&)> alter_plan{};
    std::function<void(ServerConfig&)> alter_config{};
    std::function<void(World&)> before_tick{};
    std::function<void(World&)> after_tick{};
};

struct Outcome {
    std::string violation;  ///< Empty if all went well; else it starts with the rule's name.
    Tally tally;
    /// In a twin run: what the watched client was sent on each tick of the storm.
    std::vector<std::vector<test::Packet>> watched_frames;
};

/// Whether the server simulates the players of this seed, and not their clients.
constexpr bool has_inputs(std::uint64_t seed) { return seed % 3 == 2; }

Outcome simulate(std::uint64_t seed, const Sabotage& sabotage = {}, std::optional<Twin> twin = {});

}  // namespace ambit::simulation
