// Entities begin and end, and their ids are never mistaken for one another.
#include "replication/scene.hpp"

namespace ambit::test {
namespace {

class Lifetime : public testing::Test, public Scene {
protected:
    Peer& peer = join();
};

TEST_F(Lifetime, AnEntityDestroyedBeforeAnythingWasSentIsNeverHeardOf) {
    settle();
    peer.events.clear();
    const std::uint64_t records = server.stats().records_sent;
    server.destroy(spawn_crate({})).check();
    settle();
    EXPECT_TRUE(peer.events.empty());
    EXPECT_EQ(server.stats().records_sent, records);
}

TEST_F(Lifetime, NorIsOneThatLivedWhileTheWindowWasShut) {
    server.set_link(peer.connection, {.window_bytes = 0});
    const EntityId box = spawn_crate({});
    step(3);
    server.destroy(box).check();
    server.set_link(peer.connection, {});
    settle();
    EXPECT_EQ(peer.count(Event::stream_in, box) + peer.count(Event::stream_out, box), 0U);
}

TEST_F(Lifetime, AStaleIdIsAnErrorAndNeverAnotherEntity) {
    const EntityId stale = spawn_crate({});
    settle();
    server.destroy(stale).check();
    step();
    const EntityId heir = spawn_crate({1, 0, 0});
    settle();
    ASSERT_NE(heir, stale);
    for (const EntityId id : {stale, EntityId{}, EntityId{4'000'000'000, 1}}) {
        EXPECT_FALSE(server.exists(id));
        EXPECT_FALSE(server.is_streamed(peer.player, id));
        EXPECT_FALSE(peer.client.contains(id));
        EXPECT_THAT(
            (std::vector{
                failure(server.set(id, crate.health, 1)), failure(server.get(id, crate.health)),
                failure(server.destroy(id)), failure(server.teleport(id, {})),
                failure(server.class_of(id)), failure(server.set_dimension(id, 1)),
                failure(server.set_always_relevant(id, true)),
                failure(server.set_streaming_distance(id, 5)), failure(server.kick(id, "")),
                failure(server.net_owner(id)), failure(peer.client.get(id, crate.health)),
                failure(peer.client.tick_of(id))}),
            testing::Each(Errc::unknown_entity));
    }
    EXPECT_TRUE(peer.client.contains(heir));
}

TEST_F(Lifetime, AStreamOutSaysWhy) {
    const EntityId leaver = spawn_crate({});
    const EntityId doomed = spawn_crate({});
    const EntityId stayer = spawn_crate({});
    settle();
    move(leaver, {1000, 0, 0});
    server.destroy(doomed).check();
    settle();
    drop(peer);
    step();
    EXPECT_EQ(stream_out_reason(peer, leaver), StreamOutReason::out_of_range);
    EXPECT_EQ(stream_out_reason(peer, doomed), StreamOutReason::destroyed);
    EXPECT_EQ(stream_out_reason(peer, stayer), StreamOutReason::disconnected);
    EXPECT_EQ(peer.events.back().kind, Event::disconnected);
}

TEST_F(Lifetime, ReEntryBringsAFreshKeyframe) {
    const EntityId box = spawn_crate({});
    server.set(box, crate.story, "before").check();
    settle();
    move(box, {1000, 0, 0});
    settle();
    server.set(box, crate.label, "away").check();
    server.set(box, crate.story, "after").check();
    settle();
    peer.events.clear();
    move(box, {5, 0, 0});
    ASSERT_TRUE(step_until([&] { return peer.client.contains(box); }, 10));
    EXPECT_EQ(peer.client.get(box, crate.label).value(), "away");
    EXPECT_EQ(peer.client.get(box, crate.story).value(), "after");
    EXPECT_EQ(peer.count(Event::stream_in, box), 1U);
    EXPECT_EQ(peer.count(Event::field_change, box), 0U);
}

TEST_F(Lifetime, AReEntryMayOvertakeItsLostStreamOut) {
    const EntityId box = spawn_crate({});
    settle();
    peer.down.weather.loss = 1;
    move(box, {1000, 0, 0});
    step(2);
    move(box, {5, 0, 0});
    peer.down.weather.loss = 0;
    settle();
    EXPECT_THAT(peer.client.entities(), testing::UnorderedElementsAre(peer.player, box));
    EXPECT_EQ(peer.client.get(box, crate.pos).value().x, 5);
    EXPECT_EQ(peer.count(Event::stream_in, box), peer.count(Event::stream_out, box) + 1);
}

TEST_F(Lifetime, APlayerCannotBeDestroyed) {
    EXPECT_EQ(failure(server.destroy(peer.player)), Errc::not_allowed);
    EXPECT_TRUE(server.exists(peer.player));
}

}  // namespace
}  // namespace ambit::test
