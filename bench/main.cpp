// ambit-bench: the server's time, bytes and memory on a named scenario or a recorded trace.
#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <exception>

#include "checked_pass.hpp"
#include "report.hpp"
#include "scenario.hpp"
#include "timed_pass.hpp"
#include "trace_workload.hpp"
#include "yardstick.hpp"

namespace ambit::bench {
namespace {

constexpr int exit_mismatch = 1;
constexpr int exit_bad_input = 2;

Result<WorkloadFactory> find_workload(const Options& options) {
    if (const Scenario* scenario = find_scenario(options.workload)) {
        return WorkloadFactory([=] { return generate(*scenario, options.seed); });
    }
    if (options.workload.ends_with(".csv")) return load_trace_workload(options.workload);
    return Error{
        Errc::bad_config,
        fmt::format("'{}' is not arena, crowd, city, continent, inventory, shadow or a .csv file",
                    options.workload)};
}

int fail(std::string_view message, int exit_code) {
    fmt::print(stderr, "ambit-bench: {}\n", message);
    return exit_code;
}

int measure(const Options& options) {
    const auto make_workload = find_workload(options);
    if (!make_workload) return fail(make_workload.error().message, exit_bad_input);

    const Network network = options.network == "mixed" ? Network::mixed : Network::clean;
    auto checked = run_checked_pass(*(*make_workload)(), network, options.seed);
    if (!checked) return fail("a connection ended: " + checked.error().message, exit_mismatch);

    Report report{options, std::move(*checked), {}, {}};
    report.timed = run_timed_pass(*(*make_workload)(), report.checked.recording, options.threads);
#ifdef AMBIT_HAS_YARDSTICK
    if (const Scenario* scenario = find_scenario(options.workload)) {
        report.yardstick_ms = yardstick_tick_ms(*scenario);
    }
#endif
    fmt::print("{}", format(report));

    if (report.checked.findings.mismatches > 0) {
        return fail(report.checked.findings.first_mismatch, exit_mismatch);
    }
    if (report.timed.differing_ticks > 0) {
        return fail("the timed pass did not send the bytes that were checked", exit_mismatch);
    }
    return 0;
}

int run(int argc, char** argv) {
    Options options;
    CLI::App app("Measures the server's tick, and checks what its clients decode.", "ambit-bench");
    app.add_option("workload", options.workload,
                   "arena, crowd, city, continent, inventory, shadow or FILE.csv")
        ->required();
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
    app.add_flag("--json", options.json, "Print one JSON object");
    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? 0 : exit_bad_input;
    }
    return measure(options);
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
