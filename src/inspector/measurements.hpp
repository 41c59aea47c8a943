// What a server spends its bytes and its time on.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <vector>

#include "ambit/types.hpp"

namespace ambit::inspector {

enum class Expense : std::uint8_t {
    // These are of no class.
    frame_headers,  ///< With the lists of slots and the padding.
    leaves,
    synced_meta,  ///< With local keys, and groups.
    events,       ///< With calls and answers.
    gateway,      ///< All that gateway clients are sent.
    other,        ///< Welcomes, and what was queued before the measuring began.

    // These are of one class.
    standing,        ///< Changes of owner, epoch, dimension, match, parent and seat.
    record_headers,  ///< The kinds of deltas and absolute records, and their lists of fields.
    keyframes,
    large_headers,
    stream_synced_meta,

    // And these of one field. Keyframes count apart.
    small_field,
    large_field,
};

struct TrafficRow {
    Expense expense = Expense::other;
    std::optional<ClassId> class_id{};
    std::optional<std::uint16_t> field{};
    double bytes = 0;
};

struct Traffic {
    /// Largest first, and none of 0. They add up to the bytes sent.
    std::vector<TrafficRow> rows;
    /// The share of the frames' bytes that was read. The rest is taken to be like it.
    double coverage = 1;
};

/// In the order in which they run. The first two and `sending` are the host's.
enum class Phase : std::uint8_t {
    receiving,
    game,
    sources,
    grid,
    migration,
    colshapes,
    commit,
    interest,
    encoding,
    output,
    sending,
    inspector,
};
inline constexpr std::size_t phase_count = static_cast<std::size_t>(Phase::inspector) + 1;

/// Of one tick, by the wall clock.
struct PhaseTimes {
    Time& operator[](Phase phase) { return times[static_cast<std::size_t>(phase)]; }
    Time operator[](Phase phase) const { return times[static_cast<std::size_t>(phase)]; }

    std::array<Time, phase_count> times{};
};

}  // namespace ambit::inspector
