// The benchmark's own arithmetic: its workload, its count of updates and its check of replicas.
#include <gtest/gtest.h>

#include "checked_pass.hpp"
#include "scenario.hpp"
#include "update_counter.hpp"

namespace ambit::bench {
namespace {

// Other engines were measured on exactly this motion.
TEST(BenchWorkload, SeedOneEndsWhereItAlwaysHas) {
    const auto workload = generate(*find_scenario("arena"), 1);
    for (std::uint32_t tick = 0; tick < workload->shape().ticks; ++tick) workload->advance();
    std::uint64_t hash = 0;
    for (const Body& body : workload->bodies()) {
        for (const int value : std::initializer_list<int>{body.x_cm, body.y_cm, body.z_cm, body.yaw,
                                                          body.health, body.state, body.model}) {
            hash = hash * 1'000'003 + static_cast<std::uint64_t>(value);
        }
    }
    EXPECT_EQ(hash, 8637834646556202430U);
}

TEST(BenchCounting, AnUpdateIsAChangedOrNewlyVisibleEntity) {
    const auto at = [](std::int32_t x_cm) { return Body{.x_cm = x_cm, .alive = true}; };
    const std::vector<Body> before{at(0), at(50), at(30'001), at(-30'000), at(9), Body{}, at(7)};
    const std::vector<Body> after{at(1), at(50), at(30'001), at(-30'000), at(8), at(3), Body{}};
    const PairCounts counts = count_pairs({.players = 1}, before, after);
    EXPECT_EQ(counts.visible, 5U);
    EXPECT_EQ(counts.updates, 4U);
}

/// Tells the checker of a longer range than the server was given, so entities seem to be missing.
class Exaggerated final : public Workload {
public:
    WorkloadShape shape() const override {
        WorkloadShape shape = honest_->shape();
        if (started_) shape.range_cm *= 2;
        return shape;
    }
    std::span<const Body> bodies() const override { return honest_->bodies(); }
    void advance() override {
        started_ = true;
        honest_->advance();
    }

private:
    std::unique_ptr<Workload> honest_ = generate({"small", 16, 100, 1000}, 1);
    bool started_ = false;
};

TEST(BenchCounting, AMissingEntityIsAMismatch) {
    Exaggerated workload;
    const Findings findings = run_checked_pass(workload, Network::clean, 1).value().findings;
    EXPECT_GT(findings.mismatches, 0U);
    EXPECT_NE(findings.first_mismatch.find("lacks entity"), std::string::npos);
}

}  // namespace
}  // namespace ambit::bench
