#pragma once

#include <utility>
#include <vector>

#include "ambit/types.hpp"

namespace ambit::cli {

/// A way over the ground. Whoever follows it heads for a point that slides along it a little ahead
/// of them, which rounds its corners.
class Route {
public:
    Route() : Route({Vec3{}}) {}
    /// There must be at least one point.
    explicit Route(std::vector<Vec3> points) : points_(std::move(points)), aim_(points_.front()) {}

    /// Slides the aim on until it is `lead` from the follower or at the end, and gives it.
    Vec3 aim(Vec3 follower, float lead);
    /// The point that the aim is sliding towards.
    Vec3 next_corner() const { return points_[next_]; }
    Vec3 end() const { return points_.back(); }

private:
    std::vector<Vec3> points_;
    std::size_t next_ = 0;
    Vec3 aim_;
};

/// A grid of streets, whose middles run along each multiple of `spacing` on both axes. From the
/// middle outwards, each half of one has a lane, a strip to park on and a pavement.
struct Streets {
    float spacing = 0;
    /// From wall to wall.
    float width = 0;

    /// Along pavements, crossing only at junctions, to the pavement nearest to `to`. `side`, from
    /// -1 to 1, is where across a pavement the walker keeps.
    Route walk(Vec3 from, Vec3 to, float side) const;
    /// On the right, to park beside the block nearest to `to`, clear of the junctions.
    Route drive(Vec3 from, Vec3 to) const;
};

float ground_distance(Vec3 from, Vec3 to);

}  // namespace ambit::cli
