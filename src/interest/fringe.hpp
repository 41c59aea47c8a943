// The real entities that one view lacks, but that were within a skin's width of coming into range
// when it last searched. Until the eye and the fastest entity have gone that far between them, only
// these and what jumps can come in, so the view has no need of the grid.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/prefetch.hpp"
#include "interest/range_tests.hpp"

namespace ambit::interest {

class Fringe {
public:
    /// Starts an empty one. The caller adds all that it lacks within `skin` of being in range.
    void start(const world::World& world, const Eye& eye, std::uint32_t skin);
    void stop() { started_ = false; }
    /// Does nothing while it is stopped.
    void add(EntityIndex entity);

    /// Whether it still has everything that could have come into range, jumpers apart.
    bool holds(const world::World& world, const Eye& eye) const;
    /// Appends what has jumped near since the last call or the start. It must hold.
    void list_jumpers(const world::World& world, std::vector<EntityIndex>& found);

    std::span<const EntityIndex> entities() const { return {entities_.data(), count_}; }
    /// Calls `take` with each that may be in range, and forgets those for which it is true.
    template <class Take>
    void take_if(const world::World& world, const Eye& eye, const Take& take) {
        // From the back, so that what fills a gap has been looked at.
        for (std::size_t word = words_for(count_); word-- > 0;) {
            const std::size_t first = word * word_bits;
            std::uint64_t near = possibly_seen(entities().subspan(first), world, eye, 0);
            while (near != 0) {
                const auto last = static_cast<std::uint32_t>(std::bit_width(near) - 1);
                near ^= bit_of(last);
                EntityIndex& entity = entities_[first + last];
                if (take(entity)) entity = entities_[--count_];
            }
        }
    }

    void prefetch() const { ambit::prefetch(entities()); }

private:
    bool started_ = false;
    std::uint32_t count_ = 0, skin_ = 0;
    /// How many more jumpers it takes before a fresh search should weed them out.
    std::int32_t patience_ = 0;
    Eye anchor_;
    std::uint64_t odometer_ = 0, jumps_ = 0;
    /// The first `count_`, and then at least 8 valid indices for SIMD.
    std::vector<EntityIndex> entities_;
};

}  // namespace ambit::interest
