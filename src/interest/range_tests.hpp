// The two SIMD range tests. Both work in floats and err on a known side, so that the exact integer
// rule has to be asked only about the few entities that they cannot vouch for.
#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "world/world.hpp"

namespace ambit::interest {

using store::EntityIndex;

/// Eight entities of a grid cell, in columns.
struct alignas(64) Chunk {
    static constexpr std::uint32_t size = 8;
    /// The `bound` that nothing is within: of an unseen entity, or of a free lane, whose entity is
    /// 0.
    static constexpr float unused = -1;

    /// A little more than the square of `reach`, to cover rounding.
    static float bound_for(std::uint32_t reach);
    /// The same for a distance that a `Survey` gave.
    static float bound_around(float squared);
    static constexpr float no_cutoff = std::numeric_limits<float>::infinity();

    std::array<std::int32_t, size> x{}, y{};
    std::array<float, size> bound{unused, unused, unused, unused, unused, unused, unused, unused};
    std::array<EntityIndex, size> entity{};
};

struct CellView {
    std::span<const Chunk> chunks;
    /// A bound on all of its entities, besides their own.
    float cutoff = Chunk::no_cutoff;
};

/// Counts the entities that may be seen from `eye`: all that are, and rarely one just out of range.
std::size_t count_possibly_in_range(std::span<const CellView> cells, world::Point eye);
/// Appends the same entities to `found`.
void list_possibly_in_range(std::span<const CellView> cells, world::Point eye,
                            std::vector<EntityIndex>& found);

/// Of up to 64 entities.
struct Survey {
    /// In the eye's own space and in range beyond doubt. A view adds the rest of those in range.
    std::uint64_t in_range = 0;
    std::uint64_t changed = 0, has_news = 0;
    /// Squared.
    std::array<float, word_bits> distances{};
};

/// Looks at `entities` up to the next multiple of 8 after `count`.
void survey(const EntityIndex* entities, std::size_t count, const world::Place* places,
            const world::Place& eye, Survey& result);

}  // namespace ambit::interest
