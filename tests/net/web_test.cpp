// The HTTP and WebSocket listener, on real sockets and a simulated clock.
#include <gmock/gmock.h>
#include <poll.h>

#include <list>

#include "net/loopback.hpp"
#include "net/simulated_clock.hpp"
#include "net/web_client.hpp"
#include "net/web_server.hpp"

namespace ambit::test {
namespace {

using namespace std::chrono_literals;
using Frame = WebClient::Frame;
using testing::HasSubstr;

class Web : public testing::Test, public net::WebServer::Observer, public net::WebServer::Site {
protected:
    Web() { restart({}); }

    void opened(net::PeerId peer) override { peers.push_back(peer); }
    void received(net::PeerId peer, Bytes message) override {
        messages.emplace_back(message.begin(), message.end());
        on_message(peer, message);
    }
    void closed(net::PeerId /*peer*/, const Error& reason) override { endings.push_back(reason); }
    void refused(const Error& reason) override { refusals.push_back(reason); }

    /// "/large" is more than the kernel holds, and any other path is answered with itself.
    net::HttpResponse answer(const net::HttpRequest& request) override {
        ++answers;
        return {.content_type = "text/plain",
                .body = request.path == "/large" ? net::HttpBody(large)
                                                 : net::HttpBody(std::string(request.path))};
    }
    Result<net::WebServer::Route> route(std::string_view /*path*/) override {
        return net::WebServer::Route{this, socket_rules};
    }

    auto create(const net::WebLimits& limits, const net::SiteRules& rules) {
        return net::WebServer::create(
            net::TcpListener::listen(net::resolve("127.0.0.1", 0)->front(), "port").value(), rules,
            limits, *this);
    }
    void restart(const net::WebLimits& limits, const net::SiteRules& rules = {}) {
        server = create(limits, rules).value();
    }

    [[nodiscard]] bool run_until(const std::function<bool()>& done) {
        return poll_until(
            [&] {
                for (WebClient& client : clients) client.poll();
                return done();
            },
            *server);
    }
    /// Lets the server see what is on its way before the time passes, and the clients what follows.
    void pass(Time duration) {
        server->poll();
        server->poll();
        clock.advance(duration);
        server->poll();
        for (WebClient& client : clients) client.poll();
    }

    WebClient& dial(const std::string& request = WebClient::upgrade()) {
        return clients.emplace_back(server->local().port(), request);
    }
    /// A client whose request has been answered, one way or the other.
    WebClient& ask(const std::string& request = WebClient::upgrade()) {
        WebClient& client = dial(request);
        EXPECT_TRUE(run_until([&] { return client.status() == 101 || client.hung_up; }));
        return client;
    }
    std::string next_body(WebClient& client) {
        EXPECT_TRUE(run_until([&] { return client.has_response() || client.hung_up; }));
        return client.take_body();
    }
    int status_for(const std::string& host, const std::string& origin = "") {
        const std::string origin_field = origin.empty() ? "" : "Origin: " + origin + "\r\n";
        return ask(WebClient::upgrade("Host: " + host + "\r\n" + origin_field)).status();
    }

    /// Sends to a client that is not reading, until the kernel takes no more.
    std::size_t fill_queue(net::PeerId peer) {
        std::uint32_t count = 0;
        while (server->link(peer).window_bytes > 0 && count < 10'000) {
            server->send(peer, pattern(4000, count++));
            server->flush();
        }
        return count;
    }

    bool server_is_readable() const {
        pollfd readable{server->descriptor(), POLLIN, 0};
        return ::poll(&readable, 1, 0) == 1;
    }

