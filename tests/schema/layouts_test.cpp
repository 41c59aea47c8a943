// Field tables, older layouts and the binary descriptor.
#include <gmock/gmock.h>

#include <functional>
#include <random>

#include "ambit/schema_builder.hpp"

namespace ambit {
namespace {

using testing::HasSubstr;

constexpr ClassId ped{};

Schema with(const std::function<void(ClassBuilder&)>& declare) {
    SchemaBuilder builder;
    ClassBuilder declared = builder.add_class("ped");
    declare(declared);
    return builder.build().value();
}

Schema every_type() {
    return with([](ClassBuilder& c) {
        c.layout_version(9).min_layout_version(4).priority(2).ownership(Ownership::nearest);
        c.type(EntityType::ped).seats(3).ownerless_writes(false);
        c.reference("target", {.condition = Condition::skip_owner, .push_based = true});
        c.add(codec::record("gun", codec::boolean("zoom"), codec::reference("owner"),
                            codec::string("label", 10)));
        c.collection("bag",
                     codec::record("", codec::enumeration("kind", {"a", "b"}),
                                   codec::scalar("wear", -1, 1, 50)),
                     40);
        c.position({.authority = Authority::client_owned, .max_speed = unlimited_speed});
        c.integer("debt", INT64_MIN, INT64_MAX,
                  {.codec_id = 0, .hash_bounds = false, .cooldown_ms = 70});
        c.bytes("badge", 300);
        c.use_as_rotation(c.quaternion("tilt", 15, {.since_version = 7}));
    });
}

TEST(FieldTable, MapsReferencesRecordsAndCollections) {
    const Schema schema = every_type();
    const auto table = schema.field_table(ped);
    ASSERT_EQ(table.size(), 7U);
    EXPECT_EQ(table[0].type_tag, 3);
    EXPECT_EQ(table[0].bounds.int_max, 0xffffffff);
    EXPECT_EQ(table[0].condition, Condition::skip_owner);
    EXPECT_TRUE(table[0].push_based);
    EXPECT_EQ(table[1].type_tag, 7);
    EXPECT_EQ(table[1].bounds.kind, Bounds::Kind::max_length);
    EXPECT_EQ(table[1].bounds.limit, (1 + 32 + 8 + 80 + 7) / 8U);
    EXPECT_EQ(table[2].field_id, 2);
    EXPECT_EQ(table[2].type_tag, 9);
    EXPECT_EQ(table[2].codec_id, 0);
    EXPECT_EQ(table[2].bounds.kind, Bounds::Kind::max_items);
    EXPECT_EQ(table[2].bounds.limit, 40U);
    EXPECT_EQ(table[4].bounds.kind, Bounds::Kind::none);
}

TEST(FieldTable, HandlesAreCheckedPartByPart) {
    const Schema schema = every_type();
    using Item = Record<std::int64_t, float>;
    EXPECT_TRUE(schema.field<EntityId>("ped", "target"));
    EXPECT_TRUE((schema.field<Record<bool, EntityId, std::string_view>>("ped", "gun")));
    EXPECT_TRUE(schema.field<Collection<Item>>("ped", "bag"));
    EXPECT_FALSE(schema.field<Record<EntityId>>("ped", "target"));
    EXPECT_FALSE(schema.field<Collection<Record<std::int64_t>>>("ped", "bag"));
    EXPECT_THAT(
        schema.field<Item>("ped", "bag").error().message,
        HasSubstr(
            "collection of record(enum, scalar), which is not read as Record<int64_t, float>"));
}

TEST(ReadyMadeClasses, HaveTheirSettingsAndHandles) {
    SchemaBuilder builder;
    const ReadyMadeModel player = builder.add_player("hero", 9);
    ReadyMadeVehicle vehicle = builder.add_vehicle();
    const ReadyMadeModel walker = builder.add_ped(), object = builder.add_object();
    const ReadyMade zone = builder.add_virtual_entity();
    const auto fuel = vehicle.unsigned_integer("fuel", 9);
    const Schema schema = builder.build().value();

    const auto settings = [&](const ReadyMade& made) {
        const ClassInfo& info = schema.info(made.id());
        EXPECT_EQ(info.position, made.pos.index);
        EXPECT_EQ(info.rotation, made.rot.index);
        EXPECT_EQ(made.pos, schema.field<Vec3>(info.name, "pos").value());
        EXPECT_EQ(made.rot, schema.field<Quat>(info.name, "rot").value());
        return std::tuple(info.name, info.entity_type(), info.ownership, info.seats,
                          info.takes_ownerless_writes(), schema.info(made.pos).options.max_speed,
                          schema.info(made.rot).options.authority == Authority::client_owned);
    };
    using enum Ownership;
    using Type = EntityType;
    using testing::FieldsAre;
    EXPECT_THAT(settings(player), FieldsAre("hero", Type::player, server, 0, false, 9, true));
    EXPECT_THAT(settings(vehicle),
                FieldsAre("vehicle", Type::vehicle, nearest, 32, true, 150, true));
    EXPECT_THAT(settings(walker), FieldsAre("ped", Type::ped, nearest, 0, false, 15, true));
    EXPECT_THAT(settings(object), FieldsAre("object", Type::object, manual, 0, false, 150, true));
    EXPECT_THAT(settings(zone), FieldsAre("virtualEntity", Type::virtual_entity, server, 0, false,
                                          std::nullopt, false));

    EXPECT_EQ(schema.info(object.model).int_max, 0xffffffff);
    EXPECT_EQ(schema.info(object.model).options.authority, Authority::server_only);
    EXPECT_EQ(schema.info(vehicle.velocity).max, (Vec3{512, 512, 512}));
    EXPECT_EQ(schema.info(vehicle.velocity).options.authority, Authority::client_owned);
    EXPECT_EQ(fuel.index, 4);
    EXPECT_EQ(schema.info(zone.id()).fields.size(), 2U);
}

TEST(Digests, CoverItemsAndMembersButNotWhatOnlyTheServerUses) {
    const auto bag = [](const std::string& member, std::int64_t max, FieldOptions options = {}) {
        const Schema schema = with([&](ClassBuilder& c) {
            c.collection("bag", codec::record(member, codec::unsigned_integer(member, max)), 4);
            c.boolean("lit", options);
            if (options.push_based) c.min_layout_version(1);
        });
        return std::pair(schema.schema_hash(ped), schema.codec_digest(ped));
    };
    const auto usual = bag("count", 9);
    EXPECT_EQ(bag("count", 9, {.push_based = true, .cooldown_ms = 5, .since_version = 1}), usual);
    EXPECT_EQ(bag("count", 10).first, usual.first);
    EXPECT_NE(bag("count", 10).second, usual.second);
    EXPECT_NE(bag("weight", 9).second, usual.second);
    EXPECT_NE(bag("count", 9, {.condition = Condition::never}).first, usual.first);
}

TEST(Layouts, AnOlderOneEqualsTheClassAsItWasDeclaredThen) {
    const auto at_version = [](std::uint32_t version) {
        return with([&](ClassBuilder& c) {
            c.layout_version(version).min_layout_version(2).position();
            if (version >= 4) c.use_as_rotation(c.angle("yaw", 10, {.since_version = 4}));
            if (version >= 6) c.boolean("lit", {.since_version = 6});
        });
    };
    const Schema newest = at_version(7);
    for (std::uint32_t version = 2; version <= 7; ++version) {
        const Schema then = at_version(version);
        const Layout layout = newest.layout(ped, version).value();
        EXPECT_EQ(layout.version, version);
        EXPECT_EQ(layout.field_count, then.info(ped).fields.size());
        EXPECT_EQ(layout.schema_hash, then.schema_hash(ped)) << version;
        EXPECT_EQ(layout.codec_digest, then.codec_digest(ped)) << version;
    }
    EXPECT_FALSE(newest.layout(ped, 1));
    EXPECT_FALSE(newest.layout(ped, 8));
    EXPECT_FALSE(with([](ClassBuilder& c) { c.layout_version(2); }).layout(ped, 1));
}

TEST(Descriptor, CarriesEveryDeclaration) {
    const Schema schema = every_type();
    const Schema copy = Schema::from_descriptor(schema.descriptor()).value();
    EXPECT_EQ(copy.schema_hash(ped), schema.schema_hash(ped));
    EXPECT_EQ(copy.codec_digest(ped), schema.codec_digest(ped));
    const ClassInfo& info = copy.info(ped);
    EXPECT_EQ(info.priority, 2);
    EXPECT_EQ(info.ownership, Ownership::nearest);
    EXPECT_EQ(info.type, EntityType::ped);
    EXPECT_EQ(info.seats, 3);
    EXPECT_FALSE(info.ownerless_writes);
    EXPECT_EQ(info.min_layout_version, 4U);
    EXPECT_TRUE(info.fields[0].options.push_based);
    EXPECT_EQ(info.fields[3].options.max_speed, unlimited_speed);
    EXPECT_EQ(info.fields[4].options.cooldown_ms, 70U);
    EXPECT_EQ(info.fields[6].options.since_version, 7U);
}

TEST(Descriptor, HasPinnedBytes) {
    const Schema schema = with([](ClassBuilder& c) { c.integer("n", -1, 64); });
    EXPECT_THAT(schema.descriptor(),
                testing::ElementsAreArray<int>(
                    {'A', 'M', 'B',  'S', 3,    1,    3, 'p', 'e', 'd', 1,  1, 1, 'n',
                     1,   1,   0x80, 1,   0,    0,    0, 1,   0,   0,   0,  0, 0, 0,
                     0,   0,   0,    0,   0x80, 0x3f, 0, 0,   0,   1,   11, 0, 0}));
}

TEST(Descriptor, RefusesCutPaddedAndFutureBytes) {
    std::vector<std::uint8_t> bytes = every_type().descriptor();
    for (std::size_t size = 0; size < bytes.size(); ++size)
        EXPECT_FALSE(Schema::from_descriptor(Bytes(bytes).first(size))) << size;
    bytes.push_back(0);
    EXPECT_THAT(Schema::from_descriptor(bytes).error().message, HasSubstr("damaged"));
    bytes[4] = 4;
    EXPECT_THAT(Schema::from_descriptor(bytes).error().message, HasSubstr("has format 4"));
}

TEST(Descriptor, RefusesEndlessNesting) {
    std::vector<std::uint8_t> bytes{'A', 'M', 'B', 'S', 3, 1, 1, 'c', 1, 1, 1, 'f'};
    constexpr auto collection = static_cast<std::uint8_t>(FieldType::collection);
    for (int depth = 0; depth < 200'000; ++depth) bytes.insert(bytes.end(), {collection, 1, 1});
    EXPECT_THAT(Schema::from_descriptor(bytes).error().message, HasSubstr("damaged"));
}

TEST(Descriptor, DamageGivesAnErrorOrALegalSchema) {
    const std::vector<std::uint8_t> intact = every_type().descriptor();
    std::mt19937 random(1);
    for (int round = 0; round < 5000; ++round) {
        std::vector<std::uint8_t> bytes = intact;
        for (int hit = 0; hit <= round % 3; ++hit)
            bytes[random() % bytes.size()] = static_cast<std::uint8_t>(random());
        const auto schema = Schema::from_descriptor(bytes);
        ASSERT_TRUE(schema ? bool(Schema::from_descriptor(schema->descriptor()))
                           : schema.error().code == Errc::bad_schema)
            << round;
    }
}

}  // namespace
}  // namespace ambit
