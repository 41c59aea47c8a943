#include <map>

#include "ambit/saving.hpp"
#include "ambit/tokens.hpp"
#include "cluster/fleet.hpp"
#include "net/clock.hpp"
#include "net/quic_client.hpp"
#include "support/failure.hpp"
#include "support/random.hpp"

namespace ambit::test {
namespace {

using testing::HasSubstr;

/// A player on the first of two servers, and a match on the second.
class Moves : public Fleet {
protected:
    void open(const std::function<void()>& before_second = [] {}, ClientConfig client = {}) {
        a = &add_node();
        before_second();
        b = &add_node();
        start_match_on(*b, "arena");
        bot = &add_bot(*a, std::move(client));
        player = admitted(*bot);
        a->server().set(player, badge, 7).check();
    }
    void go() { a->server().join_match(player, a->match("arena")).check(); }
    bool has_arrived() {
        return b->count(Kind::match_change) == 1 && bot->count(ClientEvent::Kind::connected) == 2 &&
               bot->plays();
    }
    Error refusal() {
        EXPECT_TRUE(until([&] { return a->count(Kind::move_failed) == 1; }));
        return a->all(Kind::move_failed).at(0).reason;
    }
    void expect_it_stayed() {
        EXPECT_EQ(admitted(*bot), player);
        EXPECT_EQ(a->server().get(player, badge).value(), 7);
        EXPECT_EQ(a->count(Kind::player_disconnect), 0);
    }

