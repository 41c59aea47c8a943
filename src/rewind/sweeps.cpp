#include "rewind/sweeps.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "rewind/hitbox.hpp"

namespace ambit::rewind {

void Sweeps::widen(Ball& ball, const store::Store& store, store::EntityIndex entity, Tick tick) {
    const store::ClassLayout& layout = store.layout_of(entity);
    const store::FieldLayout* position = layout.position();
    if (position == nullptr) return;
    // Such a position has no past, and may be written between two searches.
    if (position->storage != store::Storage::tracked) {
        ball.radius = std::numeric_limits<float>::infinity();
        return;
    }
    const store::Word* from = store.sealed(entity, tick);
    const store::Word* to = store.sealed(entity, tick + 1);
    const Vec3 start = std::get<Vec3>(read_quantised(*position, {from, nullptr}));
    double extent = layout.info->hitbox ? reach_of(*layout.info->hitbox) : 0;
    if (from != to)
        extent += distance_between(*position, from + position->first, to + position->first);
    if (ball.radius < 0) {
        ball.centre = start;
    } else {
        const Vector offset = Vector::of(start) - Vector::of(ball.centre);
        extent += std::sqrt(offset.dot(offset));
    }
    // Positions and the radius are rounded to floats.
    const double rounding =
        (extent + std::abs(start.x) + std::abs(start.y) + std::abs(start.z)) * 0x1p-20;
    ball.radius = std::max(ball.radius, static_cast<float>(extent + rounding));
}

}  // namespace ambit::rewind
