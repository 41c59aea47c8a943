// The server sees what a client saw.
#include <cmath>
#include <numbers>

#include "prediction/duel.hpp"

namespace ambit::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

Vec3 towards(Vec3 from, Vec3 to) { return {to.x - from.x, to.y - from.y, to.z - from.z}; }

struct Tally {
    int shots = 0, hits = 0;
};

/// Ann strafes and shoots at Bob, who dodges, each on a poor link. She aims at any point of his
/// body as it is drawn, or with `margin` as far outside of it.
Tally shoot(std::uint64_t seed, const ServerConfig& config, float margin = 0) {
    Duel duel(seed, config);
    Peer& ann = duel.join(poor_link);
    Peer& bob = duel.join(poor_link);
    duel.server.teleport(bob.player, {15, 0, 0}).check();
    duel.run(60);
    Random random(seed);
    Tally tally;
    int frame = 0;
    duel.on_frame = [&](Peer& peer) {
        const float y = duel.drawn(peer, peer.player).y;
        if (random.chance(0.04))
            peer.client.set_input({{duel.move, Vec3{0, y > random.real(-3, 3) ? -1.F : 1.F, 0}}})
                .check();
        if (&peer != &ann) return;
        const bool fires = ++frame % 7 == 0;
        Vec3 aim = duel.drawn(ann, bob.player);
        const Vec3 line = towards(duel.drawn(ann, ann.player), aim);
        const float aside = margin > 0 ? random.one_of({-1.F, 1.F}) * (Duel::player_radius + margin)
                                       : random.real(-1, 1) * Duel::player_radius;
        aim = {aim.x - line.y / length(line) * aside, aim.y + line.x / length(line) * aside, 0};
        ann.client.set_input({{duel.aim, aim}, {duel.fire, fires}}).check();
        tally.shots += fires ? 1 : 0;
    };
    duel.on_step = [&](Step& step) {
        if (!step.input(duel.fire) || step.missing) return;
        const Vec3 from = *step.get(duel.pos);
        const auto hits =
            duel.server.raycast(step.viewing(), from, towards(from, step.input(duel.aim)), 100);
        tally.hits += hits->size() == 1 && hits->front().entity == bob.player ? 1 : 0;
    };
    duel.run(3500);
    duel.on_frame = nullptr;
    ann.client.set_input({{duel.fire, false}}).check();
    duel.run(30);
    return tally;
}

TEST(LagCompensation, CountsTheShotsThatWereOnTargetOnTheShootersScreen) {
    for (std::uint64_t seed = 1; seed <= 3; ++seed) {
        const auto [shots, hits] = shoot(seed, {});
        std::printf("seed %d: %d of %d shots hit\n", static_cast<int>(seed), hits, shots);
        EXPECT_EQ(shots, 1000);
        EXPECT_GE(hits, 990);
        EXPECT_LE(hits, shots);
    }
}

TEST(LagCompensation, CountsNoNearMissAndIsWhatMakesTheDifference) {
    EXPECT_LE(shoot(4, {}, 0.05F).hits, 10);
    EXPECT_LT(shoot(4, {.rewind_max_ms = 0}).hits, 400);
}

TEST(LagCompensation, GivesWhatWasDrawnThroughRestsAndTeleports) {
    Duel duel;
    Peer& ann = duel.join({.delay = 40ms});
    const EntityId ball = duel.place_target({});
    duel.run(30);
    Random random(5);
    std::vector<std::pair<Time, Vec3>> frames;
    duel.on_frame = [&](Peer& peer) {
        frames.emplace_back(peer.client.render_time(), duel.drawn(peer, ball));
    };
    for (int tick = 0; tick < 600; ++tick) {
        const Vec3 there{random.real(-9, 9), random.real(-9, 9), 0};
        if (random.chance(0.2))
            duel.server.teleport(ball, there).check();
        else if (random.chance(0.5))
            duel.server.set(ball, duel.target_pos, there).check();
        // The writes of the coming tick must not show.
        for (const auto& [time, drawn] :
             std::span(frames).last(std::min<std::size_t>(frames.size(), 12)))
            ASSERT_LT(length(*duel.server.seen({ann.player, time}, ball, duel.target_pos), drawn),
                      1e-3);
        duel.run(1);
    }
}

