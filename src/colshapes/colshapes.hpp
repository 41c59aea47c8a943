// The colshapes, and which entities are in each. A check costs what has moved since the last.
#pragma once

#include <absl/container/btree_set.h>
#include <absl/container/flat_hash_map.h>
#include <absl/container/inlined_vector.h>

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <tuple>
#include <vector>

#include "base/index_set.hpp"
#include "colshapes/volume.hpp"
#include "interest/grid.hpp"

namespace ambit::colshapes {

using store::EntityIndex;

class Colshapes {
public:
    struct Colshape {
        ColshapeId id;
        Volume volume;
        Scope scope;
        absl::btree_set<EntityIndex> inside{};
    };
    /// It must change nothing.
    using Listener = std::function<void(ColshapeId colshape, EntityIndex entity, bool entered)>;

    /// The first two must outlive this.
    Colshapes(const world::World& world, const interest::Grid& grid, Listener listener)
        : world_(&world), grid_(&grid), listener_(std::move(listener)) {}

    std::size_t count() const { return shapes_.size(); }
    /// Null for a stale id.
    const Colshape* find(ColshapeId id) const;

    ColshapeId create(Volume volume, const Scope& scope);
    /// In these two, all that is inside leaves.
    void destroy(ColshapeId id);
    void destroy_all_in(MatchId match);
    /// Call before the entity is destroyed.
    void forget(EntityIndex entity, bool leaves);

    void note_moved(std::span<const EntityIndex> entities);
    /// The world must be settled.
    void check();

private:
    /// A shape is listed in the cells that it touches, up to four, on the first level whose cells
    /// are as wide as it is. The key: match, dimension, level, column, row.
    using Cell = std::tuple<std::uint32_t, Dimension, std::uint32_t, std::int32_t, std::int32_t>;
    /// The shapes that one entity is in, by id.
    using Membership = absl::InlinedVector<Colshape*, 2>;
    static constexpr std::size_t levels = 32;

    static Cell cell_at(MatchId match, Dimension dimension, std::uint32_t level, double x,
                        double y);
    template <class Visit>
    static void each_cell(const Colshape& shape, const Visit& visit);
    void count_cell(const Cell& cell, int change);
    void note_inside_newborn();
    void note_inside(const Colshape& shape);
    void list_shapes_around(EntityIndex entity);
    void check(EntityIndex entity);

    const world::World* world_;
    const interest::Grid* grid_;
    Listener listener_;

    std::uint64_t last_number_ = 0;
    absl::flat_hash_map<std::uint64_t, std::unique_ptr<Colshape>> shapes_;
    absl::flat_hash_map<std::uint32_t, absl::btree_set<ColshapeId>> by_match_;
    absl::flat_hash_map<Cell, std::vector<Colshape*>> cells_;
    /// Listings on each level, first in ordinary dimensions and then in the global one.
    std::array<std::array<std::uint32_t, levels>, 2> listings_{};
    std::array<std::uint32_t, 2> levels_in_use_{};

    absl::flat_hash_map<EntityIndex, Membership> memberships_;
    IndexSet unchecked_;
    std::vector<ColshapeId> newborn_;
    std::vector<Colshape*> around_;
};

}  // namespace ambit::colshapes
