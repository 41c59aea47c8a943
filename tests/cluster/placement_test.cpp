#include <nlohmann/json.hpp>

#include "cluster/fleet.hpp"
#include "support/failure.hpp"

namespace ambit::test {
namespace {

using testing::ContainsRegex;
using testing::HasSubstr;

class Placement : public Fleet {
protected:
    Placement() : a(&add_node()), b(&add_node()), c(&add_node()) {}

    std::size_t started() {
        return a->count(Kind::match_start) + b->count(Kind::match_start) +
               c->count(Kind::match_start);
    }
    /// What `ambit cluster` prints, on either stream.
    std::string command(std::vector<std::string> words, int exit_code = 0) {
        words.insert(words.begin(), {AMBIT_PROGRAM, "cluster"});
        words.push_back(dir.path());
        Process process(words);
        beside([&] { EXPECT_EQ(process.wait(), exit_code) << process.errors(); });
        return process.output() + process.errors();
    }

    Node *a, *b, *c;
};

TEST_F(Placement, ABurstOfMatchesSpreadsEvenlyAndEveryServerListsThem) {
    for (int i = 0; i < 300; ++i) a->server().create_match().value();
    ASSERT_TRUE(until([&] { return started() == 300 && c->server().matches().size() == 301; }));
    for (Node& node : nodes) EXPECT_NEAR(node.count(Kind::match_start), 100, 5) << node.name;
}

TEST_F(Placement, AMatchGoesToTheLeastLoadedServerWithItsSettings) {
    for (Node* busy : {a, a, a, c, c}) admitted(add_bot(*busy));
    run_for(1500ms);
    const MatchId made =
        a->server().create_match({"duel", Data::object({{"map", "docks"}})}).value();
    ASSERT_TRUE(until([&] { return started() == 1; }));
    const ServerEvent start = b->all(Kind::match_start).at(0);
    EXPECT_EQ(start.name, "duel");
    EXPECT_EQ(start.value, Data::object({{"map", "docks"}}));
    EXPECT_EQ(start.reason.code, Errc::closed);
    const ClassId sword = schema.find_class("sword").value();
    EXPECT_TRUE(b->server().spawn(sword, start.match));
    EXPECT_THAT(a->server().spawn(sword, made).error().message,
                HasSubstr("not running on this server"));
}

TEST_F(Placement, ServersThatMakeOneNameAtOnceGetOneMatch) {
    const std::string name = "the \"arena\" *.> \u00e9";
    for (Node& node : nodes) node.server().create_match({name, node.name}).value();
    run_for(1s);
    ASSERT_EQ(started(), 1);
    for (Node& node : nodes) {
        EXPECT_EQ(node.server().match_info(node.match(name))->settings,
                  a->server().match_info(a->match(name))->settings);
    }
}

TEST_F(Placement, AnyServerMayDestroyAMatchAndItsNameIsFreeOnlyOnceItHasStopped) {
    start_match_on(*b, "duel");
    const EntityId player = admitted(add_bot(*b));
    b->server().join_match(player, b->match("duel")).check();
    b->is_frozen = true;
    a->server().destroy_match(a->match("duel")).check();
    a->server().create_match({"duel", "again"}).value();
    run_for(1s);
    EXPECT_EQ(started(), 1);
    EXPECT_EQ(failure(c->server().find_match("duel")), Errc::unknown_match);

    b->is_frozen = false;
    ASSERT_TRUE(until([&] { return started() == 2; }));
    EXPECT_EQ(b->all(Kind::match_stop).at(0).reason.code, Errc::closed);
    EXPECT_EQ(b->server().match_of(player).value(), MatchId());
    EXPECT_EQ(host_of("duel")->all(Kind::match_start).back().value, Data("again"));
}

TEST_F(Placement, AMatchThatIsDestroyedAsItIsMadeLeavesNothing) {
    for (int i = 0; i < 20; ++i) {
        const MatchId match = a->server().create_match().value();
        if (i % 2 == 0) a->host.poll();
        a->server().destroy_match(match).check();
    }
    run_for(1s);
    EXPECT_TRUE(status().matches.empty());
    for (Node& node : nodes) EXPECT_EQ(node.server().matches().size(), 1);
}

TEST_F(Placement, ADrainingServerKeepsItsMatchesAndGetsNoMore) {
    start_match_on(*b, "old");
    EXPECT_THAT(command({"drain", "b"}), HasSubstr("gets no new ones"));
    for (int i = 0; i < 20; ++i) c->server().create_match().value();
    ASSERT_TRUE(until([&] { return started() == 21; }));
    EXPECT_EQ(b->count(Kind::match_start), 1);
    EXPECT_TRUE(b->runs("old"));
    EXPECT_THAT(command({"status"}), ContainsRegex("b +127.0.0.1:[0-9]+ +draining +1 "));

    command({"drain", "--undo", b->host.address()});
    EXPECT_EQ(&start_match(*a, "new"), b);
    EXPECT_THAT(command({"drain", "z"}, 1), HasSubstr("no server \"z\""));
}

TEST_F(Placement, StatusListsServersMatchesAndPlayers) {
    start_match_on(*c, "line\nbreak");
    admitted(add_bot(*a));
    const EntityId player = admitted(add_bot(*c));
    c->server().join_match(player, c->match("line\nbreak")).check();
    const auto listed = nlohmann::json::parse(command({"status", "--json"}));
    EXPECT_EQ(listed["servers"].size(), 3);
    EXPECT_EQ(listed["servers"][2]["address"], c->host.address());
    EXPECT_EQ(listed["matches"].dump(), R"([{"name":"line\nbreak","players":1,"server":"c"}])");
    EXPECT_EQ(listed["players"][0]["match"], nullptr);
    EXPECT_EQ(listed["players"][1]["id"], player.number());
    EXPECT_THAT(command({"status"}), HasSubstr(R"("line\nbreak"  c       1)"));
}

TEST_F(Placement, AServerThatStopsHandsItsMatchesAndClientsOverWithoutWaitingForItsLease) {
    start_match_on(*c, "duel");
    Bot& bot = add_bot(*c);
    admitted(bot);
    run_for(200ms);
    nodes.pop_back();
    ASSERT_TRUE(until([&] { return host_of("duel") != nullptr && player_count() == 1; }, 12s));
    EXPECT_EQ(host_of("duel")->all(Kind::match_start).at(0).reason.code, Errc::stopped);
    admitted(bot);
}

}  // namespace
}  // namespace ambit::test
