// The geometry of one entity's hitbox, where the entity stands.
#pragma once

#include <optional>

#include "ambit/schema.hpp"
#include "ambit/server_config.hpp"

namespace ambit::rewind {

/// In doubles, so that a shot is as exact 100 km from the origin as it is there.
struct Vector {
    double x = 0, y = 0, z = 0;

    static Vector of(Vec3 v) { return {v.x, v.y, v.z}; }
    Vector operator+(Vector v) const { return {x + v.x, y + v.y, z + v.z}; }
    Vector operator-(Vector v) const { return {x - v.x, y - v.y, z - v.z}; }
    Vector operator*(double scale) const { return {x * scale, y * scale, z * scale}; }
    double dot(Vector v) const { return x * v.x + y * v.y + z * v.z; }
    Vector cross(Vector v) const {
        return {y * v.z - z * v.y, z * v.x - x * v.z, x * v.y - y * v.x};
    }
};

struct Ray {
    Vector origin;
    /// Of length 1.
    Vector direction;
    double length = 0;
};

/// An angle turns about the up axis.
Quat rotation_of(const Value& rotation, UpAxis up);

/// No part of it is farther from the entity's position, however that is turned.
double reach_of(const Hitbox& hitbox);

class PlacedHitbox {
public:
    /// The hitbox must outlive this.
    PlacedHitbox(const Hitbox& hitbox, Vector position, Quat rotation, UpAxis up);

    /// 0 for a point inside.
    double distance_to(Vector point) const;
    /// How far along the ray it is entered; 0 if the ray starts inside.
    std::optional<double> entry_of(const Ray& ray) const;

private:
    Vector unturned(Vector direction) const;
    /// From the middle of the hitbox, along its own axes.
    Vector local(Vector point) const;

    const Hitbox* hitbox_;
    Vector position_;
    Quat rotation_;
    /// From the middle to the centre of a capsule's upper end; nothing for a sphere.
    Vector spine_;
};

}  // namespace ambit::rewind
