// The later gates of the validator: rate, cooldown and the game's veto.
#include <stdexcept>

#include "replication/guild.hpp"

namespace ambit::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::IsEmpty;

class Proposals : public Guild {
protected:
    Proposals() { settle(); }

    Peer& peer = join();
    EntityId dog = spawn_pet(&peer);
};

TEST_F(Proposals, AChangeWithinItsCooldownRefusesTheWholeUpdate) {
    peer.set_weather({.delay = milliseconds(100)});
    peer.client.set(dog, pet.emote, 1).check();
    settle();
    EXPECT_THAT(refusals(), IsEmpty()) << "a repeat is not a change";
    peer.client.set(dog, pet.emote, 2).check();
    peer.client.set(dog, pet.mood, 50).check();
    settle();
    EXPECT_THAT(refusals(), ElementsAre(Errc::cooldown));
    EXPECT_EQ(server.get(dog, pet.mood).value(), 0);
    EXPECT_EQ(peer.client.get(dog, pet.emote).value(), 1);

    step(30);
    peer.client.set(dog, pet.emote, 3).check();
    settle();
    EXPECT_EQ(server.get(dog, pet.emote).value(), 3);
}

TEST_F(Proposals, AVetoStopsOneFieldAndTheSenderIsCorrected) {
    server.set_veto_hook([&](const ProposedChange& change) {
        EXPECT_EQ(change.player, peer.player);
        EXPECT_EQ(server.get(dog, pet.lean).value(), 0.0F) << "nothing is applied before the hook";
        return change.field != pet.mood || std::get<std::int64_t>(change.values[0]) < 90;
    });
    peer.client.set(dog, pet.mood, 95).check();
    peer.client.set(dog, pet.lean, 1).check();
    settle();
    EXPECT_THAT(refusals(), ElementsAre(Errc::vetoed));
    EXPECT_EQ(server.get(dog, pet.lean).value(), 1.0F);
    EXPECT_EQ(peer.client.get(dog, pet.lean).value(), 1.0F);
    EXPECT_EQ(peer.client.get(dog, pet.mood).value(), 0);
    EXPECT_EQ(peer.count(Event::corrected, dog), 1U);
}

TEST_F(Proposals, AHookThatThrowsVetoes) {
    server.set_veto_hook([](const ProposedChange&) -> bool { throw std::runtime_error("a bug"); });
    peer.client.set(dog, pet.mood, 5).check();
    settle();
    EXPECT_THAT(refusals(), ElementsAre(Errc::vetoed));
    EXPECT_EQ(server.get(dog, pet.mood).value(), 0);
}

TEST_F(Proposals, NothingIsAppliedIfTheHookTakesTheEntityAway) {
    server.set_veto_hook(
        [&](const ProposedChange&) { return bool(server.set_net_owner(dog, {})); });
    peer.client.set(dog, pet.mood, 5).check();
    settle();
    EXPECT_EQ(server.get(dog, pet.mood).value(), 0);
}

TEST_F(Proposals, TheHookMayKickTheSender) {
    server.set_veto_hook(
        [&](const ProposedChange& change) { return bool(server.kick(change.player, "cheat")); });
    peer.client.set(dog, pet.mood, 5).check();
    peer.client.set(peer.player, player.mood, 5).check();
    settle();
    EXPECT_EQ(peer.client.close_reason().code, Errc::kicked);
    EXPECT_EQ(server.get(dog, pet.mood).value(), 0);
}

TEST_F(Proposals, AClientThatSendsFasterThanAnyHonestOneIsRefused) {
    // Its clock runs fifty times too fast, so it uploads fifty times a tick.
    Time clock = now() + std::chrono::years(1);
    for (int i = 0; i < 60 * 50; ++i) {
        peer.client.set(dog, pet.mood, i % 100).check();
        clock += duration_of(2);
        for (const Outgoing& message : peer.client.update(clock)) {
            server.receive(peer.connection, message.channel, message.bytes, now());
        }
        if (i % 50 == 0) step();
    }
    EXPECT_THAT(refusals(), Contains(Errc::rate_limited));
}

TEST(Owners, MayRewriteEveryItemOnEveryTickAndAFieldThatSaysInitialOnly) {
    SchemaBuilder builder;
    ClassBuilder player = builder.add_class("player");
    player.position();
    const auto marks = player.collection("marks", codec::integer("mark", 0, 999), 400,
                                         {.authority = Authority::client_owned});
    const auto skin = player.integer(
        "skin", 0, 9, {.authority = Authority::client_owned, .condition = Condition::initial_only});
    Testbed bed(builder.build().value(), {});
    Peer& peer = bed.connect(bed.server.schema());
    bed.step(5);
    std::vector<ItemId> ids(400);
    for (ItemId& id : ids) id = peer.client.add_item(peer.player, marks, 0).value();
    for (int tick = 1; tick <= 60; ++tick) {
        for (const ItemId id : ids) peer.client.set_item(peer.player, marks, id, tick).check();
        bed.step();
    }
    bed.step(5);
    EXPECT_EQ(bed.server.stats().updates_refused, 0U);
    EXPECT_EQ(bed.server.item(peer.player, marks, ids.back()).value(), 60);

    peer.client.set(peer.player, skin, 5).check();
    bed.server.set(peer.player, skin, 9).check();
    bed.step(5);
    EXPECT_EQ(peer.client.get(peer.player, skin).value(), 9);
}

TEST_F(Proposals, AClientIsNotDroppedForTheServersOwnPause) {
    step();
    Time later = now();
    for (int second = 0; second < 40; ++second) {
        later += std::chrono::seconds(1);
        for (const Outgoing& message : peer.client.update(later + std::chrono::years(1))) {
            server.receive(peer.connection, message.channel, message.bytes, later);
        }
    }
    EXPECT_TRUE(server.tick(later).closings.empty());
}

TEST_F(Proposals, AnOwnerOfTwoHundredIsNeverRefusedEvenWhenTheNetworkBunchesItsUpdates) {
    std::vector<EntityId> pack(200);
    for (EntityId& member : pack) member = spawn_pet(&peer);
    settle();
    peer.set_weather({.loss = 0.1, .delay = milliseconds(50), .jitter = milliseconds(300)});
    for (int tick = 1; tick <= 120; ++tick) {
        for (const EntityId member : pack) {
            peer.client.set(member, pet.pos, Vec3{static_cast<float>(tick) * 0.9F, 0, 0}).check();
            peer.client.set(member, pet.mood, tick % 100).check();
        }
        step();
    }
    peer.set_weather({});
    step(40);
    EXPECT_THAT(refusals(), IsEmpty());
    EXPECT_EQ(server.get(pack.back(), pet.mood).value(), 20);
}

}  // namespace
}  // namespace ambit::test
