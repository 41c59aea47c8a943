// Gives the real entities of each space low numbers. Views that see most of a space use them as
// slots, and so have the same slots whenever they joined.
#pragma once

#include <cstdint>
#include <vector>

#include "base/fifo.hpp"
#include "world/matches.hpp"

namespace ambit::world {

class Numbering {
public:
    /// A number is not given again for `rest` ticks, by when most clients have given up its slot.
    explicit Numbering(Tick rest) : rest_(rest) {}

    void enter(store::EntityIndex entity, Space space, Tick now);
    void leave(store::EntityIndex entity, Space space, Tick now);

    std::uint32_t number_of(store::EntityIndex entity) const { return numbers_[entity]; }
    /// These are for a space that has had a real entity.
    std::uint32_t population(Space space) const { return rolls_[space].population; }
    /// All its numbers are below this.
    std::uint32_t limit(Space space) const { return rolls_[space].limit; }

private:
    struct Resting {
        Tick until;
        std::uint32_t number;
    };
    struct Roll {
        std::uint32_t population = 0, limit = 0;
        Fifo<Resting> resting;
        /// A heap, with the lowest first.
        std::vector<std::uint32_t> free;
    };

    Tick rest_;
    std::vector<Roll> rolls_;
    std::vector<std::uint32_t> numbers_;
};

}  // namespace ambit::world
