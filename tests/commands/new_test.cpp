// `ambit new`. The tests in sdk/node play the game that it writes.
#include <gmock/gmock.h>

#include "ambit/config.hpp"
#include "commands/process.hpp"

namespace ambit::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

TEST(New, WritesTheWholeTemplateAndSaysHowToRunIt) {
    const TempDir parent;
    const fs::path dir = parent.path() / "games" / "Ann's game";
    Process ambit({AMBIT_PROGRAM, "new", dir});
    ASSERT_EQ(ambit.wait(), 0) << ambit.errors();
    EXPECT_THAT(ambit.output(), HasSubstr(R"(/games/Ann'\''s game' --watch)"));
    EXPECT_THAT(load_server_settings(dir).value().resources, testing::ElementsAre("game"));
    Process gen({AMBIT_PROGRAM, "schema", "gen", "--lang", "ts", dir / "schema.toml"});
    EXPECT_EQ(gen.wait(), 0);
    EXPECT_EQ(read_text(dir / "schema.ts"), gen.output()) << "the template's types are out of date";

    const fs::path source = AMBIT_SOURCE_DIR "/src/cli/template";
    for (const fs::path& file : fs::recursive_directory_iterator(source)) {
        if (fs::is_directory(file) || file.filename() == "jsconfig.json") continue;
        EXPECT_EQ(read_text(dir / file.lexically_relative(source)), read_text(file)) << file;
    }
}

TEST(New, TakesAnEmptyFolderAndNothingElseThatExists) {
    const TempDir dir;
    ASSERT_EQ(Process({AMBIT_PROGRAM, "new", dir.path()}).wait(), 0);
    const fs::path file = dir.path() / "server.toml";
    write_text(file, "mine");
    for (const fs::path& taken : {dir.path(), file}) {
        Process ambit({AMBIT_PROGRAM, "new", taken});
        EXPECT_EQ(ambit.wait(), 1);
        EXPECT_THAT(ambit.errors(), HasSubstr("not an empty folder"));
        EXPECT_EQ(read_text(file), "mine");
    }
}

TEST(New, LeavesNothingWhenAWriteFails) {
    const TempDir dir;
    for (const fs::path& target : {dir.path(), dir.path() / "games" / "gems"}) {
        // The first files fit in 1,024 bytes, and a later one does not.
        Process ambit({"/bin/sh", "-c", R"(trap '' XFSZ; ulimit -f 2; exec "$0" new "$1")",
                       AMBIT_PROGRAM, target});
        EXPECT_EQ(ambit.wait(), 1);
        EXPECT_THAT(ambit.errors(), HasSubstr("cannot write"));
        EXPECT_TRUE(fs::is_empty(dir.path()));
    }
}

}  // namespace
}  // namespace ambit::test
