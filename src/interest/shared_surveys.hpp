// Surveys a block of slots once for all the views of one thread that have the same entities in it.
// Where everyone sees everything, a view then costs one comparison and one distance for each block.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "base/headroom.hpp"
#include "interest/range_tests.hpp"

namespace ambit::interest {

class SharedSurveys {
public:
    using Entities = std::array<EntityIndex, word_bits>;

    /// Call before looking up any of the first `words` blocks.
    void cover(std::size_t words) { grow_to(summaries_, words); }
    /// Fills in all of `result` but its distances. False if the block needs a survey of its own.
    bool look_up(const world::World& world, const Eye& eye, std::size_t word, std::uint64_t live,
                 const Entities& entities, Survey& result);

private:
    struct Summary {
        /// Tells most blocks apart. One is summarised only when two in a row look alike.
        std::uint64_t last_glimpse = 0;
        /// Of the world that the rest describes; none has version 0.
        std::uint64_t version = 0;
        std::uint64_t changed = 0, has_news = 0;
        /// The entities that are seen in `space`, the box around them and their shortest reach.
        std::uint64_t boxed = 0;
        world::Space space = 0;
        world::Point low, high;
        std::uint32_t reach = 0;
        Entities entities{};

        void describe(const world::World& world, const Eye& eye, std::uint64_t live);
    };

    /// By block.
    std::vector<Summary> summaries_;
};

}  // namespace ambit::interest
