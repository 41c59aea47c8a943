// `ambit schema`, and the header that it wrote for `awkward_schema.toml` when this was built.
#include <gmock/gmock.h>

#include "ambit/config.hpp"
#include "ambit/inputs.hpp"
#include "ambit/server.hpp"
#include "awkward_schema.hpp"
#include "commands/process.hpp"

namespace ambit::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

struct SchemaCommand : testing::Test {
    std::string file(const std::string& name, const std::string& text) const {
        write_text(dir.path() / name, text);
        return dir.path() / name;
    }

    /// The exit code, a space, and all that was printed.
    static std::string run(std::vector<std::string> arguments) {
        arguments.insert(arguments.begin(), {AMBIT_PROGRAM, "schema"});
        Process ambit(arguments);
        const int code = ambit.wait();
        return std::to_string(code) + " " + ambit.output() + ambit.errors();
    }

    std::string check(const std::string& before, const std::string& after) const {
        return run({"check", file("old.toml", before), file("new.toml", after)});
    }

    TempDir dir;
};

/// The class "car" with these keys and fields.
std::string car(const std::string& keys, const std::string& fields) {
    return "[class.car]\n" + keys + "\n[class.car.fields]\n" + fields + "\n";
}

const std::string old_fields = "lit = 'bool'\nfuel = { type = 'uint', max = 9 }\n";
const std::string old_car = car("", old_fields);
const std::string evolved = "layoutVersion = 2\nminLayoutVersion = 1\n";

auto exits(int code, const std::string& text) {
    return AllOf(StartsWith(std::to_string(code) + " "), HasSubstr(text));
}

TEST_F(SchemaCommand, HashPrintsEachAdmittedLayout) {
    const std::string fields = R"(alive = 'bool'
        health = { type = 'int', min = 0, max = 100, authority = 'clientOwned' }
        items = { type = 'collection', maxItems = 4, item = 'bool', condition = 'ownerOnly' }
        later = { type = 'bool', since = 3 })";
    const std::string path = file("s.toml", car("layoutVersion = 3\nminLayoutVersion = 1", fields));
    EXPECT_THAT(
        run({"hash", path}),
        testing::MatchesRegex("0 [0-9a-f]{32}  car  version 3\n"
                              "[0-9a-f]{32}  car  version 2 .older.\n"
                              "99a08b41fa4e8b2a13bd910fcc49eee5  car  version 1 .older.\n"));
}

TEST_F(SchemaCommand, HashSkipsIdleVersionsOfAHugeRange) {
    const std::string keys = "layoutVersion = 4294967295\nminLayoutVersion = 0";
    const std::string printed =
        run({"hash", file("s.toml", car(keys, "a = { type = 'bool', since = 77 }"))});
    EXPECT_THAT(printed, exits(0, "version 77 (older)"));
    EXPECT_EQ(std::ranges::count(printed, '\n'), 3);
}

TEST_F(SchemaCommand, CheckPassesWhatOldClientsSurvive) {
    for (const std::string& after : {
             old_car,
             car("priority = 3",
                 "lit = { type = 'bool', pushBased = true, cooldown = 5 }\nfuel = { type = 'uint', "
                 "max = 9 }"),
             car(evolved + "rotation = 'yaw'", old_fields + "yaw = { type = 'angle', since = 2 }"),
         }) {
        EXPECT_THAT(check(old_car + "[class.dropped]", after), StartsWith("0 legal: ")) << after;
    }
}

TEST_F(SchemaCommand, CheckSaysWhatBreaksAndHowToMendIt) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {car("", old_fields + "horn = 'bool'"),
         "class \"car\", field \"horn\": it is new, but counts as part of version 1\n  To mend it, "
         "put it last with since = 2, and give the class layoutVersion = 2 and minLayoutVersion = "
         "1."},
        {car("layoutVersion = 2", old_fields), "set minLayoutVersion = 1"},
        {car("layoutVersion = 0", old_fields), "layoutVersion went down from 1 to 0"},
        {car("", "lit = 'bool'"), "field \"fuel\": it was removed or renamed"},
        {car("", "fuel = { type = 'uint', max = 9 }\nlit = 'bool'"),
         "was field 1 and is now field 2"},
        {car("", "lit = 'bool'\nfuel = { type = 'uint', max = 10, condition = 'never' }"),
         "condition was none and is now never; max was 9 and is now 10"},
        {car("", "lit = 'bool'\nfuel = { type = 'uint', max = 9, codecId = 0 }"),
         "codecId was 2 and is now 0"},
        {car(evolved, "lit = 'bool'\nfuel = { type = 'uint', max = 9, since = 2 }"),
         "version 1 already had it"},
        {old_car + "[class.bus]", "class \"bus\": it is new"},
    };
    for (const auto& [after, said] : cases)
        EXPECT_THAT(check(old_car, after), AllOf(exits(1, said), HasSubstr("not legal: ")));
}

