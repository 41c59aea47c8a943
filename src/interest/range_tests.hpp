// The SIMD range tests. They work in floats and err on a known side, so that the exact integer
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
    /// A little less than such a distance.
    static float bound_below(float squared);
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
/// Appends the same entities to `found`, as if each reach were longer by `skin`.
void list_possibly_in_range(std::span<const CellView> cells, world::Point eye, std::uint32_t skin,
                            std::vector<EntityIndex>& found);
/// Appends those that may be within `range` of `centre`, whether or not they are seen from there.
void list_possibly_within(std::span<const CellView> cells, world::Point centre, std::uint32_t range,
                          std::vector<EntityIndex>& found);

/// Where a player stands, and the two spaces that it sees.
struct Eye {
    world::Point at;
    world::Space space = 0, global = 0;
};

/// A bit for each of the first 64 entities that may be seen, were its reach longer by `skin`. Valid
/// indices must follow them up to a multiple of 8.
std::uint64_t possibly_seen(std::span<const EntityIndex> entities, const world::World& world,
                            const Eye& eye, std::uint32_t skin);

/// Of up to 64 entities.
struct Survey {
    /// In the eye's own space and in range beyond doubt. A view adds the rest of those in range.
    std::uint64_t in_range = 0;
    std::uint64_t changed = 0, has_news = 0;
    /// Squared.
    std::array<float, word_bits> distances{};

    /// Those whose distance is.
    std::uint64_t at_least(float squared) const;
};

/// Looks at `entities` up to the next multiple of 8 after `count`.
void survey(const EntityIndex* entities, std::size_t count, const world::Place* places,
            const Eye& eye, Survey& result);

bool are_equal(const std::array<EntityIndex, word_bits>& a,
               const std::array<EntityIndex, word_bits>& b);
/// 64 if it is not there.
std::uint32_t index_of(const std::array<EntityIndex, word_bits>& entities, EntityIndex entity);

}  // namespace ambit::interest
