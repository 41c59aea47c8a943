// The map, and the lists behind its pickers.
#include <numeric>

#include "inspector/fair.hpp"

namespace ambit::test {
namespace {

using inspector::Map;
using testing::ElementsAre;
using testing::FieldsAre;
using testing::UnorderedElementsAre;

std::vector<EntityId> dotted(const Map& map) {
    std::vector<EntityId> ids;
    ids.reserve(map.dots.size());
    for (const Map::Dot& dot : map.dots) ids.push_back(dot.entity);
    return ids;
}

TEST(TheMap, ShowsOneDimensionAndTheGlobalOneWithinTheViewport) {
    Fair fair;
    const EntityId near = fair.spawn(fair.crate, {1.25F, -2, 9}),
                   far = fair.spawn(fair.crate, {50, 0, 0});
    const EntityId elsewhere = fair.spawn(fair.cart), global = fair.spawn(fair.cart);
    fair.spawn(fair.notice);
    fair.server.set_dimension(elsewhere, -3).check();
    fair.server.set_dimension(global, global_dimension).check();
    const MatchId match = fair.server.create_match().value();
    const EntityId abroad = fair.server.spawn(fair.crate, match).value();

    const Inspection& inspection = fair.inspection;
    EXPECT_THAT(dotted(inspection.map({})), UnorderedElementsAre(near, far, global));
    EXPECT_THAT(dotted(inspection.map({.dimension = -3})), UnorderedElementsAre(elsewhere, global));
    EXPECT_THAT(dotted(inspection.map({.match = match})), ElementsAre(abroad));
    EXPECT_THAT(dotted(inspection.map({.match = {99}})), ElementsAre());
    EXPECT_THAT(inspection.map({.viewport = {{1, -5}, {2, 5}}}).dots,
                ElementsAre(FieldsAre(near, fair.crate, FieldsAre(1.25, -2), false, false)));
    EXPECT_THAT(inspection.dimensions({}, 9), ElementsAre(FieldsAre(0, 3), FieldsAre(-3, 1)));
    EXPECT_THAT(inspection.matches(9), ElementsAre(FieldsAre(MatchId(), 5), FieldsAre(match, 1)));
}

TEST(TheMap, LiesOnTheGroundWhateverIsUp) {
    Fair fair({.up_axis = UpAxis::y});
    fair.spawn(fair.crate, {1, 2, 3});
    EXPECT_THAT(fair.inspection.map({}).dots.at(0).at, FieldsAre(1, 3));
}

TEST(TheMap, MarksWhatTheViewerStreamsAndOwns) {
    Fair fair;
    const EntityId viewer = fair.join({5, 6, 0}).player;
    for (const float x : {10.0F, 290.0F, 400.0F, 900.0F}) fair.spawn(fair.crate, {x, 0, 0});
    const EntityId owned = fair.spawn(fair.cart, {2000, 0, 0});
    fair.server.set_net_owner(owned, viewer).check();
    fair.server.set_viewpoints(viewer, {Vec3{1000, 0, 0}}).check();
    fair.step();
    const Map map = fair.inspection.map({.viewer = viewer});
    ASSERT_EQ(map.dots.size(), 6);
    for (const Map::Dot& dot : map.dots) {
        EXPECT_EQ(dot.streamed, dot.at.x != 400);
        EXPECT_EQ(dot.owned, dot.entity == owned || dot.entity == viewer);
    }
    EXPECT_THAT(map.eyes, ElementsAre(FieldsAre(5, 6), FieldsAre(1000, 0)));
}

TEST(TheMap, BinsAndThinsALargeWorldAndIsExactUpClose) {
    Fair fair;
    const EntityId player = fair.join({-500, 0, 0}).player;
    const EntityId visitor = fair.join({-500, 0, 0}).player;
    constexpr int side = 270;
    for (int row = 0; row < side; ++row) {
        for (int column = 0; column < side; ++column)
            fair.spawn(fair.cart,
                       {static_cast<float>(column * 20), static_cast<float>(row * 20), 0});
    }
    fair.step();
    const auto binned = [](const Map& map) {
        return std::accumulate(map.bins->counts.begin(), map.bins->counts.end(), std::size_t{0});
    };
    // The first goes by the grid, and the second is too wide for that.
    for (const double reach : {6000.0, 1e6}) {
        const Map all = fair.inspection.map({.viewport = {{-reach, -reach}, {reach, reach}}});
        ASSERT_TRUE(all.bins);
        EXPECT_GT(all.stride, 1);
        EXPECT_NEAR(static_cast<double>(all.count), side * side, 0.02 * side * side);
        EXPECT_EQ(binned(all), all.count);
        EXPECT_LE(all.bins->counts.size(), inspector::bins_across_max * inspector::bins_across_max);
        EXPECT_THAT(dotted(all), ElementsAre(player, visitor));
    }
    const Map district = fair.inspection.map({.viewport = {{1, 1}, {2001, 2001}}});
    ASSERT_TRUE(district.bins);
    EXPECT_EQ(binned(district), 100 * 100);
    const Map street = fair.inspection.map({.viewport = {{1001, 1001}, {1401, 1201}}});
    EXPECT_FALSE(street.bins);
    EXPECT_EQ(street.dots.size(), 20 * 10);

    // The sample is every third entity, so it misses the second.
    fair.server.set_dimension(visitor, 5).check();
    EXPECT_THAT(fair.inspection.dimensions({}, 9).back(), FieldsAre(5, 1));
    EXPECT_TRUE(fair.inspection.map({.dimension = 5}).bounds);
}

}  // namespace
}  // namespace ambit::test