TEST(LagCompensation, ClampsTheClaimedTime) {
    for (const auto& [rewind_ms, ticks_back] : {std::pair(500U, 14), {2000U, 31}, {0U, 0}}) {
        Duel duel(1, {.rewind_max_ms = rewind_ms});
        const EntityId ann = duel.join().player, ball = duel.place_target({});
        for (int x = 1; x <= 100; ++x) {
            duel.server.set(ball, duel.target_pos, Vec3{static_cast<float>(x), 0, 0}).check();
            duel.run(1);
        }
        for (const Time past : {Time(0), Time::min()})
            EXPECT_NEAR(duel.server.seen({ann, past}, ball, duel.target_pos)->x, 100 - ticks_back,
                        1e-3);
        EXPECT_NEAR(duel.server.seen({ann, Time::max()}, ball, duel.target_pos)->x, 100, 1e-3);
    }
}

TEST(LagCompensation, TheLastTickHasItsTeleport) {
    Duel duel;
    const EntityId ann = duel.join().player, ball = duel.place_target({});
    // Two ticks in three end between two microseconds.
    for (const float x : {10.F, 20.F, 30.F, 40.F}) {
        duel.server.teleport(ball, {x, 0, 0}).check();
        duel.run(1);
        EXPECT_EQ(duel.server.seen({ann, Time::max()}, ball, duel.target_pos)->x, x);
    }
}

TEST(LagCompensation, SearchesOfOneTickEachFindTheirOwnMomentInAnyOrder) {
    Duel duel;
    const EntityId ann = duel.join().player, ball = duel.place_target({});
    duel.run(3);
    std::vector<std::pair<Time, Vec3>> moments;
    for (const float x : {10.F, 40.F, 70.F, -50.F, 100.F}) {
        duel.server.set(ball, duel.target_pos, Vec3{x, 0, 0}).check();
        duel.run(1);
        moments.emplace_back(duel.bed.duration_of(duel.server.last_tick()), Vec3{x, 0, 0});
        for (const std::size_t back : {2U, 0U, 4U, 1U, 3U}) {
            const auto& [time, at] = moments[moments.size() - 1 - back % moments.size()];
            EXPECT_THAT(*duel.server.seen_in_range({ann, time}, at, 1), ElementsAre(ball));
            EXPECT_THAT(*duel.server.seen_in_range({ann, time}, {at.x + 15, 0, 0}, 1), IsEmpty());
        }
    }
}

TEST(LagCompensation, PassesOverAHiddenPositionEvenAtTheOrigin) {
    Duel duel;
    const EntityId ann = duel.join().player, ball = duel.place_target({});
    duel.server.set_visible(ball, duel.target_pos, false).check();
    duel.run(3);
    EXPECT_THAT(*duel.server.seen_in_range({ann, Time::max()}, {}, 5), IsEmpty());
}

TEST(LagCompensation, FindsOnlyWhatThatClientCouldSee) {
    Duel duel;
    const EntityId ann = duel.join().player;
    const EntityId far = duel.place_target({20, 0, 0}), near = duel.place_target({10, 0, 0});
    const EntityId hidden = duel.place_target({12, 0, 0}),
                   elsewhere = duel.place_target({14, 0, 0});
    const EntityId gone = duel.place_target({16, 0, 0});
    duel.place_target({400, 0, 0});
    duel.server.set_visible(hidden, duel.target_pos, false).check();
    duel.server.set_dimension(elsewhere, 2).check();
    duel.run(3);
    duel.server.destroy(gone).check();
    duel.place_target({18, 0, 0});

    const Viewing now{ann, Time::max()};
    const auto hits = *duel.server.raycast(now, {-5, 0, 0}, {2, 0, 0}, 1000);
    ASSERT_EQ(hits.size(), 2U);
    EXPECT_EQ(hits[0].entity, near);
    EXPECT_EQ(hits[0].distance, 14);
    EXPECT_EQ(hits[1].point, (Vec3{19, 0, 0}));
    EXPECT_THAT(*duel.server.seen_in_range(now, {}, 1000), ElementsAre(far, near));
    EXPECT_THAT(*duel.server.seen_in_range(now, {}, 9), ElementsAre(near));
    EXPECT_THAT(*duel.server.raycast(now, {}, {1, 0, 0}, 1000, {EntityType::player}), IsEmpty());
    EXPECT_EQ(failure(duel.server.raycast(now, {}, {}, 1)), Errc::out_of_range);
    EXPECT_EQ(failure(duel.server.seen_in_range(now, {}, NAN)), Errc::out_of_range);
    EXPECT_EQ(failure(duel.server.raycast({far, {}}, {}, {1, 0, 0}, 1)), Errc::unknown_entity);
    EXPECT_EQ(failure(duel.server.seen(now, ann, duel.shots)), Errc::not_allowed);
}

