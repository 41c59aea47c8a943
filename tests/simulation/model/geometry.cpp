#include "simulation/model/geometry.hpp"

#include <algorithm>
#include <cmath>

namespace ambit::simulation {
namespace {

Triple cross(const Triple& a, const Triple& b) {
    return {a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]};
}

}  // namespace

Vec3 vec3(const Triple& v) {
    return {static_cast<float>(v[0]), static_cast<float>(v[1]), static_cast<float>(v[2])};
}

Triple moved(Triple from, const Triple& step, double times) {
    for (std::size_t i = 0; i < from.size(); ++i) from[i] += step[i] * times;
    return from;
}

double length(const Triple& v) { return std::sqrt(v[0] * v[0] + v[1] * v[1] + v[2] * v[2]); }

Triple turned(Triple v, const StoredValue& rotation, UpAxis up_axis) {
    if (const auto* angle = std::get_if<float>(&rotation)) {
        const float sine = std::sin(*angle / 2);
        const bool about_z = up_axis == UpAxis::z;
        return turned(v, Quat{0, about_z ? 0 : sine, about_z ? sine : 0, std::cos(*angle / 2)},
                      up_axis);
    }
    const Quat q = std::get<Quat>(rotation);
    const double scale = 2.0 / (q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w);
    const Triple axis{q.x, q.y, q.z};
    const Triple once = cross(axis, v);
    const Triple twice = cross(axis, once);
    for (std::size_t i = 0; i < v.size(); ++i) v[i] += scale * (q.w * once[i] + twice[i]);
    return v;
}

StoredValue inverse(const StoredValue& rotation) {
    if (const auto* angle = std::get_if<float>(&rotation)) return -*angle;
    const Quat q = std::get<Quat>(rotation);
    return Quat{-q.x, -q.y, -q.z, q.w};
}

double signed_distance(const Hitbox& hitbox, const Triple& point, UpAxis up_axis) {
    Triple at = moved(point, triple(hitbox.offset), -1);
    if (hitbox.shape == Hitbox::Shape::box) {
        for (double& part : at) part = std::abs(part);
        at = moved(at, triple(hitbox.size), -0.5);
        if (const double nearest_side = std::ranges::max(at); nearest_side < 0) return nearest_side;
        for (double& part : at) part = std::max(part, 0.0);
        return length(at);
    }
    if (hitbox.shape == Hitbox::Shape::capsule) {
        double& height = at[up_axis == UpAxis::z ? 2 : 1];
        height = std::max(0.0, std::abs(height) - (hitbox.height / 2 - hitbox.radius));
    }
    return length(at) - hitbox.radius;
}

}  // namespace ambit::simulation
