// ambit-bench-quic: the city over real sockets. docs/performance.md explains the figures.
#include <fmt/format.h>
#include <sys/resource.h>

#include <CLI/CLI.hpp>
#include <cmath>
#include <map>
#include <string>
#include <string_view>

#include "ambit/threads.hpp"
#include "city_run.hpp"
#include "echo_run.hpp"
#include "workload.hpp"

namespace ambit::bench {
namespace {

constexpr double frames_per_second_min = 29;
constexpr double packets_per_tick_max = 1.1;
/// Bots that lack CPU acknowledge several frames at once, which spares the server.
constexpr double uploads_per_tick_min = 0.9;
constexpr double echo_ratio_max = 1.25;
/// How far the echo's packets and bytes may be from Ambit's, for the two to be compared.
constexpr double echo_tolerance = 0.05;

const std::map<std::string, Transport> transports{{"quic", Transport::quic},
                                                  {"websocket", Transport::web_socket},
                                                  {"webtransport", Transport::web_transport}};

class Verdict {
public:
    void require(bool holds, std::string_view otherwise) {
        if (holds) return;
        fmt::print("FAILED: {}\n", otherwise);
        failed_ = true;
    }
    void require_right(const CityRun& run) {
        require(run.load.joined == run.load.bots, "not every bot joined");
        require(run.dropped == 0, "bots were dropped");
        require(run.decode_errors == 0, "frames did not decode");
        require(run.findings.entities_checked > 0 && run.findings.mismatches == 0,
                "a replica is wrong: " + run.findings.first_mismatch);
    }
    int exit_code() const { return failed_ ? 1 : 0; }

private:
    bool failed_ = false;
};

void print_heading() {
    fmt::print("{:30}{:-^58}  {:-^24}\n", "", " for each client and tick ", " a mass join ");
    fmt::print("{:<14}{:>6}{:>10}{:>12}{:>11}{:>14}{:>10}{:>11}{:>9}{:>17}\n", "", "bots",
               "frames/s", "replication", "all else", "packets down", "up", "bots' own", "takes",
               "all else, each");
}

/// Only UDP packets are counted, and a 0 stands for what is not known.
void print_row(std::string_view name, const Load& load, double frames_per_second) {
    const auto figure = [](double value, int digits) {
        return value > 0 ? fmt::format("{:.{}f}", value, digits) : "-";
    };
    fmt::print(
        "{:<14}{:>6}{:>10}{:>9} us{:>8.2f} us{:>14}{:>10}{:>8.1f} us{:>7.2f} s{:>14.0f} us\n", name,
        load.bots, figure(frames_per_second, 2), figure(load.replication_us(), 2),
        load.transport_us(), figure(load.packets_down(), 3), figure(load.packets_up(), 3),
        load.per_client_tick(load.bots_cpu_ms * 1e3), load.join_seconds,
        load.joining.transport_ms * 1e3 / load.bots);
    std::fflush(stdout);
}

bool exchanged_the_same(const Usage& echo, const Usage& city) {
    const auto is_close = [&](std::uint64_t Usage::* count) {
        return std::abs(static_cast<double>(echo.*count) / static_cast<double>(city.*count) - 1) <=
               echo_tolerance;
    };
    return is_close(&Usage::packets_down) && is_close(&Usage::packets_up) &&
           is_close(&Usage::bytes_down) && is_close(&Usage::bytes_up);
}

void compare_with_echo(const CityRun& run, Verdict& verdict) {
    const Load echo = run_echo(run.tape, run.load.bots);
    const double ratio = run.load.lately.transport_ms / echo.playing.transport_ms;
    print_row("bare ngtcp2", echo, 0);
    fmt::print("\nIn the last {} ticks, all but replication took {:.2f} times the echo's CPU.\n",
               echo.ticks, ratio);
    verdict.require(echo.joined == echo.bots && exchanged_the_same(echo.playing, run.load.lately),
                    "the echo did not exchange the same packets and bytes");
    verdict.require(ratio <= echo_ratio_max, fmt::format("that is over {}", echo_ratio_max));
}

int hold_the_city(const CityOptions& options) {
    Verdict verdict;
    const CityRun run = run_city(options);
    const Load& load = run.load;
    fmt::print(
        "{} of {} bots joined, and played for {} ticks. {} were dropped, with {} decode errors.\n",
        load.joined, load.bots, load.ticks, run.dropped, run.decode_errors);
    fmt::print(
        "{} updates had to wait. {} of the {} entities that the bots held at the end were wrong.\n",
        run.records_deferred, run.findings.mismatches, run.findings.entities_checked);
    fmt::print(
        "The median tick, with its sending, took {:.2f} ms of wall time on {} thread(s).\n\n",
        run.tick_ms, options.threads);
    print_heading();
    print_row("Ambit", load, run.frames_per_second_min);
    if (options.threads > 1)
        fmt::print("\nThe server's CPU times are of its loop's thread alone.\n");
    if (options.threads == 1 && options.transport == Transport::quic)
        compare_with_echo(run, verdict);
    verdict.require_right(run);
    verdict.require(run.records_deferred == 0, "updates were held back");
    verdict.require(run.frames_per_second_min >= frames_per_second_min,
                    fmt::format("a bot got under {} frames a second", frames_per_second_min));
    verdict.require(options.transport != Transport::quic ||
                        std::max(load.packets_down(), load.packets_up()) <= packets_per_tick_max,
                    fmt::format("over {} packets went one way", packets_per_tick_max));
    verdict.require(
        options.transport != Transport::quic || load.packets_up() >= uploads_per_tick_min,
        "the bots fell behind, so the server had less than its full load");
    return verdict.exit_code();
}

int compare_transports(CityOptions options) {
    Verdict verdict;
    const std::uint32_t most_bots = options.bots;
    print_heading();
    for (const auto& [name, transport] : transports) {
        for (const std::uint32_t divisor : {100U, 10U, 1U}) {
            options.transport = transport;
            options.bots = std::max(most_bots / divisor, 1U);
            const CityRun run = run_city(options);
            print_row(name, run.load, run.frames_per_second_min);
            verdict.require_right(run);
        }
    }
    return verdict.exit_code();
}

void allow_a_socket_for_each_bot() {
    rlimit limit{};
    getrlimit(RLIMIT_NOFILE, &limit);
    limit.rlim_cur = limit.rlim_max;
    setrlimit(RLIMIT_NOFILE, &limit);
}

}  // namespace
}  // namespace ambit::bench

int main(int argc, char** argv) {
    using namespace ambit::bench;
    CLI::App app("Serves the city to bots on loopback, and compares that with a bare QUIC echo.");
    CityOptions options;
    std::uint32_t seconds = 10;
    bool all_transports = false;
    app.add_option("seconds", seconds, "How long to measure")->check(CLI::Range(1, 86'400));
    app.add_option("--bots", options.bots, "How many")->check(CLI::Range(1, 4096));
    app.add_option("--threads", options.threads, "The server's")
        ->check(CLI::Range(1U, ambit::threads_max));
    app.add_option("--transport", options.transport, "What the bots connect by")
        ->transform(CLI::CheckedTransformer(transports));
    app.add_flag("--transports", all_transports,
                 "Time each, with a hundredth, a tenth and all of the bots");
    CLI11_PARSE(app, argc, argv);
    options.ticks = seconds * tick_rate;
    allow_a_socket_for_each_bot();
    return all_transports ? compare_transports(options) : hold_the_city(options);
}
