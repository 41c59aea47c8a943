// The client's idea of the server's time.
#include "replication/scene.hpp"

namespace ambit::test {
namespace {

double in_ms(Time time) { return std::chrono::duration<double, std::milli>(time).count(); }

TEST(Clock, FindsTheServersTimeAndTheRoundTrip) {
    Scene scene;
    Peer& peer = scene.connect(scene.schema);
    peer.set_weather({.delay = milliseconds(99)});
    scene.step(150);
    EXPECT_NEAR(in_ms(peer.client.server_time()), in_ms(scene.now()), 20);
    EXPECT_NEAR(in_ms(peer.client.round_trip()), 200, 35);
}

TEST(Clock, FollowsAChangeOfRoute) {
    Scene scene;
    Peer& peer = scene.join();
    for (const int delay_ms : {299, 33}) {
        peer.set_weather({.delay = milliseconds(delay_ms)});
        scene.step(600);
        EXPECT_NEAR(in_ms(peer.client.server_time()), in_ms(scene.now()), 35) << delay_ms;
        EXPECT_LT(in_ms(scene.now() - peer.client.render_time()), delay_ms + 100);
        EXPECT_GT(in_ms(scene.now() - peer.client.render_time()), delay_ms);
    }
}

TEST(Clock, RenderTimeNeverGoesBackAndLagsNoMoreThanAllowed) {
    Scene scene;
    Peer& peer = scene.join({}, {.interpolation_delay_max = milliseconds(200)});
    Time shown = peer.client.render_time();
    for (int i = 0; i < 900; ++i) {
        if (i % 300 == 0) peer.set_weather({0.4, 0.2, milliseconds(50), milliseconds(400)});
        if (i % 300 == 200) peer.set_weather({});
        scene.step();
        ASSERT_GE(peer.client.render_time(), shown) << i;
        shown = peer.client.render_time();
        ASSERT_LE(in_ms(scene.duration_of(peer.client.newest_tick()) - shown), 201) << i;
    }
}

TEST(Clock, TheLagGrowsWithJitterAndShrinksAfterIt) {
    Scene scene;
    Peer& peer = scene.join();
    const auto lag_ms_in = [&](const Weather& weather) {
        peer.down.weather = weather;
        scene.step(900);
        return in_ms(scene.now() - peer.client.render_time());
    };
    EXPECT_LT(lag_ms_in({}), 70);
    EXPECT_GT(lag_ms_in({.jitter = milliseconds(150)}), 110);
    EXPECT_LT(lag_ms_in({}), 70);
}

}  // namespace
}  // namespace ambit::test
