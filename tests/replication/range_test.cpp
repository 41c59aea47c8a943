// Range, margin and cap decide who sees what.
#include "replication/scene.hpp"

namespace ambit::test {
namespace {

using testing::UnorderedElementsAreArray;

TEST(Range, TheLimitIsInsideAndIsJudgedOnQuantisedPositions) {
    for (const Vec3 eye : {Vec3{}, Vec3{-1234.5F, -299.75F, 0}, Vec3{30'000, -30'000, 0}}) {
        Scene scene;
        const Peer& peer = scene.join(eye);
        const auto sees = [&](float x, float y, float z = 0) {
            const EntityId box = scene.spawn_crate({eye.x + x, eye.y + y, z});
            scene.step(2);
            return peer.client.contains(box);
        };
        EXPECT_TRUE(sees(300, 0));
        EXPECT_TRUE(sees(-180, -240));
        EXPECT_TRUE(sees(0, 300.003F));
        EXPECT_TRUE(sees(0, -300, 9000));
        EXPECT_FALSE(sees(-300.01F, 0));
        EXPECT_FALSE(sees(180, 240.01F));
        EXPECT_FALSE(sees(300, 0.01F));
    }
}

TEST(Range, IgnoresTheUpAxis) {
    Scene scene({.up_axis = UpAxis::y});
    const Peer& peer = scene.join();
    const EntityId above = scene.spawn_crate({0, 5000, 0});
    const EntityId ahead = scene.spawn_crate({0, 0, 301});
    scene.settle();
    EXPECT_TRUE(peer.client.contains(above));
    EXPECT_FALSE(peer.client.contains(ahead));
}

TEST(Range, AnEntitysOwnDistanceIsHonouredExactly) {
    Scene scene;
    const Peer& peer = scene.join();
    const EntityId box = scene.spawn_crate({});
    const auto sees = [&](std::optional<float> distance, float x) {
        scene.server.set_streaming_distance(box, distance).check();
        scene.move(box, {x, 0, 0});
        scene.step(2);
        return peer.client.contains(box);
    };
    EXPECT_TRUE(sees(20'000, -20'000));
    EXPECT_FALSE(sees(20'000, -20'000.01F));
    EXPECT_TRUE(sees(10, 10));
    EXPECT_FALSE(sees(10, 10.01F));
    EXPECT_TRUE(sees(std::nullopt, 300));
    EXPECT_EQ(failure(scene.server.set_streaming_distance(box, 20'001)), Errc::out_of_range);
}

TEST(Range, DoesNotBindTheAlwaysRelevantOrThePlaceless) {
    Scene scene;
    const Peer& peer = scene.join();
    const EntityId beacon = scene.spawn_crate({99'000, -99'000, 0});
    const EntityId notice = scene.server.spawn(scene.notice).value();
    scene.server.set_always_relevant(beacon, true).check();
    scene.settle();
    EXPECT_TRUE(peer.client.contains(beacon));
    scene.server.set_always_relevant(beacon, false).check();
    scene.settle();
    EXPECT_THAT(peer.client.entities(), UnorderedElementsAreArray({peer.player, notice}));
}

TEST(Range, AWobbleAcrossTheLimitStreamsInOnceWithAMargin) {
    Scene scene({.streaming_margin = 10});
    const Peer& peer = scene.join();
    const EntityId box = scene.spawn_crate({305, 0, 0});
    scene.settle();
    EXPECT_FALSE(peer.client.contains(box));
    for (int i = 0; i < 60; ++i) {
        scene.move(box, {i % 2 == 0 ? 299.F : 310.F, 0, 0});
        scene.step();
    }
    EXPECT_EQ(peer.count(Event::stream_in, box), 1U);
    EXPECT_TRUE(peer.client.contains(box));
    scene.move(box, {310.01F, 0, 0});
    scene.step();
    EXPECT_FALSE(peer.client.contains(box));
}

TEST(Range, AStreamingIntervalDelaysEntriesButNotExits) {
    Scene scene({.streaming_interval_ms = 1000});
    const Peer& peer = scene.join();
    const EntityId box = scene.spawn_crate({});
    const auto streamed = [&] { return scene.server.is_streamed(peer.player, box); };
    ASSERT_TRUE(scene.step_until(streamed, 31));
    scene.move(box, {400, 0, 0});
    scene.step();
    EXPECT_FALSE(streamed());
    scene.move(box, {});
    scene.step(20);
    EXPECT_FALSE(streamed());
    EXPECT_TRUE(scene.step_until(streamed, 11));
}

TEST(Cap, KeepsTheNearestWithNoChurnBetweenEquals) {
    Scene scene({.max_streamed_entities = 128});
    Peer& peer = scene.join();
    std::vector<EntityId> boxes;
    // Forty rings of four, the farthest first, so that the cap cuts through a ring.
    for (int ring = 40; ring > 0; --ring) {
        const auto r = static_cast<float>(ring * 5);
        for (const Vec3 place : {Vec3{r, 0, 0}, Vec3{-r, 0, 0}, Vec3{0, r, 0}, Vec3{0, -r, 0}}) {
            boxes.push_back(scene.spawn_crate(place));
        }
    }
    std::sort(boxes.begin() + 32, boxes.begin() + 36);
    std::vector<EntityId> nearest(boxes.begin() + 32, boxes.end());
    nearest[3] = peer.player;
    scene.settle();
    EXPECT_THAT(peer.client.entities(), UnorderedElementsAreArray(nearest));
    peer.events.clear();
    for (int i = 0; i < 60; ++i) {
        scene.move(peer.player, {0, 0, static_cast<float>(i)});
        scene.step();
    }
    for (const EntityId box : boxes) EXPECT_EQ(peer.count(Event::stream_out, box), 0U);
}

TEST(Cap, NeverDisplacesWhatAClientOwns) {
    Scene scene({.max_streamed_entities = 3});
    const Peer& peer = scene.join();
    const EntityId nearest = scene.spawn_crate({1, 0, 0});
    const EntityId displaced = scene.spawn_crate({2, 0, 0});
    scene.settle();
    const EntityId cart = scene.spawn_cart({5000, 0, 0}, peer);
    scene.settle();
    EXPECT_THAT(peer.client.entities(), UnorderedElementsAreArray({peer.player, cart, nearest}));
    EXPECT_EQ(stream_out_reason(peer, displaced), StreamOutReason::out_of_range);
}

}  // namespace
}  // namespace ambit::test