/// From the definitions, for a hitbox at the origin that is turned by `yaw` about z.
bool is_inside(const Hitbox& box, float yaw, Vec3 point) {
    const Vec3 at =
        towards(box.offset, {point.x * std::cos(yaw) + point.y * std::sin(yaw),
                             point.y * std::cos(yaw) - point.x * std::sin(yaw), point.z});
    if (box.shape == Hitbox::Shape::box) {
        return std::abs(at.x) <= box.size.x / 2 && std::abs(at.y) <= box.size.y / 2 &&
               std::abs(at.z) <= box.size.z / 2;
    }
    const float spine = box.shape == Hitbox::Shape::capsule ? box.height / 2 - box.radius : 0;
    return length(at, {0, 0, std::clamp(at.z, -spine, spine)}) <= box.radius;
}

TEST(Hitboxes, ARayEntersWhereAWalkAlongItDoes) {
    using enum Hitbox::Shape;
    Random random(9);
    for (const Hitbox& box :
         {Hitbox{.radius = 1, .offset = {1, 0, 0}},
          Hitbox{.shape = capsule, .radius = 0.7F, .height = 4, .offset = {0, 1, 1}},
          Hitbox{.shape = Hitbox::Shape::box, .size = {4, 1, 2}, .offset = {0.5F, 0, 0}}}) {
        Duel duel(1, {}, box);
        const Viewing now{duel.join().player, Time::max()};
        const EntityId entity = duel.place_target({});
        const float yaw = std::numbers::pi_v<float> / 8;
        duel.server.set(entity, duel.target_yaw, yaw).check();
        duel.run(2);
        int entered = 0, disagreed = 0;
        for (int ray = 0; ray < 1500; ++ray) {
            const auto point = [&](float reach) {
                return Vec3{random.real(-reach, reach), random.real(-reach, reach),
                            random.real(-reach, reach)};
            };
            const Vec3 origin = point(3);
            const Vec3 line = ray % 5 == 0 ? Vec3{0, 0, -origin.z} : towards(origin, point(2));
            std::optional<float> walked;
            for (float along = 0; along <= 4 && !walked; along += 0.002F) {
                const float share = along / length(line);
                if (is_inside(box, yaw,
                              towards(origin,
                                      {2 * origin.x + line.x * share, 2 * origin.y + line.y * share,
                                       2 * origin.z + line.z * share})))
                    walked = along;
            }
            const auto hits = *duel.server.raycast(now, origin, line, 4);
            entered += walked ? 1 : 0;
            // A walk can step over a corner.
            disagreed += walked.has_value() == hits.empty() ? 1 : 0;
            if (!walked || hits.empty()) continue;
            ASSERT_NEAR(hits[0].distance, *walked, 0.003);
            EXPECT_EQ(duel.server.seen_in_range(now, origin, 0)->size(), *walked == 0 ? 1U : 0U);
            EXPECT_THAT(*duel.server.seen_in_range(now, origin, *walked + 1e-4F),
                        ElementsAre(entity));
        }
        EXPECT_GT(entered, 100);
        EXPECT_LE(disagreed, 2);
    }
}

TEST(LagCompensation, FindsWhatHasAnInitialOnlyPositionAndTurns) {
    SchemaBuilder builder;
    builder.add_class("player").position();
    ClassBuilder turret = builder.add_class("turret");
    const auto pos = turret.position({.condition = Condition::initial_only});
    const auto yaw = turret.angle("yaw", 16);
    Testbed bed(builder.build().value(), {}, 1);
    Server& server = bed.server;
    const Peer& peer = bed.connect(server.schema());
    const EntityId entity = server.spawn(turret.id()).value();
    server.set(entity, pos, Vec3{40, 0, 0}).check();
    for (int tick = 0; tick < 20; ++tick) {
        server.set(entity, yaw, static_cast<float>(tick)).check();
        bed.step();
    }
    const Viewing viewing{peer.player, std::chrono::milliseconds(500)};
    EXPECT_THAT(*server.seen_in_range(viewing, {40, 0, 0}, 1), ElementsAre(entity));
    server.set(entity, pos, Vec3{80, 0, 0}).check();
    EXPECT_THAT(*server.seen_in_range(viewing, {80, 0, 0}, 1), ElementsAre(entity));
}

}  // namespace
}  // namespace ambit::test
