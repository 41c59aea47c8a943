// Every type of field makes the trip, and a bad write is a named error that changes nothing.
#include <cmath>
#include <limits>
#include <numbers>

#include "replication/scene.hpp"

namespace ambit::test {
namespace {

enum class Gait : std::uint8_t { idle, walk, run };

constexpr std::int64_t int64_min = std::numeric_limits<std::int64_t>::min();
constexpr std::int64_t int64_max = std::numeric_limits<std::int64_t>::max();
constexpr float nan = std::numeric_limits<float>::quiet_NaN();
constexpr float infinity = std::numeric_limits<float>::infinity();

class Fields : public testing::Test {
protected:
    static SchemaBuilder with_player() {
        SchemaBuilder players;
        players.add_class("player").position();
        return players;
    }

    Fields() { testbed.step(5); }

    template <class T, class V>
    T round_trip(Field<T> field, const V& value) {
        testbed.server.set(entity, field, value).check();
        testbed.step(3);
        return peer.client.get(entity, field).value();
    }
    template <class T, class V>
    std::optional<Errc> refusal(Field<T> field, const V& value) {
        return failure(testbed.server.set(entity, field, value));
    }

    SchemaBuilder builder = with_player();
    ClassBuilder thing = builder.add_class("thing");
    Field<bool> flag = thing.boolean("flag");
    Field<std::int64_t> wide = thing.integer("wide", int64_min, int64_max);
    Field<std::int64_t> debt = thing.integer("debt", -9, -2);
    Field<std::int64_t> count = thing.unsigned_integer("count", int64_max);
    Field<Gait> gait = thing.enumeration<Gait>("gait", {"idle", "walk", "run"});
    Field<float> hunger = thing.scalar("hunger", -100, 100, 10);
    Field<Vec3> size = thing.vector3("size", {-1, 2, -3}, {1, 4, 3}, 4);
    Field<Quat> tilt = thing.quaternion("tilt", 15);
    Field<float> yaw = thing.angle("yaw", 8);
    Field<Bytes> key = thing.bytes("key", 4);
    Field<Bytes> image = thing.bytes("image", 5000);
    Field<std::string_view> name = thing.string("name", 6);
    Testbed testbed{builder.build().value(), {}};
    Peer& peer = testbed.connect(testbed.server.schema());
    EntityId entity = testbed.server.spawn(thing.id()).value();
};

TEST_F(Fields, StartAtTheLegalValueNearestToNothing) {
    EXPECT_FALSE(peer.client.get(entity, flag).value());
    EXPECT_EQ(peer.client.get(entity, wide).value(), 0);
    EXPECT_EQ(peer.client.get(entity, debt).value(), -2);
    EXPECT_EQ(peer.client.get(entity, size).value(), (Vec3{0, 2, 0}));
    EXPECT_EQ(testbed.server.get(entity, tilt).value(), Quat{});
    EXPECT_TRUE(peer.client.get(entity, image).value().empty());
}

TEST_F(Fields, WholeNumbersArriveExactly) {
    EXPECT_TRUE(round_trip(flag, true));
    for (const std::int64_t value : {int64_min, int64_max, std::int64_t{-1}, int64_min + 1}) {
        EXPECT_EQ(round_trip(wide, value), value);
    }
    EXPECT_EQ(round_trip(debt, -9), -9);
    EXPECT_EQ(round_trip(count, int64_max), int64_max);
    EXPECT_EQ(round_trip(gait, Gait::run), Gait::run);
}

TEST_F(Fields, RealNumbersArriveQuantised) {
    EXPECT_EQ(round_trip(hunger, 37.34F), 37.3F);
    EXPECT_EQ(round_trip(hunger, -100), -100);
    EXPECT_EQ(round_trip(size, Vec3{-0.3F, 4, 0.125F}), (Vec3{-0.25F, 4, 0.25F}));
    EXPECT_FLOAT_EQ(round_trip(yaw, -std::numbers::pi / 2), 1.5F * std::numbers::pi_v<float>);
    EXPECT_EQ(round_trip(yaw, 6.28F), 0);
    const Quat turned = round_trip(tilt, Quat{0, 1.2F, 0, -1.6F});
    EXPECT_NEAR(turned.y, -0.6, 1e-4);
    EXPECT_NEAR(turned.w, 0.8, 1e-4);
}

TEST_F(Fields, TextAndBytesArriveWhole) {
    const std::vector<std::uint8_t> little{0, 255, 0, 7};
    const std::vector<std::uint8_t> much(5000, 0xa5);
    EXPECT_EQ(round_trip(name, "€€"), "€€");
    EXPECT_EQ(round_trip(name, ""), "");
    EXPECT_TRUE(std::ranges::equal(round_trip(key, little), little));
    EXPECT_TRUE(std::ranges::equal(round_trip(image, much), much));
}

TEST_F(Fields, TheServerReadsBackWhatItWroteSoSmallStepsAddUp) {
    peer.events.clear();
    for (int i = 0; i < 100; ++i) {
        round_trip(hunger, testbed.server.get(entity, hunger).value() - 0.001F);
    }
    EXPECT_NEAR(testbed.server.get(entity, hunger).value(), -0.1, 1e-5);
    ASSERT_EQ(peer.events.size(), 1U);
    EXPECT_EQ(peer.events[0].kind, Event::field_change);
    EXPECT_EQ(peer.events[0].field, FieldId(hunger));
}

TEST_F(Fields, AValueOutOfBoundsIsRefusedAndNotClamped) {
    const std::vector<std::uint8_t> five(5);
    EXPECT_THAT(
        (std::vector{refusal(debt, -1), refusal(count, -1), refusal(gait, static_cast<Gait>(3)),
                     refusal(hunger, 100.01F), refusal(hunger, nan), refusal(yaw, infinity),
                     refusal(size, Vec3{1, 4, 3.1F}), refusal(size, Vec3{1, nan, 1}),
                     refusal(tilt, Quat{nan, 0, 0, 1}), refusal(key, five),
                     refusal(name, "seven!!")}),
        testing::Each(Errc::out_of_range));
    EXPECT_EQ(refusal(name, "\xc3("), Errc::bad_text);
    peer.events.clear();
    testbed.step(3);
    EXPECT_TRUE(peer.events.empty());
    EXPECT_EQ(testbed.server.get(entity, size).value(), (Vec3{0, 2, 0}));
}

TEST_F(Fields, AWrongFieldTypeOrClassIsNamed) {
    Server& server = testbed.server;
    EXPECT_EQ(failure(server.set_value(entity, flag, 1.F)), Errc::wrong_type);
    EXPECT_EQ(failure(server.set(peer.player, flag, true)), Errc::unknown_field);
    EXPECT_EQ(failure(server.get_value(entity, {thing.id(), 99})), Errc::unknown_field);
    EXPECT_EQ(failure(peer.client.get(peer.player, flag)), Errc::unknown_field);
    EXPECT_EQ(failure(server.spawn(ClassId{2})), Errc::unknown_class);
    EXPECT_FALSE(server.teleport(entity, {}));
}

static_assert(!ValueFor<float, std::int64_t> && !ValueFor<int, bool> && !ValueFor<int, Gait>);

}  // namespace
}  // namespace ambit::test
