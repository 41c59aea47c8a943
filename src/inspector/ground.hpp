// From the ground plane's integers back to the game's units.
#pragma once

#include "inspector/map.hpp"
#include "world/world.hpp"

namespace ambit::inspector {

class Ground {
public:
    explicit Ground(const world::World& world)
        : world_(&world), units_(world.plane().length(distance_max) / double{distance_max}) {}

    double length(double in_units) const { return in_units / units_; }
    MapPoint point(world::Point at) const { return {length(at.x), length(at.y)}; }
    /// Its own position as last written, where its place has its root's as of the last tick.
    std::optional<MapPoint> position(store::EntityIndex entity) const {
        const store::ClassLayout& layout = world_->store().layout_of(entity);
        if (!layout.info->position) return std::nullopt;
        return point(world_->plane().locate(layout, world_->store().row(entity).words));
    }

private:
    const world::World* world_;
    double units_;
};

}  // namespace ambit::inspector
