#include "colshapes/volume.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace ambit::colshapes {
namespace {

constexpr double endless = std::numeric_limits<double>::infinity();
// Twice as wide as any position's range.
constexpr float coordinate_max = 2e9F;
constexpr std::size_t points_max = 1024;

}  // namespace

class Volume::Maker {
public:
    explicit Maker(const world::GroundPlane& plane) : plane_(&plane) {}

    void operator()(const shape::Sphere& sphere) { round(point(sphere.centre), sphere.radius, 3); }
    void operator()(const shape::Cylinder& cylinder) {
        const Coordinates base = point(cylinder.base);
        round(base, cylinder.radius, 2);
        rise(base[2], base[2] + size(cylinder.height));
    }
    void operator()(const shape::Circle& circle) {
        round(point(circle.centre), circle.radius, 2);
        rise(-endless, endless);
    }
    void operator()(const shape::Rectangle& rectangle) {
        span(point(rectangle.corner), point(rectangle.opposite));
        rise(-endless, endless);
    }
    void operator()(const shape::Cuboid& cuboid) {
        span(point(cuboid.corner), point(cuboid.opposite));
    }
    void operator()(const shape::Polygon& polygon) {
        if (polygon.points.size() < 3 || polygon.points.size() > points_max) {
            fault_ = "a polygon must have 3 to 1024 points";
            return;
        }
        volume_.outline_ = polygon.points;
        for (const Vec2 corner : polygon.points) span(point(corner), point(corner));
        rise(number(polygon.bottom), number(polygon.top));
    }

    Result<Volume> finish() {
        if (fault_ != nullptr) return Error{Errc::out_of_range, fault_};
        return std::move(volume_);
    }

private:
    static Volume empty() {
        Volume volume;
        volume.low_.fill(endless);
        volume.high_.fill(-endless);
        return volume;
    }

    double number(float value) {
        if (!(std::abs(value) <= coordinate_max))
            fault_ = "a colshape's numbers must be finite, and at most 2e9";
        return value;
    }
    double size(float value) {
        if (value < 0) fault_ = "a colshape's radius or height cannot be below 0";
        return number(value);
    }
    Coordinates point(Vec2 at) { return {number(at.x), number(at.y), 0}; }
    Coordinates point(Vec3 at) {
        at = plane_->upright(at);
        return {number(at.x), number(at.y), number(at.z)};
    }

    void span(const Coordinates& a, const Coordinates& b) {
        for (std::size_t axis = 0; axis < a.size(); ++axis) {
            volume_.low_[axis] = std::min({volume_.low_[axis], a[axis], b[axis]});
            volume_.high_[axis] = std::max({volume_.high_[axis], a[axis], b[axis]});
        }
    }
    void rise(double from, double to) {
        volume_.low_[2] = std::min(from, to);
        volume_.high_[2] = std::max(from, to);
    }
    void round(const Coordinates& centre, float radius, std::size_t axes) {
        const double r = volume_.radius_ = size(radius);
        volume_.centre_ = centre;
        volume_.round_axes_ = axes;
        span({centre[0] - r, centre[1] - r, centre[2] - r},
             {centre[0] + r, centre[1] + r, centre[2] + r});
    }

    const world::GroundPlane* plane_;
    Volume volume_ = empty();
    const char* fault_ = nullptr;
};

Result<Volume> Volume::of(const Shape& shape, const world::GroundPlane& plane) {
    Maker maker(plane);
    std::visit(maker, shape);
    return maker.finish();
}

bool Volume::contains(Vec3 point) const {
    const Coordinates at{point.x, point.y, point.z};
    double squared = 0;
    for (std::size_t axis = 0; axis < at.size(); ++axis) {
        if (std::isnan(at[axis]) || at[axis] < low_[axis] || at[axis] > high_[axis]) return false;
        if (axis < round_axes_) squared += (at[axis] - centre_[axis]) * (at[axis] - centre_[axis]);
    }
    return squared <= radius_ * radius_ && (outline_.empty() || outline_contains(at[0], at[1]));
}

// Counts the edges that cross the ray from the point towards greater x.
bool Volume::outline_contains(double x, double y) const {
    bool inside = false;
    Vec2 from = outline_.back();
    for (const Vec2 to : outline_) {
        const double side =
            (double{to.x} - from.x) * (y - from.y) - (double{to.y} - from.y) * (x - from.x);
        if (side == 0 && (x - from.x) * (x - to.x) <= 0 && (y - from.y) * (y - to.y) <= 0)
            return true;
        if ((from.y > y) != (to.y > y) && (side > 0) == (to.y > from.y)) inside = !inside;
        from = to;
    }
    return inside;
}

}  // namespace ambit::colshapes
