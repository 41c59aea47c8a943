// What does not fit a client's budget waits its turn, and what is at rest costs nothing.
#include "replication/scene.hpp"

namespace ambit::test {
namespace {

class Budget : public testing::Test, public Scene {
protected:
    /// From 1 m to 290 m away, the nearest first.
    void spawn_row(int count) {
        for (int i = 0; i < count; ++i) {
            boxes.push_back(spawn_crate({1 + 289.F * static_cast<float>(i) / count, 0, 0}));
        }
    }

    void shake_row() {
        for (const EntityId box : boxes) {
            move(box, {server.get(box, crate.pos).value().x, 0, random.real(-20, 20)});
        }
    }

    Random random{1};
    std::vector<EntityId> boxes;
};

TEST_F(Budget, NothingIsSpentAtRest) {
    const Peer& peer = join();
    spawn_row(1000);
    step(60);
    const std::uint64_t records = server.stats().records_sent;
    for (int i = 0; i < 300; ++i) {
        server.set(boxes[0], crate.health, 0).check();
        move(boxes[0], {1.001F, 0, 0});
        step();
        ASSERT_LE(peer.last_frame_bytes(), header_bytes_max);
    }
    EXPECT_EQ(server.stats().records_sent, records);
    EXPECT_EQ(peer.client.tick_of(boxes.back()).value(), server.last_tick());
}

TEST_F(Budget, ASlowClientGoesQuietToo) {
    Peer& peer = join();
    peer.set_weather({.delay = milliseconds(900)});
    spawn_row(100);
    step(300);
    EXPECT_EQ(peer.client.entities().size(), 101U);
    EXPECT_LE(peer.last_frame_bytes(), header_bytes_max);
}

TEST_F(Budget, TheNearerComeOftenerAndNothingStarves) {
    const Peer& peer = join();
    spawn_row(200);
    step(30);
    server.set_budget(peer.player, 150 * 30).check();
    std::size_t bytes = 0;
    for (std::size_t ticks = 1; ticks <= 600; ++ticks) {
        shake_row();
        step();
        ASSERT_LE(peer.last_frame_bytes(), 2 * 150U);
        ASSERT_LE(bytes += peer.last_frame_bytes(), 150 * ticks);
        for (const EntityId box : boxes) {
            ASSERT_LT(server.last_tick() - peer.client.tick_of(box).value(), 150U);
        }
    }
    EXPECT_GT(peer.count(Event::field_change, boxes.front()),
              peer.count(Event::field_change, boxes.back()) * 3 / 2);
    EXPECT_GT(server.stats(peer.player).value().records_deferred, 0U);
}

TEST_F(Budget, NewcomersAndLargeFieldsGetThroughASaturatedLink) {
    const Peer& peer = join();
    spawn_row(200);
    step(30);
    server.set_budget(peer.player, 150 * 30).check();
    const EntityId newcomer = spawn_crate({295, 0, 0});
    server.set(boxes.back(), crate.story, std::string(2000, 's')).check();
    for (int i = 0; i < 300; ++i) {
        shake_row();
        step();
    }
    EXPECT_TRUE(peer.client.contains(newcomer));
    EXPECT_EQ(peer.client.get(boxes.back(), crate.story).value().size(), 2000U);
}

TEST_F(Budget, TheSmallestIsSavedUpForAKeyframe) {
    const Peer& peer = join();
    server.set_budget(peer.player, 16 * 30).check();
    EXPECT_EQ(failure(server.set_budget(peer.player, 16 * 30 - 1)), Errc::out_of_range);
    spawn_row(5);
    for (const EntityId box : boxes) server.set(box, crate.label, std::string(32, 'l')).check();
    std::size_t bytes = 0;
    for (std::size_t ticks = 1; ticks <= 100; ++ticks) {
        step();
        ASSERT_LE(bytes += peer.last_frame_bytes(), 16 * ticks);
    }
    EXPECT_EQ(peer.client.entities().size(), 6U);
}

TEST_F(Budget, TheCongestionWindowAndDatagramSizeAreKeptTo) {
    const Peer& peer = join();
    spawn_row(1500);
    for (const std::size_t window : {0U, 1U, 40U, 1001U, 3500U}) {
        server.set_link(peer.connection, {.window_bytes = window, .datagram_bytes = 1000});
        step();
        EXPECT_LE(peer.last_frame_bytes(), window);
        for (const Packet& packet : peer.last_frame) {
            EXPECT_TRUE(packet.channel == Channel::reliable || packet.bytes.size() <= 1000);
        }
    }
    EXPECT_GT(peer.last_frame_bytes(), 3000U);
}

TEST_F(Budget, ALateJoinIntoAFullWorldIsPacedNearestFirstAndComplete) {
    spawn_row(6000);
    for (std::size_t i = 0; i < boxes.size(); ++i) {
        server.set(boxes[i], crate.label, "the crate with the number " + std::to_string(i)).check();
        if (i % 2 == 1) server.set_dimension(boxes[i], 1).check();
    }
    step(100);
    Peer& peer = join();
    peer.set_weather({.loss = 0.05, .delay = milliseconds(50)});
    EXPECT_TRUE(peer.client.contains(boxes[0]));
    EXPECT_FALSE(peer.client.contains(boxes[4000]));
    for (int i = 0; i < 90; ++i) {
        step();
        ASSERT_LE(peer.last_frame_bytes(), server.config().client_bytes_per_second / 30);
        for (const Packet& packet : peer.last_frame) {
            ASSERT_TRUE(packet.channel == Channel::reliable ||
                        packet.bytes.size() <= datagram_bytes_max);
        }
    }
    ASSERT_EQ(peer.client.entities().size(), 2048U);
    for (std::size_t i = 0; i < 2 * 2047; i += 2) {
        ASSERT_EQ(peer.client.get(boxes[i], crate.label).value(),
                  "the crate with the number " + std::to_string(i));
    }
}

}  // namespace
}  // namespace ambit::test
