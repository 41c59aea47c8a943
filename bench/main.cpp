// ambit-bench: the server's time, bytes and memory on a named scenario or a recorded trace.
#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <exception>
#include <optional>

#include "bodies.hpp"
#include "checked_pass.hpp"
#include "motions.hpp"
#include "replay_file.hpp"
#include "report.hpp"
#include "scenario.hpp"
#include "timed_pass.hpp"
#include "trace_workload.hpp"
#include "yardstick.hpp"

namespace ambit::bench {
namespace {

constexpr int exit_mismatch = 1;
constexpr int exit_bad_input = 2;

/// The checked pass spreads this many observers over the players.
constexpr std::uint32_t players_min = 16;

std::string workload_names() {
    std::string names;
    for (const Scenario& scenario : scenarios) names += fmt::format("{}, ", scenario.name);
    return names + "bodies, motions, one of those motions, or a .csv file";
}

std::optional<Scenario> chosen_scenario(const Options& options) {
    const Scenario* scenario = find_scenario(options.workload);
    if (scenario == nullptr) return std::nullopt;
    Scenario chosen = shrunk(*scenario, options.shrink);
    if (options.budget != 0) chosen.limits.bytes_per_second = options.bytes_per_second;
    return chosen;
}

Result<WorkloadFactory> find_workload(const Options& options) {
    if (const auto scenario = chosen_scenario(options)) {
        if (scenario->players < players_min) {
            return Error{Errc::bad_config,
                         fmt::format("--shrink {} leaves {} fewer than {} players", options.shrink,
                                     scenario->name, players_min)};
        }
        return WorkloadFactory([=] { return generate(*scenario, options.seed); });
    }
    const Motion* motion = find_motion(options.workload);
    const bool bodies = options.workload == "bodies";
    if (motion == nullptr && !bodies && !options.workload.ends_with(".csv")) {
        return Error{Errc::bad_config,
                     fmt::format("'{}' is not {}", options.workload, workload_names())};
    }
    if (options.shrink != 1)
        return Error{Errc::bad_config, fmt::format("--shrink is not for {}", options.workload)};
    if (bodies) return WorkloadFactory([=] { return generate_bodies(options.seed); });
    if (motion != nullptr) return WorkloadFactory([=] { return generate(*motion, options.seed); });
    return load_trace_workload(options.workload);
}

Result<CheckedPass> check(const WorkloadFactory& make_workload, const Options& options) {
    const Network network = options.network == "mixed" ? Network::mixed : Network::clean;
    return run_checked_pass(*make_workload(), network, options.seed,
                            options.quick ? Decoding::checked : Decoding::all);
}

/// Runs the scenario with no budget, and gives the share of its bytes that `--budget` asks for.
Result<std::uint32_t> measure_budget(Options options) {
    constexpr std::uint32_t bytes_per_tick_min = 16;
    options.quick = true;
    const auto free = check(find_workload(options).value(), options);
    if (!free) return free.error();
    const double wanted =
        static_cast<double>(free->bytes) / static_cast<double>(free->client_ticks);
    return std::max(static_cast<std::uint32_t>(options.budget * wanted), bytes_per_tick_min) *
           tick_rate;
}

void time_once(const WorkloadFactory& make_workload, const Options& options, Passes& passes) {
    passes.timed.add(run_timed_pass(*make_workload(), passes.checked.recording, options.threads));
}

/// Only for a named scenario, and only on x86-64.
void time_yardstick([[maybe_unused]] Report& report) {
#ifdef AMBIT_HAS_YARDSTICK
    const auto scenario = chosen_scenario(report.options);
    if (!scenario) return;
    report.yardstick_ms.push_back(yardstick_tick_ms(
        scenario->ruler.empty() ? *scenario
                                : shrunk(*find_scenario(scenario->ruler), report.options.shrink)));
#endif
}

Result<Report> run_passes(const WorkloadFactory& make_workload, const Options& options) {
    auto checked = check(make_workload, options);
    if (!checked) return checked.error();
    Report report{options, make_workload()->shape(), {std::move(*checked)}};
    WorkloadFactory make_city;
    if (report.shape.variant == Variant::distant) {
        Options city = options;
        city.workload = "city";
        make_city = find_workload(city).value();
        auto plain = check(make_city, city);
        if (!plain) return plain.error();
        report.plain = Passes{std::move(*plain)};
    }
    // All that is compared takes turns, so that the machine's drift falls on each.
    for (std::uint32_t round = 0; round < options.rounds; ++round) {
        if (report.plain) time_once(make_city, options, *report.plain);
        time_once(make_workload, options, report.passes);
        if (options.threads > 1)
            report.on_one_thread.add(
                run_timed_pass(*make_workload(), report.passes.checked.recording, 1));
        time_yardstick(report);
    }
    return report;
}

int fail(std::string_view message, int exit_code) {
    fmt::print(stderr, "ambit-bench: {}\n", message);
    return exit_code;
}

int verdict(const Passes& passes) {
    if (passes.checked.findings.mismatches > 0) {
        return fail(passes.checked.findings.first_mismatch, exit_mismatch);
    }
    if (passes.timed.differing_ticks > 0) {
        return fail("the timed pass did not send the bytes that were checked", exit_mismatch);
    }
    return 0;
}

int measure(Options options) {
    auto make_workload = find_workload(options);
    if (!make_workload) return fail(make_workload.error().message, exit_bad_input);
    const auto scenario = chosen_scenario(options);
    if (!options.replay_file.empty() && (!scenario || scenario->variant != Variant::plain))
        return fail("--replay-file is for arena, crowd, city and continent", exit_bad_input);
    if ((options.quick || options.budget != 0) && scenario && scenario->variant == Variant::traffic)
        return fail("--quick and --budget are not for traffic, whose clients drive",
                    exit_bad_input);
    if (options.budget != 0) {
        if (!scenario) return fail("--budget is not for " + options.workload, exit_bad_input);
        const auto budget = measure_budget(options);
        if (!budget) return fail("a client failed: " + budget.error().message, exit_mismatch);
        options.bytes_per_second = *budget;
        make_workload = find_workload(options);
    }
    const auto report = run_passes(*make_workload, options);
    if (!report) return fail("a client failed: " + report.error().message, exit_mismatch);
    if (!options.replay_file.empty()) {
        const Status written = write_replay_file(options.replay_file, *(*make_workload)(),
                                                 report->passes.checked.recording);
        if (!written) return fail(written.error().message, exit_bad_input);
    }
    fmt::print("{}", format(*report));
    const int exit_code = verdict(report->passes);
    return exit_code == 0 && report->plain ? verdict(*report->plain) : exit_code;
}

/// Prints the bytes per update of each motion.
int survey_motions(Options options) {
    if (options.shrink != 1 || options.budget != 0 || !options.replay_file.empty())
        return fail("--shrink, --budget and --replay-file are not for motions", exit_bad_input);
    std::vector<std::pair<std::string_view, double>> rows;
    for (const Motion& motion : motions) {
        options.workload = motion.name;
        auto checked = check(find_workload(options).value(), options);
        if (!checked) return fail("a client failed: " + checked.error().message, exit_mismatch);
        rows.emplace_back(motion.name, static_cast<double>(checked->bytes) /
                                           static_cast<double>(checked->updates));
        if (const int exit_code = verdict({std::move(*checked)}); exit_code != 0) return exit_code;
    }
    fmt::print("{}", format(rows, options));
    return 0;
}

int run(int argc, char** argv) {
    Options options;
    CLI::App app("Measures the server's tick, and checks what its clients decode.", "ambit-bench");
    app.add_option("workload", options.workload, workload_names())->required();
    app.add_option("--seed", options.seed, "Picks the motion and the losses")
        ->check(CLI::NonNegativeNumber.description(""))
        ->capture_default_str();
    app.add_option("--network", options.network,
                   "clean: acks 3 ticks late; mixed: 5% loss, acks 1 to 8 ticks late")
        ->check(CLI::IsMember({"clean", "mixed"}))
        ->capture_default_str();
    app.add_option("--threads", options.threads, "With more than one, times are wall times")
        ->check(CLI::Range(1, 256))
        ->capture_default_str();
    app.add_option("--shrink", options.shrink, "Divides a scenario's area and all that is in it")
        ->check(CLI::Range(1, 1000))
        ->capture_default_str();
    app.add_option("--rounds", options.rounds, "Times the server and the yardstick this often")
        ->check(CLI::Range(1, 100))
        ->capture_default_str();
    app.add_option("--replay-file", options.replay_file, "Also write the run there, for bench/js");
    app.add_option("--budget", options.budget, "Gives each client this share of the bytes it wants")
        ->check(CLI::Range(0.01, 1.0));
    app.add_flag("--quick", options.quick, "Only the checked clients decode; the rest acknowledge");
    app.add_flag("--json", options.json, "Print one JSON object");
    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? 0 : exit_bad_input;
    }
    return options.workload == "motions" ? survey_motions(options) : measure(options);
}

}  // namespace
}  // namespace ambit::bench

int main(int argc, char** argv) {
    try {
        return ambit::bench::run(argc, argv);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "ambit-bench: %s\n", error.what());
        return ambit::bench::exit_bad_input;
    }
}
