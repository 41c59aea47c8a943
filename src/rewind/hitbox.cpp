#include "rewind/hitbox.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

namespace ambit::rewind {
namespace {

constexpr double never = std::numeric_limits<double>::infinity();

double length_of(Vector v) { return std::sqrt(v.dot(v)); }

/// When a point that starts outside a ball about 0 enters it. `heading` need not have length 1.
double ball_entry(Vector start, Vector heading, double radius) {
    const double speed_squared = heading.dot(heading);
    if (speed_squared == 0 || start.dot(heading) >= 0) return never;
    const double nearest_at = -start.dot(heading) / speed_squared;
    const Vector nearest = start + heading * nearest_at;
    const double depth_squared = radius * radius - nearest.dot(nearest);
    return depth_squared < 0 ? never : nearest_at - std::sqrt(depth_squared / speed_squared);
}

double capsule_entry(Vector start, Vector heading, Vector spine, double radius) {
    double entry = std::min(ball_entry(start - spine, heading, radius),
                            ball_entry(start + spine, heading, radius));
    const double half_squared = spine.dot(spine);
    if (half_squared == 0) return entry;
    const auto across = [&](Vector v) { return v - spine * (v.dot(spine) / half_squared); };
    const double side = ball_entry(across(start), across(heading), radius);
    if (side >= 0 && side < entry && std::abs((start + heading * side).dot(spine)) <= half_squared)
        entry = side;
    return entry;
}

double box_entry(Vector start, Vector heading, Vector half) {
    double entry = 0, exit = never;
    for (const auto axis : {&Vector::x, &Vector::y, &Vector::z}) {
        if (heading.*axis == 0) {
            if (std::abs(start.*axis) > half.*axis) return never;
            continue;
        }
        const double middle = -(start.*axis) / heading.*axis;
        const double span = half.*axis / std::abs(heading.*axis);
        entry = std::max(entry, middle - span);
        exit = std::min(exit, middle + span);
    }
    return entry <= exit ? entry : never;
}

}  // namespace

Quat rotation_of(const Value& rotation, UpAxis up) {
    const auto* angle = std::get_if<float>(&rotation);
    if (angle == nullptr) return std::get<Quat>(rotation);
    const float sine = std::sin(*angle / 2), cosine = std::cos(*angle / 2);
    return up == UpAxis::z ? Quat{0, 0, sine, cosine} : Quat{0, sine, 0, cosine};
}

double reach_of(const Hitbox& hitbox) {
    double extent = hitbox.radius;
    if (hitbox.shape == Hitbox::Shape::capsule) extent = hitbox.height / 2.0;
    if (hitbox.shape == Hitbox::Shape::box) extent = length_of(Vector::of(hitbox.size)) / 2;
    return extent + length_of(Vector::of(hitbox.offset));
}

PlacedHitbox::PlacedHitbox(const Hitbox& hitbox, Vector position, Quat rotation, UpAxis up)
    : hitbox_(&hitbox), position_(position), rotation_(rotation) {
    if (hitbox.shape == Hitbox::Shape::capsule)
        (up == UpAxis::z ? spine_.z : spine_.y) = hitbox.height / 2.0 - hitbox.radius;
}

Vector PlacedHitbox::unturned(Vector direction) const {
    const Vector axis{-rotation_.x, -rotation_.y, -rotation_.z};
    const Vector once = axis.cross(direction);
    const double scale = 2 / (axis.dot(axis) + double{rotation_.w} * rotation_.w);
    return direction + (once * rotation_.w + axis.cross(once)) * scale;
}

Vector PlacedHitbox::local(Vector point) const {
    return unturned(point - position_) - Vector::of(hitbox_->offset);
}

double PlacedHitbox::distance_to(Vector point) const {
    const Vector at = local(point);
    if (hitbox_->shape == Hitbox::Shape::box) {
        const auto beyond = [](double place, float size) {
            return std::max(0.0, std::abs(place) - size / 2.0);
        };
        const Vec3 size = hitbox_->size;
        return length_of({beyond(at.x, size.x), beyond(at.y, size.y), beyond(at.z, size.z)});
    }
    const double half_squared = spine_.dot(spine_);
    const double along =
        half_squared == 0 ? 0 : std::clamp(at.dot(spine_) / half_squared, -1.0, 1.0);
    return std::max(0.0, length_of(at - spine_ * along) - hitbox_->radius);
}

std::optional<double> PlacedHitbox::entry_of(const Ray& ray) const {
    if (distance_to(ray.origin) == 0) return 0;
    const Vector start = local(ray.origin), heading = unturned(ray.direction);
    const double entry = hitbox_->shape == Hitbox::Shape::box
                             ? box_entry(start, heading, Vector::of(hitbox_->size) * 0.5)
                             : capsule_entry(start, heading, spine_, hitbox_->radius);
    if (entry == never || entry > ray.length) return std::nullopt;
    return std::max(entry, 0.0);
}

}  // namespace ambit::rewind
