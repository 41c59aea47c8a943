// Views skip what cannot have reached them. Whatever comes, and however, must stream in on time.
#include <algorithm>
#include <map>
#include <tuple>

#include "replication/scene.hpp"

namespace ambit::test {
namespace {

/// Players and crates on whole metres, whose streams are compared with brute force on every tick.
class Walk : public Scene {
public:
    Walk(std::uint32_t cap, int crates) : Scene({.max_streamed_entities = cap}), cap_(cap) {
        for (int i = 0; i < 3; ++i) {
            const Walker walker = anywhere();
            walkers[join(walker.place()).player] = walker;
        }
        for (int i = 0; i < crates; ++i) add_crate();
    }

    struct Walker {
        int x = 0, y = 0, dx = 0, dy = 0, reach = 300;
        Vec3 place() const { return {static_cast<float>(x), static_cast<float>(y), 0}; }
    };

    Walker anywhere() {
        const auto draw = [&](int limit) {
            return static_cast<int>(random.between(-limit, limit));
        };
        return {draw(450), draw(450), draw(2), draw(2)};
    }
    void add_crate() {
        const Walker walker = anywhere();
        walkers[spawn_crate(walker.place())] = walker;
    }
    EntityId any_crate() {
        for (;;) {
            const EntityId entity = random.pick(walkers).first;
            if (!server.connection_of(entity)) return entity;
        }
    }
    void jump(EntityId entity) {
        Walker& walker = walkers[entity];
        const Walker other = anywhere();
        walker = {other.x, other.y, other.dx, other.dy, walker.reach};
        server.teleport(entity, walker.place()).check();
    }
    void walk() {
        for (auto& [entity, walker] : walkers) {
            walker.x += walker.dx;
            walker.y += walker.dy;
            move(entity, walker.place());
        }
    }
    /// A query makes the server take in the moves so far.
    void query() { ASSERT_TRUE(server.entities_in_range({}, 1)); }

    void step_and_compare() {
        step();
        for (const Peer& peer : peers) {
            std::vector<EntityId> streamed = server.streamed_entities(peer.player).value();
            std::ranges::sort(streamed);
            ASSERT_EQ(streamed, nearest_to(peer.player)) << "at tick " << server.last_tick();
        }
    }

    std::map<EntityId, Walker> walkers;
    Random random{7};

private:
    std::vector<EntityId> nearest_to(EntityId observer) {
        const Walker eye = walkers[observer];
        std::vector<std::tuple<int, std::uint32_t, EntityId>> near;
        for (const auto& [entity, at] : walkers) {
            const int squared = (at.x - eye.x) * (at.x - eye.x) + (at.y - eye.y) * (at.y - eye.y);
            if (squared <= at.reach * at.reach)
                near.emplace_back(entity == observer ? -1 : squared, entity.index, entity);
        }
        std::ranges::sort(near);
        near.resize(std::min<std::size_t>(near.size(), cap_));
        std::vector<EntityId> entities;
        entities.reserve(near.size());
        for (const auto& one : near) entities.push_back(std::get<EntityId>(one));
        std::ranges::sort(entities);
        return entities;
    }

    std::uint32_t cap_;
};

/// By the cap: one that never binds, one that does now and then, and two that always do.
class Walking : public testing::TestWithParam<std::uint32_t> {};
INSTANTIATE_TEST_SUITE_P(Caps, Walking, testing::Values(2048, 90, 30, 3));

TEST_P(Walking, StepsJumpsBirthsAndNewReachesAllStreamInAtOnce) {
    Walk world(GetParam(), 300);
    for (int tick = 0; tick < 120 && !HasFailure(); ++tick) {
        world.walk();
        if (tick % 3 == 0) world.jump(world.any_crate());
        if (tick % 50 == 49) world.jump(world.peers.front().player);
        if (tick % 4 == 0) {
            const EntityId doomed = world.any_crate();
            world.server.destroy(doomed).check();
            world.walkers.erase(doomed);
            world.add_crate();
        }
        if (tick % 5 == 0) {
            const EntityId entity = world.any_crate();
            const int reach = world.walkers[entity].reach = world.random.one_of({20, 310, 700});
            world.server.set_streaming_distance(entity, static_cast<float>(reach)).check();
        }
        world.step_and_compare();
    }
}

TEST_P(Walking, SeveralStepsInOneTickAddUp) {
    Walk world(GetParam(), 100);
    for (int tick = 0; tick < 30 && !HasFailure(); ++tick) {
        for (int step = 0; step < 4; ++step) {
            world.walk();
            world.query();
        }
        world.step_and_compare();
    }
}

TEST_P(Walking, AStormOfJumpsMissesNone) {
    Walk world(GetParam(), 700);
    for (int tick = 0; tick < 6 && !HasFailure(); ++tick) {
        for (const auto& [entity, walker] : world.walkers) {
            if (tick % 3 == 1 && !world.server.connection_of(entity)) world.jump(entity);
        }
        world.step_and_compare();
    }
}

// The stream is listed in the order of its slots.
TEST(Slots, ThoseWhoSeeEverythingHaveTheSameWheneverTheyJoined) {
    Scene scene;
    Random random(3);
    const Peer& early = scene.join();
    std::vector<EntityId> crates(200);
    for (EntityId& crate : crates) crate = scene.spawn_crate({});
    for (int tick = 0; tick < 60; ++tick) {
        EntityId& replaced = random.pick(crates);
        scene.server.destroy(replaced).check();
        replaced = scene.spawn_crate({});
        scene.step();
    }
    const Peer& late = scene.join();
    scene.step();
    EXPECT_EQ(scene.server.streamed_entities(early.player).value(),
              scene.server.streamed_entities(late.player).value());
}

}  // namespace
}  // namespace ambit::test
