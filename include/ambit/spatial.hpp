// Questions about where entities are: queries, colshapes and viewpoints.
#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <variant>
#include <vector>

#include "ambit/schema.hpp"

namespace ambit {

/// A set of entity types. Type n is bit n, so player is 1, vehicle 2, ped 4 and object 8.
struct EntityTypes {
    /// Every type but virtual entities.
    constexpr EntityTypes() = default;
    constexpr EntityTypes(std::initializer_list<EntityType> types) : bits(0) {
        for (const EntityType type : types) bits |= 1U << static_cast<unsigned>(type);
    }
    constexpr bool contains(EntityType type) const {
        return (bits >> static_cast<unsigned>(type) & 1U) != 0;
    }

    std::uint32_t bits = 0b1111;
};

/// Which entities a query or a colshape is about.
struct Scope {
    /// `global_dimension` means any. A query also finds what is in the global dimension.
    Dimension dimension = 0;
    MatchId match{};
    EntityTypes types{};
};

/// A point on the ground plane: x and y, or x and z if the up axis is y.
struct Vec2 {
    float x = 0, y = 0;
    bool operator==(const Vec2&) const = default;
};

/// The volumes that a colshape can have. A point on the edge is inside. Heights are along the up
/// axis, and corners may come in any order.
namespace shape {

struct Sphere {
    Vec3 centre;
    float radius = 0;
};
/// It rises from `base`.
struct Cylinder {
    Vec3 base;
    float radius = 0, height = 0;
};
/// These two ignore height.
struct Circle {
    Vec2 centre;
    float radius = 0;
};
struct Rectangle {
    Vec2 corner, opposite;
};
struct Cuboid {
    Vec3 corner, opposite;
};
/// 3 to 1,024 points, concave or not. Where it crosses itself, the even-odd rule decides.
struct Polygon {
    float bottom = 0, top = 0;
    std::vector<Vec2> points;
};

}  // namespace shape

using Shape = std::variant<shape::Sphere, shape::Cylinder, shape::Circle, shape::Rectangle,
                           shape::Cuboid, shape::Polygon>;

/// Ids are never reused; the default is null.
struct ColshapeId {
    std::uint64_t number = 0;

    explicit operator bool() const { return number != 0; }
    auto operator<=>(const ColshapeId&) const = default;
};

/// One more place that a client sees from: a fixed point, or wherever an entity is. One that
/// follows an entity sees nothing while the player's match and dimension lack that entity.
using Viewpoint = std::variant<Vec3, EntityId>;
inline constexpr std::size_t viewpoints_max = 8;

}  // namespace ambit
