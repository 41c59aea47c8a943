// Dimensions are isolated from one another, apart from the global one.
#include "replication/scene.hpp"

namespace ambit::test {
namespace {

using testing::UnorderedElementsAre;

class Dimensions : public testing::Test, public Scene {
protected:
    EntityId crate_in(Dimension dimension) {
        const EntityId box = spawn_crate({});
        server.set_dimension(box, dimension).check();
        return box;
    }

    Peer& peer = join();
};

TEST_F(Dimensions, APlayersStreamIsRecomputedAtOnce) {
    const EntityId here = crate_in(0);
    const EntityId there = crate_in(-3);
    const EntityId everywhere = crate_in(global_dimension);
    crate_in(3);
    settle();
    EXPECT_THAT(peer.client.entities(), UnorderedElementsAre(peer.player, here, everywhere));
    server.set_dimension(peer.player, -3).check();
    EXPECT_THAT(server.streamed_entities(peer.player).value(),
                UnorderedElementsAre(peer.player, there, everywhere));
    step();
    EXPECT_THAT(peer.client.entities(), UnorderedElementsAre(peer.player, there, everywhere));
    EXPECT_EQ(peer.client.dimension(peer.player).value(), -3);
    EXPECT_EQ(peer.count(Event::stream_in, everywhere), 1U);
    EXPECT_EQ(stream_out_reason(peer, here), StreamOutReason::out_of_range);
}

TEST_F(Dimensions, HideEvenTheAlwaysRelevantAndThePlaceless) {
    server.set_always_relevant(crate_in(1), true).check();
    server.set_dimension(server.spawn(notice).value(), 1).check();
    settle();
    EXPECT_THAT(peer.client.entities(), UnorderedElementsAre(peer.player));
}

TEST_F(Dimensions, APlayerCannotEnterTheGlobalOne) {
    EXPECT_FALSE(server.set_dimension(peer.player, global_dimension));
    EXPECT_EQ(server.dimension(peer.player).value(), 0);
}

TEST_F(Dimensions, AnOwnerLosesWhatStaysBehind) {
    const EntityId left = spawn_cart({}, peer);
    const EntityId kept = spawn_cart({}, peer);
    server.set_dimension(kept, global_dimension).check();
    server.set_dimension(peer.player, 1).check();
    EXPECT_EQ(server.net_owner(left).value(), EntityId{});
    EXPECT_EQ(server.net_owner(kept).value(), peer.player);
    EXPECT_EQ(failure(server.set_net_owner(left, peer.player)), Errc::not_allowed);
}

}  // namespace
}  // namespace ambit::test
