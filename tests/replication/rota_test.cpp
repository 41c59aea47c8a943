// Under a budget that stays short, moving entities take turns at rates that follow their weights.
#include <cmath>

#include "replication/scene.hpp"

namespace ambit::test {
namespace {

class Rota : public testing::Test, public Scene {
protected:
    static constexpr std::size_t count = 300;

    /// Crates circle in a row, the nearest first. The client gets half the bytes that they take.
    Rota() {
        peer.set_weather({.delay = milliseconds(50)});
        for (std::size_t i = 0; i < count; ++i) boxes.push_back(spawn_crate({}));
        play(40);
        budget = play(30).bytes / 30 / 2;
        server.set_budget(peer.player, static_cast<std::uint32_t>(budget * 30)).check();
        play(90);
    }

    struct Outcome {
        std::size_t bytes = 0;
        std::vector<std::size_t> updates = std::vector<std::size_t>(count);
        Tick staleness = 0;

        std::size_t updates_of(std::size_t first, std::size_t end) const {
            std::size_t sum = 0;
            for (std::size_t i = first; i < end; ++i) sum += updates[i];
            return sum;
        }
    };

    Outcome play(int ticks, std::size_t movers = count) {
        Outcome outcome;
        for (int tick = 0; tick < ticks; ++tick) {
            for (std::size_t i = 0; i < movers; ++i) {
                const float angle = static_cast<float>(server.last_tick() + 7 * i) / 30;
                move(boxes[i],
                     {0.9F * static_cast<float>(i) + 3 * std::cos(angle), 3 * std::sin(angle), 0});
            }
            step();
            outcome.bytes += peer.last_frame_bytes();
            for (std::size_t i = 0; i < movers; ++i) {
                if (!peer.client.contains(boxes[i])) continue;
                const Tick age = peer.client.newest_tick() - peer.client.tick_of(boxes[i]).value();
                outcome.updates[i] += age == 0 ? 1 : 0;
                outcome.staleness = std::max(outcome.staleness, age);
            }
        }
        return outcome;
    }

    Peer& peer = join();
    std::vector<EntityId> boxes;
    std::size_t budget = 0;
};

TEST_F(Rota, HalfTheBytesBringTwoFifthsOfTheUpdatesNearestFirst) {
    const Outcome outcome = play(120);
    EXPECT_LE(outcome.bytes, 121 * budget);
    EXPECT_GT(outcome.updates_of(0, count), 120 * count * 2 / 5);
    EXPECT_GT(outcome.updates_of(0, 100), outcome.updates_of(100, 200));
    EXPECT_GT(outcome.updates_of(100, 200), outcome.updates_of(200, 300));
    EXPECT_EQ(outcome.updates[0], 120U);
    EXPECT_LT(outcome.staleness, 12U);
}

TEST_F(Rota, ThePlayerHasATurnOnEveryTickHoweverMuchItOwns) {
    for (EntityId& box : boxes) server.destroy(std::exchange(box, spawn_cart({}, peer))).check();
    server.set_budget(peer.player, 30 * 1000).check();
    int stale_ticks = 0;
    for (int tick = 0; tick < 200; ++tick) {
        move(peer.player, {static_cast<float>(tick) / 10, 0, 0});
        play(1);
        const bool is_stale = peer.client.tick_of(peer.player).value() != peer.client.newest_tick();
        stale_ticks += tick >= 100 && is_stale ? 1 : 0;
    }
    EXPECT_LT(stale_ticks, 10);
}

TEST_F(Rota, NothingIsHeldBackSoonAfterTheLoadFalls) {
    play(20, count / 4);
    EXPECT_EQ(play(30, count / 4).staleness, 0U);
}

TEST_F(Rota, NothingIsHeldBackSoonAfterTheBudgetRises) {
    server.set_budget(peer.player, 1'000'000).check();
    play(8);
    EXPECT_EQ(play(30).staleness, 0U);
}

TEST_F(Rota, EveryLastMoveArrivesThroughLoss) {
    peer.set_weather({.loss = 0.2, .delay = milliseconds(100)});
    play(120);
    step(60);
    for (const EntityId box : boxes) {
        EXPECT_NEAR(peer.client.get(box, crate.pos).value().y, server.get(box, crate.pos).value().y,
                    0.006);
    }
}

TEST_F(Rota, NeverOutgrowsTheCongestionWindow) {
    server.set_link(peer.connection, {.window_bytes = budget});
    for (int tick = 0; tick < 60; ++tick) ASSERT_LE(play(1).bytes, budget);
}

}  // namespace
}  // namespace ambit::test
