// Collections, records and references.
#include <deque>

#include "replication/guild.hpp"

namespace ambit::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;
using testing::UnorderedElementsAreArray;

class Collections : public Guild {
protected:
    Collections() { settle(); }

    std::size_t reliable_bytes_until_settled() {
        std::size_t bytes = 0;
        for (int i = 0; i < 12; ++i) {
            step();
            bytes += peer.last_frame_bytes(Channel::reliable);
        }
        return bytes;
    }
    std::vector<ItemId> replicated(FieldId field) const {
        const auto ids = peer.client.items(dog, field).value();
        return {ids.begin(), ids.end()};
    }

    Peer& peer = join();
    EntityId dog = spawn_pet(&peer);
};

TEST_F(Collections, EachEditArrivesWithItsEvent) {
    const ItemId sword = server.add_item(dog, pet.bag, {7, 1, 0.504F}).value();
    settle();
    EXPECT_EQ(server.item(dog, pet.bag, sword).value(), Loot(7, 1, 0.504F));
    EXPECT_EQ(peer.client.item(dog, pet.bag, sword).value(), Loot(7, 1, 0.5F));
    server.set_item(dog, pet.bag, sword, {7, 2, 0.25F}).check();
    settle();
    EXPECT_EQ(peer.client.item(dog, pet.bag, sword).value(), Loot(7, 2, 0.25F));
    server.remove_item(dog, pet.bag, sword).check();
    settle();
    EXPECT_THAT(replicated(pet.bag), IsEmpty());

    std::vector<Event> kinds;
    for (const ClientEvent& event : peer.events) {
        if (event.field == pet.bag && event.item == sword) kinds.push_back(event.kind);
    }
    EXPECT_THAT(kinds, ElementsAre(Event::item_add, Event::item_change, Event::item_remove));
}

TEST_F(Collections, AReusedIndexHasANewGenerationAndTheOldIdIsAnError) {
    const ItemId old = server.add_item(dog, pet.bag, {1, 1, 0.0F}).value();
    settle();
    server.remove_item(dog, pet.bag, old).check();
    const ItemId fresh = server.add_item(dog, pet.bag, {2, 1, 0.0F}).value();
    settle();
    EXPECT_EQ(fresh.index, old.index);
    EXPECT_THAT(replicated(pet.bag), ElementsAre(fresh));
    EXPECT_EQ(failure(server.set_item(dog, pet.bag, old, {3, 1, 0.0F})), Errc::unknown_item);
    EXPECT_EQ(failure(peer.client.item(dog, pet.bag, old)), Errc::unknown_item);
}

