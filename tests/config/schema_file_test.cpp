#include <gmock/gmock.h>

#include <sstream>

#include "ambit/config.hpp"
#include "ambit/schema_builder.hpp"
#include "config/scratch_folder.hpp"

namespace ambit {
namespace {

using testing::AllOf;
using testing::EndsWith;
using testing::StartsWith;

constexpr std::string_view every_feature = R"(
[class.zeppelin]
position = "place"
rotation = "tilt"
ownership = "manual"
priority = 2.5
layoutVersion = 3

[class.zeppelin.fields]
tilt = { type = "quaternion", bits = 15 }
place = { type = "vector3", min = [-9, -8.5, 0], max = 9, valuesPerUnit = 8, maxSpeed = "unlimited" }
lit = "bool"
trim = { type = "int", min = -5, max = 5, codecId = 0, hashBounds = false }
crew = { type = "uint", max = 40 }
mode = { type = "enum", values = ["moored", "flying"] }
gas = { type = "scalar", min = 0, max = 0.3, valuesPerUnit = 100 }
flag = { type = "bytes", maxLength = 300 }

[class.player.fields]
pos = { type = "position", authority = "clientOwned", maxSpeed = 12 }
aim = "angle"

[class.player.fields.name]
type = "string"
maxLength = 32
)";

Schema every_feature_in_cpp() {
    SchemaBuilder builder;
    ClassBuilder zeppelin = builder.add_class("zeppelin");
    zeppelin.ownership(Ownership::manual).priority(2.5F).layout_version(3);
    zeppelin.use_as_rotation(zeppelin.quaternion("tilt", 15));
    zeppelin.use_as_position(
        zeppelin.vector3("place", {-9, -8.5F, 0}, {9, 9, 9}, 8, {.max_speed = unlimited_speed}));
    zeppelin.boolean("lit");
    zeppelin.integer("trim", -5, 5, {.codec_id = 0, .hash_bounds = false});
    zeppelin.unsigned_integer("crew", 40);
    zeppelin.enumeration("mode", {"moored", "flying"});
    zeppelin.scalar("gas", 0, 0.3F, 100);
    zeppelin.bytes("flag", 300);
    ClassBuilder player = builder.add_class("player");
    player.position({.authority = Authority::client_owned, .max_speed = 12});
    player.angle("aim");
    player.string("name", 32);
    return builder.build().value();
}

void expect_same(const Result<Schema>& loaded, const Schema& expected) {
    ASSERT_TRUE(loaded) << loaded.error().message;
    ASSERT_EQ(loaded->classes().size(), expected.classes().size());
    for (ClassId id; id.index < expected.classes().size(); ++id.index) {
        const ClassInfo &a = loaded->info(id), &b = expected.info(id);
        EXPECT_EQ(std::tie(a.name, a.ownership, a.priority),
                  std::tie(b.name, b.ownership, b.priority));
        ASSERT_EQ(loaded->schema_hash(id), expected.schema_hash(id));
        EXPECT_EQ(loaded->codec_digest(id), expected.codec_digest(id));
        for (std::size_t i = 0; i < b.fields.size(); ++i)
            EXPECT_EQ(a.fields[i].options.max_speed, b.fields[i].options.max_speed);
    }
}

struct SchemaFile : test::ScratchFolder {
    Result<Schema> load(std::string_view text) { return load_schema(write("schema.toml", text)); }

