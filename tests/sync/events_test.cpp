// Events and calls in both directions: who gets them, in what order, and within which limits.
#include <algorithm>
#include <set>

#include "sync/town.hpp"

namespace ambit::test {
namespace {

using enum Delivery;
using Buffer = std::vector<std::uint8_t>;

class Events : public testing::Test, public Town {
protected:
    explicit Events(ServerConfig config = {}) : Town(std::move(config)) { start_afresh(); }

    static Rows got(const Peer& peer) {
        return heard(peer, Heard::remote_event, &ClientEvent::name, &ClientEvent::args);
    }
    Rows got() const {
        return raised(Raised::remote_event, &ServerEvent::name, &ServerEvent::args);
    }
    bool step_until_heard(const Peer& peer, Heard kind, int ticks_max = 90) {
        return step_until([&] { return !heard(peer, kind).empty(); }, ticks_max);
    }

    Peer& ann = join();
    Peer& bob = join(far_away);
};

TEST_F(Events, CarryEveryKindOfValueAndTheServerNamesTheSender) {
    const Buffer bytes{0, 255};
    const Args args{nullptr,    true,       -7,
                    0.5,        "héllo",    Bytes(bytes),
                    ann.player, nested(32), Data::object({{"key", 1}})};
    for (const Delivery delivery : {reliable, unreliable}) {
        start_afresh();
        ann.client.emit("up", args, delivery).check();
        server.emit(ann.player, "down", args, delivery).check();
        step(2);
        EXPECT_EQ(raised(Raised::remote_event, &ServerEvent::player, &ServerEvent::delivery),
                  Rows{row(ann.player, delivery)});
        EXPECT_EQ(got(), Rows{row("up", args)});
        EXPECT_EQ(got(ann), Rows{row("down", args)});
        EXPECT_EQ(last_heard(ann, Heard::remote_event).delivery, delivery);
        EXPECT_EQ(got(bob), Rows{}) << "clients have no link to one another";
    }
}

TEST_F(Events, GoToAListToAllOrToThoseWhoStreamAnEntity) {
    Peer& gone = join();
    drop(gone);
    step();
    const Peer& heir = join();
    server.join_match(heir.player, server.create_match().value()).check();
    EXPECT_EQ(failure(server.emit(gone.player, "one")), Errc::unknown_entity);
    server.emit_to(Ids{bob.player, gone.player, bob.player}, "list").check();
    server.emit_all("all").check();
    server.emit_streaming(spawn(tree), "near").check();
    const Peer& late = join();
    settle();
    EXPECT_EQ(heard(ann, Heard::remote_event, &ClientEvent::name), (Rows{"all ", "near "}));
    EXPECT_EQ(heard(bob, Heard::remote_event, &ClientEvent::name), (Rows{"list ", "all "}));
    EXPECT_EQ(heard(heir, Heard::remote_event, &ClientEvent::name), Rows{"all "});
    EXPECT_EQ(got(late), Rows{});
}

TEST_F(Events, AboutAnEntityThatIsThenDestroyedReachThoseWhoStreamedIt) {
    const EntityId bomb = spawn(object);
    settle();
    server.emit_streaming(bomb, "boom").check();
    server.destroy(bomb).check();
    EXPECT_EQ(failure(server.emit_streaming(bomb, "again")), Errc::unknown_entity);
    settle();
    EXPECT_EQ(got(ann), Rows{row("boom", Args{})});
    EXPECT_EQ(got(bob), Rows{});
}

TEST_F(Events, AboutADestroyedEntityDoNotReachAPlayerWhoLeftItsDimensionFirst) {
    const EntityId bomb = spawn(object);
    settle();
    server.set_dimension(ann.player, 1).check();
    server.emit_streaming(bomb, "boom").check();
    server.destroy(bomb).check();
    settle();
    EXPECT_EQ(got(ann), Rows{});
}

TEST_F(Events, ReliableOnesAndCallsArriveOnceAndInOrderThroughAStorm) {
    ann.set_weather(storm);
    Rows sent;
    for (int number = 0; number < 200; ++number) {
        const std::string name = std::to_string(number);
        const Args args{std::string(number % 7 == 0 ? 3000 : 3, 'a')};
        sent.push_back(name);
        if (number % 5 == 0) {
            ann.client.call(name, args).value();
            server.call(ann.player, name, args).value();
        } else {
            ann.client.emit(name, args).check();
            (number % 5 == 1   ? server.emit_all(name, args)
             : number % 5 == 2 ? server.emit_streaming(ann.player, name, args)
                               : server.emit(ann.player, name, {spawn(tree)}))
                .check();
        }
        if (number % 4 == 0) step();
    }
    step(90);
    const auto names_in = [](const auto& list) {
        Rows names;
        for (const auto& event : list) {
            if (!event.name.empty()) names.push_back(event.name);
        }
        return names;
    };
    EXPECT_EQ(names_in(events), sent);
    EXPECT_EQ(names_in(ann.events), sent);
}

TEST_F(Events, UnreliableOnesArriveAtMostOnceAndAreNotSentAgain) {
    ann.set_weather({.loss = 0.3, .duplication = 0.5, .jitter = milliseconds(40)});
    for (int number = 0; number < 200; ++number) {
        ann.client.emit("up", {number}, unreliable).check();
        server.emit(ann.player, "down", {number}, unreliable).check();
        step();
    }
    step(30);
    for (const Rows& arrived : {got(), got(ann)}) {
        EXPECT_EQ(std::set(arrived.begin(), arrived.end()).size(), arrived.size());
        EXPECT_GT(arrived.size(), 80U);
        EXPECT_LT(arrived.size(), 180U);
    }
}

TEST_F(Events, AnUnreliableOneOfAnySizeArrivesAndALargeOneEvenWithoutDatagrams) {
    for (std::size_t size = 800; size < 1200; size += 10) {
        ann.client.emit("up", {std::string(size, 'a')}, unreliable).check();
        server.emit(ann.player, "down", {std::string(size, 'a')}, unreliable).check();
        step();
        for (const Packet& packet : ann.last_frame) {
            ASSERT_TRUE(packet.channel == Channel::reliable ||
                        packet.bytes.size() <= datagram_bytes_max);
        }
    }
    settle();
    ann.set_weather({.loss = 1});
    ann.client.emit("up", {std::string(2000, 'a')}, unreliable).check();
    server.emit(ann.player, "down", {std::string(2000, 'a')}, unreliable).check();
    settle();
    EXPECT_EQ(got().size(), 41U);
    EXPECT_EQ(got(ann).size(), 41U);
}

TEST_F(Events, AShortBudgetDropsUnreliableOnesAndDelaysReliableOnes) {
    server.set_budget(ann.player, 6000).check();
    for (int number = 0; number < 100; ++number) {
        server.emit(ann.player, "sure", {std::string(100, 'a')}).check();
        server.emit(ann.player, "maybe", {std::string(100, 'a')}, unreliable).check();
    }
    const std::uint64_t before = ann.client.stats().bytes_received;
    step(30);
    EXPECT_LE(ann.client.stats().bytes_received - before, 6000 + datagram_bytes_max);
    step(120);
    const Rows names = heard(ann, Heard::remote_event, &ClientEvent::name);
    EXPECT_EQ(std::ranges::count(names, row("sure")), 100);
    EXPECT_LT(std::ranges::count(names, row("maybe")), 20);
}

TEST_F(Events, WaitForAnEntityInThemToStreamInAndHoldUpThoseBehind) {
    ann.down.weather.loss = 1;
    const EntityId oak = spawn(tree);
    server.emit(ann.player, "first", {Data::object({{"deep", oak}})}).check();
    server.emit(ann.player, "second").check();
    step(60);
    EXPECT_EQ(got(ann), Rows{});
    ann.down.weather.loss = 0;
    settle();
    EXPECT_EQ(got(ann),
              (Rows{row("first", Args{Data::object({{"deep", oak}})}), row("second", Args{})}));
    EXPECT_LT(turn_of(ann, Heard::stream_in, oak), turn_of(ann, Heard::remote_event, nobody));
}

TEST_F(Events, FindEveryEarlierChangeOfTheirEntitiesApplied) {
    const EntityId car = spawn(vehicle, {200, 0, 0});
    ann.set_weather(storm);
    server.set_budget(ann.player, 20'000).check();
    for (int round = 1; round <= 30; ++round) {
        const Delivery delivery = round % 3 == 0 ? unreliable : reliable;
        const std::string text(100 * round, 't');
        ann.events.clear();
        server.set(car, gear, round % 7).check();
        server.set(car, log, text).check();
        server.set_meta(car, Meta::stream_synced, "round", round).check();
        (round % 2 == 0 ? server.emit(ann.player, "look", {car}, delivery)
                        : server.emit_streaming(car, "look", {}, delivery))
            .check();
        if (!step_until_heard(ann, Heard::remote_event)) {
            ASSERT_EQ(delivery, unreliable);
            continue;
        }
        ASSERT_EQ(ann.client.get(car, gear).value(), round % 7);
        ASSERT_EQ(ann.client.get(car, log).value().size(), text.size());
        ASSERT_EQ(ann.client.meta(car, Meta::stream_synced, "round").value(), Data(round));
    }
}

TEST_F(Events, AmongManyInOneTickEachWaitsOnlyForItsOwnEntity) {
    Ids near, far;
    for (int i = 0; i < 40; ++i) {
        near.push_back(spawn(vehicle, {200, 0, 0}));
        far.push_back(spawn(vehicle, {far_away.x + 200, 0, 0}));
    }
    start_afresh();
    std::vector<Packet> lost;
    for (const EntityId car : {near.back(), far.back()}) server.set(car, gear, 3).check();
    for (const auto& [peer, seen, unseen] :
         {std::tuple(&ann, near, far), std::tuple(&bob, far, near)}) {
        peer->down.tap = divert_datagrams(lost);
        for (const Ids& cars : {unseen, seen}) {
            for (const EntityId car : cars) server.emit(peer->player, "look", {car}).check();
        }
    }
    settle();
    for (Peer* peer : {&ann, &bob}) {
        EXPECT_EQ(got(*peer).size(), 79U);
        peer->down.tap = nullptr;
    }
    settle();
    for (const Peer* peer : {&ann, &bob}) EXPECT_EQ(got(*peer).size(), 80U);
}

TEST_F(Events, WaitingCostsNoTimeOnAGoodLinkEvenForAnEntityThatNeverRests) {
    const EntityId oak = spawn(tree);
    for (std::size_t tick = 1; tick <= 20; ++tick) {
        server.set(oak, tree.pos, Vec3{static_cast<float>(tick), 0, 0}).check();
        server.set_meta(oak, Meta::stream_synced, "tick", tick).check();
        server.emit(ann.player, "look", {oak}, tick % 2 == 0 ? reliable : unreliable).check();
        step();
        ASSERT_EQ(got(ann).size(), tick);
    }
}

TEST_F(Events, DoNotWaitForEverForAnEntityThatLeavesBeforeItArrives) {
    ann.down.weather.loss = 1;
    const Ids brief{spawn(tree), spawn(tree)};
    server.emit(ann.player, "look", {brief[0], brief[1]}).check();
    step(3);
    server.destroy(brief[0]).check();
    teleport(brief[1], far_away);
    step(3);
    ann.down.weather.loss = 0;
    settle();
    EXPECT_EQ(got(ann), Rows{row("look", Args{nullptr, nullptr})});
}

TEST_F(Events, AnUnreliableOneWaitsForASecondAtMost) {
    for (const int held_ticks : {15, 45}) {
        start_afresh();
        const EntityId car = spawn(vehicle, {200, 0, 0});
        server.set(car, log, std::string(100, 'l')).check();
        server.emit(ann.player, "look", {car}, unreliable).check();
        server.set_link(ann.connection, {.reliable_bytes = 0});
        step(held_ticks);
        EXPECT_EQ(got(ann), Rows{});
        server.set_link(ann.connection, {});
        settle();
        EXPECT_EQ(got(ann), held_ticks < 30 ? Rows{row("look", Args{car})} : Rows{});
    }
}

TEST_F(Events, AReliableOneComesAfterAllEarlierSyncedAndLocalMetadata) {
    const std::string large(30'000, 'm');
    server.set_meta(Meta::synced, "map", large).check();
    server.set_meta(bob.player, Meta::synced, "skin", large).check();
    server.set_meta(ann.player, Meta::local, "bag", large).check();
    server.emit(ann.player, "ready", {bob.player}).check();
    ASSERT_TRUE(step_until_heard(ann, Heard::remote_event));
    EXPECT_EQ(heard(ann, Heard::meta_change).size(), 3U);
    EXPECT_EQ(ann.events.back().args, Args{bob.player});
}

TEST_F(Events, AreNotStarvedByMetadataThatNeverRests) {
    server.set_budget(ann.player, 10'000).check();
    for (int tick = 0; tick < 90; ++tick) {
        for (int key = 0; key < 10; ++key) {
            const std::string value = row(tick, std::string(200, 'v'));
            server.set_meta(Meta::synced, row(key), value).check();
            server.set_meta(ann.player, Meta::stream_synced, row(key), value).check();
        }
        if (tick == 10) server.emit(ann.player, "look", {ann.player}).check();
        step();
    }
    EXPECT_EQ(got(ann).size(), 1U);
}

TEST_F(Events, AnEntityReadsNullWhereItIsNotKnownOrNotInTheSendersMatch) {
    const EntityId abroad = server.spawn(tree.id, server.create_match().value()).value();
    const Args args{ann.player, Data::list({bob.player}), abroad, EntityId{4'000'000'000, 9}};
    server.emit(ann.player, "down", args).check();
    ann.client.emit("up", args).check();
    settle();
    EXPECT_EQ(got(ann), Rows{row("down", Args{ann.player, Data::list({Data()}), {}, {}})});
    EXPECT_EQ(got(), Rows{row("up", Args{ann.player, Data::list({bob.player}), {}, {}})});
}

TEST_F(Events, AClientMayEmitAndCallBeforeItIsConnected) {
    Peer& early = connect(schema);
    early.client.emit("hello").check();
    early.client.call("login").value();
    EXPECT_EQ(failure(early.client.emit("e", {std::string(8192, 'a')})), Errc::out_of_range);
    settle();
    EXPECT_EQ(raised(Raised::remote_event, &ServerEvent::player), Rows{row(early.player)});
    EXPECT_EQ(raised(Raised::call, &ServerEvent::player), Rows{row(early.player)});
}

TEST_F(Events, BeyondTheLimitsFailAtTheSender) {
    const auto sending = [&](const std::string& name, const Args& args) {
        return Failures{failure(server.emit(ann.player, name, args)),
                        failure(server.emit_to(Ids{ann.player}, name, args, unreliable)),
                        failure(server.emit_all(name, args)),
                        failure(server.emit_streaming(ann.player, name, args)),
                        failure(server.call(ann.player, name, args)),
                        failure(ann.client.emit(name, args)),
                        failure(ann.client.call(name, args))};
    };
    const std::string longest(event_name_bytes_max, 'n');
    EXPECT_TRUE(all_are(Errc::out_of_range, sending("", {})));
    EXPECT_TRUE(all_are(Errc::out_of_range, sending(longest + "n", {})));
    EXPECT_TRUE(all_are(Errc::out_of_range, sending("e", Args(event_args_max + 1))));
    EXPECT_TRUE(all_are(Errc::out_of_range, sending("e", {nested(data_depth_max + 1)})));
    EXPECT_TRUE(all_are(Errc::out_of_range, sending("e", {std::string(512 * 1024, 'a')})));
    EXPECT_TRUE(all_are(Errc::bad_text, sending("\xff", {})));
    EXPECT_TRUE(all_are(Errc::bad_text, sending("e", {"\xff"})));
    EXPECT_FALSE(server.emit(spawn(tree), "e"));
    ann.client.emit(longest, Args(event_args_max)).check();
    server.emit(ann.player, longest, Args(event_args_max)).check();
    settle();
    EXPECT_EQ(got(), Rows{row(longest, Args(event_args_max))});
    EXPECT_EQ(got(ann), got());
}

TEST_F(Events, TheLargestThatASenderTakesArrives) {
    // The name takes one byte, and the text's header 3 or 5.
    const std::size_t up = 8192 - 4;
    const std::size_t down = 512 * 1024 - 6;
    EXPECT_EQ(failure(ann.client.emit("e", {std::string(up + 1, 'a')})), Errc::out_of_range);
    EXPECT_EQ(failure(server.emit_all("e", {std::string(down + 1, 'a')})), Errc::out_of_range);
    ASSERT_TRUE(ann.client.emit("e", {std::string(up, 'a')}));
    ASSERT_TRUE(server.emit(ann.player, "e", {std::string(down, 'a')}));
    ASSERT_TRUE(step_until_heard(ann, Heard::remote_event));
    EXPECT_EQ(last(Raised::remote_event).args.at(0).as_text()->size(), up);
    EXPECT_EQ(ann.events.back().args.at(0).as_text()->size(), down);
}

TEST_F(Events, AClientThatFallsTooFarBehindIsDroppedAndNoOtherIs) {
    server.set_link(ann.connection, {.reliable_bytes = 0});
    const Args large{std::string(500'000, 'a')};
    const auto queue = [&](int count) {
        for (int i = 0; i < count; ++i) server.emit(ann.player, "e", large).check();
        step(2);
    };
    queue(67);
    ASSERT_EQ(ann.client.state(), ClientState::connected);
    queue(1);
    EXPECT_EQ(ann.client.close_reason().code, Errc::rate_limited);
    EXPECT_EQ(bob.client.state(), ClientState::connected);
}

}  // namespace
}  // namespace ambit::test
