// Who gets a handshake, and what a stranger can make a server hold or send.
#include <gmock/gmock.h>
#include <sys/resource.h>

#include <list>

#include "net/bare_quic.hpp"
#include "net/simulated_clock.hpp"

namespace ambit::test {
namespace {

using namespace std::chrono_literals;
using testing::HasSubstr;

/// A client that the server sees at the address `source`.
struct Visitor {
    Visitor(const RecordingServer& server, const std::string& source)
        : relay(server, source), client(relay.port(), server.trust()) {}

    void poll() {
        relay.poll();
        client.poll();
    }

    Relay relay;
    RecordingClient client;
};

/// Sends what it is given, and keeps the answers without acting on them.
struct Stranger {
    explicit Stranger(const RecordingServer& target, const std::string& source = "127.0.0.1")
        : server(target.quic.socket().local()), socket(free_socket(source)) {}

    void send(Bytes packet) {
        socket.send({socket.local(), server}, packet);
        socket.flush();
        bytes_sent += packet.size();
    }
    void poll() {
        do {
            for (const net::Packet& packet : socket.receive()) {
                answers.emplace_back(packet.bytes.begin(), packet.bytes.end());
                bytes_answered += packet.bytes.size();
            }
        } while (socket.may_have_more());
    }

    net::Address server;
    net::UdpSocket socket;
    std::vector<Buffer> answers;
    std::size_t bytes_sent = 0, bytes_answered = 0;
};

class Arrival : public testing::Test {
protected:
    void start(const net::ServerLimits& limits = {}) {
        server.emplace(net::load_identity({}).value(), limits);
    }

    /// One that has got in or has been turned away.
    Visitor& visit(const std::string& source = "127.0.0.1") {
        Visitor& visitor = visitors.emplace_back(*server, source);
        clock.run_for(300ms, visitor, *server);
        return visitor;
    }

    /// The first packet of a new client.
    Buffer hello() {
        net::UdpSocket trap = free_socket();
        const RecordingClient client(trap.local().port(), server->trust());
        const Bytes bytes = trap.receive().front().bytes;
        return {bytes.begin(), bytes.end()};
    }

