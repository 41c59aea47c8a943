// Recorded motion. To replay it, on each tick from 0 to `tick_count() - 1`: destroy the walkers
// whose row on the tick before was `last`, spawn those whose row is `first`, and apply every row. A
// walker with no row on a tick holds its pose.
#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <vector>

#include "ambit/result.hpp"
#include "ambit/types.hpp"

namespace ambit::trace {

struct Row {
    Tick tick = 0;             ///< Counted from the file's earliest, which is 0.
    std::uint32_t walker = 0;  ///< An index into `Trace::walker_ids`.
    Vec3 position{};           ///< Finite. `z` is 0 if the file has no such column.
    float yaw = 0;             ///< Likewise, in radians.
    bool first = false;        ///< The walker appears on this tick.
    bool last = false;         ///< The walker is gone after this tick.

    bool operator==(const Row&) const = default;
};

struct Trace {
    std::vector<Row> rows;                 ///< By tick, then by walker. Never empty once loaded.
    std::vector<std::int64_t> walker_ids;  ///< The file's ids, ascending.
    std::int64_t first_file_tick = 0;      ///< The file's number for tick 0.

    /// From the earliest row to the latest, with both. Gaps can make it far more than `rows`.
    Tick tick_count() const { return rows.empty() ? 0 : rows.back().tick + 1; }
    std::size_t walker_count() const { return walker_ids.size(); }
    /// One tick's rows; none in a gap or past the end.
    std::span<const Row> frame(Tick tick) const;
};

/// Reads a CSV file (commas, semicolons or tabs) with the columns `tick`, `id`, `x`, `y`, and
/// perhaps `z` and `yaw`. Columns and rows may come in any order, and other columns are ignored.
/// Fails with `bad_config`, naming the file, the line and the cause.
Result<Trace> load(const std::filesystem::path& path);

}  // namespace ambit::trace
