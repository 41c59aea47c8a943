#include "trace/trace.hpp"

#include <algorithm>
#include <string>
#include <tuple>

#include "config/input_file.hpp"
#include "trace/csv_rows.hpp"

namespace ambit::trace {
namespace {

std::vector<std::int64_t> distinct_ids(const std::vector<CsvRow>& rows) {
    std::vector<std::int64_t> ids(rows.size());
    std::ranges::transform(rows, ids.begin(), &CsvRow::id);
    std::ranges::sort(ids);
    return {ids.begin(), std::ranges::unique(ids).begin()};
}

void mark_first_and_last_rows(Trace& trace) {
    std::vector<Row*> latest(trace.walker_count());
    for (Row& row : trace.rows) {
        row.first = latest[row.walker] == nullptr;
        latest[row.walker] = &row;
    }
    for (Row* row : latest) row->last = true;
}

}  // namespace

std::span<const Row> Trace::frame(Tick tick) const {
    return std::ranges::equal_range(rows, tick, {}, &Row::tick);
}

Result<Trace> load(const std::filesystem::path& path) {
    auto rows = read_csv_rows(path);
    if (!rows) return rows.error();
    if (rows->empty()) return config::error_in(path, 0, "there are no rows below the header");

    std::ranges::sort(*rows, {}, [](const CsvRow& r) { return std::tie(r.tick, r.id, r.line); });
    const auto twice = std::ranges::adjacent_find(
        *rows, {}, [](const CsvRow& r) { return std::tie(r.tick, r.id); });
    if (twice != rows->end())
        return config::error_in(path, twice[1].line,
                                "id " + std::to_string(twice->id) + " already has a row for tick " +
                                    std::to_string(twice->tick) + ", on line " +
                                    std::to_string(twice->line));

    Trace trace{
        .rows = {}, .walker_ids = distinct_ids(*rows), .first_file_tick = rows->front().tick};
    trace.rows.reserve(rows->size());
    for (const CsvRow& row : *rows) {
        const auto id = std::ranges::lower_bound(trace.walker_ids, row.id);
        trace.rows.push_back({.tick = static_cast<Tick>(row.tick - trace.first_file_tick),
                              .walker = static_cast<std::uint32_t>(id - trace.walker_ids.begin()),
                              .position = row.position,
                              .yaw = row.yaw});
    }
    mark_first_and_last_rows(trace);
    return trace;
}

}  // namespace ambit::trace
