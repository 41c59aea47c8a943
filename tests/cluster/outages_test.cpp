#include <csignal>

#include "cluster/cable.hpp"
#include "cluster/fleet.hpp"

namespace ambit::test {
namespace {

using testing::Contains;
using testing::HasSubstr;

class Outages : public Fleet {
protected:
    /// Fails the test if two servers ever run the match.
    void watch_match(const std::string& name) {
        invariant = [this, name] {
            ASSERT_LE(std::ranges::count_if(nodes, [&](Node& node) { return node.runs(name); }), 1);
        };
    }
};

// It has the default lease, and so takes about 20 s.
TEST_F(Outages, AKilledServersClientsAreAdmittedElsewhereAndItsMatchesStartAgain) {
    Process doomed({AMBIT_PROGRAM, "serve", dir.path()});
    ASSERT_TRUE(doomed.prints("game on")) << doomed.errors();
    Node& a = add_node();
    Node& b = add_node();
    for (int i = 0; i < 6; ++i) a.server().create_match({std::to_string(i), i}).value();
    ASSERT_TRUE(
        until([&] { return a.count(Kind::match_start) + b.count(Kind::match_start) == 4; }));
    std::vector<std::string> lost;
    for (const ClusterStatus::Match& match : status().matches) {
        if (match.server == "apart") lost.push_back(match.name);
    }
    ASSERT_EQ(lost.size(), 2);
    // Half come by a move, and half directly.
    const auto port =
        static_cast<std::uint16_t>(std::stoi(read_text(dir.path() / ".ambit/server.port")));
    for (int i = 0; i < 10; ++i) {
        a.server().join_match(admitted(add_bot(a)), a.match(lost[0])).check();
        add_bot({.port = port, .pin_file = dir.path() / ".ambit/server.pin"});
    }
    ASSERT_TRUE(
        until([&] { return player_count() == 0 && std::ranges::all_of(bots, &Bot::plays); }));
    run_for(300ms);
    a.events.clear();
    b.events.clear();

    doomed.signal(SIGKILL);
    run_for(14s);
    EXPECT_EQ(a.count(Kind::match_start) + b.count(Kind::match_start) + player_count(), 0);
    ASSERT_TRUE(
        until([&] { return player_count() == 20 && std::ranges::all_of(bots, &Bot::plays); }));
    for (const std::string& name : lost) {
        ASSERT_TRUE(until([&] { return host_of(name) != nullptr; }));
        Node& host = *host_of(name);
        const std::vector starts = host.all(Kind::match_start);
        const auto start = std::ranges::find(starts, name, &ServerEvent::name);
        ASSERT_NE(start, starts.end());
        EXPECT_EQ(start->reason.code, Errc::stopped);
        EXPECT_EQ(start->value, Data(std::stoi(name)));
        EXPECT_TRUE(host.server().match_entities(start->match)->empty());
    }
    EXPECT_GT(std::min(a.server().players().size(), b.server().players().size()), 0);
    EXPECT_EQ(status().servers.size(), 2);
}

TEST_F(Outages, PlayGoesOnThroughARestartOfNatsThatIsShorterThanTheLease) {
    Node& a = add_node();
    Node& b = add_node();
    Node& c = add_node();
    start_match_on(b, "duel");
    Bot& bot = add_bot(a);
    a.server().join_match(admitted(bot), a.match("duel")).check();
    ASSERT_TRUE(until([&] { return b.count(Kind::match_change) == 1 && bot.plays(); }));
    const EntityId player = bot.client().player();

    nats.kill();
    c.server().emit_cluster("during").check();
    c.server().create_match({"later"}).value();
    const auto back_at = std::chrono::steady_clock::now() + 13s;
    for (std::int64_t value = 1; std::chrono::steady_clock::now() < back_at; ++value) {
        b.server().set(player, badge, value).check();
        ASSERT_TRUE(until([&] { return bot.client().get(player, badge).value() == value; }));
    }
    nats.start();
    run_for(7s);

    EXPECT_EQ(b.server().match_of(player).value(), b.match("duel"));
    EXPECT_EQ(bot.count(ClientEvent::Kind::connection_lost), 1);
    ASSERT_NE(host_of("later"), nullptr);
    for (Node& node : nodes) {
        EXPECT_EQ(node.count(Kind::match_stop), 0);
        EXPECT_EQ(node.count(Kind::cluster_event), 1);
        EXPECT_THAT(node.log, Contains("connected to NATS again"));
    }
    start_match_on(c, "next");
    b.server().join_match(player, b.match("next")).check();
    EXPECT_TRUE(until([&] { return c.count(Kind::match_change) == 1 && bot.plays(); }));
}

TEST_F(Outages, AServerThatIsCutOffStopsItsMatchBeforeAnotherStartsIt) {
    listen.cluster.lease_ms = 3000;
    Node& a = add_node();
    Cable cable(nats.port());
    listen.cluster.url = "nats://127.0.0.1:" + std::to_string(cable.port());
    Node& b = add_node();
    listen.cluster.url = nats.url();
    start_match_on(b, "duel");
    const EntityId player = admitted(add_bot(b));
    b.server().join_match(player, b.match("duel")).check();
    const EntityId sword =
        b.server().spawn(schema.find_class("sword").value(), b.match("duel")).value();
    watch_match("duel");

    cable.set_cut(true);
    ASSERT_TRUE(until([&] { return a.runs("duel"); }));
    EXPECT_EQ(b.all(Kind::match_stop).at(0).reason.code, Errc::timed_out);
    EXPECT_THAT(b.log, Contains(HasSubstr("could not renew the lease")));
    EXPECT_FALSE(b.server().exists(sword));
    EXPECT_EQ(b.server().match_of(player).value(), MatchId());

    cable.set_cut(false);
    ASSERT_TRUE(until([&] { return status().servers.size() == 2; }));
    b.server().join_match(player, b.match("duel")).check();
    EXPECT_TRUE(until([&] { return a.count(Kind::match_change) == 1; }));
    nodes.pop_back();
}

TEST_F(Outages, AServerThatWasStuckStopsItsMatchBeforeItsNextTick) {
    listen.cluster.lease_ms = 3000;
    Node& a = add_node();
    Node& b = add_node();
    start_match_on(b, "duel");
    b.is_frozen = true;
    ASSERT_TRUE(until([&] { return a.runs("duel"); }));
    b.host.tick();
    EXPECT_FALSE(b.runs("duel"));
}

TEST_F(Outages, AfterAnOutageLongerThanTheLeaseEachMatchStartsOnceMore) {
    listen.cluster.lease_ms = 3000;
    Node& a = add_node();
    Node& b = add_node();
    start_match_on(b, "duel");
    watch_match("duel");
    nats.kill();
    ASSERT_TRUE(until([&] { return !b.runs("duel"); }));
    run_for(1s);
    nats.start();
    ASSERT_TRUE(until([&] { return host_of("duel") != nullptr; }));
    run_for(4s);
    EXPECT_EQ(a.count(Kind::match_start) + b.count(Kind::match_start), 2);
    EXPECT_EQ(status().servers.size(), 2);
}

TEST_F(Outages, AClusterFormsAgainOnANatsThatHasLostItsFiles) {
    Node& a = add_node();
    Node& b = add_node();
    start_match_on(b, "duel");
    nats.kill();
    nats.lose_files();
    nats.start();
    ASSERT_TRUE(
        until([&] { return b.count(Kind::match_stop) == 1 && !a.server().find_match("duel"); }));
    ASSERT_TRUE(until([&] { return status().servers.size() == 2; }));
    start_match_on(b, "duel");
    a.server().emit_cluster("back").check();
    EXPECT_TRUE(until([&] { return b.count(Kind::cluster_event) == 1; }));
}

TEST_F(Outages, AServerShutsDownCleanlyAsNatsGoes) {
    Process server({AMBIT_PROGRAM, "serve", dir.path()});
    ASSERT_TRUE(until([&] { return status().servers.size() == 1; }));
    nats.kill();
    server.signal(SIGTERM);
    EXPECT_EQ(server.wait(), 0) << server.errors();
}

TEST_F(Outages, AClientThatCannotReachItsLivingServerGetsNoSecondPlayer) {
    config.client_timeout_ms = 1000;
    Node& a = add_node();
    Node& b = add_node();
    Bot& bot = add_bot(a);
    const EntityId player = admitted(bot);
    run_for(200ms);
    a.is_frozen = true;
    ASSERT_TRUE(until([&] { return bot.client().close_reason().code == Errc::moved; }));
    a.is_frozen = false;
    EXPECT_EQ(admitted(bot), player);
    EXPECT_EQ(b.count(Kind::player_connect) + b.count(Kind::connect_denied), 0);
}

}  // namespace
}  // namespace ambit::test
