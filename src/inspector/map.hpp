// A view of one dimension from above, in the game's units.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "ambit/types.hpp"

namespace ambit::inspector {

/// With more in the viewport, only players and what the viewer streams get a dot, up to as many.
inline constexpr std::size_t dots_max = 4096;
/// With more to look through, a map or a count looks at an even sample of this size.
inline constexpr std::size_t sample_max = 65'536;
/// Along the viewport's longer side.
inline constexpr std::size_t bins_across_max = 96;

struct MapPoint {
    double x = 0, y = 0;
};

struct MapBox {
    bool contains(MapPoint at) const {
        return at.x >= low.x && at.x <= high.x && at.y >= low.y && at.y <= high.y;
    }

    MapPoint low, high;
};

struct MapRequest {
    MatchId match{};
    /// What is in the global dimension shows in every other.
    Dimension dimension = 0;
    /// It must be finite, and have an area.
    MapBox viewport{{-4e9, -4e9}, {4e9, 4e9}};
    /// A player whose view is to be marked, or null.
    EntityId viewer{};
};

struct Map {
    struct Dot {
        EntityId entity;
        ClassId class_id;
        MapPoint at;
        bool streamed = false, owned = false;  ///< By the viewer.
    };
    /// Squares that count the entities, row by row from `origin`.
    struct Bins {
        MapPoint origin;
        double size = 0;
        std::size_t columns = 0;
        std::vector<std::uint32_t> counts;
    };

    std::vector<Dot> dots;
    /// Only if some entities have no dot.
    std::optional<Bins> bins;
    /// Of the entities in the viewport. They are estimates unless `stride` is 1.
    std::size_t count = 0;
    std::optional<MapBox> bounds;
    /// One entity in this many was looked at.
    std::size_t stride = 1;
    /// The places that the viewer sees from, its player's first; none if it is elsewhere.
    std::vector<MapPoint> eyes;
};

struct MatchFacts {
    MatchId match;
    std::size_t entities = 0;
};

struct DimensionFacts {
    Dimension dimension = 0;
    std::size_t entities = 0;
};

}  // namespace ambit::inspector
