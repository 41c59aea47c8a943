// A sparse spatial hash. Level 0 has cells as wide as the streaming distance and each level doubles
// that. An entity sits on the first level whose cells are as wide as its reach, so the 3 x 3 cells
// around an eye, on each level in use, hold everything that the eye can see.
//
// Real entities have one layer of such cells, virtual ones share another, and a group can get its
// own.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "interest/range_tests.hpp"

namespace ambit::interest {

using Layer = std::uint8_t;

class Grid {
public:
    static constexpr Layer real_layer = 0, shared_layer = 1, layers_max = 32;

    /// While it stays the same, no cell of virtual entities has come near.
    struct Neighbourhood {
        std::int32_t column, row;
        /// A space's number may be reused at once in another match, which the second tells apart.
        world::Space space, global;
        std::uint64_t virtual_cells_made;
        bool operator==(const Neighbourhood&) const = default;
    };

    Grid(const world::Matches& matches, std::uint32_t cell_size);

    /// Catches up with the world's moves, births and deaths.
    void update(const world::World& world, std::span<const EntityIndex> moved);
    std::uint32_t cell_size() const { return cell_size_; }

    Layer layer_of(world::Bucket bucket) const {
        if (bucket < world::first_group_bucket) return real_layer;
        return bucket < group_layers_.size() ? group_layers_[bucket] : shared_layer;
    }
    /// One bit for each that has a cell.
    std::uint32_t virtual_layers() const { return layers_in_use_ & ~(1U << real_layer); }
    /// That of the layer's group; one that no view reaches if it has none.
    std::uint32_t cap_of(Layer layer) const { return layers_[layer].cap; }
    /// Whether `give_layer` would: the group is large and has none yet, and one is free.
    bool could_give_layer(const world::World& world, world::Bucket group) const;
    /// The grid must be up to date.
    void give_layer(const world::World& world, world::Bucket group);
    /// The group is gone.
    void take_layer(world::Bucket group);

    /// Replaces `cells` with those that may hold something seen from `eye`. It leaves out what is
    /// beyond `cutoff`, a bound as in a chunk, unless that is seen from everywhere. `skin`
    /// is added to every reach.
    void cells_near(Layer layer, world::Space space, world::Point eye, float cutoff,
                    std::uint32_t skin, std::vector<CellView>& cells) const;
    /// Adds those of that very space that may hold something within `range`, seen or not. It takes
    /// the cells that it looks up from `lookups`, and is false if those run out.
    bool cells_around(world::Space space, world::Point centre, std::uint32_t range,
                      std::size_t& lookups, std::vector<CellView>& cells) const;
    Neighbourhood neighbourhood(const world::Place& eye) const;

    /// Sorting by this brings together eyes that see the same cells.
    std::uint64_t locality(const world::Place& eye) const;

private:
    /// For what is seen from everywhere: one cell for each dimension.
    static constexpr std::uint32_t top_level = 31;
    static constexpr std::uint32_t no_cell = ~std::uint32_t{0};

    struct Key {
        std::int32_t column = 0, row = 0;
        world::Space space = 0;
        std::uint8_t level = 0;
        Layer layer = real_layer;
        /// 1 in a global dimension.
        std::uint16_t kind = 0;
        bool operator==(const Key&) const = default;
    };
    struct KeyHash {
        std::size_t operator()(const Key& key) const;
    };
    struct Cell {
        Key key;
        std::uint32_t size = 0;
        /// 0 on the top level.
        std::uint32_t width = 0;
        world::Point corner;
        std::vector<Chunk> chunks;

        bool covers(world::Point at) const {
            return static_cast<std::uint32_t>(at.x - corner.x) < width &&
                   static_cast<std::uint32_t>(at.y - corner.y) < width;
        }
    };
    struct Seat {
        std::uint32_t cell = no_cell, index = 0;
    };

    struct LayerState {
        static constexpr std::uint32_t uncapped = ~std::uint32_t{0};

        /// Cells on each level, first in ordinary dimensions and then in the global one.
        std::array<std::array<std::uint32_t, top_level + 1>, 2> cell_counts{};
        std::array<std::uint32_t, 2> levels_in_use{};
        std::uint32_t cap = uncapped;
    };

    Key key_at(world::Point at, world::Space space, std::uint32_t level,
               Layer layer = real_layer) const;
    Key key_of(const world::Place& place, Layer layer) const;
    /// The first and the last cell of the square around `centre`.
    std::array<Key, 2> corners(world::Point centre, std::int64_t range, world::Space space,
                               std::uint32_t level, Layer layer) const;
    void list_cells(const std::array<Key, 2>& corners, float cutoff,
                    std::vector<CellView>& cells) const;
    void reseat(const world::World& world, EntityIndex entity);
    void insert(EntityIndex entity, const Key& key);
    void remove(EntityIndex entity);
    void count(const Key& key, int change);

    const world::Matches* matches_;
    std::uint32_t cell_size_;
    absl::flat_hash_map<Key, std::uint32_t, KeyHash> index_;
    std::vector<Cell> cells_;
    std::vector<std::uint32_t> free_cells_;
    std::vector<Seat> seats_;
    std::array<LayerState, layers_max> layers_;
    std::uint32_t layers_in_use_ = 0, free_layers_ = ~0U << (shared_layer + 1);
    /// By bucket.
    std::vector<Layer> group_layers_;
    std::uint64_t virtual_cells_made_ = 0;
};

}  // namespace ambit::interest