    /// The field is on line 2.
    std::string field_outcome(const std::string& value, Errc code = Errc::bad_config) {
        return outcome(load("[class.car.fields]\nf = " + value), code);
    }
};

auto field_error(const std::string& cause) {
    return testing::Eq(R"(schema.toml:2: class "car", field "f": )" + cause);
}

TEST_F(SchemaFile, SaysAllThatTheBuilderCanInTheOrderOfTheFile) {
    expect_same(load(every_feature), every_feature_in_cpp());
}

TEST_F(SchemaFile, ReadsTheSameAsWindowsSavesIt) {
    expect_same(load(test::as_windows_saves(every_feature)), every_feature_in_cpp());
}

TEST_F(SchemaFile, SpacingAndTheSpellingOfNumbersDoNotMatter) {
    expect_same(load("class.c.fields={b={type='scalar',min=-1.0,max=2e1,valuesPerUnit=10.0},\t"
                     "a={type='int',min=-3.0,max=1_000}}"),
                load(R"([class.c.fields]
                     b = { type = "scalar", min = -1, max = 20, valuesPerUnit = 10 }
                     a = { type = "int", min = -3, max = 1000 })")
                    .value());
}

TEST_F(SchemaFile, APositionMayChangeTheUsualRangeAndAnEnumMayHaveNoNames) {
    const Schema schema = load(R"([class.c.fields]
        at = { type = "position", min = 0, valuesPerUnit = 10 }
        kind = { type = "enum", min = 1, max = 9 })")
                              .value();
    const ClassInfo& info = schema.classes()[0];
    EXPECT_EQ(info.position, 0);
    EXPECT_EQ(info.fields[0].min, Vec3{});
    EXPECT_EQ(info.fields[0].max.z, 100'000);
    EXPECT_EQ(info.fields[0].values_per_unit, 10U);
    EXPECT_EQ(std::pair(info.fields[1].int_min, info.fields[1].int_max), std::pair(1L, 9L));
}

TEST_F(SchemaFile, TheManualsExampleLoads) {
    std::ostringstream page;
    page << std::ifstream(AMBIT_SOURCE_DIR "/docs/schema.md").rdbuf();
    const std::string example = page.str().substr(page.str().find("```toml") + 7);
    EXPECT_EQ(outcome(load(example.substr(0, example.find("```")))), "loaded");
}

TEST_F(SchemaFile, AMisspellingGetsTheNearestKeyOrWord) {
    EXPECT_EQ(outcome(load("\n[classes.car]")),
              R"(schema.toml:2: unknown key "classes"; the nearest is "class")");
    EXPECT_EQ(outcome(load("[class.car]\npriorty = 2")),
              R"(schema.toml:2: class "car": unknown key "priorty"; the nearest is "priority")");
    EXPECT_EQ(outcome(load("[class.car]\nrotation = 'jaw'\nfields.yaw = 'angle'")),
              R"(schema.toml:2: class "car": there is no field "jaw"; the nearest is "yaw")");
    EXPECT_THAT(field_outcome("{ type = 'position', max_speed = 3 }"),
                field_error(R"(unknown key "max_speed"; the nearest is "maxSpeed")"));
    EXPECT_THAT(field_outcome("{ tpye = 'bool' }"),
                field_error(R"(unknown key "tpye"; the nearest is "type")"));
    EXPECT_THAT(field_outcome("{ type = 'string', max = 3 }"),
                field_error(R"(this string takes no max; the nearest is "maxLength")"));
    EXPECT_THAT(field_outcome("'vec3'"),
                AllOf(StartsWith("schema.toml:2: "), EndsWith(R"(the nearest is "vector3")")));
    EXPECT_THAT(field_outcome("{ type = 'bool', authority = 'client' }"),
                EndsWith(R"(the nearest is "clientOwned")"));
}

TEST_F(SchemaFile, AMissingOrBadValueIsNamed) {
    EXPECT_THAT(field_outcome("{ max = 3 }"), field_error("it needs a type"));
    EXPECT_THAT(field_outcome("'uint'"), field_error("this uint needs max"));
    EXPECT_THAT(field_outcome("{ type = 'uint', max = 2.5 }"),
                field_error("max must be a whole number, not 2.5"));
    EXPECT_THAT(field_outcome("{ type = 'angle', bits = -1 }"),
                field_error("bits must be 0 or more, not -1"));
    EXPECT_THAT(field_outcome("{ type = 'position', maxSpeed = 'fast' }"),
                field_error(R"(maxSpeed must be a number or "unlimited", not "fast")"));
    EXPECT_THAT(field_outcome("{ type = 'position', min = [1, 2] }"),
                field_error("min must be a finite number or a list of three, not [ 1, 2 ]"));
    EXPECT_THAT(field_outcome("{ type = 'enum', values = [1] }"),
                field_error("values must be a list of names in quotes, not [ 1 ]"));
    EXPECT_THAT(field_outcome("7"), EndsWith("not 7"));
}

TEST_F(SchemaFile, AnIllegalDeclarationIsReportedAtItsKey) {
    EXPECT_EQ(outcome(load("[class.car.fields.f]\ntype = 'angle'\nbits = 40"), Errc::bad_schema),
              R"(schema.toml:3: class "car", field "f": an angle has 2 to 24 bits, not 40)");
    EXPECT_EQ(outcome(load("[class.car]\n\npriority = 0"), Errc::bad_schema),
              R"(schema.toml:3: class "car": the priority must be 0.01 to 100)");
    EXPECT_THAT(field_outcome("{ type = 'position', authority = 'clientOwned' }", Errc::bad_schema),
                StartsWith(R"(schema.toml:2: class "car", field "f": a client-owned position)"));
}

TEST_F(SchemaFile, AWrongShapeIsExplained) {
    EXPECT_THAT(outcome(load("# nothing")), StartsWith("schema.toml: there are no classes"));
    EXPECT_EQ(outcome(load("[[class]]\nname = 'car'")),
              "schema.toml:1: class must be a table, not a list of tables");
    EXPECT_THAT(outcome(load("[class.car]\npos = { type = 'position' }")),
                EndsWith("belongs under [class.NAME.fields]"));
    EXPECT_THAT(outcome(load("[class.car.fields]\na = 'position'\nb = 'position'")),
                StartsWith(R"(schema.toml:3: class "car": the position is already "a")"));
    EXPECT_THAT(outcome(load("[class.car.fields]\na = 'bool'\na = 'bool'")),
                StartsWith("schema.toml:3: "));
}

TEST_F(SchemaFile, ABaseIsTheBuildersReadyMadeClass) {
    const auto loaded = load(R"([class]
        player.base = "player"
        vehicle.base = "vehicle"
        ped.base = "ped"
        object.base = "object"
        virtualEntity.base = "virtualEntity")");
    SchemaBuilder builder;
    builder.add_player();
    builder.add_vehicle();
    builder.add_ped();
    builder.add_object();
    builder.add_virtual_entity();
    EXPECT_EQ(loaded.value().descriptor(), builder.build().value().descriptor());
}

TEST_F(SchemaFile, KeysOverrideABaseAndFieldsExtendOrReplaceIt) {
    const auto loaded = load(R"([class.bike]
        seats = 2
        ownerlessWrites = false
        base = "vehicle"
        type = "object"
        [class.bike.fields]
        bell = "bool"
        pos = { type = "position", authority = "clientOwned", maxSpeed = 20 }
        [class.boat]
        type = "vehicle"
        ownership = "nearest"
        fields.pos = "position")");
    SchemaBuilder builder;
    ReadyMadeVehicle bike = builder.add_vehicle("bike", 20);
    bike.seats(2).ownerless_writes(false).type(EntityType::object).boolean("bell");
    builder.add_class("boat").type(EntityType::vehicle).ownership(Ownership::nearest).position();
    EXPECT_EQ(loaded.value().descriptor(), builder.build().value().descriptor());

    const Schema moved = load(R"([class.c]
        base = "ped"
        position = "at"
        rotation = "yaw"
        fields = { at = "position", yaw = "angle" })")
                             .value();
    EXPECT_EQ(moved.classes()[0].position, 3);
    EXPECT_EQ(moved.classes()[0].rotation, 4);
}

TEST_F(SchemaFile, AMistakeInAClassWithABaseNamesItsOwnLine) {
    const auto car = [&](const std::string& rest, Errc code = Errc::bad_schema) {
        return outcome(load("[class.car]\nbase = 'object'\n" + rest), code);
    };
    EXPECT_THAT(car("fields.a = 'bool'\nfields.b = { type = 'angle', bits = 1 }"),
                StartsWith(R"(schema.toml:4: class "car", field "b": an angle has)"));
    EXPECT_THAT(car("fields.a = 'bool'\nfields.rot = 'bool'"),
                StartsWith(R"(schema.toml:4: class "car", field "rot": the rotation must be)"));
    for (const std::string fields : {"", "fields.a = 'bool'"}) {
        EXPECT_THAT(car("type = 'virtualEntity'\nownership = 'server'\n" + fields),
                    StartsWith(R"(schema.toml:2: class "car", field "pos": a virtual entity's)"));
    }
    EXPECT_THAT(car("fields.at = 'position'", Errc::bad_config),
                StartsWith(R"(schema.toml:3: class "car": the position is already "pos")"));
    EXPECT_EQ(car("seats = 300", Errc::bad_config),
              R"(schema.toml:3: class "car": seats must be at most 32, not 300)");
    EXPECT_EQ(outcome(load("[class.car]\n\nseats = 4"), Errc::bad_schema),
              R"(schema.toml:3: class "car": seats need a position)");
    EXPECT_THAT(outcome(load("[class.car]\nbase = 'vehicel'")),
                AllOf(StartsWith("schema.toml:2: "), EndsWith(R"(the nearest is "vehicle")")));
}

TEST_F(SchemaFile, RecordsCollectionsAndOptionsMatchTheBuilder) {
    const auto loaded = load_schema(write("schema.toml", R"([class.ped]
        layoutVersion = 3
        minLayoutVersion = 2
        [class.ped.fields]
        target = { type = "reference", condition = "ownerOnly", pushBased = true, cooldown = 250 }
        gun = { type = "record", members = { zoom = "bool", ammo = { type = "uint", max = 9 } } }
        [class.ped.fields.bag]
        type = "collection"
        maxItems = 40
        since = 3
        [class.ped.fields.bag.item]
        type = "record"
        members.owner = "reference"
        members.label = { type = "string", maxLength = 8 })"));

    SchemaBuilder builder;
    ClassBuilder ped = builder.add_class("ped");
    ped.layout_version(3).min_layout_version(2);
    ped.reference("target",
                  {.condition = Condition::owner_only, .push_based = true, .cooldown_ms = 250});
    ped.add(codec::record("gun", codec::boolean("zoom"), codec::unsigned_integer("ammo", 9)));
    ped.collection("bag", codec::record("", codec::reference("owner"), codec::string("label", 8)),
                   40, {.since_version = 3});
    EXPECT_EQ(loaded.value().descriptor(), builder.build().value().descriptor());
}

TEST_F(SchemaFile, AMistakeInsideAFieldNamesItsOwnLine) {
    const auto with_member = [&](const std::string& member, Errc code = Errc::bad_config) {
        const std::string start =
            "[class.c.fields.f]\ntype = 'collection'\nmaxItems = 4\n"
            "item.type = 'record'\nitem.members.a = 'bool'\nitem.members.b = ";
        return outcome(load_schema(write("schema.toml", start + member)), code);
    };
    const std::string place = R"(schema.toml:6: class "c", field "f": its item: member "b": )";
    EXPECT_EQ(with_member("{ type = 'angle', bits = 40 }", Errc::bad_schema),
              place + "an angle has 2 to 24 bits, not 40");
    EXPECT_EQ(with_member("{ type = 'record', members = { x = 'bool' } }", Errc::bad_schema),
              place + "a record cannot hold a record");
    EXPECT_EQ(with_member("{ type = 'bool', since = 1 }"),
              place + "since applies to a whole field; move it there");
    EXPECT_THAT(with_member("'position'"), StartsWith(place + "only a field can be the position"));
    EXPECT_THAT(with_member("'referense'"),
                AllOf(StartsWith(place), EndsWith(R"(the nearest is "reference")")));
    EXPECT_THAT(with_member("'bool'\ncondition = 'owner_only'"),
                AllOf(StartsWith("schema.toml:7: "), EndsWith(R"(the nearest is "ownerOnly")")));
}

}  // namespace
}  // namespace ambit
