// What both ends share of virtual entities: synced data at a position, in groups.
#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <string>

#include "ambit/types.hpp"

namespace ambit {

/// Ids are never reused; the default is null.
struct GroupId {
    std::uint32_t number = 0;

    explicit operator bool() const { return number != 0; }
    auto operator<=>(const GroupId&) const = default;
};

/// The most virtual entities that one client streams, of all groups together.
inline constexpr std::uint32_t virtual_entities_streamed_max = 1024;

struct Group {
    /// The most members that one client streams, 1 to 512. The nearest are kept.
    std::uint32_t max_entities_in_stream = 128;
    /// How far away a member is seen unless it has a smaller radius of its own; 1 to 20,000.
    float max_streaming_distance = 400;

    bool operator==(const Group&) const = default;
};

struct VirtualEntityInfo {
    GroupId group;
    /// Its own radius if it has one, and otherwise its group's.
    float streaming_distance = 0;
    /// On a client, false for one that last left the stream because it was hidden.
    bool visible = true;

    bool operator==(const VirtualEntityInfo&) const = default;
};

/// "cx:cy", the grid cell of a point, with coordinates floored. Fails with `out_of_range` unless
/// the cell size is above 0 and the cell's numbers fit an int64.
Result<std::string> cell_key(double x, double y, double cell_size = 100);

}  // namespace ambit
