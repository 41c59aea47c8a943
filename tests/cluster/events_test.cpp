#include "ambit/ambit.h"
#include "cluster/fleet.hpp"
#include "support/failure.hpp"

namespace ambit::test {
namespace {

using ClusterEvents = Fleet;

ambit_text text_for_c(std::string_view text) { return {text.data(), text.size()}; }

std::vector<std::string> heard_by(const Node& node) {
    std::vector<std::string> lines;
    for (const ServerEvent& event : node.all(Kind::cluster_event)) {
        lines.push_back(event.value.value_or(Data()).to_string() + event.name +
                        Data::list(event.args).to_string());
    }
    return lines;
}

TEST_F(ClusterEvents, AllServersGetEachOnceAndInOneOrderThroughARestartOfNats) {
    Node& a = add_node();
    Node& b = add_node();
    for (int number = 0; number < 300; ++number) {
        for (Node& node : nodes) node.server().emit_cluster("count", {number}).check();
        if (number == 100) nats.kill();
        if (number == 200) nats.start();
        step();
    }
    ASSERT_TRUE(until([&] {
        return std::min(a.count(Kind::cluster_event), b.count(Kind::cluster_event)) >= 600;
    }));
    run_for(300ms);
    EXPECT_EQ(heard_by(a), heard_by(b));
    std::map<std::string, std::int64_t> next;
    for (const ServerEvent& event : a.all(Kind::cluster_event))
        EXPECT_EQ(event.args.at(0), Data(next[event.value.value_or(Data()).to_string()]++));
    EXPECT_EQ(next, (decltype(next){{"\"a\"", 300}, {"\"b\"", 300}}));

    Node& late = add_node();
    const EntityId sword = a.server().spawn(schema.find_class("sword").value()).value();
    a.server().emit_cluster("look", {sword}).check();
    ASSERT_TRUE(until([&] { return late.count(Kind::cluster_event) > 0; }));
    EXPECT_THAT(heard_by(late), testing::ElementsAre(R"("a"look[null])"));
}

TEST_F(ClusterEvents, WhatWaitsForNatsIsBoundedAndAllThatWasTakenArrives) {
    Node& a = add_node();
    EXPECT_EQ(failure(a.server().emit_cluster("big", {std::string(600'000, 'x')})),
              Errc::out_of_range);
    std::size_t taken = 0;
    Status emitted;
    for (; emitted; taken += emitted ? 1 : 0)
        emitted = a.server().emit_cluster("big", {std::string(500'000, 'x')});
    EXPECT_EQ(emitted.error().code, Errc::full);
    EXPECT_EQ(taken, 16);
    EXPECT_TRUE(until([&] { return a.count(Kind::cluster_event) == taken; }));
}

TEST_F(ClusterEvents, AServerInCJoinsAndTalks) {
    Node& a = add_node();
    ambit_settings* settings = nullptr;
    ambit_settings_info info{};
    ambit_server* server = nullptr;
    ASSERT_EQ(ambit_settings_load(text_for_c(dir.path().native()), &settings), AMBIT_OK);
    ambit_settings_get_info(settings, &info);
    ASSERT_EQ(ambit_server_listen(info.schema, &info.server, &info.listen, &server), AMBIT_OK)
        << ambit_error();
    const Data args = Data::list({1, "two"});
    EXPECT_EQ(ambit_server_emit_cluster(server, text_for_c("hello"),
                                        {args.msgpack().data(), args.msgpack().size()}),
              AMBIT_OK);
    a.server().emit_cluster("welcome").check();
    a.server().create_match({"duel", 5}).value();

    std::set<std::string> names;
    ambit_match match = 0;
    ASSERT_TRUE(until([&] {
        ambit_server_events events{};
        ambit_server_host_poll(server);
        ambit_server_take_events(server, 1ULL << AMBIT_SERVER_EVENT_CLUSTER_EVENT, &events);
        for (const ambit_server_event& event : std::span(events.data, events.size))
            names.emplace(event.name.data, event.name.size);
        return names.size() == 2 && a.count(Kind::cluster_event) == 2 &&
               ambit_server_find_match(server, text_for_c("duel"), &match) == AMBIT_OK;
    }));
    EXPECT_THAT(heard_by(a), testing::Contains(R"("apart"hello)" + args.to_string()));
    ambit_match_info about{};
    ASSERT_EQ(ambit_server_match_info(server, match, &about), AMBIT_OK);
    EXPECT_EQ(Data::from_msgpack({about.settings.data, about.settings.size}).value(), Data(5));
    ambit_server_destroy(server);
    ambit_settings_destroy(settings);
}

}  // namespace
}  // namespace ambit::test
