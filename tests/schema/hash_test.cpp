#include <gtest/gtest.h>

#include <algorithm>
#include <functional>
#include <map>
#include <vector>

#include "ambit/schema_builder.hpp"
#include "schema/layout_hash.hpp"
#include "schema/vector_files.hpp"

namespace ambit::schema {
namespace {

using test::hex;
using test::Json;
using Declare = std::function<void(ClassBuilder&)>;

Schema one_class(const Declare& declare) {
    SchemaBuilder builder;
    ClassBuilder thing = builder.add_class("thing");
    declare(thing);
    return builder.build().value();
}

template <class Enum>
Enum numbered(const std::vector<std::string>& names, const std::string& name) {
    return static_cast<Enum>(std::ranges::find(names, name) - names.begin());
}

std::uint64_t unsigned_of(const Json& text) { return std::stoull(text.get<std::string>()); }
std::int64_t signed_of(const Json& text) { return std::stoll(text.get<std::string>()); }

BaseShape shape_of(const Json& bounds) {
    const std::string kind = bounds["kind"];
    if (kind == "IntRange")
        return int_range_shape(signed_of(bounds["min"]), signed_of(bounds["max"]));
    if (kind == "ScalarRange")
        return scalar_range_shape(bounds["min"], bounds["max"], bounds["values_per_unit"]);
    if (kind == "MaxLen") return max_length_shape(bounds["max_len"]);
    if (kind == "MaxCardinality") return max_cardinality_shape(bounds["max_items"]);
    return no_bounds;
}

FieldTuple tuple_of(std::size_t index, const Json& field) {
    return {static_cast<std::uint16_t>(index),
            numbered<TypeTag>({"", "Bool", "Int", "Uint", "Scalar", "Vector3", "Quat", "Bytes",
                               "Enum", "Collection"},
                              field["type"]),
            field["codec_id"],
            numbered<Condition>({"None", "OwnerOnly", "SkipOwner", "InitialOnly", "SimulatedOnly",
                                 "AutonomousOnly", "Custom", "Never"},
                                field["cond"]),
            numbered<Authority>({"ServerOnly", "ClientOwned"}, field["authority"]),
            bounds_shape(shape_of(field["bounds"]), field["name"].get<std::string>())};
}

TEST(LayoutHash, MatchesEveryTupleVector) {
    const auto file = test::read_vectors("wire_vectors.json");
    if (!file) return;
    const Json& vectors = file->at("schema_hash").at("vectors");
    ASSERT_FALSE(vectors.empty());
    for (const Json& vector : vectors) {
        std::vector<FieldTuple> tuples;
        for (const Json& f : vector["fields"])
            tuples.push_back({f["field_id"], f["type_tag"], f["codec_id"], f["cond"],
                              f["authority"], f["bounds_shape"]});
        EXPECT_EQ(hex(layout_hash(vector["layout_version"], tuples)),
                  vector["digest_hex"].get<std::string>());
    }
}

TEST(LayoutHash, MatchesEveryLayoutVector) {
    const auto file = test::read_vectors("bunch_vectors.json");
    if (!file) return;
    int count = 0;
    for (const Json& vector : file->at("cases")) {
        if (vector["op"] != "layout_hash") continue;
        SCOPED_TRACE(vector["id"].get<std::string>());
        ++count;
        const Json& expect = vector["expect"];
        std::vector<FieldTuple> tuples;
        for (const Json& field : vector["input"]["fields"]) {
            const std::size_t i = tuples.size();
            tuples.push_back(tuple_of(i, field));
            EXPECT_EQ(name_key(field["name"].get<std::string>()),
                      unsigned_of(expect["name_keys"][i]));
            EXPECT_EQ(shape_of(field["bounds"]), unsigned_of(expect["base_shapes"][i]));
            EXPECT_EQ(tuples[i].bounds_shape, unsigned_of(expect["bounds_shapes"][i]));
        }
        EXPECT_EQ(hex(layout_hash(vector["input"]["layout_version"], tuples)),
                  expect["hash"].get<std::string>());
    }
    EXPECT_GE(count, 13);
}

TEST(LayoutHash, MatchesTheWorkedExample) {
    EXPECT_EQ(name_key("alive"), 0x50d1febb65dbf0e6U);
    EXPECT_EQ(int_range_shape(0, 100), 0x01dc2273d758f7c1U);
    EXPECT_EQ(max_cardinality_shape(4), 0x043ac65e44f721b1U);
    const std::vector<FieldTuple> fields{
        {0, TypeTag::boolean, 1, Condition::none, Authority::server_only,
         bounds_shape(no_bounds, "alive")},
        {1, TypeTag::integer, 2, Condition::none, Authority::client_owned,
         bounds_shape(int_range_shape(0, 100), "health")},
        {2, TypeTag::collection, 0, Condition::owner_only, Authority::server_only,
         bounds_shape(max_cardinality_shape(4), "items")}};
    EXPECT_EQ(fields[1].bounds_shape, 0x2274df58bde525e0U);
    EXPECT_EQ(hex(layout_hash(1, fields)), "99a08b41fa4e8b2a13bd910fcc49eee5");
}

TEST(SchemaHash, DescribesEachTypeAsDocumented) {
    const Schema schema = one_class([](ClassBuilder& c) {
        c.layout_version(7);
        c.boolean("0", {.authority = Authority::client_owned});
        c.integer("1", -5, 9);
        c.unsigned_integer("2", 100);
        c.enumeration("3", {"a", "b", "c"});
        c.scalar("4", -1, 2, 10);
        c.vector3("5", {-1, -1, -1}, {2, 2, 2}, 10);
        c.vector3("6", {-1, -1, -1}, {2, 2, 3}, 10);
        c.quaternion("7", 9);
        c.quaternion("8", 10);
        c.quaternion("9", 15);
        c.angle("10", 8);
        c.bytes("11", 20);
        c.string("12", 30);
        c.integer("13", 0, 1, {.codec_id = 0, .hash_bounds = false});
    });

    std::vector<FieldTuple> tuples;
    const auto expect = [&](TypeTag tag, std::uint16_t codec_id, BaseShape shape) {
        const auto id = static_cast<std::uint16_t>(tuples.size());
        tuples.push_back({id, tag, codec_id, Condition::none,
                          id == 0 ? Authority::client_owned : Authority::server_only,
                          bounds_shape(shape, std::to_string(id))});
    };
    expect(TypeTag::boolean, 1, no_bounds);
    expect(TypeTag::integer, 2, int_range_shape(-5, 9));
    expect(TypeTag::unsigned_integer, 2, int_range_shape(0, 100));
    expect(TypeTag::enumeration, 2, int_range_shape(0, 2));
    expect(TypeTag::scalar, 2, scalar_range_shape(-1, 2, 10));
    expect(TypeTag::vector3, 3, scalar_range_shape(-1, 2, 10));
    expect(TypeTag::vector3, 3, no_bounds);
    expect(TypeTag::quaternion, 4, no_bounds);
    expect(TypeTag::quaternion, 5, no_bounds);
    expect(TypeTag::quaternion, 6, no_bounds);
    expect(TypeTag::unsigned_integer, 2, int_range_shape(0, 255));
    expect(TypeTag::bytes, 2, max_length_shape(20));
    expect(TypeTag::bytes, 2, max_length_shape(30));
    expect(TypeTag::integer, 0, no_bounds);
    EXPECT_EQ(schema.schema_hash({}), layout_hash(7, tuples));
}

TEST(CodecDigest, TellsApartWhatTheHashCannot) {
    static constexpr Vec3 low{-1, -2, -3}, high{1, 2, 3};
    const std::map<std::string, std::pair<Declare, Declare>> pairs{
        {"string or bytes", {[](auto& c) { c.string("f", 9); }, [](auto& c) { c.bytes("f", 9); }}},
        {"angle or uint",
         {[](auto& c) { c.angle("f", 8); }, [](auto& c) { c.unsigned_integer("f", 255); }}},
        {"one axis",
         {[](auto& c) { c.vector3("f", low, high, 1); },
          [](auto& c) { c.vector3("f", low, {1, 2, 4}, 1); }}},
        {"values per unit",
         {[](auto& c) { c.vector3("f", low, high, 1); },
          [](auto& c) { c.vector3("f", low, high, 2); }}},
        {"enumerators",
         {[](auto& c) { c.enumeration("f", {"ab", "c"}); },
          [](auto& c) { c.enumeration("f", {"a", "bc"}); }}},
        {"unhashed bounds",
         {[](auto& c) { c.integer("f", 0, 1, {.hash_bounds = false}); },
          [](auto& c) { c.integer("f", 0, 2, {.hash_bounds = false}); }}},
        {"position",
         {[](auto& c) { c.vector3("f", low, high, 1); },
          [](auto& c) { c.use_as_position(c.vector3("f", low, high, 1)); }}},
        {"entity type", {[](auto& /*c*/) {}, [](auto& c) { c.type(EntityType::vehicle); }}},
        {"ownerless writes",
         {[](auto& c) { c.ownership(Ownership::nearest).position(); },
          [](auto& c) { c.ownership(Ownership::nearest).ownerless_writes(false).position(); }}},
        {"rotation",
         {[](auto& c) { c.angle("f"); }, [](auto& c) { c.use_as_rotation(c.angle("f")); }}}};
    for (const auto& [difference, pair] : pairs) {
        const Schema a = one_class(pair.first), b = one_class(pair.second);
        EXPECT_EQ(a.schema_hash({}), b.schema_hash({})) << difference;
        EXPECT_NE(a.codec_digest({}), b.codec_digest({})) << difference;
    }
}

TEST(CodecDigest, LeavesOutWhatOnlyTheServerUses) {
    const Schema a = one_class([](ClassBuilder& c) { c.position({.max_speed = 5}); });
    const Schema b = one_class([](ClassBuilder& c) {
        c.type(EntityType::object).seats(4).ownership(Ownership::nearest).ownerless_writes(false);
        c.priority(3).position({.max_speed = 9});
    });
    EXPECT_EQ(a.schema_hash({}), b.schema_hash({}));
    EXPECT_EQ(a.codec_digest({}), b.codec_digest({}));
}

}  // namespace
}  // namespace ambit::schema
