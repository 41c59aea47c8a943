// Real bots on a lossy loopback, first alone and then beside rogues. See docs/security.md.
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <array>
#include <csignal>
#include <cstdio>
#include <fstream>
#include <functional>
#include <thread>

#include "soak/soak.hpp"

namespace ambit::soak {
namespace {

constexpr double gap_growth_max = 1.1, memory_growth_max = 1.05;

/// Runs `work` in a process that ends with this one.
pid_t start(const std::function<void()>& work) {
    const pid_t child = fork();
    if (child != 0) return child;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    work();
    _exit(0);
}

double megabytes_of(pid_t process) {
    double pages = 0;
    std::ifstream("/proc/" + std::to_string(process) + "/statm") >> pages >> pages;
    return pages * static_cast<double>(sysconf(_SC_PAGESIZE)) / 1e6;
}

struct Gauge {
    const char* name;
    std::function<double()> read_megabytes;
    std::vector<double> samples{};

    /// Prints the most in each ninth of the run. The first three are the warm-up.
    void judge(Board& board) const {
        std::printf("  %-22s", name);
        double warm = 0;
        for (std::ptrdiff_t part = 0; part < 9; ++part) {
            const auto at = [&](auto ninth) {
                return samples.begin() + std::ssize(samples) * ninth / 9;
            };
            const double most = *std::max_element(at(part), at(part + 1));
            if (part < 3) warm = std::max(warm, most);
            std::printf(" %.1f", most);
        }
        std::puts(" MB");
        if (std::ranges::max(samples) > warm * memory_growth_max)
            board.fault(std::string(name) + " grew");
    }
};

struct Run {
    std::size_t bots = 0;
    Time duration{};
    bool with_rogues = false, judges_memory = false;
};

const Board& play(const Run& run) {
    void* shared =
        mmap(nullptr, sizeof(Board), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    Board& board = *new (shared) Board;
    const Classes classes;
    auto host = ServerHost::listen(classes.schema, {.streaming_distance = 100},
                                   {.port = 0, .http_port = 0, .inspector = false})
                    .value();
    const ConnectConfig address{.port = host.port(), .pin = host.pin()};
    const pid_t server = start([&] { serve(host, classes, board); });
    const pid_t bots = start([&] { run_bots(address, classes, run.bots, run.duration, board); });
    if (run.with_rogues) start([&] { run_rogues(host, classes, board); });

    const auto number = [](const auto& count) { return static_cast<double>(count); };
    std::array gauges{Gauge{"the server's heap", [&] { return number(board.server_heap) / 1e6; }},
                      Gauge{"the server's pages", [&] { return megabytes_of(server); }},
                      Gauge{"the bots' heap", [&] { return number(board.bots_heap) / 1e6; }},
                      Gauge{"the bots' pages", [&] { return megabytes_of(bots); }}};
    for (int running = run.with_rogues ? 3 : 2; running > 0; std::this_thread::sleep_for(250ms)) {
        if (board.phase == Phase::storm) {
            for (Gauge& gauge : gauges) gauge.samples.push_back(gauge.read_megabytes());
        }
        int status = 0;
        if (waitpid(-1, &status, WNOHANG) <= 0) continue;
        --running;
        if (status != 0) abort_with({Errc::closed, "a process of the soak has crashed"});
    }

    std::printf("%zu bots for %.0f s, %s rogues\n", run.bots, number(run.duration / 1s),
                run.with_rogues ? "with" : "without");
    std::printf("  %.0f joins, %.0f resumes, %.0f events echoed, %.0f values checked\n",
                number(board.joins), number(board.resumes), number(board.events_echoed),
                number(board.values_checked));
    std::printf("  frames came on %.1f%% of ticks, and 99%% within %.1f ms of the last\n",
                100 * number(board.frames) / number(board.ticks),
                number(board.frame_gap / 1us) / 1000);
    if (run.with_rogues) std::printf("  %.0f rogues dropped\n", number(board.rogues_dropped));
    if (board.values_checked == 0 || (run.with_rogues && board.rogues_dropped == 0))
        board.fault("nothing was checked, or no rogue was dropped");
    if (run.judges_memory) {
        for (const Gauge& gauge : gauges) gauge.judge(board);
    }
    std::fflush(stdout);
    return board;
}

}  // namespace
}  // namespace ambit::soak

int main(int argc, char** argv) try {
    using namespace ambit::soak;
    std::size_t bots = 500;
    int seconds = 1800;
    bool brief = false;
    CLI::App app("Soaks a server with bots and rogues, at 20% loss each way.");
    app.add_option("--bots", bots)->check(CLI::Range(1, 4000))->capture_default_str();
    app.add_option("--seconds", seconds)->check(CLI::Range(6, 86'400))->capture_default_str();
    app.add_flag("--brief", brief, "Too short a run to judge memory and frame gaps");
    CLI11_PARSE(app, argc, argv);

    rlimit files{};
    getrlimit(RLIMIT_NOFILE, &files);
    files.rlim_cur = files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &files);

    const ambit::Time duration = std::chrono::seconds(seconds);
    if (brief) return play({bots, duration, true, false}).faults == 0 ? 0 : 1;
    const Board& alone = play({bots, duration / 10, false, false});
    const Board& beset = play({bots, duration, true, true});
    const bool gaps_held = beset.frame_gap <= alone.frame_gap * gap_growth_max;
    if (!gaps_held) std::puts("FAULT: the rogues lengthened the frame gap by more than 10%");
    return gaps_held && alone.faults + beset.faults == 0 ? 0 : 1;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
}