TEST_F(SchemaCommand, CheckSeesWhatOnlyTheCodecDigestCovers) {
    const auto bag = [](const std::string& values) {
        return car("",
                   "bag = { type = 'collection', maxItems = 4, item = { type = 'record', members = "
                   "{ kind = { type = 'enum', values = [" +
                       values + "] } } } }");
    };
    EXPECT_THAT(check(bag("'a', 'b'"), bag("'b', 'a'")),
                exits(1, R"(item.members.kind.values was ["a", "b"] and is now ["b", "a"])"));
    EXPECT_THAT(check(car("", "yaw = 'angle'"), car("rotation = 'yaw'", "yaw = 'angle'")),
                exits(1, R"(the rotation was none and is now "yaw")"));
}

TEST_F(SchemaCommand, CheckKnowsWhichClassSettingsClientsDependOn) {
    const auto vehicle = [](const std::string& keys) {
        return car("base = 'vehicle'\n" + keys, "");
    };
    EXPECT_THAT(check(vehicle(""), vehicle("seats = 2")), StartsWith("0 legal: "));
    EXPECT_THAT(check(vehicle("ownership = 'manual'"), vehicle("ownerlessWrites = false")),
                StartsWith("0 legal: "));
    EXPECT_THAT(check(vehicle(""), vehicle("type = 'ped'")),
                exits(1, "type was vehicle and is now ped\n  To mend it, set type = \"vehicle\"."));
    EXPECT_THAT(check(vehicle(""), vehicle("ownership = 'manual'")),
                exits(1, "it no longer takes ownerless writes"));
    EXPECT_THAT(
        check(vehicle("ownership = 'manual'"), vehicle("")),
        exits(1, "it now takes ownerless writes\n  To mend it, set ownerlessWrites = false"));
}

TEST_F(SchemaCommand, CheckExplainsAChangedInputOrPrediction) {
    const std::string gas = "input.gas = { type = 'uint', max = 3 }\n";
    const std::string predicted = "pos = { type = 'position', predicted = true }\n";
    const std::string driven = car(gas, predicted), unpredicted = car(gas, "pos = 'position'");
    EXPECT_THAT(
        check(driven, car(gas + evolved + "hitbox = { shape = 'box', size = 2 }",
                          predicted + "on = { type = 'bool', predicted = true, since = 2 }")),
        StartsWith("0 legal: "));
    EXPECT_THAT(check(driven, car("input.gas = { type = 'uint', max = 4 }", predicted)),
                exits(1, "class \"car\": input.gas.max was 3 and is now 4\n  To mend it, declare"));
    EXPECT_THAT(check(driven, car(gas + "input.horn = 'bool'", predicted)),
                exits(1, R"(input was ["gas"] and is now ["gas", "horn"])"));
    EXPECT_THAT(check(old_car, car(gas, old_fields)),
                exits(1, R"(input was [] and is now ["gas"])"));
    EXPECT_THAT(
        check(driven, unpredicted),
        exits(1, "\"pos\": it is no longer predicted\n  To mend it, set predicted = true."));
    EXPECT_THAT(check(unpredicted, driven), exits(1, "\"pos\": it is now predicted"));
}

TEST_F(SchemaCommand, UnusableInputExitsWithTwo) {
    const std::string good = file("good.toml", old_car);
    EXPECT_THAT(check(old_car, car("", "lit = 'boool'")), exits(2, "new.toml:4: "));
    EXPECT_THAT(run({"hash", dir.path() / "absent.toml"}), exits(2, "absent.toml"));
    EXPECT_THAT(run({"gen", "--lang", "cobol", good}), exits(2, "cpp"));
    EXPECT_THAT(run({}), exits(2, "subcommand"));
    for (const char* name : {"", "a b", "a::", "int", "std", "x {} int y"})
        EXPECT_THAT(run({"gen", "--lang", "cpp", good, "--namespace", name}),
                    exits(2, "--namespace"))
            << name;
}

