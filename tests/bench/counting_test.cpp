// The benchmark's own arithmetic: its workload, its count of updates and its check of replicas.
#include <gtest/gtest.h>

#include <functional>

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

/// A server and one client, joined with no delay, in the smallest traffic.
class BenchTraffic : public testing::Test {
protected:
    BenchTraffic() {
        for (int tick = 0; tick < 4; ++tick) exchange();
        players = {server.player_of(connection)};
        play([] {});
    }

    void exchange() {
        const Time now(server.last_tick() * 1'000'000 / tick_rate);
        for (const Outgoing& up : client.update(now)) {
            server.receive(connection, up.channel, up.bytes, now);
        }
        for (const Outgoing& down : server.tick(now).messages) {
            client.receive(down.channel, down.bytes, now);
        }
    }

    /// One tick, in which `fault` does what the workload does not.
    void play(const std::function<void()>& fault) {
        writer.write(server, server.last_tick() + 1, players);
        fault();
        exchange();
        truth.record(server.last_tick(), server, players, findings);
    }

    TickRange now() const { return {server.last_tick(), server.last_tick()}; }

    WorkloadShape shape{
        .players = 10, .variant = Variant::traffic, .vehicles = 2, .virtuals = 2, .side_m = 100};
    ActorClass actor = ActorClass::declare(shape);
    Server server = Server::create(actor.schema, {.player_class = "actor"}).value();
    Client client{actor.schema};
    ConnectionId connection = server.connect({}).value();
    std::vector<EntityId> players;
    TrafficWriter writer{*actor.traffic};
    TrafficTruth truth{*actor.traffic, writer};
    Findings findings;
};

TEST_F(BenchTraffic, AWrongKeyIsNoticed) {
    const auto spoil = [&](EntityId entity, const Churn& churn) {
        play([&] { server.set_meta(entity, churn.kind, churn.key, -1).check(); });
    };
    ASSERT_TRUE(truth.holds_virtual(client, 1, now()));
    spoil(writer.virtuals()[1], Traffic::stock);
    EXPECT_FALSE(truth.holds_virtual(client, 1, now()));

    ASSERT_TRUE(truth.holds_vehicle(client, 1, truth.vehicles()[1], now()));
    spoil(writer.vehicles()[1], Traffic::fuel);
    EXPECT_FALSE(truth.holds_vehicle(client, 1, truth.vehicles()[1], now()));

    ASSERT_TRUE(truth.holds_unstreamed_keys(client, 0));
    spoil(players[0], Traffic::fares);
    EXPECT_FALSE(truth.holds_unstreamed_keys(client, 0));
}

TEST_F(BenchTraffic, AVehicleThatJumpsIsNoticed) {
    const VehicleState before = truth.vehicles()[1];
    ASSERT_EQ(findings.mismatches, 0U);
    play([&] { server.teleport(writer.vehicles()[1], {-5, -5, 0}).check(); });
    EXPECT_NE(findings.first_mismatch.find("jumped"), std::string::npos);
    EXPECT_FALSE(truth.holds_vehicle(client, 1, before, now()));
}

}  // namespace
}  // namespace ambit::bench
