#include "colshapes/colshapes.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <numeric>
#include <utility>

#include "interest/queries.hpp"

namespace ambit::colshapes {
namespace {

constexpr double finest_cell = 8;

double cell_width(std::uint32_t level) {
    return finest_cell * static_cast<double>(std::uint64_t{1} << level);
}

bool has(std::span<Colshapes::Colshape* const> shapes, const Colshapes::Colshape* shape) {
    return std::ranges::binary_search(shapes, shape->id, {}, &Colshapes::Colshape::id);
}

}  // namespace

Colshapes::Cell Colshapes::cell_at(MatchId match, Dimension dimension, std::uint32_t level,
                                   double x, double y) {
    const auto number = [&](double at) {
        return static_cast<std::int32_t>(std::floor(at / cell_width(level)));
    };
    return {match.number, dimension, level, number(x), number(y)};
}

template <class Visit>
void Colshapes::each_cell(const Colshape& shape, const Visit& visit) {
    const auto& low = shape.volume.low();
    const auto& high = shape.volume.high();
    std::uint32_t level = 0;
    // Every other level, since each one in use costs every moving entity a lookup.
    while (cell_width(level) < std::max(high[0] - low[0], high[1] - low[1])) level += 2;
    const Cell first = cell_at(shape.scope.match, shape.scope.dimension, level, low[0], low[1]);
    const Cell last = cell_at(shape.scope.match, shape.scope.dimension, level, high[0], high[1]);
    Cell cell = first;
    auto& column = std::get<3>(cell);
    auto& row = std::get<4>(cell);
    for (; column <= std::get<3>(last); ++column) {
        for (row = std::get<4>(first); row <= std::get<4>(last); ++row) visit(cell);
    }
}

void Colshapes::count_cell(const Cell& cell, int change) {
    const std::size_t kind = std::get<1>(cell) == global_dimension ? 1 : 0;
    const std::uint32_t level = std::get<2>(cell);
    listings_[kind][level] += static_cast<std::uint32_t>(change);
    levels_in_use_[kind] &= ~(1U << level);
    if (listings_[kind][level] != 0) levels_in_use_[kind] |= 1U << level;
}

const Colshapes::Colshape* Colshapes::find(ColshapeId id) const {
    const auto found = shapes_.find(id.number);
    return found == shapes_.end() ? nullptr : found->second.get();
}

ColshapeId Colshapes::create(Volume volume, const Scope& scope) {
    const ColshapeId id{++last_number_};
    Colshape& shape =
        *(shapes_[id.number] = std::make_unique<Colshape>(Colshape{id, std::move(volume), scope}));
    each_cell(shape, [&](const Cell& cell) {
        cells_[cell].push_back(&shape);
        count_cell(cell, +1);
    });
    by_match_[scope.match.number].insert(id);
    newborn_.push_back(id);
    return id;
}

void Colshapes::destroy(ColshapeId id) {
    const auto node = shapes_.extract(id.number);
    const Colshape& shape = *node.mapped();
    const auto unlist = [&](auto& lists, const auto& key) {
        const auto found = lists.find(key);
        found->second.erase(std::ranges::find(found->second, &shape));
        if (found->second.empty()) lists.erase(found);
    };
    for (const EntityIndex entity : shape.inside) {
        unlist(memberships_, entity);
        listener_(id, entity, false);
    }
    each_cell(shape, [&](const Cell& cell) {
        unlist(cells_, cell);
        count_cell(cell, -1);
    });
    by_match_[shape.scope.match.number].erase(id);
}

void Colshapes::destroy_all_in(MatchId match) {
    const absl::btree_set<ColshapeId> ids = std::exchange(by_match_[match.number], {});
    for (const ColshapeId id : ids) destroy(id);
    by_match_.erase(match.number);
}

void Colshapes::forget(EntityIndex entity, bool leaves) {
    const auto node = memberships_.extract(entity);
    if (!node) return;
    for (Colshape* shape : node.mapped()) {
        shape->inside.erase(entity);
        if (leaves) listener_(shape->id, entity, false);
    }
}

void Colshapes::note_moved(std::span<const EntityIndex> entities) {
    if (shapes_.empty()) return;
    for (const EntityIndex entity : entities) unchecked_.insert(entity);
}

void Colshapes::check() {
    note_inside_newborn();
    for (const EntityIndex entity : unchecked_.members()) {
        if (world_->store().alive(entity) && world_->store().layout_of(entity).info->position)
            check(entity);
    }
    unchecked_.clear();
}

void Colshapes::note_inside_newborn() {
    // A search costs as much as checking this many entities, and far more where they are dense.
    constexpr std::size_t checks_per_search = 8;
    const auto indices = static_cast<EntityIndex>(world_->places().size());
    if (newborn_.size() * checks_per_search > indices) {
        for (EntityIndex entity = 1; entity < indices; ++entity) unchecked_.insert(entity);
        newborn_.clear();
    }
    for (const ColshapeId id : std::exchange(newborn_, {})) {
        if (const Colshape* shape = find(id)) note_inside(*shape);
    }
}

void Colshapes::note_inside(const Colshape& shape) {
    const world::GroundPlane& plane = world_->plane();
    const world::Point low = plane.nearest_to(shape.volume.low()[0], shape.volume.low()[1]);
    const world::Point high = plane.nearest_to(shape.volume.high()[0], shape.volume.high()[1]);
    const world::Point centre{std::midpoint(low.x, high.x), std::midpoint(low.y, high.y)};
    // Far out, a position as a float can be this many units of the plane from its code.
    constexpr double rounding = 256;
    const auto length = [](std::uint64_t squared) {
        return std::sqrt(static_cast<double>(squared));
    };
    const double range =
        length(distance_squared(low, high)) / 2 + length(world_->farthest_child()) + rounding;
    note_moved(
        find_in_range(*world_, *grid_, centre, static_cast<std::uint32_t>(range), shape.scope));
}

void Colshapes::list_shapes_around(EntityIndex entity) {
    const store::ClassLayout& layout = world_->store().layout_of(entity);
    const store::ConstRow row = world_->store().row(entity);
    const Vec3 at =
        world_->plane().upright(std::get<Vec3>(read_quantised(*layout.position(), row)));
    const store::Standing standing = layout.standing(row.words);
    const EntityType type = world_->traits()[entity].type();
    around_.clear();
    for (std::size_t kind = standing.dimension == global_dimension ? 1 : 0; kind < 2; ++kind) {
        const Dimension dimension = kind == 0 ? standing.dimension : global_dimension;
        for (const std::uint32_t level : SetBits(levels_in_use_[kind])) {
            const auto found = cells_.find(cell_at(standing.match, dimension, level, at.x, at.y));
            if (found == cells_.end()) continue;
            std::ranges::copy_if(
                found->second, std::back_inserter(around_), [&](const Colshape* shape) {
                    return shape->scope.types.contains(type) && shape->volume.contains(at);
                });
        }
    }
    std::ranges::sort(around_, {}, &Colshape::id);
}

void Colshapes::check(EntityIndex entity) {
    list_shapes_around(entity);
    if (around_.empty()) return forget(entity, true);
    Membership& held = memberships_[entity];
    if (std::ranges::equal(held, around_)) return;
    for (Colshape* shape : held) {
        if (has(around_, shape)) continue;
        shape->inside.erase(entity);
        listener_(shape->id, entity, false);
    }
    for (Colshape* shape : around_) {
        if (shape->inside.insert(entity).second) listener_(shape->id, entity, true);
    }
    held.assign(around_.begin(), around_.end());
}

}  // namespace ambit::colshapes
