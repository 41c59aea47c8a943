#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "ambit/server_config.hpp"
#include "store/row.hpp"

namespace ambit::world {

struct Point {
    std::int32_t x = 0, y = 0;
};

inline std::uint64_t distance_squared(Point a, Point b) {
    const std::int64_t dx = std::int64_t{a.x} - b.x;
    const std::int64_t dy = std::int64_t{a.y} - b.y;
    return static_cast<std::uint64_t>(dx * dx + dy * dy);
}

/// Puts the quantised positions of all classes on one integer plane, so that range is decided
/// exactly. Its unit divides every class's step whenever the coordinates then fit.
class GroundPlane {
public:
    /// No coordinate or length is larger, so differences fit 32 bits.
    static constexpr double extent = 1 << 29;

    GroundPlane(std::span<const store::ClassLayout> layouts, UpAxis up_axis);

    bool has_position(const store::ClassLayout& layout) const {
        return mappings_[layout.id.index].field != nullptr;
    }
    /// The class must have a position.
    Point locate(const store::ClassLayout& layout, const store::Word* row) const {
        const Mapping& mapping = mappings_[layout.id.index];
        const auto convert = [&](const Axis& axis) {
            double code = row[axis.low_word];
            if (axis.is_wide) [[unlikely]]
                code += row[axis.low_word - 1] * 0x1p32;
            return static_cast<std::int32_t>(
                wire::round_half_up(axis.origin + code * mapping.units_per_step));
        };
        return {convert(mapping.x), convert(mapping.y)};
    }

    /// Nothing for a point that is not finite, or is farther out than any entity could be.
    std::optional<Point> locate(Vec3 point) const;
    /// The nearest point that the plane has.
    Point nearest_to(double x, double y) const;

    UpAxis up_axis() const { return second_axis_ == 1 ? UpAxis::z : UpAxis::y; }
    /// The same point with x and y on the ground, and z up.
    Vec3 upright(Vec3 point) const {
        return second_axis_ == 1 ? point : Vec3{point.x, point.z, point.y};
    }

    /// For any distance that is not negative. One too long for the plane spans all of it.
    std::uint32_t length(float distance) const {
        return static_cast<std::uint32_t>(
            wire::round_half_up(std::min(distance * resolution_, 3 * extent)));
    }

private:
    struct Axis {
        double origin = 0;
        std::uint32_t low_word = 0;
        bool is_wide = false;
    };
    struct Mapping {
        const store::FieldLayout* field = nullptr;
        Axis x, y;
        double units_per_step = 0;
    };

    std::size_t second_axis_;
    double resolution_ = 1;
    std::vector<Mapping> mappings_;
};

}  // namespace ambit::world