    static inline const auto large = std::make_shared<const std::string>(8 << 20, 'x');
    SimulatedClock clock;
    net::WebSocketRules socket_rules;
    int answers = 0;
    std::vector<net::PeerId> peers;
    std::vector<Buffer> messages;
    std::vector<Error> endings, refusals;
    std::function<void(net::PeerId, Bytes)> on_message = [](net::PeerId, Bytes) {};
    std::unique_ptr<net::WebServer> server;
    std::list<WebClient> clients;
};

TEST_F(Web, AnyPathUpgradesWithNoSubprotocolOrExtension) {
    const WebClient& client =
        ask(WebClient::upgrade("Host: localhost\r\nSec-WebSocket-Protocol: chat\r\n"
                               "Sec-WebSocket-Extensions: permessage-deflate\r\n",
                               "/any/where?x=1"));
    EXPECT_THAT(client.head, HasSubstr("Sec-WebSocket-Accept: s3pPLMBiTxaQ9kYGzzhZRbK+xOo=\r\n"));
    EXPECT_THAT(client.head, testing::Not(testing::ContainsRegex("chat|deflate")));
    EXPECT_EQ(peers.size(), 1U);
}

TEST_F(Web, MessagesOfEverySizeKeepTheirBoundsBothWays) {
    on_message = [&](net::PeerId peer, Bytes message) { server->send(peer, message); };
    WebClient& client = ask();
    std::vector<Buffer> sent;
    for (const std::uint32_t size : {0, 1, 125, 126, 65'535, 65'536, 1 << 20, 7}) {
        client.send(sent.emplace_back(pattern(size, size)));
    }
    ASSERT_TRUE(run_until([&] { return client.messages.size() == sent.size(); }));
    EXPECT_TRUE(messages == sent);
    EXPECT_TRUE(client.messages == sent);
}

TEST_F(Web, TheStreamMayBeCutAnywhere) {
    const std::string stream = WebClient::upgrade() + WebClient::encode(pattern(9));
    for (std::size_t cut = 0; cut <= stream.size(); ++cut) {
        WebClient& client = dial(stream.substr(0, cut));
        pass(0s);
        client.write(stream.substr(cut));
        ASSERT_TRUE(run_until([&] { return messages.size() > cut || client.hung_up; }));
        ASSERT_EQ(messages, std::vector(cut + 1, pattern(9))) << client.body();
        clients.clear();
    }
}

TEST_F(Web, PartsAreJoinedTextIsSkippedAndPingsAreAnswered) {
    WebClient& client = ask();
    client.send(Buffer{'h', 'i'}, Frame::text);
    client.send(Buffer{1, 2}, Frame::first_part);
    client.send({}, Frame::ping);
    client.send(Buffer{3}, Frame::last_part);
    ASSERT_TRUE(run_until([&] { return !messages.empty() && client.pongs == 1; }));
    EXPECT_THAT(messages, testing::ElementsAre(Buffer{1, 2, 3}));
}

TEST_F(Web, ALongMessageCanComeInPiecesThatRepeatItsFirstByte) {
    socket_rules.in_pieces = true;
    const Buffer sent = pattern(300'000);
    WebClient& client = ask();
    client.send(sent);
    client.send(Buffer{7, 8});
    ASSERT_TRUE(run_until([&] { return !messages.empty() && messages.back() == Buffer{7, 8}; }));
    messages.pop_back();
    Buffer joined{sent[0]};
    for (const Buffer& piece : messages) {
        EXPECT_LE(piece.size(), 65'536U);
        EXPECT_EQ(piece[0], sent[0]);
        joined.insert(joined.end(), piece.begin() + 1, piece.end());
    }
    EXPECT_TRUE(joined == sent);
}

TEST_F(Web, OneConnectionCarriesRequestsInOrderAndThenUpgrades) {
    WebClient& client = dial(WebClient::get("/first?x=1"));
    EXPECT_EQ(next_body(client), "/first");
    client.write(WebClient::get("/large") + WebClient::get("/last") + WebClient::upgrade() +
                 WebClient::encode(pattern(5)));
    EXPECT_TRUE(next_body(client) == *large);
    EXPECT_EQ(next_body(client), "/last");
    ASSERT_TRUE(run_until([&] { return !messages.empty(); }));
    EXPECT_THAT(messages, testing::ElementsAre(pattern(5)));
}

TEST_F(Web, ALastResponseArrivesWholeBeforeTheEnd) {
    EXPECT_TRUE(ask(WebClient::get("/large", "Connection: close\r\n")).body() == *large);
    EXPECT_EQ(ask("GET /old HTTP/1.0\r\nHost: localhost\r\n\r\n").body(), "/old");
    WebClient& done_asking = dial(WebClient::get("/large"));
    done_asking.end_writing();
    EXPECT_TRUE(next_body(done_asking) == *large);
}

TEST_F(Web, HeadGivesTheLengthAndNoBody) {
    const WebClient& client =
        ask("HEAD /large HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n");
    EXPECT_EQ(client.field("Content-Length"), std::to_string(large->size()));
    EXPECT_EQ(client.body(), "");
}

TEST_F(Web, ARequestsBodyIsNeverTakenForARequest) {
    const std::string inner = WebClient::get("/inner");
    for (const std::string& field : {"Content-Length: " + std::to_string(inner.size()),
                                     std::string("Transfer-Encoding: chunked")}) {
        EXPECT_EQ(ask(WebClient::get("/outer", field + "\r\n") + inner).body(), "/outer");
    }
    const WebClient& post =
        ask("POST / HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9000000\r\n\r\nhi");
    EXPECT_EQ(post.status(), 405);
    EXPECT_EQ(post.field("Allow"), "GET, HEAD");
    EXPECT_EQ(answers, 2);
}

TEST_F(Web, OnePollDoesABoundedShareOfRequestsAndServesEachClientInTurn) {
    std::string flood;
    for (int i = 0; i < 500; ++i) flood += WebClient::get("/");
    dial(flood);
    WebClient& modest = dial(WebClient::get("/one"));
    while (answers == 0) server->poll();
    EXPECT_LE(answers, 64);
    EXPECT_EQ(server->deadline(), Time::zero());
    EXPECT_EQ(next_body(modest), "/one");
    EXPECT_LT(answers, 500);
    EXPECT_TRUE(run_until([&] { return answers == 501; }));
}

TEST_F(Web, ASlowDownloadGoesOnAndAStalledOneSleepsAndIsDropped) {
    WebClient stalled(server->local().port(), WebClient::get("/large") + WebClient::get("/next"));
    WebClient& slow = dial(WebClient::get("/large"));
    for (int round = 0; round < 3; ++round) {
        for (int i = 0; i < 3; ++i) server->poll();
        pass(20s);
    }
    EXPECT_FALSE(slow.has_response());
    EXPECT_TRUE(next_body(slow) == *large);
    ASSERT_TRUE(poll_until([&] { return stalled.hung_up; }, stalled));
    EXPECT_LT(stalled.body().size(), large->size());

    WebClient another(server->local().port(), WebClient::get("/large"));
    another.poll();
    another.write(WebClient::get("/next"));
    EXPECT_TRUE(run_until(
        [&] { return answers == 3 && !server_is_readable() && server->deadline() > net::now(); }));
}

TEST_F(Web, AnIdleConnectionIsDroppedAfterAWhileOrWhenItsPlaceIsNeeded) {
    restart({.pending_connections = 1});
    WebClient& first = dial(WebClient::get("/1"));
    EXPECT_EQ(next_body(first), "/1");
    pass(9s);
    EXPECT_FALSE(first.hung_up);
    WebClient& second = dial(WebClient::get("/2"));
    pass(100ms);
    EXPECT_EQ(next_body(second), "/2");
    EXPECT_TRUE(first.hung_up);
    pass(10s);
    ASSERT_TRUE(run_until([&] { return second.hung_up; }));
    EXPECT_EQ(second.status(), 0);
}

TEST_F(Web, ARequestThatMakesNoSenseIsToldWhy) {
    EXPECT_THAT(ask(WebClient::upgrade("")).body(), HasSubstr("one Host"));
    EXPECT_THAT(ask("\x16\x03\x01 hello\r\n\r\n").body(), HasSubstr("without TLS"));

    std::string old = WebClient::upgrade();
    EXPECT_EQ(ask(old.replace(old.find("13"), 2, "8")).status(), 426);
    EXPECT_TRUE(peers.empty());
    EXPECT_TRUE(endings.empty());
}

TEST_F(Web, OnLoopbackTheHostMustBeThisMachine) {
    for (const char* host :
         {"localhost", "LocalHost:80", "a.localhost", "127.0.0.9:1", "[::1]:7"}) {
        EXPECT_EQ(status_for(host), 101) << host;
    }
    for (const char* host : {"game.example", "localhost.game.example", "127.0.0.1.game.example",
                             "192.0.2.1", "localhost:1@game.example", "a/.localhost", ""}) {
        EXPECT_EQ(status_for(host), 403) << host;
    }
    EXPECT_EQ(ask("GET / HTTP/1.0\r\nHost: game.example\r\n\r\n").status(), 403);
    EXPECT_EQ(status_for("game.example", "http://game.example"), 403);
    EXPECT_THAT(clients.back().body(), testing::ContainsRegex("game.example.*publicUrl"));

    restart({}, {.has_public_url = true});
    EXPECT_EQ(status_for("game.example", "https://game.example"), 101);
}

TEST_F(Web, APageMustBeOfThisHostOrAllowed) {
    restart({}, {.on_loopback = false, .allowed_origins = {"HTTPS://Play.example:443/"}});
    EXPECT_EQ(status_for("game.example:7789"), 101);
    EXPECT_EQ(status_for("game.example:7789", "https://game.example"), 101);
    EXPECT_EQ(status_for("game.example:7789", "https://play.example"), 101);
    for (const char* origin : {"http://play.example", "https://play.example:8443", "null",
                               "https://game.example.other.example", "http://localhost:3000"}) {
        EXPECT_EQ(status_for("game.example:7789", origin), 403) << origin;
    }
    EXPECT_THAT(clients.back().body(), testing::ContainsRegex("localhost:3000.*allowedOrigins"));
    EXPECT_EQ(refusals.size(), 5U);
}

TEST_F(Web, OnLoopbackLocalPagesAreAdmittedAndOthersAreQuotedAsText) {
    EXPECT_EQ(status_for("127.0.0.1:7789", "http://localhost:3000"), 101);
    EXPECT_EQ(status_for("127.0.0.1:7789", "null"), 403);
    EXPECT_EQ(status_for("127.0.0.1:7789", "http://\"\t\xff"), 403);
    EXPECT_THAT(clients.back().head, HasSubstr("text/plain"));
    EXPECT_THAT(refusals.back().message, HasSubstr(R"("http://\"\t\xff")"));
}

TEST_F(Web, AnAllowedOriginThatCouldNeverMatchIsNamed) {
    for (const std::string origin : {"*", "play.example", "https://*.example", "http://a/page"}) {
        const auto other = create({}, {.allowed_origins = {origin}});
        ASSERT_FALSE(other) << origin;
        EXPECT_THAT(other.error().message, HasSubstr("allowedOrigins: \"" + origin));
    }
}

TEST_F(Web, AHeaderHasALimitWhetherOrNotItEnds) {
    const auto with_cookie = [](std::size_t size) {
        return WebClient::upgrade("Host: localhost\r\nCookie: " + std::string(size, 'c') + "\r\n");
    };
    const std::size_t room = net::WebLimits().header_bytes - with_cookie(0).size();
    EXPECT_EQ(ask(with_cookie(room)).status(), 101);
    EXPECT_EQ(ask(with_cookie(room + 1)).status(), 431);
    EXPECT_EQ(ask("GET /" + std::string(100'000, 'x')).status(), 431);
}

TEST_F(Web, ATrickledRequestHasADeadline) {
    WebClient& client = dial("GET /");
    pass(9s);
    client.write("x");
    EXPECT_FALSE(client.hung_up);
    pass(1s);
    ASSERT_TRUE(run_until([&] { return client.hung_up; }));
    EXPECT_EQ(client.status(), 408);
}

TEST_F(Web, BeyondThePendingLimitClientsWaitAndTheServerSleeps) {
    restart({.pending_connections = 2});
    WebClient& playing = ask();
    WebClient& silent = dial("");
    dial("");
    const WebClient& waiting = dial();
    playing.send(pattern(3));
    pass(0s);
    EXPECT_EQ(messages.size(), 1U);
    EXPECT_EQ(waiting.status(), 0);
    EXPECT_FALSE(server_is_readable());

    silent.hang_up();
    pass(100ms);
    EXPECT_TRUE(run_until([&] { return waiting.status() == 101; }));
}

TEST_F(Web, AnOversizedMessageOrABadFrameEndsOnlyItsConnection) {
    socket_rules.message_bytes = 1000;
    WebClient& greedy = ask();
    WebClient& garbled = ask();
    WebClient& honest = ask();
    greedy.write(WebClient::encode(pattern(1001)).substr(0, 8));
    ASSERT_TRUE(run_until([&] { return greedy.hung_up; }));
    garbled.send({}, Frame::reserved);
    honest.send(pattern(1000));
    ASSERT_TRUE(run_until([&] { return garbled.hung_up && !messages.empty(); }));
    EXPECT_EQ(greedy.close_code, 1009);
    EXPECT_EQ(garbled.close_code, 1002);
    ASSERT_EQ(endings.size(), 2U);
    EXPECT_EQ(endings[0].message, "a message is over 1000 bytes");
    EXPECT_EQ(endings[1].code, Errc::malformed);
}

TEST_F(Web, PingsKeepAQuietClientAndFindADeadOne) {
    const WebClient& quiet = ask();
    WebClient& dead = ask();
    dead.answers_pings = false;
    for (int second = 1; second < 60; ++second) pass(1s);
    EXPECT_EQ(quiet.pings, 3);
    EXPECT_TRUE(endings.empty());
    pass(1s);
    ASSERT_TRUE(run_until([&] { return dead.hung_up; }));
    EXPECT_THAT(dead.close_reason, HasSubstr("ping"));
    for (int second = 0; second < 100; ++second) pass(1s);
    ASSERT_EQ(endings.size(), 1U);
    EXPECT_EQ(endings[0].code, Errc::timed_out);
}

TEST_F(Web, AStalledReaderIsOfferedNoRoomUntilItCatchesUp) {
    WebClient& client = ask();
    const std::size_t count = fill_queue(peers[0]);
    EXPECT_LT(count, 250U);
    EXPECT_EQ(server->link(peers[0]).reliable_bytes, 0U);
    ASSERT_TRUE(run_until([&] { return client.messages.size() == count; }));
    EXPECT_TRUE(client.messages.back() == pattern(4000, count - 1));
    EXPECT_GT(server->link(peers[0]).window_bytes, 0U);
    EXPECT_FALSE(server_is_readable());
}

TEST_F(Web, ASenderThatIgnoresTheRoomMeetsTheQueuesLimit) {
    restart({.queue_bytes = 100'000});
    const WebClient& client = ask();
    for (int i = 0; i < 30; ++i) server->send(peers[0], pattern(4000));
    ASSERT_TRUE(run_until([&] { return client.hung_up; }));
    EXPECT_EQ(client.messages.size(), 24U);
    EXPECT_EQ(client.close_code, net::close_code_base + static_cast<int>(Errc::rate_limited));
}

TEST_F(Web, SoDoesAClientThatPingsAndNeverReads) {
    restart({.queue_bytes = 100'000});
    WebClient& client = ask();
    const std::string ping = WebClient::encode(pattern(125), Frame::ping);
    for (int round = 0; round < 1000 && endings.empty(); ++round) {
        for (int i = 0; i < 100; ++i) client.write(ping);
        server->poll();
    }
    ASSERT_EQ(endings.size(), 1U);
    EXPECT_EQ(endings[0].code, Errc::rate_limited);
}

TEST_F(Web, TheReasonFollowsWhatWasQueuedAndIsCutBetweenCharacters) {
    WebClient& client = ask();
    const std::size_t count = fill_queue(peers[0]);
    server->close(peers[0], {Errc::kicked, std::string(122, 'a') + "é and more"});
    client.send(pattern(5));
    ASSERT_TRUE(run_until([&] { return client.hung_up; }));
    EXPECT_EQ(client.messages.size(), count);
    EXPECT_EQ(client.close_code, net::close_code_base + static_cast<int>(Errc::kicked));
    EXPECT_EQ(client.close_reason, std::string(122, 'a'));
    EXPECT_TRUE(messages.empty());
    EXPECT_EQ(endings.size(), 1U);
}

TEST_F(Web, ClosingFromWithinAMessageStopsThoseBehindIt) {
    on_message = [&](net::PeerId peer, Bytes) { server->close(peer, {Errc::closed, "enough"}); };
    WebClient& client = ask();
    client.write(WebClient::encode(pattern(1)) + WebClient::encode(pattern(2)));
    ASSERT_TRUE(run_until([&] { return client.hung_up; }));
    EXPECT_EQ(client.close_code, net::close_code_base);
    EXPECT_EQ(client.close_reason, "enough");
    EXPECT_EQ(messages.size(), 1U);
}

TEST_F(Web, AClosedClientThatNeverReadsLosesItsPlace) {
    restart({.connections = 1});
    WebClient stalled(server->local().port());
    ASSERT_TRUE(run_until([&] { return !peers.empty(); }));
    fill_queue(peers[0]);
    server->close(peers[0], {Errc::kicked, "go"});
    const WebClient& next = dial();
    pass(2s);
    EXPECT_EQ(next.status(), 0);
    pass(1s);
    EXPECT_TRUE(run_until([&] { return next.status() == 101; }));
}

TEST_F(Web, AClientsCloseAndItsHangUpAreEachReportedOnce) {
    WebClient& polite = ask();
    WebClient& abrupt = ask();
    polite.close("bye");
    ASSERT_TRUE(run_until([&] { return polite.hung_up; }));
    EXPECT_EQ(polite.close_code, 1000);
    abrupt.hang_up();
    pass(10s);
    ASSERT_EQ(endings.size(), 2U);
    EXPECT_EQ(endings[0].message, "bye");
    EXPECT_EQ(endings[1].code, Errc::network);
    pass(10s);
    EXPECT_EQ(server->deadline(), net::never);
}

}  // namespace
}  // namespace ambit::test
