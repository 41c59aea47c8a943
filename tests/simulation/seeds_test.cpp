// AMBIT_SEED=N runs that seed alone. AMBIT_SEEDS=M runs M seeds, from AMBIT_SEED or from 1.
#include <gtest/gtest.h>

#include <cstdlib>

#include "simulation/simulation.hpp"

namespace ambit::simulation {
namespace {

constexpr std::uint64_t usual_seed_count = 12;

std::optional<std::uint64_t> setting(const char* name) {
    const char* text = std::getenv(name);
    if (text == nullptr) return std::nullopt;
    return std::stoull(text);
}

auto chosen_seeds() {
    const auto seed = setting("AMBIT_SEED");
    const std::uint64_t count = setting("AMBIT_SEEDS").value_or(seed ? 1 : usual_seed_count);
    return testing::Range(seed.value_or(1), seed.value_or(1) + count);
}

class Seed : public testing::TestWithParam<std::uint64_t> {};

TEST_P(Seed, KeepsEveryInvariantAndSettles) {
    Outcome outcome = simulate(GetParam());
    ASSERT_EQ(outcome.violation, "") << "Run it again with AMBIT_SEED=" << GetParam();
    EXPECT_GT(outcome.tally["entities checked"], 10'000U);
}

INSTANTIATE_TEST_SUITE_P(Simulation, Seed, chosen_seeds(), testing::PrintToStringParamName());

TEST(Simulation, ASeedRepeatsExactly) { EXPECT_EQ(simulate(4).tally, simulate(4).tally); }

TEST(Simulation, TheUsualSeedsMeetEverySituation) {
    std::vector<std::string_view> unmet{"blackouts",
                                        "cheats refused",
                                        "corrections",
                                        "entities changing dimension",
                                        "frames of several datagrams",
                                        "hand-overs",
                                        "joins with a newer schema",
                                        "kicks",
                                        "landings on an edge",
                                        "lives shorter than a tick",
                                        "lost connections",
                                        "mass destructions",
                                        "owners overruled",
                                        "owners' writes taken",
                                        "players changing dimension",
                                        "ranges changed",
                                        "records deferred",
                                        "stream-outs",
                                        "teleports",
                                        "ticks that spent savings",
                                        "values put back",
                                        "views at the cap",
                                        "writes by a former owner"};
    for (std::uint64_t seed = 1; seed <= usual_seed_count && !unmet.empty(); ++seed) {
        Tally tally = simulate(seed).tally;
        std::erase_if(unmet, [&](std::string_view situation) { return tally[situation] > 0; });
    }
    EXPECT_EQ(unmet, std::vector<std::string_view>{});
}

}  // namespace
}  // namespace ambit::simulation
