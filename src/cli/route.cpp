#include "route.hpp"

#include <algorithm>
#include <cmath>

namespace ambit::cli {
namespace {

// From the middle of a street, as shares of its width.
constexpr float lane_offset = 0.1F, parking_offset = 0.275F, pavement_offset = 0.425F;
constexpr float pavement_leeway = 0.04F;
/// How far a car goes while it pulls over, and then while it straightens up, in the same measure.
constexpr float pulling_over = 0.3F;

Vec3 swapped(Vec3 point) { return {point.y, point.x, point.z}; }

/// The lines that run `offset` to either side of the middle of each street.
struct Lines {
    float spacing, offset;

    float nearest(float coordinate) const {
        const float middle = std::round(coordinate / spacing) * spacing;
        return middle + std::copysign(offset, coordinate - middle);
    }

    bool nearest_runs_along_x(Vec3 point) const {
        return std::abs(nearest(point.y) - point.y) <= std::abs(nearest(point.x) - point.x);
    }

    /// The ends and corners of a way along the lines, from near one point to near the other.
    std::vector<Vec3> between(Vec3 from, Vec3 to) const {
        const bool ends_along_x = nearest_runs_along_x(to);
        if (nearest_runs_along_x(from)) return starting_along_x(from, to, ends_along_x);
        std::vector<Vec3> points = starting_along_x(swapped(from), swapped(to), !ends_along_x);
        std::ranges::transform(points, points.begin(), swapped);
        return points;
    }

    std::vector<Vec3> starting_along_x(Vec3 from, Vec3 to, bool ends_along_x) const {
        const Vec3 start{from.x, nearest(from.y), from.z};
        if (!ends_along_x) {
            return {start, {nearest(to.x), start.y, from.z}, {nearest(to.x), to.y, from.z}};
        }
        const Vec3 end{to.x, nearest(to.y), from.z};
        if (end.y == start.y) return {start, end};
        const float crossing = nearest((start.x + end.x) / 2);
        return {start, {crossing, start.y, from.z}, {crossing, end.y, from.z}, end};
    }
};

/// `point`, moved on and to the right as seen going from `from` to `to`.
Vec3 shifted(Vec3 point, Vec3 from, Vec3 to, float on, float right) {
    const float heading = std::atan2(to.y - from.y, to.x - from.x);
    const float x = std::cos(heading), y = std::sin(heading);
    return {point.x + (x * on) + (y * right), point.y + (y * on) - (x * right), point.z};
}

}  // namespace

float ground_distance(Vec3 from, Vec3 to) { return std::hypot(to.x - from.x, to.y - from.y); }

Vec3 Route::aim(Vec3 follower, float lead) {
    float slack = lead - ground_distance(follower, aim_);
    while (slack > 0) {
        const Vec3 corner = next_corner();
        const float gap = ground_distance(aim_, corner);
        if (gap > slack) return aim_ = shifted(aim_, aim_, corner, slack, 0);
        aim_ = corner;
        if (next_ + 1 == points_.size()) break;
        ++next_;
        slack -= gap;
    }
    return aim_;
}

Route Streets::walk(Vec3 from, Vec3 to, float side) const {
    const Lines pavements{spacing, width * (pavement_offset + (side * pavement_leeway))};
    return Route(pavements.between(from, to));
}

Route Streets::drive(Vec3 from, Vec3 to) const {
    const Lines middles{spacing, 0};
    float& along = middles.nearest_runs_along_x(to) ? to.x : to.y;
    const float mid_block = (std::floor(along / spacing) + 0.5F) * spacing;
    const float reach = std::max((spacing / 2) - width, 0.0F);
    along = mid_block + std::clamp(along - mid_block, -reach, reach);

    const std::vector<Vec3> way = middles.between(from, to);
    std::vector<Vec3> points = way;
    for (std::size_t leg = 1; leg < way.size(); ++leg) {
        for (const std::size_t end : {leg - 1, leg})
            points[end] = shifted(points[end], way[leg - 1], way[leg], 0, width * lane_offset);
    }
    // The car would otherwise swerve to the point beside it before it set off.
    points.front() = shifted(points.front(), way[0], way[1], width * pulling_over, 0);

    const auto before_end = [&](float back, float right) {
        return shifted(way.back(), way[way.size() - 2], way.back(), -width * back, width * right);
    };
    points.back() = before_end(2 * pulling_over, lane_offset);
    points.push_back(before_end(pulling_over, parking_offset));
    points.push_back(before_end(0, parking_offset));
    return Route(std::move(points));
}

}  // namespace ambit::cli
