// A ball around each entity's hitbox, at every past tick that a search has asked about since the
// last one ended. All searches share them, so that most entities are ruled out without a look at
// their history.
#pragma once

#include <cstdint>
#include <vector>

#include "base/headroom.hpp"
#include "store/store.hpp"

namespace ambit::rewind {

struct Ball {
    Vec3 centre;
    /// Below 0 for an entity that has no position.
    float radius = -1;
};

class Sweeps {
public:
    /// It holds a live entity's hitbox from `tick` to the next. That is one of the 32 ticks up to
    /// `last_tick`.
    const Ball& ball(const store::Store& store, store::EntityIndex entity, Tick tick,
                     Tick last_tick) {
        grow_to(sweeps_, entity + 1);
        Sweep& sweep = sweeps_[entity];
        const std::uint32_t age_bit = 1U << (last_tick - tick);
        if (sweep.last_tick != last_tick) sweep = {last_tick};
        if ((sweep.ages & age_bit) == 0) widen(sweep.ball, store, entity, tick);
        sweep.ages |= age_bit;
        return sweep.ball;
    }

private:
    struct Sweep {
        Tick last_tick = 0;
        /// Bit n: the ball holds it from `last_tick - n` to the next.
        std::uint32_t ages = 0;
        Ball ball{};
    };
    static_assert(store::history_depth <= 32);

    static void widen(Ball& ball, const store::Store& store, store::EntityIndex entity, Tick tick);

    /// By entity.
    std::vector<Sweep> sweeps_;
};

}  // namespace ambit::rewind
