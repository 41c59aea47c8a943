// A native client that loses its connection comes back by itself, over real QUIC.
#include "hardening/guarded_host.hpp"
#include "net/simulated_clock.hpp"

namespace ambit::test {
namespace {

class Redial : public GuardedHost {
protected:
    bool has_seen(ServerEvent::Kind kind) const {
        return std::ranges::count(events, kind, &ServerEvent::kind) > 0;
    }
};

TEST_F(Redial, AClientThatWasTimedOutGetsItsPlayerBack) {
    config.client_timeout_ms = 2000;
    start();
    const Client& client = by_quic();
    const EntityId player = client.player();
    const int descriptor = links.front().descriptor();

    std::list<ClientHost> frozen = std::exchange(links, {});
    ASSERT_TRUE(run_until([&] { return has_seen(ServerEvent::Kind::player_away); }));
    links = std::move(frozen);
    ASSERT_TRUE(run_until([&] { return client.stats().reconnects > 0 && is_in(client); }));
    EXPECT_EQ(client.player(), player);
    EXPECT_FALSE(has_seen(ServerEvent::Kind::player_disconnect));
    EXPECT_EQ(links.front().descriptor(), descriptor);
}

TEST_F(Redial, AClientWaitsForAServerThatRestartsWithANewPinFile) {
    listen.state_dir = dir.path() / "state";
    start();
    const Client& client = by_quic(
        ConnectConfig{.host = "localhost", .port = host->port(), .pin_file = listen.pin_file()});
    listen.port = host->port();
    listen.http_port = listen.inspector_port = 0;
    host.reset();

    ClientHost& link = links.front();
    for (int tick = 0; tick < 6000 && client.close_reason().code != Errc::network; ++tick) {
        link.wait_for_tick();
        link.tick();
    }
    EXPECT_THAT(client.close_reason().message, testing::HasSubstr("no server is listening"));
    EXPECT_EQ(client.state(), ClientState::reconnecting);

    std::filesystem::remove_all(listen.state_dir);
    start();
    EXPECT_TRUE(run_until([&] { return is_in(client); })) << client.close_reason().message;
    EXPECT_EQ(client.stats().reconnects, 1U);
}

class FirstDial : public GuardedHost {
protected:
    FirstDial() {
        start();
        relays.emplace_back("127.0.0.1", host->port()).cut = true;
        links.push_back(
            ClientHost::connect(schema, {.port = relays.front().port(), .pin = host->pin()})
                .value());
    }

    // They must not outlive the clock.
    ~FirstDial() override {
        links.clear();
        host.reset();
    }

    void pass(Time duration) {
        for (const Time end = clock.time() + duration; clock.time() < end;) {
            clock.advance(std::chrono::milliseconds(20));
            host->poll();
            host->tick();
            relays.front().carry();
            links.front().poll();
            links.front().tick();
        }
    }
    const Client& client() const { return links.front().client(); }

    SimulatedClock clock;
};

TEST_F(FirstDial, StartsAfreshWhenTwoHandshakesAreLost) {
    pass(std::chrono::milliseconds(10'500));
    relays.front().cut = false;
    pass(std::chrono::seconds(3));
    EXPECT_TRUE(is_in(client())) << client().close_reason().message;
}

TEST_F(FirstDial, GivesUpAfterThree) {
    pass(std::chrono::seconds(16));
    EXPECT_EQ(client().state(), ClientState::closed);
    EXPECT_EQ(client().close_reason().code, Errc::timed_out);
}

}  // namespace
}  // namespace ambit::test
