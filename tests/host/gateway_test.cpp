// A real server with `network_peer`, and clients that speak bunches over WebSocket on loopback.
#include <gmock/gmock.h>
#include <poll.h>

#include <algorithm>
#include <functional>
#include <list>

#include "ambit/ambit.hpp"
#include "host/bunch_client.hpp"

namespace ambit::test {
namespace {

using testing::HasSubstr;

class GatewayHost : public testing::Test {
protected:
    Schema declare() {
        SchemaBuilder builder;
        builder.add_class("player").position();
        auto sign = builder.add_class("sign");
        sign.position();
        text = sign.string("text", 4000);
        return builder.build().value();
    }

    Server& server() { return host->server(); }

    void tick() {
        host->wait_for_tick();
        host->tick();
        while (auto event = server().next_event()) events.push_back(std::move(*event));
    }

    /// The number of ticks only keeps a failure from hanging.
    [[nodiscard]] bool run_until(const std::function<bool()>& done) {
        for (int count = 0; count < 3000 && !done(); ++count) {
            tick();
            for (BunchClient& client : clients) client.poll();
        }
        return done();
    }

    /// A client that has either joined or been turned away.
    BunchClient& arrive(const std::string& token = "") {
        BunchClient& client = clients.emplace_back(schema, host->http_port(), token);
        EXPECT_TRUE(run_until([&] { return client.has_joined() || client.web.hung_up; }));
        return client;
    }

    Field<std::string_view> text;
    Schema schema = declare();
    ListenConfig listen{.port = 0, .http_port = 0, .network_peer = true};
    std::optional<ServerHost> host = ServerHost::listen(schema, {.tick_rate = 60}, listen).value();
    std::list<BunchClient> clients;
    std::vector<ServerEvent> events;
};

TEST_F(GatewayHost, AKickTellsThatClientWhyAndLeavesTheOthers) {
    const BunchClient& kicked = arrive();
    const EntityId player = server().players().front();
    const BunchClient& other = arrive();
    server().kick(player, "no camping").check();
    ASSERT_TRUE(run_until([&] { return kicked.web.hung_up; }));
    EXPECT_EQ(kicked.web.close_code, 4000 + static_cast<int>(Errc::kicked));
    EXPECT_THAT(kicked.web.close_reason, HasSubstr("no camping"));
    EXPECT_TRUE(arrive().has_joined());
    EXPECT_FALSE(other.web.hung_up);
}

TEST_F(GatewayHost, ARefusalArrivesBeforeTheClose) {
    const BunchClient& client = arrive("a token");
    EXPECT_EQ(client.auth_result, (bunch::Buffer{2, 0}));
    EXPECT_THAT(client.web.close_reason, HasSubstr("guests"));
}

TEST_F(GatewayHost, AClientsPartingWordsArriveAsPlainText) {
    arrive().web.close("bye\n\x1b[2J", 4017);
    ASSERT_TRUE(run_until([&] { return server().players().empty(); }));
    EXPECT_EQ(events.back().kind, ServerEvent::Kind::player_disconnect);
    EXPECT_EQ(events.back().reason.code, Errc::closed);
    EXPECT_EQ(events.back().reason.message, "bye??[2J");
}

TEST_F(GatewayHost, DisconnectAllAndDestructionTellEveryClient) {
    const BunchClient& first = arrive();
    host->disconnect_all("new map");
    EXPECT_TRUE(server().players().empty());
    BunchClient& second = arrive();
    EXPECT_EQ(first.web.close_code, 1000);
    EXPECT_EQ(first.web.close_reason, "new map");
    EXPECT_EQ(host->peer(server().connection_of(server().players()[0]))->transport,
              Transport::gateway);

    listen.http_port = host->http_port();
    host.reset();
    second.poll();
    EXPECT_EQ(second.web.close_reason, "the server has stopped");
    EXPECT_TRUE(ServerHost::listen(schema, {}, listen)) << "the port must be free at once";
}

TEST_F(GatewayHost, AClientThatStallsIsSentTheLatestStateAndNotEveryFrame) {
    const EntityId sign = server().spawn(text.class_id).value();
    const BunchClient& client = arrive();
    constexpr std::size_t changes = 150;
    std::string latest;
    for (std::size_t i = 0; i < changes; ++i) {
        latest = std::to_string(i) + std::string(3000, '.');
        server().set(sign, text, latest).check();
        tick();
    }
    const bunch::Buffer expected(latest.begin(), latest.end());
    ASSERT_TRUE(run_until([&] { return client.sees(text, expected); }));
    EXPECT_LT(client.bunches, changes * 2 / 3);
}

TEST_F(GatewayHost, AnotherSitesPageIsDeniedUntilItIsAllowed) {
    const auto status_for_page = [&] {
        WebClient page(host->http_port(),
                       WebClient::upgrade("Host: localhost\r\nOrigin: https://play.example\r\n"));
        EXPECT_TRUE(run_until([&] {
            page.poll();
            return page.status() != 0;
        }));
        return page.status();
    };
    EXPECT_EQ(status_for_page(), 403);
    ASSERT_EQ(events.size(), 1U);
    EXPECT_EQ(events[0].kind, ServerEvent::Kind::connect_denied);
    EXPECT_THAT(events[0].reason.message, HasSubstr("allowedOrigins"));

    listen.allowed_origins = {"https://play.example"};
    host = ServerHost::listen(schema, {}, listen).value();
    EXPECT_EQ(status_for_page(), 101);
}

TEST_F(GatewayHost, OneDescriptorWakesALoopForEitherTransport) {
    pollfd readable{host->descriptor(), POLLIN, 0};
    const WebClient web(host->http_port(), "");
    ASSERT_EQ(::poll(&readable, 1, 60'000), 1);
    host->poll();
    ASSERT_EQ(::poll(&readable, 1, 0), 0);
    const auto quic = ClientHost::connect(schema, {.port = host->port(), .pin = host->pin()});
    EXPECT_EQ(::poll(&readable, 1, 60'000), 1);
}

TEST_F(GatewayHost, ThePortIsNamedIfInUse) {
    listen.http_port = host->http_port();
    const auto second = ServerHost::listen(schema, {}, listen);
    ASSERT_FALSE(second);
    EXPECT_THAT(second.error().message,
                HasSubstr(host->http_address() + ": the TCP port is in use"));
    EXPECT_THAT(second.error().message, HasSubstr("httpPort"));
}

}  // namespace
}  // namespace ambit::test
