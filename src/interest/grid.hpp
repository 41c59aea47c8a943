// A sparse spatial hash. Level 0 has cells as wide as the streaming distance and each level doubles
// that. An entity sits on the first level whose cells are as wide as its reach, so the 3 x 3 cells
// around an eye, on each level in use, hold everything that the eye can see.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "interest/range_tests.hpp"

namespace ambit::interest {

class Grid {
public:
    Grid(const world::Matches& matches, std::uint32_t cell_size);

    /// Catches up with the world's moves, births and deaths.
    void update(const world::World& world, std::span<const EntityIndex> moved);
    std::uint32_t cell_size() const { return cell_size_; }

    /// Replaces `cells` with those that may hold something seen from `eye`.
    void cells_near(world::Space space, world::Point eye,
                    std::vector<std::span<const Chunk>>& cells) const;
    /// Adds those of that very space that may hold something within `range`, seen or not. It takes
    /// the cells that it looks up from `lookups`, and is false if those run out.
    bool cells_around(world::Space space, world::Point centre, std::uint32_t range,
                      std::size_t& lookups, std::vector<std::span<const Chunk>>& cells) const;

    /// Sorting by this brings together eyes that see the same cells.
    std::uint64_t locality(const world::Place& eye) const;

private:
    /// For what is seen from everywhere: one cell for each dimension.
    static constexpr std::uint32_t top_level = 31;
    static constexpr std::uint32_t no_cell = ~std::uint32_t{0};

    struct Key {
        std::int32_t column = 0, row = 0;
        world::Space space = 0;
        std::uint16_t level = 0;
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
        std::vector<Chunk> chunks;
    };
    struct Seat {
        std::uint32_t cell = no_cell, index = 0;
    };

    Key key_at(world::Point at, world::Space space, std::uint32_t level) const;
    Key key_of(const world::Place& place) const;
    void list_cells(const Key& first, const Key& last,
                    std::vector<std::span<const Chunk>>& cells) const;
    void insert(EntityIndex entity, const Key& key);
    void remove(EntityIndex entity);
    void count(const Key& key, int change);

    const world::Matches* matches_;
    std::uint32_t cell_size_;
    absl::flat_hash_map<Key, std::uint32_t, KeyHash> index_;
    std::vector<Cell> cells_;
    std::vector<std::uint32_t> free_cells_;
    std::vector<Seat> seats_;
    /// Cells on each level, first in ordinary dimensions and then in the global one.
    std::array<std::array<std::uint32_t, top_level + 1>, 2> cell_counts_{};
    std::array<std::uint32_t, 2> levels_in_use_{};
};

}  // namespace ambit::interest
