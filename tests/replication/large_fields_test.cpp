// Large fields travel apart, with their own tick, and hold nothing else up.
#include "replication/scene.hpp"

namespace ambit::test {
namespace {

class LargeFields : public testing::Test, public Scene {
protected:
    LargeFields() { settle(); }
    std::string_view story() const { return peer.client.get(box, crate.story).value(); }

    /// Moves the box for some ticks, and expects each move to arrive in its own tick.
    void expect_prompt_movement(int ticks) {
        for (int i = 1; i <= ticks; ++i) {
            const Vec3 place{static_cast<float>(i % 50), 0, 0};
            move(box, place);
            step();
            ASSERT_EQ(peer.client.get(box, crate.pos).value(), place) << i;
        }
    }

    Peer& peer = join();
    EntityId box = spawn_crate({});
};

TEST_F(LargeFields, AMegabyteNeverHoldsUpMovement) {
    const std::string epic(field_bytes_max, 'e');
    server.set(box, crate.story, epic).check();
    expect_prompt_movement(30);
    EXPECT_TRUE(story().empty());
    expect_prompt_movement(150);
    EXPECT_TRUE(story() == epic);
}

TEST_F(LargeFields, NorDoesAStalledReliableStream) {
    server.set_link(peer.connection, {.reliable_bytes = 0});
    server.set(box, crate.story, "late").check();
    const Tick written = server.last_tick() + 1;
    expect_prompt_movement(30);
    EXPECT_EQ(story(), "");
    EXPECT_LT(peer.client.tick_of(box, crate.story).value(), written);
    server.set_link(peer.connection, {});
    settle();
    EXPECT_EQ(story(), "late");
    EXPECT_GE(peer.client.tick_of(box, crate.story).value(), written);
}

TEST_F(LargeFields, AnEntityAppearsOnlyOnceItIsComplete) {
    const std::string epic(100'000, 'e');
    const EntityId late = spawn_crate({});
    server.set(late, crate.story, epic).check();
    ASSERT_TRUE(step_until([&] { return peer.client.contains(late); }, 30));
    EXPECT_TRUE(peer.client.get(late, crate.story).value() == epic);
}

TEST_F(LargeFields, RewritesFasterThanTheLinkDoNotPileUp) {
    for (int i = 0; i < 100; ++i) {
        server.set(box, crate.story, std::string(100'000, static_cast<char>('a' + i % 26))).check();
        step();
    }
    server.set(box, crate.story, "the end").check();
    EXPECT_TRUE(step_until([&] { return story() == "the end"; }, 30));
}

TEST_F(LargeFields, OneInFlightNeverLandsOnTheEntitysHeir) {
    server.set(box, crate.story, std::string(100'000, 'e')).check();
    step(2);
    server.destroy(box).check();
    step(4);
    box = spawn_crate({});
    step(40);
    EXPECT_EQ(story().size(), 0U);
}

}  // namespace
}  // namespace ambit::test
