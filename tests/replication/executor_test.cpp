// The bytes sent do not depend on how many threads a tick has, or on their order.
#include <thread>

#include "replication/scene.hpp"

namespace ambit::test {
namespace {

using Work = std::function<void(std::uint32_t)>;

std::vector<std::vector<Packet>> frames_sent(const std::optional<Executor>& executor) {
    Scene scene({.streaming_margin = 20, .max_streamed_entities = 150});
    if (executor) scene.server.set_executor(*executor);
    Random random(5);
    const auto anywhere = [&] { return Vec3{random.real(-400, 400), random.real(-400, 400), 0}; };
    for (std::uint32_t i = 0; i < 120; ++i) {
        Peer& peer = scene.join(anywhere());
        peer.set_weather({.loss = 0.1, .delay = milliseconds(i % 4 * 40)});
        if (i % 5 == 0) scene.server.set_budget(peer.player, 6000).check();
    }
    std::vector<EntityId> boxes(400);
    for (EntityId& box : boxes) box = scene.spawn_crate(anywhere());
    std::vector<std::vector<Packet>> frames;
    for (int tick = 0; tick < 80; ++tick) {
        EntityId& doomed = random.pick(boxes);
        scene.server.destroy(std::exchange(doomed, scene.spawn_crate(anywhere()))).check();
        scene.server.set(random.pick(boxes), scene.crate.story, std::to_string(tick)).check();
        for (const EntityId box : boxes) {
            const Vec3 at = scene.server.get(box, scene.crate.pos).value();
            scene.move(box, {at.x + random.real(0, 1), at.y - 0.5F, 0});
        }
        scene.step();
        for (const Peer& peer : scene.peers) frames.push_back(peer.last_frame);
    }
    return frames;
}

TEST(Executor, OnRealThreadsSendsTheSameBytes) {
    int runs = 0;
    const auto on_threads = [&](const Work& work) {
        ++runs;
        std::vector<std::jthread> threads(3);
        for (std::uint32_t i = 0; i < 3; ++i) threads[i] = std::jthread(work, i);
    };
    EXPECT_TRUE(frames_sent(Executor{3, on_threads}) == frames_sent(std::nullopt));
    EXPECT_GT(runs, 0);
}

TEST(Executor, InReverseOrderSendsTheSameBytes) {
    const auto backwards = [](const Work& work) {
        for (std::uint32_t i = 7; i > 0; --i) work(i - 1);
    };
    EXPECT_TRUE(frames_sent(Executor{7, backwards}) == frames_sent(std::nullopt));
}

}  // namespace
}  // namespace ambit::test
