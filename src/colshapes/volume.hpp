// The geometry of a colshape, with x and y on the ground and z up.
#pragma once

#include <array>
#include <vector>

#include "ambit/spatial.hpp"
#include "world/ground_plane.hpp"

namespace ambit::colshapes {

class Volume {
public:
    using Coordinates = std::array<double, 3>;

    /// Fails with `out_of_range`.
    static Result<Volume> of(const Shape& shape, const world::GroundPlane& plane);

    /// The corners of the box around it.
    const Coordinates& low() const { return low_; }
    const Coordinates& high() const { return high_; }
    bool contains(Vec3 point) const;

private:
    class Maker;

    bool outline_contains(double x, double y) const;

    Coordinates low_{}, high_{};
    /// Besides the box, a point must be within `radius_` of `centre_` on this many axes.
    std::size_t round_axes_ = 0;
    Coordinates centre_{};
    double radius_ = 0;
    /// And inside this, unless it is empty.
    std::vector<Vec2> outline_;
};

}  // namespace ambit::colshapes
