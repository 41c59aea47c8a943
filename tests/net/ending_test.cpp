// Every way for a connection to end has a name.
#include <gmock/gmock.h>

#include "net/loopback.hpp"

namespace ambit::test {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

TEST(Ending, TheServersReasonFollowsItsLastBytes) {
    RecordingServer server;
    RecordingClient client(server.port(), server.trust());
    client.send(Channel::reliable, pattern(1));
    ASSERT_TRUE(poll_until([&] { return !server.inbox.stream.empty(); }, server, client));
    poll_for(100ms, server, client);

    server.quic.send(server.peers[0], Channel::reliable, pattern(100));
    server.quic.close(server.peers[0], {Errc::kicked, "för långsam"});
    ASSERT_TRUE(poll_until([&] { return client.has_ended(); }, server, client));
    EXPECT_EQ(client.ending().code, Errc::kicked);
    EXPECT_EQ(client.ending().message, "för långsam");
    EXPECT_EQ(client.inbox.stream, pattern(100));
    EXPECT_EQ(server.endings.size(), 1U);
}

TEST(Ending, TheClientsReasonReachesTheServerCutToItsLimit) {
    RecordingServer server;
    RecordingClient client(server.port(), server.trust());
    ASSERT_TRUE(shake_hands(server, client));
    client.quic.connection().close({Errc::malformed, std::string(2000, 'x')});
    ASSERT_TRUE(poll_until([&] { return !server.endings.empty(); }, server, client));
    EXPECT_EQ(server.endings[0].code, Errc::malformed);
    EXPECT_EQ(server.endings[0].message, std::string(256, 'x'));
}

TEST(Ending, ByAnObserverStopsWhatWasReadInTheSamePoll) {
    struct Impatient final : net::QuicServer::Observer {
        void opened(net::PeerId /*peer*/) override {}
        void received(net::PeerId peer, Channel /*channel*/, Bytes /*bytes*/) override {
            ++heard;
            quic.close(peer, {Errc::kicked, "enough"});
        }
        void closed(net::PeerId /*peer*/, const Error& /*reason*/) override { ++endings; }
        void poll() { quic.poll(); }

        int heard = 0, endings = 0;
        net::QuicServer quic{free_socket(), net::load_identity({}).value(), {}, *this};
    } server;
    RecordingClient client(server.quic.socket().local().port(),
                           net::Trust::pinned(server.quic.identity().pin).value());
    ASSERT_TRUE(poll_until([&] { return client.is_open(); }, server, client));
    poll_for(100ms, server, client);

    for (int i = 0; i < 3; ++i) client.quic.connection().send(Channel::datagram, pattern(5));
    client.quic.flush();
    ASSERT_TRUE(poll_until([&] { return client.has_ended(); }, server, client));
    EXPECT_EQ(server.heard, 1);
    EXPECT_EQ(server.endings, 1);
}

TEST(Ending, ALostFarewellIsRepeated) {
    RecordingServer server;
    Relay relay(server);
    RecordingClient client(relay.port(), server.trust());
    ASSERT_TRUE(shake_hands(server, client, relay));
    server.quic.close(server.peers[0], {Errc::kicked, "bye"});
    server.quic.flush();
    relay.drops = [] { return true; };
    poll_for(5ms, relay);
    relay.drops = [] { return false; };

    client.send(Channel::datagram, pattern(5));
    ASSERT_TRUE(poll_until([&] { return client.has_ended(); }, server, relay, client));
    EXPECT_EQ(client.ending().message, "bye");
    EXPECT_EQ(server.endings.size(), 1U);
}

TEST(Ending, SilenceTimesOutAtBothEndsButQuietDoesNot) {
    RecordingServer server(net::load_identity({}).value(), {.idle_timeout = 2s});
    Relay relay(server);
    RecordingClient client(relay.port(), server.trust());
    ASSERT_TRUE(shake_hands(server, client, relay));
    poll_for(3s, server, relay, client);
    ASSERT_TRUE(client.is_open() && server.endings.empty());

    ASSERT_TRUE(
        poll_until([&] { return client.has_ended() && !server.endings.empty(); }, server, client));
    EXPECT_EQ(client.ending().code, Errc::timed_out);
    EXPECT_EQ(server.endings[0].code, Errc::timed_out);
}

TEST(Ending, AServerWithNoRoomSaysSoAndTakesClientsOnceItHas) {
    RecordingServer server(net::load_identity({}).value(), {.connections = 1});
    RecordingClient first(server.port(), server.trust());
    ASSERT_TRUE(shake_hands(server, first));
    RecordingClient second(server.port(), server.trust());
    ASSERT_FALSE(shake_hands(server, second));
    EXPECT_EQ(second.ending().code, Errc::full);

    first.quic.connection().close({Errc::closed, "done"});
    ASSERT_TRUE(poll_until([&] { return !server.endings.empty(); }, server, first));
    ASSERT_TRUE(poll_until([&] { return server.quic.deadline() == net::never; }, server));
    RecordingClient third(server.port(), server.trust());
    EXPECT_TRUE(shake_hands(server, third));
}

TEST(Ending, AStreamThatFallsTooFarBehindEndsItsConnection) {
    RecordingServer server;
    RecordingClient client(server.port(), server.trust());
    ASSERT_TRUE(shake_hands(server, client));
    const Buffer mebibyte = pattern(1 << 20);
    for (int i = 0; i < 17; ++i) server.quic.send(server.peers[0], Channel::reliable, mebibyte);
    ASSERT_TRUE(poll_until([&] { return client.has_ended(); }, server, client));
    EXPECT_EQ(client.ending().code, Errc::rate_limited);
}

TEST(Ending, ALocalServerThatVanishesIsNoticedWithoutATimeout) {
    std::optional<RecordingServer> server(std::in_place);
    RecordingClient client(server->port(), server->trust());
    ASSERT_TRUE(shake_hands(*server, client));
    server.reset();
    client.send(Channel::datagram, pattern(5));
    ASSERT_TRUE(poll_until([&] { return client.has_ended(); }, client));
    EXPECT_EQ(client.ending().code, Errc::network);
}

TEST(Ending, APortWithNoServerIsNamed) {
    const std::uint16_t port = free_socket().local().port();
    RecordingClient client(port, net::Trust::pinned(std::string(64, '0')).value());
    ASSERT_TRUE(poll_until([&] { return client.has_ended(); }, client));
    EXPECT_EQ(client.ending().code, Errc::network);
    EXPECT_THAT(client.ending().message, HasSubstr("127.0.0.1:" + std::to_string(port)));
}

}  // namespace
}  // namespace ambit::test
