#include "report.hpp"

#include <fmt/format.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "clocks.hpp"

namespace ambit::bench {
namespace {

using Json = nlohmann::ordered_json;

Json rounded(double value) { return std::round(value * 1e4) / 1e4; }

Json ratio(auto total, auto count) {
    if (count == 0) return nullptr;
    return rounded(static_cast<double>(total) / static_cast<double>(count));
}

Json figures(const Report& report) {
    const CheckedPass& checked = report.checked;
    const TimedPass& timed = report.timed;
    const double tick_ms = median(timed.tick_ms);
    return {
        {"workload", report.options.workload},
        {"seed", report.options.seed},
        {"network", report.options.network},
        {"threads", report.options.threads},
        {"ticks_measured", timed.tick_ms.size()},
        {"tick_ms_median", rounded(tick_ms)},
        {"tick_ms_p99", rounded(percentile_99(timed.tick_ms))},
        {"yardstick_ms", report.yardstick_ms ? rounded(*report.yardstick_ms) : Json()},
        {"yardstick_ratio", ratio(tick_ms, report.yardstick_ms.value_or(0))},
        {"bytes_per_client_tick", ratio(checked.bytes, checked.client_ticks)},
        {"bytes_per_update", ratio(checked.bytes, checked.updates)},
        {"visible_per_client", ratio(checked.visible, checked.client_ticks)},
        {"updates_per_client_tick", ratio(checked.updates, checked.client_ticks)},
        {"server_memory_mb", ratio(timed.server_bytes_max, 1'000'000)},
        {"allocations_per_tick", ratio(timed.allocations, timed.tick_ms.size())},
        {"client_us_per_frame", ratio(checked.client_cpu_ms * 1000, checked.client_ticks)},
        {"staleness_ticks_max", checked.findings.staleness_max},
        {"entities_checked", checked.findings.entities_checked},
        {"mismatches", report.mismatches()},
    };
}

std::string dump(const Json& json) {
    // A file's name need not be UTF-8.
    return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace

std::string format(const Report& report) {
    const Json json = figures(report);
    if (report.options.json) return dump(json) + "\n";
    std::string table;
    for (const auto& [key, value] : json.items()) {
        if (value.is_null()) continue;
        table += fmt::format("{:<25}{}\n", key,
                             value.is_string() ? value.get<std::string>() : dump(value));
    }
    return table;
}

}  // namespace ambit::bench