    Node *a = nullptr, *b = nullptr;
    Bot* bot = nullptr;
    EntityId player;
};

TEST_F(Moves, APlayerBringsItsFieldsMetadataClaimsAndWhatItCarries) {
    listen.token_key_file = dir.path() / "token.key";
    TokenKey::create_secret(listen.token_key_file).check();
    open([] {}, {.token = TokenKey::load(listen)->sign(R"({"sub": "ann"})", 600s).value()});
    Server& origin = a->server();
    const auto weapon = schema.field<EntityId>("player", "weapon").value();
    const auto edge = schema.field<std::int64_t>("sword", "edge").value();
    const EntityId sword = origin.spawn(edge.class_id).value();
    origin.set(sword, edge, 42).check();
    origin.attach(sword, player, {0, 0, 2}).check();
    origin.set(player, weapon, sword).check();
    origin.set(player, schema.field<float>("player", "hunger").value(), 0.123F).check();
    origin.add_item(player, schema.field<Collection<std::int64_t>>("player", "bag").value(), 9)
        .value();
    origin.teleport(player, {10, 20, 30}).check();
    origin.set_dimension(player, 5).check();
    for (const Meta kind : {Meta::plain, Meta::synced, Meta::stream_synced, Meta::local})
        origin.set_meta(player, kind, "key", static_cast<int>(kind)).check();
    const Data before = export_entity(origin, player).value();
    std::vector<EntityId> removed;
    origin.set_removal_hook([&](EntityId entity) { removed.push_back(entity); });
    origin.emit(player, "farewell").check();
    go();
    ASSERT_TRUE(until([&] { return has_arrived(); }));

    Server& destination = b->server();
    const EntityId arrived = bot->client().player();
    EXPECT_EQ(export_entity(destination, arrived)->to_string(), before.to_string());
    EXPECT_EQ(destination.match_of(arrived).value(), b->match("arena"));
    EXPECT_EQ(destination.claims(arrived).value()["sub"], Data("ann"));
    const EntityId carried = destination.get(arrived, weapon).value();
    EXPECT_EQ(destination.parent(carried).value(), arrived);
    ASSERT_TRUE(until([&] { return bot->client().contains(carried); }));
    EXPECT_EQ(bot->client().get(carried, edge).value(), 42);
    EXPECT_EQ(destination.get(carried, schema.field<Vec3>("sword", "pos").value())->z, 32);

    EXPECT_EQ(origin.entity_count(), 0);
    EXPECT_EQ(removed, std::vector{sword});
    EXPECT_EQ(a->all(Kind::player_disconnect).at(0).reason.code, Errc::moved);
    EXPECT_EQ(b->all(Kind::player_connect).at(0).reason.code, Errc::moved);
    EXPECT_EQ(bot->count(ClientEvent::Kind::remote_event), 1);
    EXPECT_EQ(a->count(Kind::undelivered), 0);
    origin.set_removal_hook({});
}

TEST_F(Moves, ThreeHundredBotsMakeThreeThousandMovesAndNoneIsLostOrDoubled) {
    constexpr int bot_count = 300, moves_each = 10;
    for (int i = 0; i < 3; ++i) add_node();
    std::vector<std::string> matches;
    for (Node& node : nodes) {
        for (const char* suffix : {"1", "2"})
            start_match_on(node, matches.emplace_back(node.name + suffix));
    }
    Random random(1);
    int badges = 0, moves = 0;
    const auto send_on = [&](Node& node, EntityId mover) {
        std::string next = random.pick(matches);
        while (node.runs(next)) next = random.pick(matches);
        node.server().join_match(mover, node.match(next)).check();
    };
    react = [&](Node& node, const ServerEvent& event) {
        Server& server = node.server();
        if (event.kind == Kind::player_connect && event.reason.code != Errc::moved) {
            server.set(event.player, badge, ++badges).check();
            server.set_meta(event.player, Meta::plain, "moves", 0).check();
            send_on(node, event.player);
        } else if (event.kind == Kind::match_change) {
            const std::int64_t made = server.meta(event.player, Meta::plain, "moves")
                                          ->value_or(Data())
                                          .as_integer()
                                          .value_or(-1) +
                                      1;
            server.set_meta(event.player, Meta::plain, "moves", made).check();
            ++moves;
            if (made < moves_each) send_on(node, event.player);
        }
    };
    std::map<std::int64_t, int> copies;
    int doubled = 0;
    invariant = [&] {
        copies.clear();
        for (Node& node : nodes) {
            for (const EntityId one : node.server().players())
                doubled += copies[node.server().get(one, badge).value()]++ > 0 ? 1 : 0;
        }
    };
    for (int i = 0; i < bot_count; ++i) {
        add_bot(*std::next(nodes.begin(), i % 3));
        step();
    }
    ASSERT_TRUE(until(
        [&] { return moves >= bot_count * moves_each && std::ranges::all_of(bots, &Bot::plays); },
        300s))
        << moves;

    EXPECT_EQ(doubled, 0);
    EXPECT_EQ(badges, bot_count);
    EXPECT_EQ(moves, bot_count * moves_each);
    EXPECT_EQ(copies.size(), bot_count);
    std::set<std::int64_t> played;
    for (Bot& one : bots) {
        played.insert(one.client().get(one.client().player(), badge).value());
        EXPECT_EQ(one.count(ClientEvent::Kind::connected), moves_each + 1);
    }
    EXPECT_EQ(played.size(), bot_count);
    for (Node& node : nodes) EXPECT_EQ(node.count(Kind::move_failed), 0);
}

TEST_F(Moves, AMatchCanBeJoinedInTheTickThatMakesItWhereverItLands) {
    open();
    for (int round = 0; round < 4; ++round) {
        Node& here = a->server().players().empty() ? *b : *a;
        const std::string name = "new" + std::to_string(round);
        here.server()
            .join_match(here.server().players()[0], here.server().create_match({name}).value())
            .check();
        ASSERT_TRUE(until([&] {
            Node* host = host_of(name);
            return host != nullptr &&
                   host->server().match_entities(host->match(name))->size() == 1 && bot->plays();
        }));
    }
    EXPECT_EQ(a->count(Kind::move_failed) + b->count(Kind::move_failed), 0);
}

TEST_F(Moves, AClientFollowsANameAndWithoutResumingOrReconnecting) {
    config.resume_timeout_ms = 0;
    open([&] { listen.cluster.address = "localhost"; }, {.reconnect_time = {}});
    go();
    EXPECT_TRUE(until([&] { return has_arrived(); }));
}

TEST_F(Moves, AFullServerRefusesAndTheClientNeverNotices) {
    open([&] { config.max_players = 1; });
    admitted(add_bot(*b));
    go();
    EXPECT_EQ(refusal().code, Errc::full);
    expect_it_stayed();
    EXPECT_EQ(bot->count(ClientEvent::Kind::connection_lost), 0);
}

TEST_F(Moves, AClientThatCannotReachTheServerComesBackToItsPlayer) {
    const auto silent = net::UdpSocket::listen(net::resolve("127.0.0.1", 0)->front()).value();
    open([&] { listen.cluster.address = silent.local().text(); });
    go();
    EXPECT_THAT(refusal().message, HasSubstr("came back"));
    expect_it_stayed();
    EXPECT_EQ(bot->count(ClientEvent::Kind::resumed), 1);
}

TEST_F(Moves, APlayerThatIsTooLargeForNatsStays) {
    open();
    for (const char* key : {"1", "2", "3"})
        a->server().set_meta(player, Meta::plain, key, std::string(400'000, 'x')).check();
    go();
    EXPECT_THAT(refusal().message, HasSubstr("max_payload"));
    ASSERT_TRUE(until([&] { return bot->count(ClientEvent::Kind::resumed) == 1; }));
    expect_it_stayed();
}

TEST_F(Moves, ALaterMoveReplacesAnEarlierOne) {
    open();
    b->is_frozen = true;
    go();
    run_for(100ms);
    a->server().leave_match(player).check();
    EXPECT_THAT(refusal().message, HasSubstr("another match"));
    b->is_frozen = false;
    run_for(300ms);
    expect_it_stayed();
    EXPECT_EQ(bot->count(ClientEvent::Kind::connection_lost), 0);
}

TEST_F(Moves, AMoveToAMatchThatIsDestroyedFails) {
    open();
    go();
    a->server().destroy_match(a->match("arena")).check();
    EXPECT_EQ(refusal().code, Errc::unknown_match);
    expect_it_stayed();
}

TEST_F(Moves, TheOriginTakesBackAPlayerThatTheDestinationNeverClaimed) {
    open();
    react = [&](Node& /*node*/, const ServerEvent& event) {
        if (event.kind == Kind::player_disconnect) b->is_frozen = true;
    };
    go();
    EXPECT_EQ(refusal().code, Errc::timed_out);
    b->is_frozen = false;
    const EntityId back = admitted(*bot);
    run_for(300ms);
    EXPECT_EQ(a->all(Kind::move_failed).at(0).player, back);
    EXPECT_EQ(a->server().get(back, badge).value(), 7);
    EXPECT_EQ(b->count(Kind::player_connect), 0);
    EXPECT_EQ(player_count(), 1);
}

TEST_F(Moves, AMoveThatNatsInterruptsEndsWithThePlayerOnOneServer) {
    open();
    react = [&](Node& /*node*/, const ServerEvent& event) {
        if (event.kind == Kind::player_disconnect) nats.kill();
    };
    go();
    ASSERT_TRUE(until([&] { return a->count(Kind::player_disconnect) == 1; }));
    run_for(6s);
    nats.start();
    const EntityId found = admitted(*bot);
    run_for(1s);
    EXPECT_EQ(bot->client().get(found, badge).value(), 7);
    EXPECT_EQ(player_count(), 1);
    EXPECT_EQ(a->count(Kind::move_failed) + b->count(Kind::match_change), 1);
}

/// Sends a server the bytes of a hello, and nothing else.
struct Impostor final : net::Connection::Observer {
    Impostor(const Node& node, std::vector<std::uint8_t> bytes)
        : hello(std::move(bytes)),
          quic(net::QuicClient::connect("127.0.0.1", node.host.port(),
                                        net::Trust::pinned(node.host.pin()).value(), *this)
                   .value()) {}
    void received(Channel /*channel*/, Bytes /*bytes*/) override { was_welcomed = true; }
    bool is_answered() {
        quic.poll();
        if (quic.connection().was_opened() && !hello.empty()) {
            quic.connection().start_tick();
            quic.connection().send(Channel::reliable, std::exchange(hello, {}));
            quic.flush();
        }
        return was_welcomed || quic.connection().ending();
    }

    std::vector<std::uint8_t> hello;
    net::QuicClient quic;
    bool was_welcomed = false;
};

TEST_F(Moves, ATicketCannotBeAlteredOrUsedTwice) {
    open();
    go();
    ASSERT_TRUE(until([&] { return bot->client().directions() != nullptr; }));
    // The test takes the hello that the client was about to send, and has it made again.
    bot->is_frozen = true;
    const Bytes sent = bot->client().update(net::now())[0].bytes;
    const std::vector hello(sent.begin(), sent.end());
    const auto is_hex = [](std::uint8_t byte) { return std::isxdigit(byte) != 0; };
    const auto ids = std::ranges::search_n(hello, 64, true, {}, is_hex);
    ASSERT_FALSE(ids.empty());
    std::vector forged = hello;
    forged[static_cast<std::size_t>(ids.end() - hello.begin()) + 8] ^= 1U;
    Impostor forger(*b, forged);
    ASSERT_TRUE(until([&] { return forger.is_answered(); }));
    EXPECT_FALSE(forger.was_welcomed);
    EXPECT_TRUE(b->server().players().empty());

    bot->client().disconnect({Errc::network, "the hello was lost"});
    bot->is_frozen = false;
    // It tries its home next, which calls that move off; so the ticket is spent.
    EXPECT_THAT(refusal().message, HasSubstr("came back"));
    Impostor late(*b, hello);
    ASSERT_TRUE(until([&] { return late.is_answered(); }));
    EXPECT_FALSE(late.was_welcomed);
    expect_it_stayed();
}

TEST_F(Moves, ATicketThatHasBeenPlayedAdmitsNobodyElse) {
    open();
    go();
    ASSERT_TRUE(until([&] { return bot->client().directions() != nullptr; }));
    const Bytes sent = bot->client().update(net::now())[0].bytes;
    const std::vector hello(sent.begin(), sent.end());
    bot->is_frozen = true;
    // A client that misses its welcome may show the ticket again, and gets the same player.
    Impostor first(*b, hello);
    ASSERT_TRUE(until([&] { return first.is_answered(); }));
    EXPECT_TRUE(first.was_welcomed);
    bot->client().disconnect({Errc::network, "the welcome was lost"});
    bot->is_frozen = false;
    ASSERT_TRUE(until([&] { return has_arrived(); }));
    ASSERT_TRUE(
        until([&] { return b->server().stats(bot->client().player())->round_trip != Time(); }));

    Impostor second(*b, hello);
    ASSERT_TRUE(until([&] { return second.is_answered(); }));
    EXPECT_FALSE(second.was_welcomed);
    EXPECT_EQ(bot->client().get(bot->client().player(), badge).value(), 7);
    EXPECT_EQ(b->count(Kind::player_connect), 1);
    EXPECT_EQ(player_count(), 1);
}

}  // namespace
}  // namespace ambit::test
