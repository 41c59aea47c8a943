// Queries, colshapes, viewpoints and the caps for each type.
#include <algorithm>
#include <limits>

#include "sync/town.hpp"

namespace ambit::test {
namespace {

constexpr float not_a_number = std::numeric_limits<float>::quiet_NaN();
constexpr float infinity = std::numeric_limits<float>::infinity();

class Spatial : public testing::Test, public Town {
protected:
    Spatial() { start_afresh(); }

    EntityId spawn_in(Dimension dimension, Vec3 place = {}) {
        const EntityId oak = spawn(tree, place);
        server.set_dimension(oak, dimension).check();
        return oak;
    }
    bool sees(EntityId entity) {
        settle();
        return ann.client.contains(entity);
    }

    static constexpr Vec3 home{-2000, 0, 0};
    Peer& ann = join(home);
};

using Queries = Spatial;

TEST_F(Queries, RangeIsOnTheGroundPlaneWithTheLimitInsideAndNeedsNoTick) {
    const Ids inside{spawn(tree, {30, -40, 999}), spawn(ped), spawn(vehicle, {-50, 0, 0})};
    const EntityId outside = spawn(tree, {50.01F, 0, 0});
    server.set_streamed(inside[1], false).check();
    EXPECT_EQ(server.entities_in_range({}, 50).value(), inside);
    teleport(outside, {});
    server.destroy(inside[0]).check();
    EXPECT_EQ(server.entities_in_range({}, 50).value(), (Ids{inside[1], inside[2], outside}));
}

TEST_F(Queries, TheClosestComeNearestFirstWithTiesToTheLowerId) {
    const Ids oaks{spawn(tree, {9000, 0, 0}), spawn(tree, {0, 5, 0}), spawn(tree, {-5, 0, 0}),
                   spawn(tree, {1, 0, 0})};
    EXPECT_EQ(server.closest_entities({}, 0, 9).value(),
              (Ids{oaks[3], oaks[1], oaks[2], ann.player, oaks[0]}));
    EXPECT_EQ(server.closest_entities({}, 0, 2).value(), (Ids{oaks[3], oaks[1]}));
    EXPECT_EQ(server.closest_entities({}, 4, 2).value(), Ids{oaks[3]});
    EXPECT_EQ(server.closest_entities({}, 0, 0).value(), Ids{});
}

TEST_F(Queries, AScopePicksTheDimensionTheMatchAndTheTypes) {
    const EntityId inner = spawn_in(1);
    const EntityId everywhere = spawn_in(global_dimension);
    const EntityId car = spawn(vehicle);
    const EntityId zone = server.create_virtual_entity(server.create_group().value(), {}).value();
    const MatchId duel = server.create_match().value();
    const EntityId abroad = server.spawn(tree.id, duel).value();
    const auto expect_found = [&](Scope scope, const Ids& expected) {
        EXPECT_EQ(server.entities_in_range({}, 0, scope).value(), expected);
        EXPECT_EQ(server.entities_in_range({}, 2000, scope).value(), expected);
        EXPECT_EQ(sorted(server.closest_entities({}, 2000, 9, scope).value()), expected);
        EXPECT_EQ(server.entities_in_dimension(scope).value(), expected);
    };
    expect_found({}, {ann.player, everywhere, car});
    expect_found({.dimension = 1}, {inner, everywhere});
    expect_found({.dimension = global_dimension}, {ann.player, inner, everywhere, car});
    expect_found({.dimension = global_dimension, .match = duel}, {abroad});
    expect_found({.types = {EntityType::player, EntityType::vehicle}}, {ann.player, car});
    expect_found({.types = {EntityType::virtual_entity}}, {zone});
}

TEST_F(Queries, AChildIsWhereItsRootIsAndWhatHasNoPositionIsInNoRange) {
    const EntityId car = spawn(vehicle);
    const EntityId trailer = spawn(object);
    server.attach(trailer, car, {100, 0, 0}).check();
    const EntityId board = server.spawn(notice).value();
    step();
    EXPECT_EQ(server.entities_in_range({}, 1).value(), (Ids{car, trailer}));
    EXPECT_EQ(server.entities_in_range({100, 0, 0}, 1).value(), Ids{});
    EXPECT_EQ(server.entities_in_range({}, 0).value(), (Ids{ann.player, car, trailer}));
    EXPECT_EQ(server.entities_in_dimension().value(), (Ids{ann.player, car, trailer, board}));
}

TEST_F(Queries, AgreeWithASearchOfEverythingHoweverFarEachEntityIsSeen) {
    Random random(5);
    const auto somewhere = [&] {
        return Vec3{static_cast<float>(random.between(-1500, 1500)),
                    static_cast<float>(random.between(-1500, 1500)), 0};
    };
    Ids all{ann.player};
    for (int i = 0; i < 300; ++i) {
        all.push_back(spawn(tree, somewhere()));
        if (i % 5 == 0) server.set_streaming_distance(all.back(), random.real(1, 20'000)).check();
        if (i % 31 == 0) server.set_always_relevant(all.back(), true).check();
    }
    for (int round = 0; round < 60; ++round) {
        teleport(random.pick(all), somewhere());
        if (round % 2 == 0) step();
        const Vec3 centre = somewhere();
        const double range = random.one_of({90, 300, 1000, 15'000, 1'000'000});
        std::vector<std::pair<double, EntityId>> found;
        for (const EntityId entity : all) {
            const double x = place_of(entity).x - centre.x;
            const double y = place_of(entity).y - centre.y;
            if (x * x + y * y <= range * range) found.emplace_back(x * x + y * y, entity);
        }
        std::ranges::sort(found);
        Ids expected;
        for (const auto& [distance, entity] : found) expected.push_back(entity);
        ASSERT_EQ(server.entities_in_range(centre, range).value(), sorted(expected));
        expected.resize(std::min<std::size_t>(expected.size(), 7));
        ASSERT_EQ(server.closest_entities(centre, range, 7).value(), expected);
    }
}

TEST_F(Queries, BadArgumentsAreRefused) {
    EXPECT_TRUE(all_are(Errc::out_of_range,
                        {failure(server.entities_in_range({}, -1)),
                         failure(server.entities_in_range({}, not_a_number)),
                         failure(server.entities_in_range({infinity, 0, 0}, 1)),
                         failure(server.closest_entities({0, not_a_number, 0}, 1, 1))}));
    const Scope gone{.match = MatchId{9}};
    EXPECT_TRUE(all_are(Errc::unknown_match, {failure(server.entities_in_range({}, 1, gone)),
                                              failure(server.closest_entities({}, 1, 1, gone)),
                                              failure(server.entities_in_dimension(gone)),
                                              failure(server.create_colshape({}, gone))}));
}

class Colshapes : public Spatial {
protected:
    ColshapeId circle(Scope scope = {}) {
        return server.create_colshape(shape::Circle{{}, 10}, scope).value();
    }
    /// What has entered and left since the last call.
    Rows crossings() {
        step();
        Rows rows;
        for (const ServerEvent& event : std::exchange(events, {})) {
            if (event.kind == Raised::colshape_enter) rows.push_back(row("in", event.entity));
            if (event.kind == Raised::colshape_leave) rows.push_back(row("out", event.entity));
        }
        return rows;
    }
};

/// A shape, with points on its edge and points just outside. Their heights are in z.
struct Sample {
    Shape shape;
    std::vector<Vec3> inside, outside;
};

Vec3 upright(Vec3 point, UpAxis up) {
    return up == UpAxis::z ? point : Vec3{point.x, point.z, point.y};
}

std::vector<Sample> samples(UpAxis up) {
    const std::vector<Vec2> ell{{0, 0}, {8, 0}, {8, 2}, {2, 2}, {2, 8}, {0, 8}};
    const std::vector<Vec2> star{{0, 10}, {6, -8}, {-10, 3}, {10, 3}, {-6, -8}};
    return {{shape::Sphere{upright({1, 2, 30}, up), 5},
             {{1, 2, 30}, {4, 6, 30}, {1, 2, 25}},
             {{4, 6, 31}, {1, 2, 35.25F}, {1, 30, 2}}},
            {shape::Cylinder{upright({1, 2, 30}, up), 5, 10},
             {{4, 6, 30}, {4, 6, 40}},
             {{1, 2, 29.75F}, {1, 2, 40.25F}, {5, 6, 35}}},
            {shape::Circle{{-1, -2}, 5}, {{-4, -6, 900}, {4, -2, -900}}, {{-5, -6, 0}}},
            {shape::Circle{{7, 7}, 0}, {{7, 7, 0}}, {{7.25F, 7, 0}}},
            {shape::Rectangle{{4, -2}, {-1, 600}},
             {{4, 600, 900}, {-1, -2, -900}},
             {{4.25F, 0, 0}, {0, -2.25F, 0}}},
            {shape::Rectangle{{-9e4, -9e4}, {9e4, 9e4}}, {{9e4, -9e4, 0}}, {{90'001, 0, 0}}},
            {shape::Cuboid{upright({4, -2, 9}, up), upright({-1, 6, 7}, up)},
             {{4, 6, 7}, {-1, -2, 9}},
             {{0, 0, 6.75F}, {0, 0, 9.25F}, {0, 6.25F, 8}}},
            {shape::Polygon{5, 1, ell},
             {{1, 2, 1}, {8, 1, 5}, {2, 2, 3}, {5, 2, 3}, {0, 8, 3}, {4, 0, 3}},
             {{3, 3, 3}, {-1, 2, 3}, {1, 1, 0.75F}, {1, 1, 5.25F}, {3, 8, 3}}},
            {shape::Polygon{0, 1, star}, {{0, 8, 0}, {3, 1, 0}}, {{0, 0, 0}}}};
}

void expect_exact(const Sample& sample, UpAxis up) {
    Town town({.up_axis = up});
    const ColshapeId colshape = town.server.create_colshape(sample.shape).value();
    const EntityId oak = town.spawn(town.tree);
    for (const bool inside : {true, false}) {
        for (const Vec3 point : inside ? sample.inside : sample.outside) {
            SCOPED_TRACE(row("shape", sample.shape.index(), "up", up, point));
            town.teleport(oak, upright(point, up));
            town.step();
            EXPECT_EQ(town.server.is_point_in(colshape, upright(point, up)).value(), inside);
            EXPECT_EQ(town.server.is_entity_in(colshape, oak).value(), inside);
        }
    }
    for (const Raised kind : {Raised::colshape_enter, Raised::colshape_leave}) {
        EXPECT_EQ(town.raised(kind, &ServerEvent::colshape, &ServerEvent::entity),
                  Rows{row(colshape, oak)});
    }
}

TEST(ColshapeVolumes, AreExactToTheEdgeWithEitherUpAxis) {
    for (const UpAxis up : {UpAxis::z, UpAxis::y}) {
        for (const Sample& sample : samples(up)) expect_exact(sample, up);
    }
}

TEST_F(Colshapes, WhatIsInsideAlreadyEntersAndLeavesWhenTheShapeGoes) {
    const EntityId oak = spawn(tree);
    settle();
    const ColshapeId zone = circle();
    EXPECT_FALSE(server.is_entity_in(zone, oak).value());
    EXPECT_EQ(crossings(), Rows{row("in", oak)});
    server.destroy_colshape(zone).check();
    EXPECT_EQ(crossings(), Rows{row("out", oak)});
    EXPECT_NE(circle(), zone);
    EXPECT_TRUE(all_are(Errc::unknown_id, {failure(server.destroy_colshape(zone)),
                                           failure(server.is_point_in(zone, {})),
                                           failure(server.is_entity_in(zone, oak))}));
}

TEST_F(Colshapes, NoticeAClientsOwnStepsAndWhatItCarries) {
    circle();
    const EntityId lance = spawn(object);
    teleport(ann.player, {10.25F, 0, 0});
    server.attach(lance, ann.player, {0.25F, 0, 0}).check();
    settle();
    for (const auto& [x, entity] : {std::pair{10.0F, ann.player}, {9.75F, lance}}) {
        ann.client.set(ann.player, player.pos, Vec3{x, 0, 0}).check();
        step();
        EXPECT_EQ(crossings(), Rows{row("in", entity)});
    }
}

TEST_F(Colshapes, KeepToTheirScope) {
    circle({.dimension = 1, .types = {EntityType::player}});
    spawn_in(1);
    teleport(ann.player, {});
    EXPECT_EQ(crossings(), Rows{});
    server.set_dimension(ann.player, 1).check();
    EXPECT_EQ(crossings(), Rows{row("in", ann.player)});
    const MatchId duel = server.create_match().value();
    server.join_match(ann.player, duel).check();
    EXPECT_EQ(crossings(), Rows{row("out", ann.player)});

    const ColshapeId anywhere = circle({.dimension = global_dimension, .match = duel});
    EXPECT_EQ(crossings(), Rows{row("in", ann.player)});
    server.set_dimension(ann.player, 2).check();
    EXPECT_EQ(crossings(), Rows{});
    server.destroy_match(duel).check();
    EXPECT_EQ(crossings(), Rows{row("out", ann.player)});
    EXPECT_EQ(failure(server.is_point_in(anywhere, {})), Errc::unknown_id);
}

TEST_F(Colshapes, APlayerLeavesBeforeItDisconnectsButADestroyedEntityJustGoes) {
    const ColshapeId zone = circle();
    const EntityId oak = spawn(tree);
    teleport(ann.player, {});
    start_afresh();
    server.destroy(oak).check();
    EXPECT_EQ(crossings(), Rows{});
    const EntityId heir = spawn(tree);
    EXPECT_EQ(crossings(), Rows{row("in", heir)});
    EXPECT_EQ(failure(server.is_entity_in(zone, oak)), Errc::unknown_entity);
    drop(ann);
    EXPECT_EQ(events.back().kind, Raised::player_disconnect);
    EXPECT_EQ(raised(Raised::colshape_leave, &ServerEvent::entity), Rows{row(ann.player)});
}

TEST_F(Colshapes, AreCheckedAtTheirIntervalAndMissNoMoveBetweenChecks) {
    reconfigure([](ServerConfig& config) { config.colshape_interval_ms = 1000; });
    const ColshapeId zone = circle();
    const EntityId oak = spawn(tree);
    ASSERT_TRUE(step_until([&] { return server.is_entity_in(zone, oak).value(); }, 31));
    events.clear();
    teleport(oak, far_away);
    step(27);
    EXPECT_EQ(crossings(), Rows{});
    EXPECT_TRUE(server.is_entity_in(zone, oak).value());
    step(2);
    EXPECT_EQ(crossings(), Rows{row("out", oak)});
}

TEST_F(Colshapes, BadOnesAreRefused) {
    using namespace shape;
    const std::vector<Vec2> triangle{{0, 0}, {1, 0}, {0, 1}};
    Failures failures;
    for (const Shape& bad : std::vector<Shape>{
             Sphere{{}, -1}, Sphere{{}, 3e9}, Sphere{{0, 0, not_a_number}, 1}, Cylinder{{}, 1, -1},
             Circle{{}, infinity}, Rectangle{{}, {infinity, 0}}, Cuboid{{not_a_number, 0, 0}, {}},
             Polygon{0, not_a_number, triangle}, Polygon{0, 1, {{0, 0}, {1, 1}}},
             Polygon{0, 1, {{0, 0}, {1, 1}, {infinity, 0}}},
             Polygon{0, 1, std::vector<Vec2>(1025)}}) {
        failures.push_back(failure(server.create_colshape(bad)));
    }
    EXPECT_TRUE(all_are(Errc::out_of_range, failures));
    server.create_colshape(Sphere{{}, 2e9}).value();
    EXPECT_EQ(crossings(), Rows{row("in", ann.player)});
}

TEST_F(Colshapes, AMillionAreTheMost) {
    if (!optimised) GTEST_SKIP() << "too slow in this build";
    const ColshapeId first = circle();
    for (int count = 1; count < 1'000'000; ++count) circle();
    EXPECT_EQ(failure(server.create_colshape({})), Errc::full);
    server.destroy_colshape(first).check();
    EXPECT_TRUE(server.create_colshape({}));
}

using Viewpoints = Spatial;

TEST_F(Viewpoints, AFixedOneAddsToWhatThePlayerSeesAndWinsNoOwnership) {
    const EntityId beside = spawn(tree, home);
    const EntityId car = spawn(vehicle);
    const EntityId edge = spawn(tree, {300, 0, 0});
    const EntityId zone =
        server.create_virtual_entity(server.create_group().value(), {400, 0, 0}).value();
    spawn(tree, {300.01F, 0, 0});
    spawn_in(1);
    server.set_viewpoints(ann.player, {Vec3{}, Vec3{-1, 0, 0}}).check();
    settle();
    EXPECT_EQ(ann.client.known_entities(), (Ids{ann.player, beside, car, edge, zone}));
    EXPECT_EQ(ann.count(Heard::stream_in, car), 1U);
    EXPECT_EQ(owner_of(car), nobody);
    server.set_viewpoints(ann.player, {}).check();
    EXPECT_FALSE(sees(car));
    EXPECT_TRUE(sees(beside));
}

TEST_F(Viewpoints, OneFollowsAnEntityWhileThatIsInThePlayersDimension) {
    const EntityId target = spawn(ped);
    const EntityId oak = spawn(tree, far_away);
    server.set_viewpoints(ann.player, {target}).check();
    EXPECT_TRUE(sees(target));
    EXPECT_FALSE(sees(oak));
    teleport(target, far_away);
    EXPECT_TRUE(sees(oak));
    server.set_dimension(target, 1).check();
    EXPECT_FALSE(sees(oak));
    server.set_dimension(target, 0).check();
    EXPECT_TRUE(sees(oak));
    server.destroy(target).check();
    step();
    spawn(ped, far_away);
    EXPECT_FALSE(sees(oak));
}

TEST_F(Viewpoints, ShareOneCapThatKeepsWhatIsNearestToAnyOfThem) {
    reconfigure([](ServerConfig& config) { config.max_streamed_entities = 3; });
    const Ids oaks{spawn(tree, {home.x + 30, 0, 0}), spawn(tree, {40, 0, 0}),
                   spawn(tree, {home.x + 10, 0, 0}), spawn(tree, {20, 0, 0})};
    server.set_viewpoints(ann.player, {Vec3{}}).check();
    settle();
    EXPECT_EQ(ann.client.known_entities(), (Ids{ann.player, oaks[2], oaks[3]}));
}

TEST_F(Viewpoints, BadOnesAreRefusedAndTheOldOnesStay) {
    const EntityId oak = spawn(tree);
    server.set_viewpoints(ann.player, std::vector<Viewpoint>(viewpoints_max, Vec3{})).check();
    EXPECT_TRUE(all_are(
        Errc::out_of_range,
        {failure(server.set_viewpoints(ann.player, std::vector<Viewpoint>(9, far_away))),
         failure(server.set_viewpoints(ann.player, {far_away, Vec3{not_a_number, 0, 0}}))}));
    EXPECT_TRUE(all_are(Errc::unknown_entity, {failure(server.set_viewpoints(ann.player, {nobody})),
                                               failure(server.set_viewpoints(nobody, {}))}));
    EXPECT_FALSE(server.set_viewpoints(ann.player, {server.spawn(notice).value()}));
    EXPECT_FALSE(server.set_viewpoints(oak, {}));
    EXPECT_TRUE(sees(oak));
}

using TypeCaps = Spatial;

TEST_F(TypeCaps, EachKeepsTheNearestOfItsTypeAndAClientsOwnPlayerDoesNotCount) {
    reconfigure([](ServerConfig& config) {
        config.max_streaming_players = 1;
        config.max_streaming_vehicles = 2;
        config.max_streaming_peds = 0;
        config.max_streaming_objects = 3;
    });
    Ids expected{ann.player};
    for (int rank = 4; rank >= 1; --rank) {
        const Vec3 place{home.x + 200 + static_cast<float>(rank), 0, 0};
        const Ids ids{join(place).player, spawn(vehicle, place), spawn(object, place)};
        spawn(ped, place);
        expected.insert(expected.end(), ids.begin() + (rank - 1), ids.end());
    }
    settle();
    EXPECT_EQ(ann.client.known_entities(), sorted(expected));
}

TEST_F(TypeCaps, WhatOneLeavesOutMakesRoomUnderTheOverallCapButWhatIsOwnedStays) {
    const Ids boxes{spawn(object, home), spawn(object, home), spawn(object, far_away)};
    const EntityId walker = spawn(ped, {home.x, 250, 0});
    server.set_net_owner(boxes[2], ann.player).check();
    reconfigure([](ServerConfig& config) {
        config.max_streamed_entities = 3;
        config.max_streaming_objects = 0;
    });
    settle();
    EXPECT_EQ(ann.client.known_entities(), (Ids{ann.player, boxes[2], walker}));
}

}  // namespace
}  // namespace ambit::test