TEST_F(Collections, OneChangeAmongTenThousandCostsLikeOneChange) {
    std::vector<ItemId> ids;
    ids.reserve(10'000);
    for (int i = 0; i < 10'000; ++i)
        ids.push_back(server.add_item(dog, pet.bag, {i, 1, 1.0F}).value());
    EXPECT_EQ(failure(server.add_item(dog, pet.bag, {0, 1, 1.0F})), Errc::full);
    step(30);
    ASSERT_EQ(replicated(pet.bag).size(), ids.size());

    server.set_item(dog, pet.bag, ids[7777], {7777, 5, 0.5F}).check();
    EXPECT_LE(reliable_bytes_until_settled(), 24U);
    EXPECT_EQ(peer.client.item(dog, pet.bag, ids[7777]).value(), Loot(7777, 5, 0.5F));
    EXPECT_EQ(peer.count(Event::item_change, dog), 1U);
}

TEST_F(Collections, AClientThatFellBehindHearsOnlyOfRealDifferences) {
    const ItemId kept = server.add_item(dog, pet.bag, {1, 1, 0.0F}).value();
    ItemId churned = server.add_item(dog, pet.bag, {2, 1, 0.0F}).value();
    settle();
    peer.events.clear();
    server.set_link(peer.connection, {.reliable_bytes = 0});
    for (int i = 0; i < 100; ++i) {
        server.remove_item(dog, pet.bag, churned).check();
        churned = server.add_item(dog, pet.bag, {i, 1, 0.0F}).value();
        step();
    }
    server.set_link(peer.connection, {});
    settle();
    EXPECT_THAT(replicated(pet.bag), UnorderedElementsAreArray({kept, churned}));
    EXPECT_EQ(peer.count(Event::item_add, dog), 1U);
    EXPECT_EQ(peer.count(Event::item_remove, dog), 1U);
    EXPECT_EQ(peer.count(Event::item_change, dog), 0U);
}

TEST_F(Collections, ViewersThatLackDifferentChangesInOneTickEachGetTheirOwn) {
    const Peer& slow = join();
    settle();
    server.set_link(slow.connection, {.reliable_bytes = 0});
    const ItemId first = server.add_item(dog, pet.bag, {1, 1, 0.0F}).value();
    settle();
    server.set_link(slow.connection, {});
    const ItemId second = server.add_item(dog, pet.bag, {2, 1, 0.0F}).value();
    settle();
    for (const Peer* viewer : {&std::as_const(peer), &slow}) {
        EXPECT_THAT(viewer->client.items(dog, pet.bag).value(), ElementsAre(first, second));
        EXPECT_EQ(viewer->count(Event::item_add, dog), 2U);
    }
}

TEST_F(Collections, ABadMemberIsNamedAndChangesNothing) {
    const ItemId id = server.add_item(dog, pet.bag, {1, 1, 0.0F}).value();
    const Status refused = server.set_item(dog, pet.bag, id, {2, 100, 0.0F});
    ASSERT_FALSE(refused);
    EXPECT_EQ(refused.error().message, "pet.bag.count: 100 is outside 1 to 99");
    EXPECT_EQ(server.item(dog, pet.bag, id).value(), Loot(1, 1, 0.0F));
    EXPECT_EQ(failure(server.set(dog, pet.weapon, {"axe", {}, 2.0F})), Errc::out_of_range);
    EXPECT_EQ(std::get<0>(server.get(dog, pet.weapon).value()), "");
    EXPECT_EQ(failure(server.get_value(dog, pet.bag)), Errc::wrong_type);
    EXPECT_EQ(failure(server.items(dog, pet.gold)), Errc::wrong_type);
}

TEST_F(Collections, AnItemCanBeCopiedFromAViewOfAnother) {
    const std::string letter(2000, 'l');
    ItemId last = server.add_item(dog, pet.letters, letter).value();
    for (int i = 0; i < 7; ++i) {
        last =
            server.add_item(dog, pet.letters, server.item(dog, pet.letters, last).value()).value();
    }
    settle();
    EXPECT_EQ(peer.client.item(dog, pet.letters, last).value(), letter);
}

TEST_F(Collections, AnOwnerEditsThroughTheServer) {
    const ItemId first = peer.client.add_item(dog, pet.wishes, {1, 1, 0.0F}).value();
    const ItemId second = peer.client.add_item(dog, pet.wishes, {2, 1, 0.0F}).value();
    peer.client.set_item(dog, pet.wishes, second, {2, 9, 1.0F}).check();
    peer.client.remove_item(dog, pet.wishes, first).check();
    EXPECT_EQ(failure(peer.client.remove_item(dog, pet.wishes, first)), Errc::unknown_item);
    settle();
    EXPECT_THAT(replicated(pet.wishes), ElementsAre(second));
    EXPECT_EQ(server.item(dog, pet.wishes, second).value(), Loot(2, 9, 1.0F));

    for (int i = 0; i < 2; ++i) peer.client.add_item(dog, pet.wishes, {3, 1, 0.0F}).value();
    EXPECT_EQ(failure(peer.client.add_item(dog, pet.wishes, {4, 1, 0.0F})), Errc::full);
    EXPECT_EQ(failure(peer.client.add_item(dog, pet.bag, {4, 1, 0.0F})), Errc::server_only);
    settle();
    EXPECT_EQ(server.items(dog, pet.wishes)->size(), 3U);
    EXPECT_THAT(refusals(), IsEmpty());
}

TEST_F(Collections, ANewOwnerCannotEditBeforeItHasTheServersItems) {
    const EntityId cat = spawn_pet();
    settle();
    server.set_link(peer.connection, {.reliable_bytes = 0});
    server.add_item(cat, pet.wishes, {1, 1, 0.0F}).value();
    server.set_net_owner(cat, peer.player).check();
    settle();
    ASSERT_TRUE(peer.client.owns(cat));
    EXPECT_EQ(failure(peer.client.add_item(cat, pet.wishes, {2, 1, 0.0F})), Errc::not_allowed);
    server.set_link(peer.connection, {});
    settle();
    peer.client.add_item(cat, pet.wishes, {2, 1, 0.0F}).value();
    settle();
    EXPECT_EQ(server.items(cat, pet.wishes)->size(), 2U);
}

TEST_F(Collections, AnOwnerThatKeepsOneFullAndBusyIsNeverRefused) {
    peer.set_weather({.delay = milliseconds(50)});
    std::deque<ItemId> held;
    for (int tick = 0; tick < 90; ++tick) {
        if (tick % 3 == 1) {
            peer.client.remove_item(dog, pet.wishes, held.front()).check();
            held.pop_front();
        }
        while (const auto added = peer.client.add_item(dog, pet.wishes, {tick, 1, 0.0F}))
            held.push_back(*added);
        ASSERT_EQ(held.size(), 3U);
        step();
    }
    settle();
    EXPECT_THAT(replicated(pet.wishes), UnorderedElementsAreArray(held));
    EXPECT_THAT(refusals(), IsEmpty());
}

using References = Collections;

TEST_F(References, ResolveWheneverBothArePresentBeTheyLateCircularOrStreamedAgain) {
    const EntityId cat = spawn_pet();
    server.teleport(cat, {5000, 0, 0}).check();
    server.set(dog, pet.target, cat).check();
    server.set(cat, pet.target, dog).check();
    server.set(dog, pet.weapon, {"bone", cat, 0.5F}).check();
    for (const float x : {5000.0F, 0.0F, 5000.0F, 0.0F}) {
        server.teleport(cat, {x, 0, 0}).check();
        settle();
        const EntityId expected = x == 0 ? cat : EntityId{};
        EXPECT_EQ(peer.client.get(dog, pet.target).value(), expected);
        EXPECT_EQ(peer.client.get(dog, pet.weapon).value(),
                  std::tuple(Text("bone"), expected, 0.5F));
    }
    EXPECT_EQ(peer.client.get(cat, pet.target).value(), dog);
}

TEST_F(References, NeverResolveToTheEntityThatTookTheIndex) {
    const EntityId cat = spawn_pet();
    settle();
    peer.client.set(dog, pet.target, cat).check();
    settle();
    EXPECT_EQ(server.get(dog, pet.target).value(), cat);
    server.destroy(cat).check();
    settle();
    ASSERT_EQ(spawn_pet().index, cat.index);
    settle();
    EXPECT_EQ(peer.client.get(dog, pet.target).value(), EntityId{});
}

}  // namespace
}  // namespace ambit::test
