#include "world/ground_plane.hpp"

#include <algorithm>
#include <numeric>

namespace ambit::world {

GroundPlane::GroundPlane(std::span<const store::ClassLayout> layouts, UpAxis up_axis)
    : second_axis_(up_axis == UpAxis::z ? 1 : 2), mappings_(layouts.size()) {
    double farthest = 2 * distance_max;
    std::vector<std::uint64_t> divisors;
    for (const store::ClassLayout& layout : layouts) {
        if (!layout.info->position) continue;
        const store::FieldLayout& field = layout.fields[*layout.info->position];
        mappings_[layout.id.index].field = &field;
        divisors.push_back(layout.info->fields[field.index].values_per_unit);
        for (const wire::ScalarCodec& axis : {field.axes[0], field.axes[second_axis_]}) {
            farthest =
                std::max({farthest, -axis.decode_exactly(0), axis.decode_exactly(axis.steps())});
        }
    }
    // Distances are usually written in decimals, so those should be exact too.
    divisors.insert(divisors.end(), {100, 1000});

    const double finest = extent / farthest;
    std::uint64_t common = 1;
    for (const std::uint64_t divisor : divisors) {
        const std::uint64_t wider = std::lcm(common, divisor);
        if (static_cast<double>(wider) <= finest) common = wider;
    }
    const auto unit = static_cast<double>(common);
    resolution_ = finest < 1 ? finest : std::floor(finest / unit) * unit;

    for (const store::ClassLayout& layout : layouts) {
        Mapping& mapping = mappings_[layout.id.index];
        if (mapping.field == nullptr) continue;
        std::array<Axis, 3> axes;
        std::uint32_t end = mapping.field->first;
        for (std::size_t i = 0; i < axes.size(); ++i) {
            const wire::ScalarCodec& codec = mapping.field->axes[i];
            const bool is_wide = store::is_wide(codec.steps());
            end += is_wide ? 2 : 1;
            axes[i] = {codec.decode_exactly(0) * resolution_, end - 1, is_wide};
        }
        mapping.x = axes[0];
        mapping.y = axes[second_axis_];
        mapping.units_per_step =
            resolution_ / layout.info->fields[mapping.field->index].values_per_unit;
    }
}

std::optional<Point> GroundPlane::locate(Vec3 point) const {
    const Vec3 at = upright(point);
    const bool fits = std::abs(at.x * resolution_) <= extent &&
                      std::abs(at.y * resolution_) <= extent && std::isfinite(at.z);
    return fits ? std::optional(nearest_to(at.x, at.y)) : std::nullopt;
}

Point GroundPlane::nearest_to(double x, double y) const {
    const auto convert = [&](double value) {
        return static_cast<std::int32_t>(
            wire::round_half_up(std::clamp(value * resolution_, -extent, extent)));
    };
    return {convert(x), convert(y)};
}

}  // namespace ambit::world
