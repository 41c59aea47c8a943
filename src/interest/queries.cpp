#include "interest/queries.hpp"

#include <algorithm>
#include <utility>

namespace ambit::interest {
namespace {

// Looking up a cell costs about as much as testing this many entities.
constexpr std::size_t entities_per_lookup = 4;
constexpr std::size_t usual_cells_max = 16;

std::vector<world::Space> spaces_of(const world::Matches& matches, const Scope& scope) {
    if (scope.dimension == global_dimension) {
        return {matches.spaces(scope.match).begin(), matches.spaces(scope.match).end()};
    }
    std::vector<world::Space> spaces;
    spaces.reserve(2);
    for (const Dimension dimension : {scope.dimension, global_dimension}) {
        if (const auto space = matches.find_space(scope.match, dimension)) spaces.push_back(*space);
    }
    return spaces;
}

template <class Visit>
void each_in_scope(const world::World& world, const Scope& scope, const Visit& visit) {
    const bool any = scope.dimension == global_dimension;
    const std::vector<world::Space> spaces =
        any ? std::vector<world::Space>() : spaces_of(world.matches(), scope);
    for (const EntityIndex entity : world.matches().entities(scope.match)) {
        if (any || std::ranges::count(spaces, world.places()[entity].space) != 0) visit(entity);
    }
}

struct Found {
    /// Each with its squared distance first.
    std::vector<std::pair<std::uint64_t, EntityIndex>> entities;
    /// The grid would have been slower than a look at the whole match.
    bool exhaustive = false;
};

// An exhaustive search goes on to `range_max`, since that costs it no more.
Found search(const world::World& world, const Grid& grid, world::Point centre, std::uint64_t range,
             std::uint64_t range_max, const Scope& scope) {
    Found found;
    const auto consider = [&](EntityIndex entity) {
        const std::uint64_t distance = distance_squared(world.places()[entity].at, centre);
        if (distance <= range * range && scope.types.contains(world.traits()[entity].type()) &&
            world.plane().has_position(world.store().layout_of(entity))) {
            found.entities.emplace_back(distance, entity);
        }
    };
    std::vector<CellView> cells;
    cells.reserve(usual_cells_max);
    std::size_t lookups = world.matches().entities(scope.match).size() / entities_per_lookup;
    found.exhaustive =
        !std::ranges::all_of(spaces_of(world.matches(), scope), [&](world::Space space) {
            return grid.cells_around(space, centre, static_cast<std::uint32_t>(range), lookups,
                                     cells);
        });
    if (found.exhaustive) {
        range = range_max;
        each_in_scope(world, scope, consider);
        return found;
    }
    std::vector<EntityIndex> near;
    list_possibly_within(cells, centre, static_cast<std::uint32_t>(range), near);
    found.entities.reserve(near.size());
    for (const EntityIndex entity : near) consider(entity);
    return found;
}

std::vector<EntityIndex> indices_of(const Found& found) {
    std::vector<EntityIndex> indices;
    indices.reserve(found.entities.size());
    for (const auto& [distance, entity] : found.entities) indices.push_back(entity);
    return indices;
}

}  // namespace

std::vector<EntityIndex> find_in_range(const world::World& world, const Grid& grid,
                                       world::Point centre, std::uint32_t range,
                                       const Scope& scope) {
    std::vector<EntityIndex> indices = indices_of(search(world, grid, centre, range, range, scope));
    std::ranges::sort(indices);
    return indices;
}

std::vector<EntityIndex> find_closest(const world::World& world, const Grid& grid,
                                      world::Point centre, std::uint32_t range, std::size_t limit,
                                      const Scope& scope) {
    Found found;
    for (std::uint64_t reach = grid.cell_size() / 2 + 1;; reach *= 3) {
        found = search(world, grid, centre, std::min<std::uint64_t>(reach, range), range, scope);
        if (found.exhaustive || reach >= range || found.entities.size() >= limit) break;
    }
    const auto kept = static_cast<std::ptrdiff_t>(std::min(limit, found.entities.size()));
    std::ranges::partial_sort(found.entities, found.entities.begin() + kept);
    found.entities.resize(static_cast<std::size_t>(kept));
    return indices_of(found);
}

std::vector<EntityIndex> find_in_dimension(const world::World& world, const Scope& scope) {
    std::vector<EntityIndex> indices;
    each_in_scope(world, scope, [&](EntityIndex entity) {
        if (scope.types.contains(world.traits()[entity].type())) indices.push_back(entity);
    });
    std::ranges::sort(indices);
    return indices;
}

}  // namespace ambit::interest
