// How entities and players come and go, as each end is told of it.
#include <algorithm>

#include "ambit/bunch_frames.hpp"
#include "ambit/gateway.hpp"
#include "sync/town.hpp"

namespace ambit::test {
namespace {

using enum ClientEvent::Kind;

class Lifecycle : public testing::Test, public Town {
protected:
    Lifecycle() { start_afresh(); }

    Rows stream_changes(Raised kind) const {
        return raised(kind, &ServerEvent::player, &ServerEvent::entity);
    }

    Peer& ann = join();
    Client& client = ann.client;
};

TEST_F(Lifecycle, AnEntityArrivesInOrderWaitsForItsHandleAndLeavesInReverse) {
    const EntityId oak = spawn(tree);
    step(30);
    EXPECT_EQ(story_of(ann, oak).back(), world_object_stream_in);
    EXPECT_EQ(client.handle(oak), std::nullopt);
    client.attach_handle(oak, 77).check();
    EXPECT_EQ(client.handle(oak), 77U);
    teleport(oak, far_away);
    settle();
    EXPECT_EQ(story_of(ann, oak),
              (std::vector{base_object_create, stream_in, world_object_stream_in,
                           game_entity_create, game_entity_destroy, world_object_stream_out,
                           stream_out, base_object_remove}));
    for (const Heard kind : {game_entity_create, game_entity_destroy}) {
        EXPECT_EQ(heard(ann, kind, &ClientEvent::handle), Rows{row(77)});
    }
    for (const ClientEvent& event : ann.events) EXPECT_EQ(event.class_id, tree.id);
}

TEST_F(Lifecycle, OneWithNoPositionIsNoWorldObjectAndOneWithNoHandleLosesNone) {
    const EntityId board = server.spawn(notice).value();
    settle();
    server.destroy(board).check();
    settle();
    EXPECT_EQ(story_of(ann, board),
              (std::vector{base_object_create, stream_in, stream_out, base_object_remove}));
}

TEST_F(Lifecycle, EventsCarryTheTypeNumbersOfTheReadyMadeClasses) {
    join();
    for (const Body& body : {vehicle, ped, object}) {
        spawn(body);
        settle();
    }
    EXPECT_EQ(heard(ann, stream_in, &ClientEvent::type), (Rows{row(0), row(1), row(2), row(3)}));
}

TEST_F(Lifecycle, AHandleIsGivenOnceAndLastsForOneStayInTheStream) {
    const EntityId oak = spawn(tree);
    server.set_meta(oak, Meta::synced, "known", true).check();
    EXPECT_EQ(failure(client.attach_handle(oak, 1)), Errc::unknown_entity);
    settle();
    client.attach_handle(oak, 0).check();
    EXPECT_EQ(failure(client.attach_handle(oak, 2)), Errc::not_allowed);
    teleport(oak, far_away);
    settle();
    EXPECT_EQ(failure(client.attach_handle(oak, 3)), Errc::unknown_entity);
    teleport(oak, {});
    settle();
    EXPECT_EQ(client.handle(oak), std::nullopt);
    EXPECT_TRUE(client.attach_handle(oak, 4));
    EXPECT_EQ(ann.count(base_object_create, oak), 1U);
}

TEST_F(Lifecycle, NoStateComesBeforeTheKeyframeAndNoneAfterTheNotice) {
    const EntityId oak = spawn(tree);
    ann.set_weather(storm);
    for (int tick = 0; tick < 300; ++tick) {
        const auto y = static_cast<float>(tick % 50);
        server.set(oak, tree.pos, Vec3{tick / 7 % 2 == 0 ? 0.0F : 1000, y, 0}).check();
        step();
    }
    bool streamed = false;
    for (const ClientEvent& event : ann.events) {
        if (event.kind == field_change) {
            ASSERT_TRUE(streamed);
        } else if (event.kind == stream_in || event.kind == stream_out) {
            ASSERT_NE(std::exchange(streamed, !streamed), event.kind == stream_in);
        }
    }
    EXPECT_GT(ann.count(stream_in, oak), 10U);
}

TEST_F(Lifecycle, AFarEntityCostsNoTraffic) {
    const EntityId oak = spawn(tree, far_away);
    const std::uint64_t records = server.stats().records_sent;
    for (int tick = 0; tick < 30; ++tick) {
        server.set(oak, tree.pos, Vec3{301, static_cast<float>(tick), 0}).check();
        step();
    }
    EXPECT_EQ(server.stats().records_sent, records);
}

TEST_F(Lifecycle, WhenTheConnectionEndsEverythingIsUndoneBeforeTheLastEvent) {
    const EntityId near = spawn(tree);
    const EntityId known = spawn(tree, far_away);
    server.set_meta(known, Meta::synced, "key", 1).check();
    const EntityId remembered =
        server.create_virtual_entity(server.create_group().value(), {}).value();
    settle();
    teleport(remembered, far_away);
    client.attach_handle(near, 1).check();
    start_afresh();
    server.kick(ann.player, "bye").check();
    settle();
    EXPECT_EQ(story_of(ann, near), (std::vector{game_entity_destroy, world_object_stream_out,
                                                stream_out, base_object_remove}));
    EXPECT_EQ(story_of(ann, known), std::vector{base_object_remove});
    EXPECT_EQ(story_of(ann, remembered), std::vector{base_object_remove});
    EXPECT_EQ(ann.events.back().kind, disconnected);
    EXPECT_EQ(client.known_entities(), Ids{});
    EXPECT_EQ(row(client.close_reason(), client.close_reason().message), row(Errc::kicked, "bye"));
    EXPECT_EQ(last(Raised::player_disconnect).reason.message, "bye");
}

TEST_F(Lifecycle, TheServerIsToldOfEachEntryToAStreamAndEachExit) {
    const Ids oaks{spawn(tree), spawn(tree, {1, 0, 0})};
    settle();
    teleport(oaks[0], far_away);
    settle();
    server.destroy(oaks[1]).check();
    settle();
    const Rows both{row(ann.player, oaks[0]), row(ann.player, oaks[1])};
    EXPECT_EQ(stream_changes(Raised::stream_in), both);
    EXPECT_EQ(stream_changes(Raised::stream_out), both);
    for (const ServerEvent& event : events) EXPECT_EQ(event.class_id, tree.id);
}

TEST_F(Lifecycle, APlayersStreamComesAfterItConnectsAndLeavesBeforeItDisconnects) {
    teleport(ann.player, far_away);
    spawn(tree);
    Peer& bob = join();
    EXPECT_EQ(events.front().kind, Raised::player_connect);
    EXPECT_EQ(events.front().connection, bob.connection);
    EXPECT_EQ(bob.events.front().kind, connected);
    drop(bob);
    settle();
    EXPECT_EQ(events.back().kind, Raised::player_disconnect);
    EXPECT_EQ(events.back().reason.code, Errc::network);
    EXPECT_EQ(stream_changes(Raised::stream_in).size(), 2U);
    EXPECT_THAT(stream_changes(Raised::stream_out),
                testing::UnorderedElementsAreArray(stream_changes(Raised::stream_in)));
}

TEST_F(Lifecycle, TheLeaveHookSeesAPlayerWholeHoweverItLeaves) {
    const EntityId car = spawn(vehicle, {7, 0, 0});
    Rows seen;
    server.set_leave_hook([&](EntityId leaver) {
        seen.push_back(row(leaver, server.parent(leaver).value(), server.net_owner(car).value(),
                           server.meta(leaver, Meta::local, "cash").value()));
    });
    const std::vector<std::function<void(Peer&)>> departures{
        [&](Peer& peer) { drop(peer); },
        [&](Peer& peer) { server.kick(peer.player, "out").check(); },
        [&](Peer& peer) { peer.up.weather.loss = 1; }};
    for (const auto& depart : departures) {
        Peer& peer = join();
        server.set_into_vehicle(peer.player, car, driver_seat).check();
        server.set_meta(peer.player, Meta::local, "cash", 9).check();
        depart(peer);
        ASSERT_TRUE(step_until([&] { return !server.exists(peer.player); }, 1000));
        EXPECT_EQ(std::exchange(seen, {}), Rows{row(peer.player, car, peer.player, 9)});
    }
}

TEST(PlayerClass, IsOfTypePlayerOnBothEndsWhateverItWasDeclaredAs) {
    Town town({.player_class = "ped"});
    const Peer& peer = town.join();
    EXPECT_EQ(heard(peer, stream_in, &ClientEvent::type), Rows{row(EntityType::player)});
    EXPECT_EQ(town.server.entities_in_dimension({.types = {EntityType::player}}).value(),
              Ids{peer.player});
}

TEST(MassJoin, LosesNoServerEventOfAGameThatReadsThemEveryTick) {
    Town town({.client_bytes_per_second = 16 * 30});
    for (int i = 0; i < 2000; ++i) town.spawn(town.tree);
    for (int i = 0; i < 40; ++i) town.connect(town.schema);
    town.step(3);
    EXPECT_EQ(town.raised(Raised::player_connect).size(), 40U);
    EXPECT_EQ(town.raised(Raised::stream_in).size(), 40U * 2040);
    town.events.clear();
    for (const Peer& peer : town.peers) town.server.kick(peer.player, "closing").check();
    town.step();
    EXPECT_EQ(town.raised(Raised::player_disconnect).size(), 40U);
    EXPECT_EQ(town.raised(Raised::stream_out).size(), 40U * 2040);
}

TEST_F(Lifecycle, AClientThatReadsAfterEveryUpdateLosesNoEventAndOneThatNeverDoesLosesTheOldest) {
    const auto change_many = [&] {
        for (int i = 0; i < 70'000; ++i) client.set_meta(Meta::plain, "key", i).check();
    };
    change_many();
    step();
    EXPECT_EQ(ann.events.size(), 70'000U);
    EXPECT_EQ(client.stats().events_dropped, 0U);

    ann.events.clear();
    change_many();
    for (int update = 0; update < 3; ++update) std::ignore = client.update(std::chrono::hours(8));
    std::size_t kept = 0;
    while (client.next_event()) ++kept;
    EXPECT_EQ(kept, 65'536U);
    EXPECT_EQ(client.stats().events_dropped, 70'000 - kept);
}

TEST_F(Lifecycle, AGameThatNeverReadsTheServersEventsLosesTheOldest) {
    for (int i = 0; i < 70'000; ++i) server.set_meta(Meta::plain, "key", i).check();
    for (int tick = 0; tick < 3; ++tick) std::ignore = server.tick(now());
    std::size_t kept = 0;
    std::optional<Data> newest;
    for (; auto event = server.next_event(); ++kept) newest = event->value;
    EXPECT_EQ(kept, 65'536U);
    EXPECT_EQ(newest, Data(69'999));
}

class Queue : public testing::Test, public Town {
protected:
    Queue()
        : Town(
              {.max_players = 2, .connection_queue = true, .connection_queue_timeout_ms = 40'000}) {
    }

    Peer& knock(std::string payload = {}) {
        Peer& peer = connect(schema, {.payload = std::move(payload)});
        step(3);
        return peer;
    }
    ConnectionId knock_at_gateway(Bytes token = {}) {
        const ConnectionId connection = gateway.connect(now()).value();
        bunch::Buffer frame;
        bunch::encode_frame({bunch::kind_auth, token}, frame).check();
        server.receive(connection, Channel::reliable, frame, now());
        step();
        return connection;
    }
    /// The first byte of the auth result that the last tick sent to a gateway client.
    std::optional<bunch::AuthResult> auth_result() const {
        for (const auto& [connection, packet] : other_messages) {
            Bytes stream = packet.bytes;
            std::optional<bunch::Envelope> frame;
            bunch::take_frame(stream, frame).check();
            if (frame->kind == bunch::kind_auth_result) return bunch::AuthResult{frame->body[0]};
        }
        return std::nullopt;
    }
    Rows denials() const { return raised(Raised::connect_denied, &ServerEvent::reason); }

    Gateway gateway{server};
};

TEST_F(Queue, AConnectionWaitsWithItsPayloadAndLearnsNothingUntilItIsAccepted) {
    server.set_meta(Meta::synced, "secret", 1).check();
    start_afresh();
    std::string ticket(payload_bytes_max, '\xff');
    ticket[1] = '\0';
    Peer& peer = knock(ticket);
    peer.client.emit("early").check();
    server.emit_all("news").check();
    step(35 * 30);  // Longer than both a handshake and a silent client may take.
    ASSERT_EQ(events.size(), 1U);
    const ServerEvent request = last(Raised::connection_request);
    EXPECT_EQ(request.connection, peer.connection);
    const Bytes payload = request.value->as_bytes().value();
    EXPECT_EQ(std::string(payload.begin(), payload.end()), ticket);
    EXPECT_EQ(peer.client.state(), ClientState::connecting);
    EXPECT_EQ(peer.client.stats().bytes_received, 0U);
    EXPECT_EQ(server.entity_count(), 0U);

    const EntityId admitted = server.accept(peer.connection).value();
    teleport(admitted, far_away);
    server.emit(admitted, "welcome", {admitted}).check();
    settle();
    EXPECT_EQ(raised(Raised::player_connect, &ServerEvent::player), Rows{row(admitted)});
    EXPECT_EQ(peer.client.get(admitted, player.pos).value(), far_away);
    EXPECT_EQ(heard(peer, remote_event, &ClientEvent::args), Rows{row(Args{admitted})});
    EXPECT_EQ(raised(Raised::remote_event, &ServerEvent::name), Rows{row("early")});
}

TEST_F(Queue, ACallThatTimesOutBeforeItsClientIsAcceptedIsNeverMade) {
    Peer& peer = knock();
    peer.client.call("buy", {}, seconds(1)).value();
    step(40);
    EXPECT_EQ(heard(peer, call_result, &ClientEvent::error), Rows{row(Errc::timed_out)});
    server.accept(peer.connection).value();
    settle();
    EXPECT_EQ(raised(Raised::call), Rows{});
}

TEST_F(Queue, ADeclinedClientIsToldWhy) {
    Peer& peer = knock();
    peer.client.call("login").value();
    server.decline(peer.connection, "banned").check();
    settle();
    const Error& reason = peer.client.close_reason();
    EXPECT_EQ(row(reason, reason.message), row(Errc::declined, "banned"));
    EXPECT_EQ(denials(), Rows{row(Errc::declined)});
    EXPECT_EQ(heard(peer, call_result, &ClientEvent::error), Rows{row(Errc::closed)});
}

TEST_F(Queue, OnlyAConnectionThatStillWaitsCanBeDecided) {
    const Peer& accepted = knock();
    const Peer& declined = knock();
    Peer& impatient = knock();
    server.accept(accepted.connection).value();
    server.decline(declined.connection, "no").check();
    drop(impatient);
    step();
    const ConnectionId silent = server.connect(now()).value();
    for (const ConnectionId connection :
         {accepted.connection, declined.connection, impatient.connection, silent, ConnectionId{}}) {
        EXPECT_TRUE(all_are(Errc::unknown_id, {failure(server.accept(connection)),
                                               failure(server.decline(connection, "no"))}));
    }
    EXPECT_EQ(denials(), (Rows{row(Errc::declined), row(Errc::network)}));
}

TEST_F(Queue, AConnectionGoesOnWaitingWhileTheServerIsFull) {
    const EntityId first = server.accept(knock().connection).value();
    server.accept(knock().connection).value();
    const Peer& third = knock();
    EXPECT_EQ(failure(server.accept(third.connection)), Errc::full);
    server.kick(first, "make room").check();
    settle();
    ASSERT_TRUE(server.accept(third.connection));
    settle();
    EXPECT_TRUE(third.client.contains(third.player));
}

TEST_F(Queue, AConnectionThatIsNeverDecidedTimesOut) {
    const Peer& peer = knock();
    step(39 * 30);
    EXPECT_EQ(denials(), Rows{});
    step(2 * 30);
    EXPECT_EQ(denials(), Rows{row(Errc::timed_out)});
    EXPECT_EQ(peer.client.close_reason().code, Errc::timed_out);
}

TEST_F(Queue, AnOversizedPayloadClosesTheClientBeforeItSendsAnything) {
    const Peer& peer = knock(std::string(payload_bytes_max + 1, 'p'));
    EXPECT_EQ(peer.client.close_reason().code, Errc::out_of_range);
    EXPECT_EQ(peer.client.stats().bytes_sent, 0U);
    EXPECT_EQ(raised(Raised::connection_request), Rows{});
}

TEST_F(Queue, AGatewayClientWaitsLikeAnyOther) {
    const bunch::Buffer token{1, 2, 3};
    const ConnectionId first = knock_at_gateway(token);
    EXPECT_TRUE(other_messages.empty());
    EXPECT_EQ(last(Raised::connection_request).connection, first);
    EXPECT_EQ(last(Raised::connection_request).value, Data(Bytes(token)));
    EXPECT_EQ(server.player_of(first), nobody);
    server.accept(first).value();
    step();
    EXPECT_EQ(auth_result(), bunch::AuthResult::guest);

    server.decline(knock_at_gateway(), "no").check();
    step();
    EXPECT_EQ(auth_result(), bunch::AuthResult::refused);
    EXPECT_EQ(denials(), Rows{row(Errc::declined)});
    EXPECT_EQ(server.players().size(), 1U);
}

TEST_F(Queue, AGatewayClientGetsNoEventsAndOwnsNothingByBeingNear) {
    const EntityId guest = server.accept(knock_at_gateway()).value();
    const EntityId car = spawn(vehicle);
    EXPECT_TRUE(all_are(Errc::not_allowed,
                        {failure(server.emit(guest, "e")), failure(server.call(guest, "c"))}));
    EXPECT_TRUE(server.emit_all("e") && server.emit_to(Ids{guest}, "e") &&
                server.emit_streaming(car, "e"));
    settle();
    EXPECT_TRUE(server.is_streamed(guest, car));
    EXPECT_EQ(owner_of(car), nobody);
    server.set_net_ownership_disabled(guest, false).check();
    settle();
    EXPECT_EQ(owner_of(car), guest);
}

using Reconfiguring = Lifecycle;

TEST_F(Reconfiguring, ANewStreamingDistanceHoldsFromTheNextTick) {
    const Ids oaks{spawn(tree, {40, 0, 0}), spawn(tree, {0, -290, 0}), spawn(tree, {-3000, 0, 0})};
    const EntityId beacon = spawn(tree, {900, 0, 0});
    server.set_streaming_distance(beacon, 900).check();
    settle();
    for (const auto& [distance, count] : {std::pair{40.0F, 1}, {3000, 3}, {1, 0}, {300, 2}}) {
        ServerConfig config = server.config();
        config.streaming_distance = distance;
        server.reconfigure(config).check();
        step();
        Ids expected(oaks.begin(), oaks.begin() + count);
        expected.insert(expected.end(), {ann.player, beacon});
        EXPECT_EQ(client.known_entities(), sorted(expected)) << distance;
    }
    EXPECT_EQ(ann.count(stream_in, beacon), 1U);
}

TEST_F(Reconfiguring, SoDoesANewMigrationDistance) {
    const EntityId car = spawn(vehicle, {200, 0, 0});
    for (const float distance : {200.0F, 199.0F}) {
        reconfigure([&](ServerConfig& config) { config.migration_distance = distance; });
        settle();
        EXPECT_EQ(client.owns(car), distance == 200);
    }
}

TEST_F(Reconfiguring, ASettingThatIsOutOfRangeOrFixedChangesNothing) {
    for (ServerConfig config : std::vector<ServerConfig>{{.streaming_margin = -1},
                                                         {.max_streaming_peds = 16'385},
                                                         {.migration_distance = 0},
                                                         {.colshape_interval_ms = 60'001},
                                                         {.tick_rate = 60},
                                                         {.max_players = 9},
                                                         {.up_axis = UpAxis::y},
                                                         {.player_class = "ped"},
                                                         {.connection_queue = true},
                                                         {.client_events_per_second = 1},
                                                         {.client_stream_synced_meta = true}}) {
        config.streaming_distance = 50;
        EXPECT_EQ(failure(server.reconfigure(config)), Errc::bad_config);
    }
    EXPECT_EQ(server.config().streaming_distance, 300);
}

}  // namespace
}  // namespace ambit::test
