// The command line itself, and the first program that a newcomer reads.
#include <gmock/gmock.h>

#include "commands/process.hpp"

namespace ambit::test {
namespace {

using testing::HasSubstr;

TEST(Usage, PrintsTheVersion) {
    Process ambit({AMBIT_PROGRAM, "--version"});
    EXPECT_EQ(ambit.wait(), 0);
    EXPECT_THAT(ambit.output(), testing::MatchesRegex("ambit [0-9]+\\.[0-9]+\\.[0-9]+\n"));
}

TEST(Usage, AMistakeIsNamedAndExitsWithTwo) {
    const std::vector<std::pair<std::vector<std::string>, std::string>> cases{
        {{AMBIT_PROGRAM}, "serve"},
        {{AMBIT_PROGRAM, "dance"}, "dance"},
        {{AMBIT_PROGRAM, "new"}, "DIR"},
        {{AMBIT_PROGRAM, "new", ""}, "DIR"},
        {{AMBIT_PROGRAM, "serve", "x", "--vehicles", "-1"}, "--vehicles"},
        {{AMBIT_PROGRAM, "bots", "x", "--count", "0"}, "--count"},
        {{AMBIT_PROGRAM, "bots", "x", "--seconds", "-1"}, "--seconds"},
        {{AMBIT_PROGRAM, "bots", "x", "--seconds", "nan"}, "--seconds"},
        {{AMBIT_PROGRAM, "bots", "x", "--streets", "20,72"}, "--streets"},
    };
    for (const auto& [command, named] : cases) {
        Process ambit(command);
        EXPECT_EQ(ambit.wait(), 2) << named;
        EXPECT_THAT(ambit.errors(), HasSubstr(named));
    }
}

TEST(Usage, AFolderWithNoSettingsIsNamed) {
    const TempDir dir;
    for (const char* command : {"serve", "bots"}) {
        Process ambit({AMBIT_PROGRAM, command, dir.path()});
        EXPECT_EQ(ambit.wait(), 1);
        EXPECT_THAT(ambit.errors(), HasSubstr(dir.path() / "server.toml"));
    }
}

TEST(Hello, TheClientWatchesTheBallRoll) {
    Process hello({AMBIT_HELLO_PROGRAM});
    EXPECT_EQ(hello.wait(), 0) << hello.errors();
    EXPECT_THAT(hello.output(), testing::MatchesRegex("(the ball is at x = [0-9.]+\n)+"));
}

TEST(Hello, IsTheReadmesFirstProgram) {
    const std::filesystem::path root = AMBIT_SOURCE_DIR;
    const std::string readme = read_text(root / "README.md");
    const std::string opening = "```cpp\n";
    ASSERT_THAT(readme, HasSubstr(opening));
    const std::size_t start = readme.find(opening) + opening.size();
    EXPECT_EQ(readme.substr(start, readme.find("```", start) - start),
              read_text(root / "examples" / "hello" / "hello.cpp"));
}

}  // namespace
}  // namespace ambit::test
