// Matches are separate worlds.
#include "replication/guild.hpp"

namespace ambit::test {
namespace {

using testing::UnorderedElementsAre;

class Matches : public Guild {
protected:
    std::vector<EntityId> held_by(const Peer& peer) {
        settle();
        return {peer.client.entities().begin(), peer.client.entities().end()};
    }

    Peer& stayer = join();
    Peer& goer = join();
    MatchId duel = server.create_match().value();
};

TEST_F(Matches, NothingCrossesNotEvenWhatIsGlobalOrAlwaysRelevant) {
    const EntityId lobby_sun = spawn_pet();
    const EntityId duel_sun = spawn_pet(nullptr, duel);
    for (const EntityId sun : {lobby_sun, duel_sun}) {
        server.set_dimension(sun, global_dimension).check();
        server.set_always_relevant(sun, true).check();
    }
    server.join_match(goer.player, duel).check();
    EXPECT_TRUE(server.is_streamed(goer.player, duel_sun)) << "the stream follows at once";
    EXPECT_THAT(held_by(goer), UnorderedElementsAre(goer.player, duel_sun));
    EXPECT_THAT(held_by(stayer), UnorderedElementsAre(stayer.player, lobby_sun));
    EXPECT_EQ(goer.client.match(), duel);
    const auto change =
        std::ranges::find(events, ServerEvent::Kind::match_change, &ServerEvent::kind);
    ASSERT_NE(change, events.end());
    EXPECT_EQ(change->match, duel);

    server.leave_match(goer.player).check();
    EXPECT_THAT(held_by(goer), UnorderedElementsAre(goer.player, stayer.player, lobby_sun));
}

TEST_F(Matches, OwnershipStaysBehindAndCannotBeGivenAcross) {
    const EntityId dog = spawn_pet(&goer);
    server.join_match(goer.player, duel).check();
    EXPECT_EQ(server.net_owner(dog).value(), EntityId{});
    EXPECT_EQ(failure(server.set_net_owner(dog, goer.player)), Errc::not_allowed);
    EXPECT_EQ(server.net_owner(goer.player).value(), goer.player);
}

TEST_F(Matches, DestroyingOneSendsItsPlayersHomeAndDestroysTheRest) {
    server.join_match(goer.player, duel).check();
    const EntityId dog = spawn_pet(&goer, duel);
    settle();
    EXPECT_THAT(server.match_entities(duel).value(), UnorderedElementsAre(goer.player, dog));
    server.destroy_match(duel).check();
    EXPECT_FALSE(server.exists(dog));
    EXPECT_THAT(held_by(goer), UnorderedElementsAre(goer.player, stayer.player));
    EXPECT_EQ(stream_out_reason(goer, dog), StreamOutReason::destroyed);

    EXPECT_NE(server.create_match().value(), duel);
    EXPECT_EQ(failure(server.join_match(goer.player, duel)), Errc::unknown_match);
    EXPECT_EQ(failure(server.spawn(pet.id, duel)), Errc::unknown_match);
    EXPECT_EQ(failure(server.destroy_match({})), Errc::not_allowed);
}

TEST_F(Matches, DestroyingOneSurvivesAGameThatDestroysChildrenWithTheirParents) {
    struct Family : ChangeSource {
        Family(Server& of, EntityId offspring) : server(&of), child(offspring) {}
        void collect(Server& /*server*/, std::vector<ServerEvent>& /*failures*/) override {}
        void client_wrote(const Server& /*server*/, EntityId /*entity*/, FieldId /*field*/,
                          std::span<const ItemId> /*items*/) override {}
        void destroyed(EntityId /*entity*/) override { (void)server->destroy(child); }
        Server* server;
        EntityId child;
    };
    spawn_pet(nullptr, duel);
    const auto family = std::make_shared<Family>(server, spawn_pet(nullptr, duel));
    server.add_source(family);
    server.destroy_match(duel).check();
    EXPECT_EQ(server.entity_count(), 2U);
}

}  // namespace
}  // namespace ambit::test
