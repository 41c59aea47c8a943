#include <gmock/gmock.h>

#include <cmath>
#include <functional>
#include <limits>
#include <string>

#include "ambit/schema_builder.hpp"

namespace ambit {
namespace {

using testing::HasSubstr;

constexpr auto int64_min = std::numeric_limits<std::int64_t>::min();
constexpr auto int64_max = std::numeric_limits<std::int64_t>::max();

/// "legal", or the message.
std::string verdict(const Result<Schema>& schema) {
    if (schema) return "legal";
    EXPECT_EQ(schema.error().code, Errc::bad_schema);
    return schema.error().message;
}

std::string verdict(const std::function<void(ClassBuilder&)>& declare) {
    SchemaBuilder builder;
    ClassBuilder car = builder.add_class("car");
    declare(car);
    return verdict(builder.build());
}

std::string verdict_on(const FieldInfo& field) {
    return verdict(Schema::create({{.name = "car", .fields = {field}}}));
}

auto class_fault(const std::string& cause) {
    return testing::StartsWith("class \"car\": " + cause);
}

auto field_fault(const std::string& cause, const std::string& field = "f") {
    return testing::StartsWith(R"(class "car", field ")" + field + "\": " + cause);
}

TEST(Validation, Names) {
    const std::string longest(name_bytes_max, 'n');
    EXPECT_EQ(verdict_on({.name = longest}), "legal");
    EXPECT_EQ(verdict_on({.name = "体力"}), "legal");
    EXPECT_THAT(verdict_on({.name = longest + "n"}), field_fault("the name is longer", longest));
    EXPECT_THAT(verdict_on({.name = ""}), field_fault("the name is empty", ""));
    EXPECT_THAT(verdict_on({.name = "x\xff"}), field_fault("the name is not UTF-8", "x?"));
    EXPECT_THAT(verdict_on({.name = "x\n"}), field_fault("the name has a control", "x?"));
    EXPECT_THAT(verdict([](auto& c) {
                    c.boolean("f");
                    c.angle("f");
                }),
                field_fault("the name is used twice"));
    EXPECT_THAT(verdict(Schema::create({{.name = "car"}, {.name = "car"}})),
                class_fault("the name is used twice"));
    EXPECT_EQ(verdict(Schema::create({ClassInfo{}})), "class \"\": the name is empty");
}

TEST(Validation, SeatsAndNearestOwnershipNeedAPosition) {
    EXPECT_EQ(verdict([](auto& c) { c.seats(seats_max).ownership(Ownership::nearest).position(); }),
              "legal");
    EXPECT_THAT(verdict([](auto& c) { c.seats(seats_max + 1).position(); }),
                class_fault("it has 33 seats; the limit is 32"));
    EXPECT_THAT(verdict([](auto& c) { c.seats(1); }), class_fault("seats need a position"));
    EXPECT_THAT(verdict([](auto& c) { c.ownership(Ownership::nearest); }),
                class_fault("ownership by the nearest player needs a position"));
    for (const EntityType type : {EntityType{4}, EntityType{8}, EntityType{10}})
        EXPECT_THAT(verdict([&](auto& c) { c.type(type); }),
                    class_fault("there is no such entity"));
}

TEST(Validation, AVirtualClassIsPlacedAndOnlyTheServers) {
    const auto placed = [](const std::function<void(ClassBuilder&)>& declare) {
        return verdict([&](ClassBuilder& c) {
            c.type(EntityType::virtual_entity).position();
            declare(c);
        });
    };
    EXPECT_EQ(placed([](auto& c) { c.boolean("f"); }), "legal");
    EXPECT_THAT(placed([](auto& c) { c.boolean("f", {.authority = Authority::client_owned}); }),
                field_fault("a virtual entity's fields cannot be client-owned"));
    EXPECT_THAT(placed([](auto& c) { c.seats(1); }), class_fault("a virtual entity cannot have"));
    EXPECT_THAT(placed([](auto& c) { c.ownership(Ownership::manual); }),
                class_fault("a virtual entity's ownership must be"));
    EXPECT_THAT(verdict([](auto& c) { c.type(EntityType::virtual_entity); }),
                class_fault("a virtual entity needs a position"));
}

TEST(Validation, IntRanges) {
    EXPECT_EQ(verdict([](auto& c) { c.integer("f", 3, 3); }), "legal");
    EXPECT_EQ(verdict([](auto& c) { c.integer("f", int64_min, int64_max); }), "legal");
    EXPECT_THAT(verdict([](auto& c) { c.integer("f", 3, 2); }),
                field_fault("max 2 is below min 3"));
    EXPECT_THAT(verdict([](auto& c) { c.unsigned_integer("f", -1); }),
                field_fault("max -1 is below"));
    EXPECT_THAT(verdict_on({.name = "f", .type = FieldType::unsigned_integer, .int_min = -1}),
                field_fault("a uint cannot go below 0"));
}

TEST(Validation, Enums) {
    constexpr FieldType type = FieldType::enumeration;
    EXPECT_EQ(verdict_on({.name = "f", .type = type, .int_min = 2, .int_max = 9}), "legal");
    EXPECT_THAT(verdict([](auto& c) { c.enumeration("f", {}); }), field_fault("an enum needs"));
    EXPECT_THAT(verdict([](auto& c) { c.enumeration("f", {"a", "b", "a"}); }),
                field_fault("enumerator \"a\": the name is used twice"));
    EXPECT_THAT(verdict_on({.name = "f", .type = type, .int_max = 2, .enumerators = {"a", "b"}}),
                field_fault("with these enumerators the range must be 0 to 1"));
    EXPECT_THAT(verdict_on({.name = "f", .enumerators = {"a"}}), field_fault("only an enum"));
}

TEST(Validation, RealRanges) {
    const auto scalar = [](float min, float max, std::uint32_t values_per_unit) {
        return verdict([&](auto& c) { c.scalar("f", min, max, values_per_unit); });
    };
    EXPECT_EQ(scalar(0, 0x1p63F, 1), "legal");
    EXPECT_THAT(scalar(0, 0x1p63F, 2), field_fault("the range takes more than 64 bits"));
    EXPECT_THAT(scalar(1, 1, 1), field_fault("max must be above min"));
    EXPECT_THAT(scalar(0, 1, 0), field_fault("values per unit must be at least 1"));
    EXPECT_THAT(scalar(std::nanf(""), 1, 1), field_fault("min must be finite"));
    EXPECT_THAT(scalar(0, std::numeric_limits<float>::infinity(), 1),
                field_fault("max must be finite"));
    EXPECT_THAT(verdict([](auto& c) { c.vector3("f", {}, {1, 0, 1}, 1); }),
                field_fault("max must be above min on y"));
    EXPECT_THAT(verdict([](auto& c) { c.vector3("f", {}, {1, 1, 0}, 1); }),
                field_fault("max must be above min on z"));
}

TEST(Validation, RotationBits) {
    for (std::uint32_t bits = 0; bits <= 33; ++bits) {
        const std::string quaternion = verdict([&](auto& c) { c.quaternion("f", bits); });
        const std::string angle = verdict([&](auto& c) { c.angle("f", bits); });
        EXPECT_THAT(quaternion,
                    HasSubstr(bits == 9 || bits == 10 || bits == 15 ? "legal" : "9, 10 or 15"));
        EXPECT_THAT(angle, HasSubstr(bits >= 2 && bits <= 24 ? "legal" : "2 to 24"));
    }
}

TEST(Validation, TextLengths) {
    EXPECT_THAT(verdict([](auto& c) { c.string("f", 0); }), field_fault("the maximum length"));
    EXPECT_THAT(verdict([](auto& c) { c.bytes("f", field_bytes_max + 1); }),
                field_fault("the maximum length must be 1 to 1048576 bytes, not 1048577"));

    SchemaBuilder builder;
    ClassBuilder car = builder.add_class("car");
    for (const char* name : {"a", "b", "c", "d"}) car.bytes(name, field_bytes_max);
    EXPECT_EQ(verdict(builder.build()), "legal");
    car.string("e", 1);
    EXPECT_THAT(verdict(builder.build()),
                class_fault("its strings, bytes and collections may take 4194305"));
}

TEST(Validation, NumberBitsCountEveryKindOfNumber) {
    SchemaBuilder builder;
    ClassBuilder car = builder.add_class("car");
    for (int i = 0; i < 62; ++i) car.integer(std::to_string(i), int64_min, int64_max);
    car.position();                       // 75 bits
    car.quaternion("quaternion", 9);      // 29
    car.scalar("scalar", -100, 100, 10);  // 11
    car.angle("angle", 8);                // 8
    car.unsigned_integer("uint", 7);      // 3
    car.enumeration("enum", {"a", "b"});  // 1
    car.boolean("bool");                  // 1
    car.string("string", 100);
    EXPECT_EQ(verdict(builder.build()), "legal");
    car.boolean("one more");
    EXPECT_THAT(verdict(builder.build()),
                class_fault("its bools, numbers, references and records take 4097 bits"));
}

TEST(Validation, CountsOfFieldsAndClasses) {
    SchemaBuilder builder;
    ClassBuilder car = builder.add_class("car");
    for (std::size_t i = 0; i < fields_max; ++i) car.boolean(std::to_string(i));
    for (std::size_t i = 1; i < classes_max; ++i) builder.add_class(std::to_string(i));
    EXPECT_EQ(verdict(builder.build()), "legal");
    builder.add_class("extra");
    EXPECT_EQ(verdict(builder.build()), "class \"extra\": a schema has at most 1024 classes");
    car.boolean("extra");
    EXPECT_THAT(verdict(builder.build()), class_fault("it has 257 fields"));
}

TEST(Validation, MaxSpeed) {
    const auto owned = [](std::optional<float> speed) {
        return verdict([&](ClassBuilder& c) {
            c.position({.authority = Authority::client_owned, .max_speed = speed});
        });
    };
    EXPECT_EQ(owned(0.5F), "legal");
    EXPECT_EQ(owned(unlimited_speed), "legal");
    EXPECT_THAT(owned({}), field_fault("a client-owned position needs a maximum speed", "pos"));
    for (const float speed : {0.0F, -1.0F, std::nanf("")})
        EXPECT_THAT(owned(speed), field_fault("the maximum speed must be above 0", "pos"));
    EXPECT_THAT(verdict([](auto& c) { c.vector3("f", {}, {1, 1, 1}, 1, {.max_speed = 1}); }),
                field_fault("only the class's position has a maximum speed"));
}

TEST(Validation, PositionAndRotation) {
    const auto position = [](Vec3 min, Vec3 max) {
        return verdict([&](auto& c) { c.use_as_position(c.vector3("f", min, max, 1)); });
    };
    EXPECT_EQ(position({-1e9F, -1e9F, -1e9F}, {1e9F, 1e9F, 1e9F}), "legal");
    EXPECT_THAT(position({0, -2e9F, 0}, {1, 1, 1}), field_fault("a position must lie within"));
    EXPECT_THAT(position({}, {1, 1, 2e9F}), field_fault("a position must lie within"));
    EXPECT_THAT(verdict([](auto& c) { c.use_as_position({c.boolean("f")}); }),
                field_fault("the position must be a vector3, not bool"));
    EXPECT_THAT(verdict([](auto& c) { c.use_as_rotation(c.scalar("f", 0, 7, 10)); }),
                field_fault("the rotation must be an angle or a quaternion, not scalar"));
}

TEST(Validation, AnotherClassesHandleIsNotThisClassesField) {
    SchemaBuilder builder;
    ClassBuilder boat = builder.add_class("boat");
    ClassBuilder car = builder.add_class("car");
    const auto boat_position = boat.position();
    const auto boat_yaw = boat.angle("yaw");
    car.position();
    car.angle("yaw");
    car.use_as_rotation(boat_yaw);
    EXPECT_THAT(verdict(builder.build()), class_fault("the rotation is not a field of this class"));
    car.use_as_position(boat_position);
    EXPECT_THAT(verdict(builder.build()), class_fault("the position is not a field of this class"));
}

TEST(Validation, Priority) {
    for (const float priority : {0.01F, 100.0F})
        EXPECT_EQ(verdict([&](auto& c) { c.priority(priority); }), "legal");
    for (const float priority : {0.0F, 101.0F, std::nanf("")})
        EXPECT_THAT(verdict([&](auto& c) { c.priority(priority); }), class_fault("the priority"));
}

TEST(Validation, NumbersThatNameNoEnumerator) {
    EXPECT_THAT(verdict_on({.name = "f", .type = FieldType{99}}),
                field_fault("there is no such type"));
    EXPECT_THAT(verdict_on({.name = "f", .options = {.authority = Authority{99}}}),
                field_fault("there is no such authority"));
    EXPECT_THAT(verdict([](auto& c) { c.ownership(Ownership{99}); }),
                class_fault("there is no such ownership"));
}

TEST(Validation, Records) {
    const auto record = [](std::vector<FieldInfo> members) {
        return verdict_on({.name = "f", .type = FieldType::record, .members = std::move(members)});
    };
    const FieldInfo flag = codec::boolean("a").info;
    EXPECT_EQ(record({flag, codec::string("b", member_bytes_max).info}), "legal");
    EXPECT_THAT(record({}), field_fault("a record has 1 to 32 members, not 0"));
    EXPECT_THAT(record(std::vector(33, flag)), field_fault("a record has 1 to 32 members, not 33"));
    EXPECT_THAT(record({flag, flag}), field_fault("member \"a\": the name is used twice"));
    EXPECT_THAT(record({codec::bytes("b", 65).info}), HasSubstr("must be 1 to 64 bytes, not 65"));
    EXPECT_THAT(record({codec::angle("b", 1).info}), field_fault("member \"b\": an angle has"));
    EXPECT_THAT(record({codec::record("b", codec::boolean("c")).info}),
                HasSubstr("cannot hold a record"));
    EXPECT_THAT(record({{.name = "b", .type = FieldType::collection}}),
                HasSubstr("cannot hold a collection"));
    EXPECT_THAT(verdict_on({.name = "f", .members = {flag}}), field_fault("only a record or"));
}

TEST(Validation, RecordsAndReferencesCountTowardTheNumberBits) {
    const auto with_last_text = [](std::uint32_t length) {
        return verdict([&](ClassBuilder& c) {
            for (int i = 0; i < 7; ++i)
                c.add(codec::record(std::to_string(i), codec::string("s", 63)));
            c.reference("target");
            c.add(codec::record("last", codec::reference("r"), codec::bytes("b", length)));
        });
    };
    EXPECT_EQ(with_last_text(47), "legal");
    EXPECT_THAT(with_last_text(48), HasSubstr("take 4104 bits"));
}

TEST(Validation, Collections) {
    const auto collection = [](std::vector<FieldInfo> item, std::uint32_t max_items) {
        return verdict_on({.name = "f",
                           .type = FieldType::collection,
                           .members = std::move(item),
                           .max_items = max_items});
    };
    const FieldInfo flag = codec::boolean("").info;
    EXPECT_EQ(collection({codec::string("", 47).info}, items_max), "legal");
    EXPECT_THAT(collection({codec::string("", 48).info}, items_max),
                HasSubstr("take 4259840 bytes"));
    EXPECT_THAT(collection({codec::bytes("", field_bytes_max).info}, items_max),
                HasSubstr("the limit is"));
    EXPECT_THAT(collection({flag}, 0), HasSubstr("must be 1 to 65536, not 0"));
    EXPECT_THAT(collection({flag}, items_max + 1), HasSubstr("must be 1 to 65536, not 65537"));
    EXPECT_THAT(collection({}, 1), HasSubstr("exactly one item type"));
    EXPECT_THAT(collection({{.type = FieldType::collection}}, 1),
                field_fault("its item: a collection cannot"));

    FieldInfo wide{.type = FieldType::record};
    for (int i = 0; i < 8; ++i) wide.members.push_back(codec::string(std::to_string(i), 64).info);
    EXPECT_THAT(collection({wide}, 1), field_fault("its item: its members may take 4160 bits"));
}

TEST(Validation, CooldownsAndConditions) {
    EXPECT_EQ(verdict_on({.name = "f", .options = {.cooldown_ms = cooldown_ms_max}}), "legal");
    EXPECT_THAT(verdict_on({.name = "f", .options = {.cooldown_ms = cooldown_ms_max + 1}}),
                HasSubstr("at most an hour"));
    EXPECT_THAT(
        verdict([](auto& c) { c.collection("f", codec::boolean(""), 1, {.cooldown_ms = 1}); }),
        field_fault("a collection cannot have a cooldown"));
    EXPECT_THAT(verdict_on({.name = "f", .options = {.condition = Condition{8}}}),
                field_fault("there is no such condition"));
}

TEST(Validation, Versions) {
    EXPECT_THAT(verdict([](auto& c) { c.min_layout_version(2); }),
                class_fault("the minimum layout version 2 is above"));
    EXPECT_THAT(verdict([](auto& c) { c.boolean("f", {.since_version = 2}); }),
                field_fault("it is marked as added in version 2"));
    EXPECT_THAT(verdict([](auto& c) {
                    c.boolean("e", {.since_version = 1});
                    c.boolean("f");
                }),
                field_fault("it follows \"e\""));
    EXPECT_THAT(verdict([](auto& c) {
                    c.layout_version(2).min_layout_version(1).position({.since_version = 2});
                }),
                field_fault("the position must be in the oldest admitted layout", "pos"));
    EXPECT_EQ(verdict([](auto& c) { c.layout_version(2).position({.since_version = 2}); }),
              "legal");
}

}  // namespace
}  // namespace ambit
