#include <gtest/gtest.h>

#include <string>
#include <vector>

#include "ambit/client.hpp"
#include "ambit/schema_builder.hpp"
#include "ambit/server.hpp"

namespace ambit {
namespace {

enum class Gear : std::uint8_t { park, drive };
enum class Paint : std::uint8_t { red };

template <class End, class T, class V>
concept CanSet = requires(End end, Field<T> field, V value) { end.set(EntityId{}, field, value); };

template <class T, class... V>
constexpr bool accepts = ((CanSet<Server, T, V> && CanSet<Client, T, V>) && ...);
template <class T, class... V>
constexpr bool refuses = ((!CanSet<Server, T, V> && !CanSet<Client, T, V>) && ...);

static_assert(accepts<bool, bool>);
static_assert(refuses<bool, int, float, const char*>);
static_assert(accepts<std::int64_t, int, std::uint8_t, std::int64_t>);
static_assert(refuses<std::int64_t, bool, float, double, Gear>);
static_assert(accepts<float, float, double, int>);
static_assert(refuses<float, bool, Gear, Vec3>);
static_assert(accepts<Gear, Gear>);
static_assert(refuses<Gear, int, Paint>);
static_assert(accepts<Vec3, Vec3>);
static_assert(refuses<Vec3, float, Quat>);
static_assert(accepts<Quat, Quat>);
static_assert(refuses<Quat, float, Vec3>);
static_assert(accepts<std::string_view, const char*, std::string>);
static_assert(refuses<std::string_view, int, Bytes>);
static_assert(accepts<Bytes, Bytes, std::vector<std::uint8_t>>);
static_assert(refuses<Bytes, std::string>);

struct Handles : testing::Test {
    SchemaBuilder builder;
    ClassBuilder sign = builder.add_class("sign");
    ClassBuilder car = builder.add_class("car");
    Field<Bytes> picture = sign.bytes("picture", 100);
    Field<std::string_view> text = sign.string("text", 10);
    Field<Vec3> position = car.position();
    Field<Gear> gear = car.enumeration<Gear>("gear", {"park", "drive"});
    Field<float> yaw = car.angle("yaw");
    Field<Quat> tilt = car.quaternion("tilt");
    Field<bool> locked = car.boolean("locked");
    Schema schema = builder.build().value();
};

TEST_F(Handles, FoundByNameAreTheBuildersOwn) {
    EXPECT_EQ(*schema.find_class("car"), car.id());
    EXPECT_EQ(*schema.field<Bytes>("sign", "picture"), picture);
    EXPECT_EQ(*schema.field<std::string_view>("sign", "text"), text);
    EXPECT_EQ(*schema.field<Vec3>("car", "pos"), position);
    EXPECT_EQ(*schema.field<Gear>("car", "gear"), gear);
    EXPECT_EQ(*schema.field<std::int64_t>("car", "gear"), gear);
    EXPECT_EQ(*schema.field<float>("car", "yaw"), yaw);
    EXPECT_EQ(*schema.field<Quat>("car", "tilt"), tilt);
    EXPECT_EQ(*schema.field<bool>("car", "locked"), locked);
}

TEST_F(Handles, AWrongNameOrTypeIsANamedError) {
    EXPECT_EQ(schema.field<bool>("boat", "locked").error().code, Errc::unknown_class);
    EXPECT_EQ(schema.field<bool>("sign", "locked").error().code, Errc::unknown_field);
    EXPECT_EQ(schema.field<Bytes>("sign", "text").error().code, Errc::wrong_type);
    EXPECT_EQ(schema.field<float>("car", "gear").error().message,
              R"(class "car", field "gear": its type is enum, which is not read as float)");
}

TEST_F(Handles, TheUsualPositionSpans100KilometresAtOneCentimetre) {
    EXPECT_EQ(schema.info(car.id()).position, position.index);
    EXPECT_EQ(schema.info(position).min, (Vec3{-1e5F, -1e5F, -1e5F}));
    EXPECT_EQ(schema.info(position).max, (Vec3{1e5F, 1e5F, 1e5F}));
    EXPECT_EQ(schema.info(position).values_per_unit, 100U);
}

TEST_F(Handles, ABuiltSchemaDoesNotFollowItsBuilder) {
    car.boolean("late");
    EXPECT_FALSE(schema.find_field("car", "late"));
    EXPECT_TRUE(builder.build()->find_field("car", "late"));
}

}  // namespace
}  // namespace ambit
