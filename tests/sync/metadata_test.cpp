// Each kind of metadata reaches those who may read it, with one event for each real change.
#include "sync/town.hpp"

namespace ambit::test {
namespace {

using enum Meta;

/// Ann streams the oak, and Bob is far from it.
class Metadata : public testing::Test, public Town {
protected:
    explicit Metadata(ServerConfig config = {}) : Town(std::move(config)) { start_afresh(); }

    void set(Meta kind, std::string_view key, const Data& value) {
        server.set_meta(oak, kind, key, value).check();
    }
    std::optional<Data> read(const Peer& peer, Meta kind, std::string_view key) const {
        return peer.client.meta(oak, kind, key).value();
    }
    template <class Event>
    static Rows changes_in(const std::vector<Event>& list) {
        return rows_of(list, Event::Kind::meta_change, &Event::entity, &Event::meta, &Event::name,
                       &Event::value, &Event::old_value);
    }
    Rows changes() const { return changes_in(events); }
    static Rows changes(const Peer& peer) { return changes_in(peer.events); }

    Peer& ann = join();
    Peer& bob = join(far_away);
    EntityId oak = spawn(tree);
};

TEST_F(Metadata, OnlyARealChangeRaisesAnEventWithTheNewAndTheOldValue) {
    for (const Meta kind : {plain, synced, stream_synced, local}) {
        start_afresh();
        for (const Data& value : {Data(1), Data(1), Data()}) {
            server.set_meta(ann.player, kind, "key", value).check();
            settle();
        }
        EXPECT_EQ(server.meta(ann.player, kind, "key").value(), Data());
        EXPECT_TRUE(server.delete_meta(ann.player, kind, "key").value());
        EXPECT_FALSE(server.delete_meta(ann.player, kind, "key").value());
        settle();
        const auto on = [&](EntityId entity) {
            return Rows{row(entity, kind, "key", 1, absent), row(entity, kind, "key", "null", 1),
                        row(entity, kind, "key", absent, "null")};
        };
        EXPECT_EQ(changes(), on(ann.player));
        EXPECT_EQ(changes(ann), kind == plain ? Rows{} : on(kind == local ? nobody : ann.player));
        EXPECT_EQ(changes(bob), kind == synced ? on(ann.player) : Rows{});
    }
}

TEST_F(Metadata, EachKindHasItsOwnSortedKeysAndItsOwnReaders) {
    const Peer& cyd = join();
    for (const Meta kind : {plain, synced, stream_synced, local}) {
        server.set_meta(ann.player, kind, {{"b", row(kind)}, {"a", 1}}).check();
    }
    settle();
    for (const Meta kind : {plain, synced, stream_synced, local}) {
        const auto keys = [&](const auto& end) {
            const auto found = end.meta_keys(ann.player, kind);
            return found ? *found : Rows{};
        };
        const Rows both{"a", "b"};
        EXPECT_EQ(server.meta(ann.player, kind, "b").value(), Data(row(kind)));
        EXPECT_EQ(keys(server), both);
        EXPECT_EQ(keys(ann.client), kind != plain ? both : Rows{});
        EXPECT_EQ(keys(cyd.client), kind == synced || kind == stream_synced ? both : Rows{});
        EXPECT_EQ(keys(bob.client), kind == synced ? both : Rows{});
    }
    EXPECT_EQ(ann.client.meta(local, "b").value(), Data(row(local)));
    EXPECT_EQ(cyd.client.meta_keys(local).value(), Rows{});
}

TEST_F(Metadata, WhatAClientMayNotReadIsNeverSentToIt) {
    std::size_t most = 0;
    const std::string secret(500, 's');
    set(plain, "key", secret);
    set(stream_synced, "key", secret);
    server.set_meta(ann.player, local, "key", secret).check();
    server.set_meta(plain, "key", secret).check();
    const EntityId abroad = server.spawn(tree.id, server.create_match().value()).value();
    server.set_meta(abroad, synced, "key", secret).check();
    for (int tick = 0; tick < 12; ++tick) {
        step();
        most = std::max(most, bob.last_frame_bytes());
    }
    EXPECT_LE(most, 8U);
}

TEST_F(Metadata, GlobalSyncedKeysReachEveryMatchAndLateComers) {
    server.join_match(bob.player, server.create_match().value()).check();
    server.set_meta(synced, "weather", "rain").check();
    server.set_meta(synced, "gone", 1).check();
    server.set_meta(plain, "weather", "secret").check();
    EXPECT_TRUE(server.delete_meta(synced, "gone").value());
    join();
    settle();
    for (const Peer& peer : peers) {
        EXPECT_EQ(changes(peer), Rows{row(nobody, synced, "weather", Data("rain"), absent)});
        EXPECT_EQ(peer.client.meta(synced, "weather").value(), Data("rain"));
        EXPECT_EQ(peer.client.meta_keys(plain).value(), Rows{});
    }
    EXPECT_EQ(server.meta(plain, "weather").value(), Data("secret"));
    EXPECT_EQ(server.meta_keys(synced).value(), Rows{"weather"});
}

TEST_F(Metadata, SyncedKeysMakeAnEntityKnownAtAnyDistanceAndInAnyDimension) {
    server.set_dimension(bob.player, 3).check();
    set(synced, "price", 5);
    settle();
    EXPECT_EQ(bob.client.known_entities(), sorted({bob.player, oak}));
    EXPECT_EQ(bob.client.class_of(oak).value(), tree.id);
    EXPECT_EQ(read(bob, synced, "price"), Data(5));
    EXPECT_EQ(failure(bob.client.get(oak, tree.pos)), Errc::unknown_entity);
    server.delete_meta(oak, synced, "price").value();
    settle();
    using enum ClientEvent::Kind;
    EXPECT_EQ(story_of(bob, oak),
              (std::vector{base_object_create, meta_change, meta_change, base_object_remove}));
    EXPECT_EQ(failure(bob.client.meta(oak, synced, "price")), Errc::unknown_entity);
    EXPECT_EQ(story_of(ann, oak), (std::vector{meta_change, meta_change}));
}

TEST_F(Metadata, KnownEntitiesAreRemovedInTheOrderOfTheirIds) {
    std::vector<EntityId> trees(40);
    for (EntityId& one : trees) {
        one = server.spawn(tree.id).value();
        teleport(one, {0, 2000, 0});
        server.set_meta(one, synced, "price", 5).check();
    }
    settle();
    server.join_match(bob.player, server.create_match().value()).check();
    settle();
    std::vector<EntityId> removed;
    for (const ClientEvent& event : bob.events) {
        if (event.kind == Heard::base_object_remove && std::ranges::count(trees, event.entity) != 0)
            removed.push_back(event.entity);
    }
    EXPECT_EQ(removed, sorted(trees));
}

TEST_F(Metadata, AnEntityWithSyncedKeysStaysKnownWhenItStreamsOutUntilItIsDestroyed) {
    set(synced, "price", 5);
    set(stream_synced, "paint", "red");
    start_afresh();
    teleport(oak, {0, 2000, 0});
    settle();
    EXPECT_EQ(read(ann, synced, "price"), Data(5));
    const auto paint = ann.client.meta(oak, stream_synced, "paint");
    EXPECT_FALSE(paint && *paint);
    server.destroy(oak).check();
    settle();
    using enum ClientEvent::Kind;
    EXPECT_EQ(story_of(ann, oak),
              (std::vector{world_object_stream_out, stream_out, base_object_remove}));
    EXPECT_EQ(story_of(bob, oak), std::vector{base_object_remove});
    EXPECT_EQ(changes(), Rows{});
}

TEST_F(Metadata, TheHeirOfAnIndexInheritsNoKeys) {
    bob.set_weather(storm);
    for (const Meta kind : {plain, synced, stream_synced}) set(kind, "old", 1);
    step(30);
    const EntityId old = oak;
    server.destroy(old).check();
    step();
    oak = spawn(tree);
    ASSERT_EQ(oak.index, old.index);
    set(synced, "new", 2);
    step(30);
    EXPECT_EQ(server.meta_keys(oak, plain).value(), Rows{});
    EXPECT_EQ(ann.client.meta_keys(oak, stream_synced).value(), Rows{});
    EXPECT_EQ(bob.client.meta_keys(oak, synced).value(), Rows{"new"});
    EXPECT_FALSE(bob.client.knows(old));
}

TEST_F(Metadata, SyncedKeysStayInTheirMatchAndAPlayersOwnGoWithIt) {
    set(synced, "price", 5);
    server.set_meta(bob.player, synced, "rank", 1).check();
    server.set_meta(bob.player, local, "cash", 2).check();
    const MatchId duel = server.create_match().value();
    const EntityId flag = server.spawn(tree.id, duel).value();
    server.set_meta(flag, synced, "team", 3).check();
    start_afresh();
    server.join_match(bob.player, duel).check();
    settle();
    EXPECT_EQ(ann.client.known_entities(), sorted({ann.player, oak}));
    EXPECT_EQ(bob.client.known_entities(), sorted({bob.player, flag}));
    EXPECT_EQ(changes(bob), Rows{row(flag, synced, "team", 3, absent)});
    EXPECT_EQ(bob.client.meta(bob.player, synced, "rank").value(), Data(1));
    EXPECT_EQ(bob.client.meta(local, "cash").value(), Data(2));

    set(synced, "price", 6);
    server.destroy_match(duel).check();
    settle();
    EXPECT_EQ(bob.client.known_entities(), sorted({bob.player, oak}));
    EXPECT_EQ(read(bob, synced, "price"), Data(6));
    EXPECT_EQ(ann.client.meta(bob.player, synced, "rank").value(), Data(1));
}

TEST_F(Metadata, KeysThatGoWithAPlayerToAnotherMatchRaiseEventsOnlyForRealChanges) {
    server.attach(oak, ann.player).check();
    server.set_meta(oak, synced, {{"kept", 1}, {"changed", 1}, {"deleted", 1}}).check();
    start_afresh();
    ann.set_weather(storm);
    set(synced, "changed", 2);
    server.delete_meta(oak, synced, "deleted").value();
    server.join_match(ann.player, server.create_match().value()).check();
    for (int tick = 0; tick < 30; ++tick) {
        step();
        ASSERT_EQ(read(ann, synced, "kept"), Data(1));
    }
    EXPECT_THAT(changes(ann),
                testing::UnorderedElementsAre(row(oak, synced, "changed", 2, 1),
                                              row(oak, synced, "deleted", absent, 1)));
}

TEST_F(Metadata, StreamSyncedKeysComeWithEveryStreamInAndRaiseNoEventThen) {
    set(stream_synced, "paint", "red");
    set(stream_synced, "dent", true);
    start_afresh();
    teleport(ann.player, far_away);
    settle();
    set(stream_synced, "paint", "blue");
    server.delete_meta(oak, stream_synced, "dent").value();
    teleport(ann.player, {});
    ASSERT_TRUE(step_until([&] { return ann.client.contains(oak); }, 12));
    EXPECT_EQ(read(ann, stream_synced, "paint"), Data("blue"));
    EXPECT_EQ(read(ann, stream_synced, "dent"), absent);
    settle();
    EXPECT_EQ(changes(ann), Rows{});
}

TEST_F(Metadata, SetOnAnEntityThatIsStreamingInRaisesNothingEarlyAndNothingForUnchangedKeys) {
    ann.set_weather(storm);
    Ids saplings;
    for (int tick = 0; tick < 120; ++tick) {
        if (tick < 40) {
            saplings.push_back(spawn(tree));
            server.set_meta(saplings.back(), synced, "kind", "elm").check();
        }
        for (const EntityId sapling : saplings) {
            server.set_meta(sapling, stream_synced, {{"fixed", 1}, {"age", std::min(tick, 60)}})
                .check();
        }
        step();
        for (const EntityId sapling : saplings) {
            if (!ann.client.contains(sapling)) continue;
            ASSERT_EQ(ann.client.meta(sapling, stream_synced, "fixed").value(), Data(1));
            ASSERT_EQ(ann.client.meta(sapling, synced, "kind").value(), Data("elm"));
        }
    }
    for (std::size_t turn = 0; turn < ann.events.size(); ++turn) {
        const ClientEvent& event = ann.events[turn];
        if (event.kind != Heard::meta_change) continue;
        const Heard arrival = event.meta == synced ? Heard::base_object_create : Heard::stream_in;
        ASSERT_LT(turn_of(ann, arrival, event.entity), turn);
        ASSERT_NE(event.name, "fixed");
        ASSERT_NE(event.value, event.old_value);
    }
    for (const EntityId sapling : saplings) {
        EXPECT_EQ(ann.client.meta(sapling, stream_synced, "age").value(), Data(60));
    }
}

TEST_F(Metadata, AClientSkipsValuesThatWereReplacedBeforeTheyCouldBeSent) {
    for (const Meta kind : {synced, stream_synced}) {
        set(kind, "same", 0);
        start_afresh();
        server.set_link(ann.connection, {.window_bytes = 0});
        for (const int value : {1, 2, 3}) {
            server.set_meta(oak, kind, {{"count", value}, {"same", value % 3}, {"brief", 1}})
                .check();
            step();
        }
        server.delete_meta(oak, kind, "brief").value();
        server.set_link(ann.connection, {});
        settle();
        EXPECT_EQ(changes(ann), Rows{row(oak, kind, "count", 3, absent)});
    }
}

TEST_F(Metadata, KeysThatChangeFasterThanTheBudgetStarveNeitherEachOtherNorAStreamIn) {
    server.set_budget(ann.player, 10'000).check();
    EntityId zone;
    for (int tick = 0; tick < 90; ++tick) {
        for (int key = 0; key < 10; ++key) {
            server.set_meta(synced, row(key), row(tick, std::string(200, 'v'))).check();
        }
        if (tick == 10) {
            set(synced, "price", 5);
            zone = server.create_virtual_entity(server.create_group().value(), {}).value();
        }
        step();
    }
    EXPECT_EQ(ann.client.meta_keys(synced)->size(), 10U);
    EXPECT_EQ(read(ann, synced, "price"), Data(5));
    EXPECT_TRUE(ann.client.contains(zone));
}

TEST_F(Metadata, OneKeyCostsTheSameAmongManyAndNothingAtRest) {
    for (const Meta kind : {synced, stream_synced}) {
        for (int key = 0; key < 200; ++key) set(kind, row(key), std::string(50, 'v'));
        step(30);
        EXPECT_EQ(ann.last_frame_bytes(Channel::reliable), 0U);
        set(kind, row(7), 1);
        step();
        EXPECT_EQ(read(ann, kind, row(7)), Data(1));
        EXPECT_LT(ann.last_frame_bytes(), 48U);
    }
}

TEST_F(Metadata, TheLargestValuesArriveWholeAndHoldUpNoMovement) {
    const std::vector<std::uint8_t> blob(meta_value_bytes_max - 5, 7);
    const Data value{Bytes(blob)};
    ASSERT_EQ(value.msgpack().size(), meta_value_bytes_max);
    const std::string key(meta_key_bytes_max, 'k');
    set(synced, key, value);
    set(stream_synced, key, value);
    for (int tick = 1; tick <= 150; ++tick) {
        const Vec3 place{static_cast<float>(tick), 0, 0};
        server.set(oak, tree.pos, place).check();
        step();
        ASSERT_EQ(ann.client.get(oak, tree.pos).value(), place);
    }
    EXPECT_TRUE(read(ann, synced, key) == value);
    EXPECT_TRUE(read(ann, stream_synced, key) == value);
}

TEST_F(Metadata, AnEntityInAValueReadsNullWhileTheClientDoesNotKnowIt) {
    const auto holding = [](const Data& target) {
        return Data::object({{"targets", Data::list({target})}});
    };
    server.set_meta(synced, "quest", holding(oak)).check();
    settle();
    EXPECT_EQ(ann.client.meta(synced, "quest").value(), holding(oak));
    EXPECT_EQ(bob.client.meta(synced, "quest").value(), holding(nullptr));
    EXPECT_EQ(last_heard(bob, Heard::meta_change).value, holding(nullptr));
    teleport(bob.player, {});
    settle();
    EXPECT_EQ(bob.client.meta(synced, "quest").value(), holding(oak));
    server.destroy(oak).check();
    settle();
    EXPECT_EQ(bob.client.meta(synced, "quest").value(), holding(nullptr));
    EXPECT_EQ(server.meta(synced, "quest").value(), holding(oak));
}

TEST_F(Metadata, BadKeysValuesAndKindsAreRefusedAndSeveralKeysAreSetTogetherOrNotAtAll) {
    const auto setting = [&](const std::string& key, const Data& value) {
        return Failures{failure(server.set_meta(oak, stream_synced, key, value)),
                        failure(server.set_meta(synced, key, value)),
                        failure(server.set_meta(oak, plain, {{"fine", 1}, {key, value}})),
                        failure(ann.client.set_meta(oak, plain, key, value)),
                        failure(ann.client.set_meta(plain, key, value))};
    };
    EXPECT_TRUE(all_are(Errc::out_of_range, setting("", 1)));
    EXPECT_TRUE(all_are(Errc::out_of_range, setting(std::string(meta_key_bytes_max + 1, 'k'), 1)));
    EXPECT_TRUE(
        all_are(Errc::out_of_range, setting("key", std::string(meta_value_bytes_max - 4, 'v'))));
    EXPECT_TRUE(all_are(Errc::out_of_range, setting("key", nested(data_depth_max + 1))));
    EXPECT_TRUE(all_are(Errc::bad_text, setting("\xff", 1)));
    EXPECT_TRUE(all_are(Errc::bad_text, setting("key", Data::list({"\xff"}))));
    EXPECT_TRUE(all_are(Errc::not_allowed, {failure(server.set_meta(oak, local, "key", 1)),
                                            failure(server.set_meta(local, "key", 1)),
                                            failure(server.set_meta(stream_synced, "key", 1))}));
    EXPECT_TRUE(all_are(Errc::unknown_entity, {failure(server.set_meta(nobody, synced, "key", 1)),
                                               failure(server.meta(nobody, synced, "key")),
                                               failure(server.delete_meta(nobody, synced, "key")),
                                               failure(server.meta_keys(nobody, synced)),
                                               failure(bob.client.set_meta(oak, plain, "key", 1)),
                                               failure(bob.client.meta_keys(oak, synced))}));
    settle();
    EXPECT_EQ(changes(), Rows{});
    EXPECT_EQ(changes(ann), Rows{});
    set(synced, "deep", nested(data_depth_max));
    settle();
    EXPECT_EQ(read(bob, synced, "deep"), nested(data_depth_max));
}

TEST_F(Metadata, OneKindOnOneEntityHoldsFourMebibytes) {
    // With its header, its key and the 16 bytes more, each takes exactly an eighth.
    const Data eighth = std::string(meta_bytes_max / 8 - 5 - 1 - 16, 'v');
    for (const char* key : {"1", "2", "3", "4", "5", "6", "7", "8"}) set(plain, key, eighth);
    EXPECT_EQ(failure(server.set_meta(oak, plain, "9", 1)), Errc::full);
    EXPECT_EQ(failure(server.set_meta(oak, plain, {{"1", 1}, {"9", eighth}})), Errc::full);
    EXPECT_TRUE(server.meta(oak, plain, "1").value() == eighth);
    EXPECT_TRUE(server.set_meta(ann.player, plain, "9", 1));
    EXPECT_TRUE(server.set_meta(oak, plain, {{"9", 1}, {"1", 1}}));
}

TEST_F(Metadata, AClientThatHoldsUpTooManyDeletionsIsDroppedOnceItIsTenSecondsBehind) {
    if (!optimised) GTEST_SKIP() << "too slow in this build";
    server.set_link(ann.connection, {.reliable_bytes = 0});
    for (int batch = 0; batch < 65; ++batch) {
        Data::Members keys(4096);
        for (int i = 0; i < 4096; ++i) keys[i].first = std::to_string(batch * 4096 + i);
        server.set_meta(ann.player, local, keys).check();
        step();
        for (const auto& [key, value] : keys) server.delete_meta(ann.player, local, key).value();
        events.clear();
    }
    step(200);
    EXPECT_EQ(ann.client.state(), ClientState::connected);
    step(120);
    EXPECT_EQ(ann.client.close_reason().code, Errc::rate_limited);
    EXPECT_EQ(bob.client.state(), ClientState::connected);
}

TEST_F(Metadata, AClientsPlainKeysAreItsOwnAndLastWhileItKnowsTheEntity) {
    ann.client.set_meta(oak, plain, "blip", 4).check();
    ann.client.set_meta(plain, "menu", true).check();
    EXPECT_EQ(read(ann, plain, "blip"), Data(4));
    EXPECT_TRUE(ann.client.delete_meta(plain, "menu").value());
    EXPECT_FALSE(ann.client.delete_meta(plain, "menu").value());
    for (const Vec3 place : {far_away, Vec3{}}) {
        teleport(oak, place);
        settle();
    }
    EXPECT_EQ(read(ann, plain, "blip"), absent);
    EXPECT_EQ(changes(ann),
              (Rows{row(oak, plain, "blip", 4, absent), row(nobody, plain, "menu", "true", absent),
                    row(nobody, plain, "menu", absent, "true")}));
    EXPECT_EQ(changes(), Rows{});
}

TEST_F(Metadata, AClientWritesNothingReplicatedByDefault) {
    Client& client = ann.client;
    EXPECT_TRUE(all_are(
        Errc::not_allowed,
        {failure(client.set_meta(ann.player, stream_synced, "client:mood", 1)),
         failure(client.delete_meta(ann.player, stream_synced, "client:mood")),
         failure(client.set_meta(ann.player, synced, "key", 1)),
         failure(client.set_meta(synced, "key", 1)), failure(client.set_meta(local, "key", 1)),
         failure(client.delete_meta(local, "key"))}));
}

class ClientKeys : public Metadata {
protected:
    ClientKeys() : Metadata({.client_stream_synced_meta = true}) {}

    Status ask(std::string_view key, const Data& value) {
        return ann.client.set_meta(ann.player, stream_synced, key, value);
    }
    Rows refusals() const {
        return raised(Raised::message_refused, &ServerEvent::player, &ServerEvent::name,
                      &ServerEvent::reason);
    }
};

TEST_F(ClientKeys, ChangeOnlyOnceTheServerHasMadeTheChange) {
    const Peer& cyd = join();
    ask("client:mood", 1).check();
    EXPECT_EQ(ann.client.meta(ann.player, stream_synced, "client:mood").value(), absent);
    settle();
    EXPECT_TRUE(ann.client.delete_meta(ann.player, stream_synced, "client:mood").value());
    settle();
    const Rows expected{row(ann.player, stream_synced, "client:mood", 1, absent),
                        row(ann.player, stream_synced, "client:mood", absent, 1)};
    EXPECT_EQ(changes(), expected);
    EXPECT_EQ(changes(ann), expected);
    EXPECT_EQ(changes(cyd), expected);
    EXPECT_EQ(last(Raised::meta_change).player, ann.player);
}

TEST_F(ClientKeys, AreOnlyThoseOfItsOwnPlayerWithThePrefix) {
    EXPECT_TRUE(all_are(Errc::not_allowed,
                        {failure(ask("mood", 1)), failure(ask("client", 1)),
                         failure(ann.client.set_meta(oak, stream_synced, "client:mood", 1)),
                         failure(ann.client.set_meta(ann.player, synced, "client:mood", 1))}));
}

TEST_F(ClientKeys, AreLimitedTo32ThatTheServersOwnDoNotCountAgainst) {
    server.set_meta(ann.player, stream_synced, "story", std::string(5000, 's')).check();
    for (int key = 1; key <= 33; ++key) ask("client:" + std::to_string(key), key).check();
    ask("client:1", "again").check();
    settle();
    EXPECT_EQ(refusals(), Rows{row(ann.player, "client:33", Errc::full)});
    EXPECT_EQ(server.meta(ann.player, stream_synced, "client:1").value(), Data("again"));
    EXPECT_EQ(server.meta_keys(ann.player, stream_synced)->size(), 33U);
}

TEST_F(ClientKeys, AreLimitedToFourKibibytes) {
    ask("client:a", std::string(3000, 'a')).check();
    ask("client:b", std::string(1100, 'b')).check();
    ask("client:a", std::string(4000, 'a')).check();
    EXPECT_EQ(failure(ask("client:c", std::string(100'000, 'c'))), Errc::full);
    settle();
    EXPECT_EQ(refusals(), Rows{row(ann.player, "client:b", Errc::full)});
    EXPECT_EQ(ann.client.meta_keys(ann.player, stream_synced).value(), Rows{"client:a"});
}

TEST_F(ClientKeys, SeveralAreSetWholeOrNotAtAll) {
    const auto ask_all = [&](const Data::Members& values) {
        return ann.client.set_meta(ann.player, stream_synced, values);
    };
    const std::string long_text(3000, 'a');
    EXPECT_EQ(failure(ask_all({{"client:a", 1}, {"b", 2}})), Errc::not_allowed);
    EXPECT_EQ(failure(ask_all({{"client:a", long_text}, {"client:b", long_text}})), Errc::full);
    ask_all({{"client:c", long_text}, {"client:d", 4}}).check();
    // The client has yet to hear of those two, so only the server can refuse these.
    ask_all({{"client:e", 5}, {"client:f", long_text}}).check();
    settle();
    EXPECT_EQ(refusals(), Rows{row(ann.player, "client:e", Errc::full)});
    EXPECT_EQ(server.meta_keys(ann.player, stream_synced).value(), (Rows{"client:c", "client:d"}));
    EXPECT_EQ(ann.client.meta(ann.player, stream_synced, "client:d").value(), Data(4));
}

TEST_F(Metadata, SeveralGlobalKeysAreSetWholeOrNotAtAll) {
    EXPECT_EQ(failure(server.set_meta(synced, Data::Members{{"a", 1}, {"", 2}})),
              Errc::out_of_range);
    server.set_meta(synced, Data::Members{{"b", 1}, {"c", 2}}).check();
    settle();
    EXPECT_EQ(ann.client.meta_keys(synced).value(), (Rows{"b", "c"}));
}

TEST_F(ClientKeys, AServerThatHasThemOffRefusesAClientThatAsksAnyway) {
    std::vector<std::uint8_t> request;
    ann.up.tap = [&](const Packet& packet) {
        if (packet.channel == Channel::reliable) request = packet.bytes;
        return true;
    };
    ask("client:mood", 1).check();
    step();
    Town strict;
    const Peer& cheat = strict.join();
    strict.server.receive(cheat.connection, Channel::reliable, request, strict.now());
    strict.tick_server();
    EXPECT_EQ(strict.raised(Raised::message_refused, &ServerEvent::name, &ServerEvent::reason),
              Rows{row("client:mood", Errc::not_allowed)});
    EXPECT_EQ(strict.server.meta_keys(cheat.player, stream_synced).value(), Rows{});
}

}  // namespace
}  // namespace ambit::test