TEST_F(SchemaCommand, GenNamesBothSidesOfACollisionAndWritesNothing) {
    const std::string out = dir.path() / "out.hpp";
    const std::string path = file("s.toml", car("", "a-b = 'bool'\na_b = 'bool'"));
    EXPECT_THAT(run({"gen", "--lang", "cpp", path, "-o", out}),
                exits(1, R"(field "a-b" and class "car", field "a_b" would both be called a_b)"));
    EXPECT_FALSE(std::filesystem::exists(out));
    EXPECT_THAT(
        run({"gen", "--lang", "cpp", file("s.toml", car("input.a = 'bool'", "input = 'bool'"))}),
        exits(1, R"(field "input" and the input of class "car" would both be called input)"));
}

TEST_F(SchemaCommand, GenWritesToStandardOutputOrSaysWhyItCannotWriteTheFile) {
    const std::string path = file("s.toml", old_car);
    EXPECT_THAT(run({"gen", "--lang", "cpp", path}),
                AllOf(exits(0, "namespace game {"), Not(HasSubstr(path))));
    EXPECT_THAT(run({"gen", "--lang", "cpp", path, "-o", dir.path() / "no/out.hpp"}),
                exits(1, "cannot write"));
}

TEST_F(SchemaCommand, GenKeepsNamesAsTheyAreInTypeScript) {
    const std::string path = file("s.toml", car("", "a-b = 'bool'\na_b = 'bool'"));
    EXPECT_THAT(run({"gen", "--lang", "ts", path}),
                AllOf(exits(0, R"("a-b": boolean;)"), HasSubstr(" a_b: boolean;")));
    EXPECT_THAT(run({"gen", "--lang", "ts", path, "--namespace", "game"}), exits(2, "--namespace"));
}

TEST(GeneratedCode, EmbedsTheSchemaOfTheFile) {
    const Schema loaded =
        load_schema(AMBIT_SOURCE_DIR "/tests/commands/awkward_schema.toml").value();
    EXPECT_EQ(my::game::schema().descriptor(), loaded.descriptor());
    EXPECT_EQ(loaded.info(my::game::class_::class_id_).name, "class_id");
    EXPECT_EQ(loaded.info(my::game::class_::errno_).name, "errno");
    EXPECT_EQ(loaded.info(my::game::class_::error_no_).name, R"(*/ #error "no" \)");
    EXPECT_EQ(loaded.info(my::game::class_::xe4xbdx93xe5x8ax9b).name, "体力");
    EXPECT_EQ(loaded.info(my::game::schema_::class_id).name, "schema");
    EXPECT_EQ(loaded.info(my::game::bus::velocity).name, "velocity");
    EXPECT_EQ(my::game::schema().info(my::game::bus::class_id).seats, 12);
    EXPECT_TRUE(my::game::schema().info(my::game::virtualEntity::class_id).is_virtual());
}

TEST(GeneratedCode, HasAHandleForEachMemberOfTheInput) {
    namespace player = my::game::player;
    const Schema& schema = my::game::schema();
    const InputField<player::InputStance> stance = player::input::stance;
    const InputField<bool> toggle = player::input::switch_;
    const InputField<Vec3> lean = player::input::lean_to;
    EXPECT_EQ(stance.index, schema.input<player::InputStance>("player", "stance")->index);
    EXPECT_EQ(toggle.index, schema.input<bool>("player", "switch")->index);
    EXPECT_EQ(lean.index, schema.input<Vec3>("player", "lean to")->index);
    EXPECT_EQ(std::get<std::int64_t>(InputValue(stance, player::InputStance::down).value), 1);
}

TEST(GeneratedCode, HandlesWorkOnAServer) {
    namespace player = my::game::player;
    Server server = Server::create(my::game::schema()).value();
    const EntityId entity = server.spawn(player::class_id).value();
    server.set(entity, player::stance, player::Stance::n2_knees).check();
    server.set(entity, player::name, "Ada").check();
    server.add_item(entity, player::friends, entity).value();
    const player::BagItem shields{player::BagItemKind::shield, 3};
    const ItemId item = server.add_item(entity, player::bag, shields).value();

    EXPECT_EQ(std::get<std::int64_t>(server.get_value(entity, player::stance).value()), 3);
    EXPECT_EQ(server.get(entity, player::name).value(), "Ada");
    EXPECT_EQ(server.item(entity, player::bag, item).value(), shields);
}

}  // namespace
}  // namespace ambit::test
