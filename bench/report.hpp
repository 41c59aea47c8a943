// The figures of one run, for programs and for people.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "checked_pass.hpp"
#include "timed_pass.hpp"

namespace ambit::bench {

struct Options {
    std::string workload;
    std::uint64_t seed = 1;
    std::string network = "clean";
    std::uint32_t threads = 1;
    std::uint32_t shrink = 1;
    std::uint32_t rounds = 3;
    bool json = false;
    bool quick = false;
    /// The share of the bytes that it wants which each client gets, and what that comes to.
    double budget = 0;
    std::uint32_t bytes_per_second = 0;
    std::string replay_file{};
};

/// Both passes over one workload.
struct Passes {
    CheckedPass checked;
    TimedPass timed{};

    std::uint64_t mismatches() const { return checked.findings.mismatches + timed.differing_ticks; }
};

struct Report {
    Options options;
    WorkloadShape shape;
    Passes passes;
    /// For the million scenario: the same, without its virtual entities.
    std::optional<Passes> plain{};
    TimedPass on_one_thread{};           ///< Only beside a run with several.
    std::vector<double> yardstick_ms{};  ///< Of each round, if the workload has one.
};

/// One JSON object, or a table with a line for each of its keys.
std::string format(const Report& report);
/// The same for some named numbers.
std::string format(std::span<const std::pair<std::string_view, double>> rows,
                   const Options& options);

}  // namespace ambit::bench