    SimulatedClock clock;
    std::optional<RecordingServer> server;
    std::list<Visitor> visitors;
};

TEST_F(Arrival, TakesARetryOnlyWhileUnprovenHandshakesPileUp) {
    start({.unproven_handshakes = 2});
    for (int i = 0; i < 3; ++i) EXPECT_EQ(visit().relay.retries, 0);

    Stranger stranger(*server);
    for (int i = 0; i < 2; ++i) stranger.send(hello());
    EXPECT_EQ(visit().relay.retries, 1);
    clock.run_for(net::handshake_time_max, *server);
    EXPECT_EQ(visit().relay.retries, 0);
    EXPECT_EQ(server->peers.size(), 5U);
}

TEST_F(Arrival, OfHellosThatAreNeverFollowedUpKeepsNobodyOut) {
    start({.connections = 10,
           .connections_per_address = 1,
           .handshakes = 5,
           .unproven_handshakes = 4});
    Stranger stranger(*server, "127.0.0.2");
    for (int i = 0; i < 50; ++i) stranger.send(hello());
    EXPECT_TRUE(visit("127.0.0.2").client.is_open());
}

TEST_F(Arrival, WithATokenFromAnotherAddressOrFromLongAgoIsRefused) {
    start({.unproven_handshakes = 0});
    for (const bool moves : {true, false}) {
        Relay relay(*server);
        BareQuic client(relay.port());
        ASSERT_TRUE(clock.run_until([&] { return relay.retries > 0; }, client, relay, *server));
        if (moves) {
            relay.back = free_socket("127.0.0.2");
        } else {
            clock.advance(11s);
        }
        ASSERT_TRUE(
            clock.run_until([&] { return client.close_code.has_value(); }, client, relay, *server));
        EXPECT_EQ(client.close_code, NGTCP2_INVALID_TOKEN);
    }
}

TEST_F(Arrival, OfALongHelloNeedsARetryOnlyIfItsEndComesFirst) {
    start();
    for (const int lost : {0, 1}) {
        Relay relay(*server);
        relay.drops = [&] { return relay.packets_up == lost; };
        BareQuic client(relay.port(), {.has_long_hello = true});
        EXPECT_TRUE(clock.run_until([&] { return client.is_connected(); }, client, relay, *server));
        EXPECT_EQ(relay.retries, lost);
    }
}

TEST_F(Arrival, BeyondAnAddressesShareIsRefusedUntilAPlaceIsFree) {
    start({.connections_per_address = 2});
    Visitor& first = visit("127.0.0.2");
    EXPECT_TRUE(visit("127.0.0.2").client.is_open());
    Visitor& third = visit("127.0.0.2");
    EXPECT_EQ(third.client.ending().code, Errc::full);
    EXPECT_EQ(third.client.ending().message, "too many connections have this address");
    EXPECT_EQ(third.relay.packets_down, 1);
    EXPECT_TRUE(visit("127.0.0.3").client.is_open());

    first.client.quic.connection().close({Errc::closed, "done"});
    clock.run_for(4s, first, *server);
    EXPECT_TRUE(visit("127.0.0.2").client.is_open());
}

TEST_F(Arrival, AllAtOnceGetsAnAddressNoMoreThanItsShare) {
    start({.connections_per_address = 1});
    Visitor first(*server, "127.0.0.2");
    Visitor second(*server, "127.0.0.2");
    clock.run_for(1s, first, second, *server);
    EXPECT_EQ(server->peers.size(), 1U);
    EXPECT_THAT(second.client.ending().message, HasSubstr("this address"));
}

TEST_F(Arrival, ThatStopsHalfWayHoldsItsPlaceOnlyUntilTheDeadline) {
    start({.handshakes = 1, .unproven_handshakes = 0});
    Visitor stalled(*server, "127.0.0.2");
    stalled.relay.drops = [&] { return stalled.relay.packets_down > 1; };
    clock.run_for(1s, stalled, *server);
    EXPECT_EQ(visit().client.ending().message, "too many clients are connecting at once");

    clock.run_for(9s, stalled, *server);
    EXPECT_EQ(stalled.client.ending().code, Errc::timed_out);
    EXPECT_TRUE(visit().client.is_open());
}

TEST_F(Arrival, FromAnUnprovenAddressIsSentAtMostThreeTimesItsBytes) {
    start();
    Stranger stranger(*server);
    const Buffer packet = hello();
    stranger.send(packet);
    clock.run_for(9s, *server, stranger);
    EXPECT_GT(stranger.bytes_answered, 2 * stranger.bytes_sent);
    server->quic.close_all({Errc::closed, std::string(256, 'x')});
    for (int i = 0; i < 20; ++i) {
        clock.run_for(50ms, *server, stranger);
        ASSERT_LE(stranger.bytes_answered, 3 * stranger.bytes_sent);
        stranger.send(Bytes(packet).first(40));
    }
}

TEST_F(Arrival, InAnotherVersionIsOfferedVersionOne) {
    start();
    for (const Buffer& version : {Buffer{0x6b, 0x33, 0x43, 0xcf}, Buffer{1, 2, 3, 4}}) {
        Stranger stranger(*server);
        Buffer packet = hello();
        std::ranges::copy(version, packet.begin() + 1);
        stranger.send(Bytes(packet).first(1199));
        stranger.send(packet);
        clock.run_for(100ms, *server, stranger);
        ASSERT_EQ(stranger.answers.size(), 1U);
        const Buffer& answer = stranger.answers[0];
        EXPECT_EQ(Buffer(answer.begin() + 1, answer.begin() + 5), Buffer(4));
        EXPECT_EQ(Buffer(answer.end() - 4, answer.end()), (Buffer{0, 0, 0, 1}));
    }
}

TEST_F(Arrival, OfACrowdCostsOnePoll32Handshakes) {
    start();
    Stranger stranger(*server);
    for (int i = 0; i < 50; ++i) stranger.send(hello());
    server->poll();
    stranger.poll();
    EXPECT_EQ(stranger.answers.size(), 32U);
    EXPECT_EQ(server->quic.deadline(), Time::zero());
}

TEST_F(Arrival, OfJunkGetsFewAnswersAndEachIsSmaller) {
    start();
    Stranger stranger(*server);
    const auto junk = [](std::size_t size) { return Buffer(size, 0x40); };
    for (const std::size_t size : {9U, 21U, 22U, 1200U}) stranger.send(junk(size));
    clock.run_for(10ms, *server, stranger);
    EXPECT_THAT(stranger.answers, testing::ElementsAre(testing::SizeIs(21), testing::SizeIs(43)));

    stranger.answers.clear();
    for (int i = 0; i < 400; ++i) stranger.send(junk(50));
    clock.run_for(100ms, *server, stranger);
    EXPECT_EQ(stranger.answers.size(), 256U);
}

TEST_F(Arrival, OfAThousandLocalBotsAtOnceLetsAllIn) {
    rlimit files{};
    getrlimit(RLIMIT_NOFILE, &files);
    files.rlim_cur = files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &files);
    start();
    std::list<RecordingClient> bots;
    for (int i = 0; i < 1000; ++i) {
        bots.emplace_back(server->port(), server->trust());
        if (i % 100 == 0) server->poll();
    }
    EXPECT_TRUE(clock.run_until([&] {
        for (RecordingClient& bot : bots) bot.poll();
        for (int i = 0; i < 10; ++i) server->poll();
        return server->peers.size() == bots.size();
    })) << server->peers.size();
}

}  // namespace
}  // namespace ambit::test
