// ambit-bench as a user runs it. Bytes are the same on every machine; times are never asserted.
#include <gmock/gmock.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmath>
#include <cstdio>
#include <fstream>
#include <nlohmann/json.hpp>
#include <sstream>

#include "support/shared_files.hpp"

namespace ambit::test {
namespace {

using testing::HasSubstr;

struct Outcome {
    int exit_code = -1;
    std::string output;
};

Outcome run_bench(const std::string& arguments, const std::string& program = AMBIT_BENCH_PATH) {
    const std::string command = "'" + program + "' " + arguments + " 2>&1";
    FILE* pipe = popen(command.c_str(), "r");
    Outcome outcome;
    if (pipe == nullptr) return outcome;
    for (int letter = 0; (letter = std::fgetc(pipe)) != EOF;) {
        outcome.output += static_cast<char>(letter);
    }
    const int status = pclose(pipe);
    if (WIFEXITED(status)) outcome.exit_code = WEXITSTATUS(status);
    return outcome;
}

nlohmann::json measure(const std::string& arguments) {
    const Outcome outcome = run_bench(arguments + " --json");
    EXPECT_EQ(outcome.exit_code, 0) << outcome.output;
    auto figures = nlohmann::json::parse(outcome.output);
    EXPECT_EQ(figures.at("mismatches"), 0);
    EXPECT_GT(figures.at("entities_checked"), 0);
    return figures;
}

class TraceFile {
public:
    explicit TraceFile(const std::string& rows) {
        std::ofstream(path_) << "tick,id,x,y,yaw\n" << rows;
    }
    ~TraceFile() { std::filesystem::remove(path_); }
    std::string argument() const { return "'" + path_.string() + "'"; }

private:
    std::filesystem::path path_ = std::filesystem::temp_directory_path() /
                                  ("ambit-bench-" + std::to_string(getpid()) + ".csv");
};

TEST(BenchCommand, ReportsEveryFigureForArena) {
    const auto figures = measure("arena");
    for (const char* key :
         {"tick_ms_median", "tick_ms_p99", "bytes_per_client_tick", "bytes_per_update",
          "server_memory_mb", "allocations_per_tick", "client_us_per_frame"}) {
        EXPECT_TRUE(figures.at(key).is_number()) << key;
    }
    EXPECT_EQ(figures.at("staleness_ticks_max"), 0);
    EXPECT_EQ(figures.at("visible_per_client"), 1064);
    EXPECT_LE(figures.at("bytes_per_client_tick"), 750);
}

TEST(BenchCommand, CrowdKeepsToItsBytes) {
    EXPECT_LE(measure("crowd").at("bytes_per_client_tick"), 820);
}

TEST(BenchCommand, ClientsThatOnlyAcknowledgeAreSentWhatRealOnesAre) {
    for (const std::string network : {"clean", "mixed"}) {
        const std::string run = "city --shrink 16 --network " + network;
        const double real = measure(run).at("bytes_per_client_tick");
        EXPECT_NEAR(measure(run + " --quick").at("bytes_per_client_tick"), real, real / 50);
    }
}

TEST(BenchCommand, HalfTheBytesDeliverTheNearestUpdatesFirst) {
    const auto figures = measure("crowd --shrink 2 --budget 0.5 --quick");
    EXPECT_LE(figures.at("bytes_per_client_tick"), figures.at("budget_bytes_per_tick"));
    EXPECT_LT(figures.at("delivered"), 0.6);
    EXPECT_GT(figures.at("delivered_nearest"), figures.at("delivered_middle"));
    EXPECT_GT(figures.at("delivered_middle"), figures.at("delivered_farthest"));
    EXPECT_GT(figures.at("staleness_ticks_max"), 0);
}

TEST(BenchCommand, InAHotspotBothTheCapAndTheBudgetBind) {
    const auto figures = measure("hotspot --shrink 6 --quick");
    EXPECT_EQ(figures.at("visible_per_client"), 256);
    EXPECT_GT(figures.at("delivered"), 0);
    EXPECT_LT(figures.at("delivered"), 1);
}

TEST(BenchCommand, CityKeepsToItsBytesAndMemory) {
    const auto figures = measure("city");
    EXPECT_LE(figures.at("bytes_per_client_tick"), 120);
    EXPECT_LT(figures.at("server_memory_mb"), 100);
}

// A 25th of it has 40 players, 200 vehicles and 2,000 virtual entities.
TEST(BenchCommand, TrafficIsUploadedHandedOverAndCheckedOnBothNetworks) {
    for (const std::string network : {"clean", "mixed"}) {
        const auto figures = measure("traffic --shrink 25 --network " + network);
        EXPECT_GT(figures.at("uploads_per_tick"), 120) << network;
        EXPECT_GT(figures.at("handovers_per_tick"), 0.05) << network;
        EXPECT_GT(figures.at("uploads_stale_per_tick"), 0) << network;
        EXPECT_NEAR(figures.at("meta_changes_per_tick"), 13.3, 0.2) << network;
        EXPECT_GT(figures.at("vehicles_checked"), 0) << network;
        EXPECT_GT(figures.at("virtuals_checked"), 0) << network;
    }
}

TEST(BenchCommand, DistantVirtualEntitiesAreWeighedAndTimedBesideCity) {
    const auto figures = measure("million --shrink 32");
    EXPECT_EQ(figures.at("virtual_entities"), 31'250);
    EXPECT_GT(figures.at("bytes_per_virtual_entity"), 20);
    EXPECT_TRUE(figures.at("city_ratio").is_number());
}

TEST(BenchCommand, TheCampusTraceKeepsToItsBytes) {
    const auto path = shared_file("traces/campus.csv");
    if (!path) return;
    EXPECT_LE(measure("'" + path->string() + "'").at("bytes_per_update"), 2.0);
}

TEST(BenchCommand, BodiesAllMoveAndKeepToTheirBytes) {
    const auto figures = measure("bodies");
    EXPECT_GT(figures.at("updates_per_client_tick"), 245);
    EXPECT_LE(figures.at("bytes_per_update"), 5.6);
    EXPECT_GT(measure("bodies --network mixed --seed 2").at("staleness_ticks_max"), 0);
}

TEST(BenchCommand, OtherMotionsKeepToTheirBytes) {
    const Outcome outcome = run_bench("motions --json");
    ASSERT_EQ(outcome.exit_code, 0) << outcome.output;
    const auto figures = nlohmann::json::parse(outcome.output);
    EXPECT_EQ(figures.size(), 15U);
    for (const auto& [motion, bytes] : figures.items()) {
        EXPECT_LE(bytes, motion == "jittering" ? 2.4 : 1.6) << motion;
    }
}

TEST(BenchCommand, ALossyNetworkOnTwoThreadsIsStaleButNeverWrong) {
    EXPECT_GT(measure("arena --network mixed --seed 7 --threads 2").at("staleness_ticks_max"), 0);
}

TEST(BenchCommand, ReplaysAShortWideTraceWhoseWalkersComeAndGo) {
    std::string rows;
    for (int walker = 0; walker < 10; ++walker) {
        for (int tick = walker * 5; tick < walker * 5 + 40; ++tick) {
            rows += std::to_string(tick) + "," + std::to_string(walker * 3) + "," +
                    std::to_string(walker * -150 + std::sin(tick * 0.1)) + "," +
                    std::to_string(tick * 0.05) + "," + std::to_string(tick * -0.2) + "\n";
        }
    }
    const auto figures = measure(TraceFile(rows).argument());
    EXPECT_GT(figures.at("visible_per_client"), 20);
    EXPECT_TRUE(figures.at("yardstick_ms").is_null());
}

TEST(BenchCommand, PrintsATableUnlessAskedForJson) {
    const Outcome outcome = run_bench(TraceFile("0,1,0,0,0\n1,1,1,0,0\n").argument());
    EXPECT_EQ(outcome.exit_code, 0);
    EXPECT_THAT(outcome.output, testing::ContainsRegex("\nmismatches +0\n"));
}

TEST(BenchCommand, RefusesBadArguments) {
    for (const char* arguments :
         {"", "village", "absent.csv", "arena --network stormy", "arena --threads 0",
          "arena --seed -1", "arena --fast", "arena --shrink 0", "arena --shrink 5",
          "bodies --shrink 2", "motions --budget 0.5", "arena --budget 0", "traffic --quick"}) {
        const Outcome outcome = run_bench(arguments);
        EXPECT_EQ(outcome.exit_code, 2) << arguments;
        EXPECT_FALSE(outcome.output.empty()) << arguments;
    }
}

TEST(BenchCommand, RefusesATraceThatItCannotStage) {
    const auto refusal = [](const std::string& rows) {
        const Outcome outcome = run_bench(TraceFile(rows).argument());
        EXPECT_EQ(outcome.exit_code, 2);
        return outcome.output;
    };
    EXPECT_THAT(refusal("0,1,200000,0,0\n"), HasSubstr("beyond 100 km"));
    EXPECT_THAT(refusal("0,1,-30000,0,0\n0,2,30000,0,0\n"), HasSubstr("see all of it"));
    EXPECT_THAT(refusal("0,1,0,0,0\n900000,1,0,0,0\n"), HasSubstr("100,000 ticks"));
}

TEST(WidthCommand, TheWorkOfEveryCaseArrives) {
    const Outcome outcome = run_bench("--small --json", AMBIT_WIDTH_PATH);
    ASSERT_EQ(outcome.exit_code, 0) << outcome.output;
    std::istringstream lines(outcome.output);
    std::vector<std::string> cases;
    for (std::string line; std::getline(lines, line);) {
        const auto figures = nlohmann::json::parse(line);
        EXPECT_GT(figures.at("server_ns"), 0) << line;
        cases.push_back(figures.at("case"));
    }
    EXPECT_THAT(cases, testing::IsSupersetOf(
                           {"spawn", "items-add", "call-up", "resume", "ray", "gateway-upload"}));
}

TEST(WidthCommand, RunsOnlyTheCasesThatMatch) {
    const Outcome outcome = run_bench("call- --small", AMBIT_WIDTH_PATH);
    EXPECT_THAT(outcome.output, HasSubstr("call-down"));
    EXPECT_THAT(outcome.output, testing::Not(HasSubstr("spawn")));
    EXPECT_EQ(run_bench("no-such-case", AMBIT_WIDTH_PATH).exit_code, 2);
}

}  // namespace
}  // namespace ambit::test
