// The two SIMD range tests. Both work in floats and err on a known side, so that the exact integer
// rule has to be asked only about the few entities that they cannot vouch for.
#pragma once

#include <array>
#include <cstdint>
#include <span>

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

    std::array<std::int32_t, size> x{}, y{};
    std::array<float, size> bound{unused, unused, unused, unused, unused, unused, unused, unused};
    std::array<EntityIndex, size> entity{};
};

/// Counts the entities that may be seen from `eye`: all that are, and rarely one just out of range.
std::size_t count_possibly_in_range(std::span<const Chunk> chunks, world::Point eye);
/// Lists the same entities, and returns the list's end. `out` needs room for every lane.
EntityIndex* list_possibly_in_range(std::span<const Chunk> chunks, world::Point eye,
                                    EntityIndex* out);

/// One bit for each of up to 64 entities.
struct Survey {
    /// In the eye's own space and in range beyond doubt.
    std::uint64_t surely_in_range = 0;
    std::uint64_t changed = 0;
};

/// Looks at `entities` up to the next multiple of 8 after `count`.
Survey survey(const EntityIndex* entities, std::size_t count, const world::Place* places,
              const world::Place& eye);

}  // namespace ambit::interest
