// `input`, `hitbox` and `predicted` in schema.toml.
#include <gmock/gmock.h>

#include <sstream>

#include "ambit/config.hpp"
#include "ambit/schema_builder.hpp"
#include "config/scratch_folder.hpp"

namespace ambit {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

struct PlayInSchemaFile : test::ScratchFolder {
    Result<Schema> load(const std::string& text) { return load_schema(write("schema.toml", text)); }

    /// `rest` starts on line 4.
    std::string fault(const std::string& rest, Errc code) {
        return outcome(load("[class.p]\nfields.pos = 'position'\ninput.fire = 'bool'\n" + rest),
                       code);
    }

    static auto on_line(int line, const std::string& cause) {
        return AllOf(StartsWith("schema.toml:" + std::to_string(line) + ": class \"p\""),
                     HasSubstr(cause));
    }
};

TEST_F(PlayInSchemaFile, MatchesTheBuilder) {
    const auto loaded = load(R"([class.player]
        hitbox = { shape = "capsule", radius = 0.5, height = 2, offset = [0, 0, 1] }
        fields.pos = { type = "position", predicted = true }
        fields.dash = { type = "bool", predicted = true, condition = "autonomousOnly" }
        input.type = { type = "uint", max = 3 }
        input.look = "angle"
        [class.ball]
        hitbox = { shape = "sphere", radius = 3 }
        fields.pos = "position"
        [class.crate]
        hitbox = { shape = "box", size = [1, 2, 3] }
        fields.pos = "position")");

    using enum Hitbox::Shape;
    SchemaBuilder builder;
    ClassBuilder player = builder.add_class("player");
    player.hitbox({.shape = capsule, .radius = 0.5F, .height = 2, .offset = {0, 0, 1}});
    player.position({.predicted = true});
    player.boolean("dash", {.condition = Condition::autonomous_only, .predicted = true});
    player.input(codec::unsigned_integer("type", 3));
    player.input(codec::angle("look"));
    builder.add_class("ball").hitbox({.shape = sphere, .radius = 3}).position();
    builder.add_class("crate").hitbox({.shape = box, .size = {1, 2, 3}}).position();
    EXPECT_EQ(loaded.value().descriptor(), builder.build().value().descriptor());
}

TEST_F(PlayInSchemaFile, TheManualsExampleLoads) {
    std::ostringstream page;
    page << std::ifstream(AMBIT_SOURCE_DIR "/docs/prediction.md").rdbuf();
    const std::string example = page.str().substr(page.str().find("```toml") + 7);
    EXPECT_TRUE(load(example.substr(0, example.find("```"))).value().classes()[0].has_input());
}

TEST_F(PlayInSchemaFile, AMistakeInTheInputNamesItsLine) {
    EXPECT_THAT(fault("input.a = 'boool'", Errc::bad_config), on_line(4, R"(nearest is "bool")"));
    EXPECT_THAT(fault("input.a = 'position'", Errc::bad_config), on_line(4, "only a field can"));
    EXPECT_THAT(fault("input.a = { type = 'bool', predicted = true }", Errc::bad_config),
                on_line(4, "predicted applies to a whole field"));
    EXPECT_THAT(fault("input.a = 'reference'", Errc::bad_schema),
                on_line(4, R"(input "a": an input cannot hold a reference)"));
    EXPECT_THAT(fault("input.a.type = 'angle'\ninput.a.bits = 40", Errc::bad_schema),
                on_line(5, "an angle has 2 to 24 bits"));
    EXPECT_THAT(outcome(load("[class.p]\ninput = {}")), on_line(2, "the input has no members"));
    EXPECT_THAT(outcome(load("[class.p]\ninput = 'bool'")), on_line(2, "must be a table"));

    std::string wide;
    for (char name = 'a'; name <= 'k'; ++name)
        wide += std::string("input.") + name + " = { type = 'angle', bits = 24 }\n";
    EXPECT_THAT(fault(wide, Errc::bad_schema), on_line(3, "takes 265 bits; the limit is 256"));
}

TEST_F(PlayInSchemaFile, AMistakeInTheHitboxNamesItsLine) {
    const auto hitbox = [&](const std::string& keys, Errc code) {
        return fault("hitbox = { " + keys + " }", code);
    };
    EXPECT_THAT(hitbox("radius = 1", Errc::bad_config), on_line(4, "needs a shape"));
    EXPECT_THAT(hitbox("shape = 'spere'", Errc::bad_config), on_line(4, R"(nearest is "sphere")"));
    EXPECT_THAT(hitbox("shape = 'capsule', radius = 1", Errc::bad_config),
                on_line(4, "needs a height"));
    EXPECT_THAT(hitbox("shape = 'box', size = 1, radius = 1", Errc::bad_config),
                on_line(4, R"(unknown key "radius")"));
    EXPECT_THAT(hitbox("shape = 'sphere', radius = 0", Errc::bad_schema), on_line(4, "above 0"));
    EXPECT_THAT(hitbox("shape = 'box', size = [1, -1, 1]", Errc::bad_schema),
                on_line(4, "each side"));
    EXPECT_THAT(hitbox("shape = 'capsule', radius = 1, height = 1", Errc::bad_schema),
                on_line(4, "at least twice its radius"));
    EXPECT_THAT(outcome(load("[class.p]\nhitbox = { shape = 'box', size = 1 }"), Errc::bad_schema),
                on_line(2, "a hitbox needs a position"));
}

TEST_F(PlayInSchemaFile, AFieldThatCannotBePredictedNamesItsLine) {
    const auto predicted = [&](const std::string& rest) {
        return fault("[class.p.fields.f]\npredicted = true\n" + rest, Errc::bad_schema);
    };
    EXPECT_THAT(predicted("type = 'reference'"), on_line(5, "a reference cannot be predicted"));
    EXPECT_THAT(predicted("type = 'bool'\nauthority = 'clientOwned'"), on_line(5, "client-owned"));
    EXPECT_THAT(predicted("type = 'bool'\ncondition = 'skipOwner'"),
                on_line(7, "the owner must get every change"));
    EXPECT_THAT(fault("fields.f = { type = 'bool', predicted = 1 }", Errc::bad_config),
                on_line(4, "predicted must be true or false"));
    EXPECT_THAT(outcome(load("[class.p]\nfields.f = { type = 'bool', predicted = true }"),
                        Errc::bad_schema),
                on_line(2, "only a class with an input"));
}

}  // namespace
}  // namespace ambit
