// What a game draws between ticks.
#include <cmath>
#include <numbers>

#include "replication/scene.hpp"

namespace ambit::test {
namespace {

using std::numbers::pi;

class Interpolation : public testing::Test, public Scene {
protected:
    static constexpr int frames_per_tick = 4;

    /// Calls `write` before each tick and `look` after each drawn frame.
    void play(int ticks, const std::function<void()>& write, const std::function<void()>& look) {
        for (int i = 0; i < ticks && !HasFailure(); ++i) {
            feed_server();
            write();
            tick_server();
            for (int frame = 0; frame < frames_per_tick; ++frame) {
                run_client(peer, now() + duration_of(1) * frame / frames_per_tick);
                look();
            }
        }
    }
    void play(int ticks, const std::function<void()>& write) {
        play(ticks, write, [] {});
    }

    float tick() const { return static_cast<float>(server.last_tick() + 1); }
    double shown_tick() const {
        return static_cast<double>(peer.client.render_time().count()) * 30e-6;
    }
    float shown_x() const { return peer.client.interpolated(box, crate.pos).value().x; }

    Peer& peer = join();
    EntityId box = spawn_crate({});
    std::function<void()> glide = [this] { move(box, {tick() / 4, 0, 0}); };
};

TEST_F(Interpolation, ShowsThePositionAtRenderTime) {
    play(60, glide);
    play(60, glide, [&] { EXPECT_NEAR(shown_x(), shown_tick() / 4, 0.002); });
}

TEST_F(Interpolation, StaysSmoothUnderJitterAndLoss) {
    peer.set_weather({0.1, 0.05, milliseconds(60), milliseconds(60)});
    play(150, glide);
    constexpr double even_step = 0.25 / frames_per_tick;
    float last = shown_x();
    play(600, glide, [&] {
        EXPECT_NEAR(shown_x() - last, even_step, even_step / 2) << tick();
        last = shown_x();
    });
}

TEST_F(Interpolation, TurnsAQuaternionAtAnEvenRate) {
    for (const double rate : {1.0, 0.3, 0.01}) {
        const auto spin = [&] {
            const auto half = static_cast<float>(std::remainder(rate * tick(), 2 * pi));
            server.set(box, crate.tilt, Quat{0, 0, std::sin(half), std::cos(half)}).check();
        };
        play(60, spin);
        play(60, spin, [&] {
            const Quat shown = peer.client.interpolated(box, crate.tilt).value();
            EXPECT_NEAR(std::hypot(shown.z, shown.w), 1, 1e-4);
            EXPECT_NEAR(std::remainder(std::atan2(shown.z, shown.w) - rate * shown_tick(), pi), 0,
                        1e-4)
                << rate;
        });
    }
}

TEST_F(Interpolation, GivesTransformsThatEqualSingleReads) {
    peer.set_weather({0.1, 0.05, milliseconds(60), milliseconds(60)});
    play(30, glide);
    std::vector<Transform> transforms;
    play(120, glide, [&] {
        peer.client.transforms(transforms);
        const auto drawn = std::ranges::find(transforms, box, &Transform::entity);
        ASSERT_NE(drawn, transforms.end());
        EXPECT_EQ(drawn->position, peer.client.interpolated(box, crate.pos).value());
    });
}

TEST_F(Interpolation, TakesAnAngleTheShortWayRound) {
    const auto spin = [&] { server.set(box, crate.yaw, -0.7F * tick()).check(); };
    play(60, spin);
    play(60, spin, [&] {
        const float shown = peer.client.interpolated(box, crate.yaw).value();
        EXPECT_NEAR(std::remainder(shown + 0.7 * shown_tick(), 2 * pi), 0, 0.003);
        EXPECT_TRUE(shown >= 0 && shown < 2 * pi) << shown;
    });
}

TEST_F(Interpolation, CarriesOnBrieflyWhenFramesStopThenEasesBack) {
    play(60, glide);
    peer.down.weather.loss = 1;
    const float known = peer.client.get(box, crate.pos).value().x;
    float farthest = 0;
    float last = shown_x();
    play(60, glide, [&] {
        EXPECT_NEAR(shown_x(), last, 0.25);
        last = shown_x();
        farthest = std::max(farthest, last);
    });
    EXPECT_GT(farthest, known + 0.25);
    EXPECT_LE(farthest, known + 3 * 0.25 + 0.01);
    EXPECT_EQ(shown_x(), known);
}

TEST_F(Interpolation, NeverSmearsAcrossATeleportEvenIfItsFrameIsLost) {
    play(60, [] {});
    for (const double loss : {0.0, 1.0}) {
        const float from = shown_x();
        const auto look = [&] { EXPECT_THAT(shown_x(), testing::AnyOf(from, from + 5)); };
        peer.down.weather.loss = loss;
        play(1, [&] { server.teleport(box, {from + 5, 0, 0}).check(); }, look);
        peer.down.weather.loss = 0;
        play(30, [] {}, look);
        EXPECT_EQ(shown_x(), from + 5);
    }
}

TEST_F(Interpolation, ShowsAnImpossiblyFastMoveAsAJump) {
    play(60, [] {});
    play(
        30, [&] { move(box, {200, 0, 0}); },
        [&] { EXPECT_THAT(shown_x(), testing::AnyOf(0, 200)); });
    EXPECT_EQ(shown_x(), 200);
}

TEST_F(Interpolation, DoesNotDriftBeforeARestEnds) {
    peer.set_weather({.delay = milliseconds(50), .jitter = milliseconds(30)});
    play(300, [] {});
    const float last_still = tick() - 1;
    play(
        30, [&] { move(box, {tick() - last_still, 0, 0}); },
        [&] { EXPECT_NEAR(shown_x(), std::max(0.0, shown_tick() - last_still), 0.002); });
}

TEST_F(Interpolation, DoesNotOvershootAStop) {
    play(60, glide);
    const float stop = server.get(box, crate.pos).value().x;
    play(30, [] {}, [&] { EXPECT_LE(shown_x(), stop); });
    EXPECT_EQ(shown_x(), stop);
}

TEST_F(Interpolation, LeavesWholeNumbersAndOwnWritesAsTheyAre) {
    play(30, [] {});
    play(1, [&] { server.set(box, crate.health, 80).check(); });
    peer.client.set(peer.player, player.pos, Vec3{0.5F, 0, 0}).check();
    EXPECT_EQ(peer.client.interpolated(box, crate.health).value(), 80);
    EXPECT_EQ(peer.client.interpolated(peer.player, player.pos).value().x, 0.5F);
}

}  // namespace
}  // namespace ambit::test
