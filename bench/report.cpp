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

Json traffic_figures(const CheckedPass& checked, std::uint32_t ticks) {
    return {
        {"uploads_per_tick", ratio(checked.uploads_accepted, ticks)},
        {"uploads_stale_per_tick", ratio(checked.uploads_stale, ticks)},
        {"owner_changes_per_tick", ratio(checked.events.owner_changes, ticks)},
        {"handovers_per_tick", ratio(checked.events.handovers, ticks)},
        {"meta_changes_per_tick", ratio(checked.events.meta_changes, ticks)},
        {"vehicles_checked", checked.findings.vehicles_checked},
        {"virtuals_checked", checked.findings.virtuals_checked},
    };
}

Json budget_figures(const Findings& findings, const Limits& limits) {
    const auto& [near, middle, far] = findings.updates;
    return {
        {"budget_bytes_per_tick", ratio(limits.bytes_per_second, tick_rate)},
        {"delivered", ratio(near.delivered + middle.delivered + far.delivered,
                            near.made + middle.made + far.made)},
        {"delivered_nearest", ratio(near.delivered, near.made)},
        {"delivered_middle", ratio(middle.delivered, middle.made)},
        {"delivered_farthest", ratio(far.delivered, far.made)},
    };
}

Json distant_figures(const TimedPass& with, const TimedPass& without, std::uint32_t virtuals) {
    const double bytes = static_cast<double>(with.server_bytes_at_end) -
                         static_cast<double>(without.server_bytes_at_end);
    return {
        {"virtual_entities", virtuals},
        {"bytes_per_virtual_entity", ratio(bytes, virtuals)},
        {"city_tick_ms_median", rounded(median(without.tick_ms))},
        {"city_ratio", ratio(median(with.tick_ms), median(without.tick_ms))},
    };
}

Json figures(const Report& report) {
    const CheckedPass& checked = report.passes.checked;
    const TimedPass& timed = report.passes.timed;
    const double tick_ms = median(timed.tick_ms);
    const double yardstick_ms = report.yardstick_ms.empty() ? 0 : median(report.yardstick_ms);
    Json json{
        {"workload", report.options.workload},
        {"seed", report.options.seed},
        {"network", report.options.network},
        {"threads", report.options.threads},
        {"shrink", report.options.shrink},
        {"ticks_measured", timed.tick_ms.size()},
        {"tick_ms_median", rounded(tick_ms)},
        {"tick_ms_p99", rounded(percentile_99(timed.tick_ms))},
        {"receive_ms_median", rounded(median(timed.receive_ms))},
        {"yardstick_ms", yardstick_ms > 0 ? rounded(yardstick_ms) : Json()},
        {"yardstick_ratio", ratio(tick_ms, yardstick_ms)},
        {"bytes_per_client_tick", ratio(checked.bytes, checked.client_ticks)},
        {"bytes_per_update", ratio(checked.bytes, checked.updates)},
        {"visible_per_client", ratio(checked.visible, checked.client_ticks)},
        {"updates_per_client_tick", ratio(checked.updates, checked.client_ticks)},
        {"server_memory_mb", ratio(timed.server_bytes_max, 1'000'000)},
        {"allocations_per_tick", ratio(timed.allocations, timed.tick_ms.size())},
        {"client_us_per_frame", ratio(checked.client_cpu_ms * 1000, checked.client_ticks)},
        {"staleness_ticks_max", checked.findings.staleness_max},
        {"entities_checked", checked.findings.entities_checked},
    };
    if (report.shape.variant == Variant::traffic) {
        json["updates_per_client_tick"] = nullptr;
        json.update(traffic_figures(checked, report.shape.ticks - warm_up_ticks));
    }
    if (!report.on_one_thread.tick_ms.empty())
        json["speed_up"] = ratio(median(report.on_one_thread.tick_ms), tick_ms);
    if (checked.client_cpu_ms == 0) json["client_us_per_frame"] = nullptr;
    if (report.shape.limits.bytes_per_second != 0) {
        json["bytes_per_update"] = nullptr;
        json.update(budget_figures(checked.findings, report.shape.limits));
    }
    if (report.plain)
        json.update(distant_figures(timed, report.plain->timed, report.shape.virtuals));
    json["mismatches"] = report.passes.mismatches() + report.on_one_thread.differing_ticks +
                         (report.plain ? report.plain->mismatches() : 0);
    return json;
}

std::string dump(const Json& json) {
    // A file's name need not be UTF-8.
    return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string format_figures(const Json& json, const Options& options) {
    if (options.json) return dump(json) + "\n";
    std::string table;
    for (const auto& [key, value] : json.items()) {
        if (value.is_null()) continue;
        table += fmt::format("{:<26}{}\n", key,
                             value.is_string() ? value.get<std::string>() : dump(value));
    }
    return table;
}

}  // namespace

std::string format(const Report& report) { return format_figures(figures(report), report.options); }

std::string format(std::span<const std::pair<std::string_view, double>> rows,
                   const Options& options) {
    Json json;
    for (const auto& [name, value] : rows) json[std::string(name)] = rounded(value);
    return format_figures(json, options);
}

}  // namespace ambit::bench
