// ambit-width: times each feature through the C++ API and the gateway, at three sizes.
#include <fmt/core.h>

#include <cstdio>
#include <exception>
#include <string_view>

#include "ambit/config.hpp"
#include "cases.hpp"

namespace ambit::width {
namespace {

struct Options {
    /// Only the cases whose names contain this.
    std::string_view filter;
    bool json = false, small = false;
};

std::vector<Case> chosen_cases(std::string_view filter) {
    std::vector<Case> chosen;
    for (const auto cases :
         {entity_cases, data_cases, message_cases, player_cases, spatial_cases, gateway_cases}) {
        for (const Case& each : cases()) {
            if (std::string_view(each.name).find(filter) != std::string_view::npos)
                chosen.push_back(each);
        }
    }
    return chosen;
}

/// With the time of one client.
Cost measure(const Schema& schema, const Case& what, std::size_t size) {
    Rig rig(schema, what.player_class, what.dialect, size);
    what.run(rig);
    Cost cost = rig.cost();
    cost.client_ns = what.audience == 0 ? 0 : cost.client_ns / static_cast<double>(what.audience);
    return cost;
}

void print_json(const Case& what, std::span<const Cost> costs) {
    for (std::size_t i = 0; i < costs.size(); ++i) {
        fmt::print(R"({{"case":"{}","interface":"c++","size":{},"unit":"{}",)"
                   R"("server_ns":{:.1f},"client_ns":{:.1f},"allocations":{:.2f}}})"
                   "\n",
                   what.name, what.sizes.at(i), what.unit, costs[i].server_ns, costs[i].client_ns,
                   costs[i].allocations);
    }
}

std::string columns_of(std::span<const Cost> costs, double Cost::* end) {
    std::string columns;
    if (costs.front().*end == 0) return columns;
    for (const Cost& cost : costs) columns += fmt::format("{:8.0f}", cost.*end);
    if (costs.size() == Sizes().size())
        columns += fmt::format("{:8.2f}", costs[2].*end / costs[1].*end);
    return columns;
}

void print_row(std::string_view name, std::string_view unit, std::string_view usual,
               std::string_view server, std::string_view allocations, std::string_view client) {
    fmt::print("{:17}{:9}{:>6} |{:32}{:>8} |{}\n", name, unit, usual, server, allocations, client);
}

void print_heading() {
    constexpr std::string_view sizes = "   small   usual tenfold  growth";
    print_row("", "", "", " The server's ns for each unit", "", " One client's");
    print_row("Case", "Unit", "Usual", sizes, "allocs", sizes);
}

/// Gives whether all of its work arrived.
bool run(const Schema& schema, const Case& what, const Options& options) {
    std::vector<Cost> costs;
    for (const std::size_t size : std::span(what.sizes).first(options.small ? 1 : 3)) {
        try {
            costs.push_back(measure(schema, what, size));
        } catch (const std::exception& failure) {
            fmt::print(stderr, "{} at {}: {}\n", what.name, size, failure.what());
            return false;
        }
    }
    if (options.json) {
        print_json(what, costs);
    } else {
        print_row(what.name, what.unit, std::to_string(what.sizes[1]),
                  columns_of(costs, &Cost::server_ns),
                  fmt::format("{:.2f}", costs.back().allocations),
                  columns_of(costs, &Cost::client_ns));
    }
    return std::fflush(stdout) == 0;
}

int run_all(std::span<char*> arguments) {
    Options options;
    for (const std::string_view argument : arguments) {
        if (argument == "--json") {
            options.json = true;
        } else if (argument == "--small") {
            options.small = true;
        } else {
            options.filter = argument;
        }
    }
    const std::vector<Case> cases = chosen_cases(options.filter);
    if (cases.empty()) {
        fmt::print(stderr,
                   "no case matches \"{}\"\nusage: ambit-width [FILTER] [--json] [--small]\n",
                   options.filter);
        return 2;
    }
    const Schema schema = *load_schema(AMBIT_WIDTH_SCHEMA);
    if (!options.json) print_heading();
    bool arrived = true;
    for (const Case& each : cases) arrived = run(schema, each, options) && arrived;
    return arrived ? 0 : 1;
}

}  // namespace
}  // namespace ambit::width

// NOLINTNEXTLINE(bugprone-exception-escape): only running out of memory can.
int main(int argc, char** argv) {
    return ambit::width::run_all(std::span(argv, static_cast<std::size_t>(argc)).subspan(1));
}
