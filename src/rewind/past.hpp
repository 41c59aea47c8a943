// The world as one client drew it: the entities of its stream, at a moment between two ticks. It
// reads the history that the stream keeps for its baselines, and so costs nothing until it is
// asked.
#pragma once

#include <vector>

#include "ambit/inputs.hpp"
#include "ambit/spatial.hpp"
#include "interest/sight.hpp"
#include "rewind/hitbox.hpp"
#include "rewind/sweeps.hpp"

namespace ambit::rewind {

/// History is kept by change, so this many ticks before the last are always there.
inline constexpr Tick rewound_ticks_max = store::history_depth - 1;

class Past {
public:
    /// The first two must outlive this. `ticks` is from `last_tick` back to `rewound_ticks_max`.
    Past(const interest::Sight& sight, Sweeps& sweeps, double ticks, Tick last_tick);

    /// For a tracked field of a live entity. An integer is not blended.
    Value value(store::EntityIndex entity, const store::FieldLayout& field) const;

    /// These two leave out the player itself. The first is by id, and the second nearest first.
    std::vector<EntityId> within(Vector centre, double range, EntityTypes types) const;
    std::vector<Hit> along(const Ray& ray, EntityTypes types) const;

private:
    const store::Store& store() const { return sight_->faces().entities(); }
    /// Calls `visit(entity, layout, position)` for each that the client could see the place of,
    /// unless `is_near(centre, radius)` rules out a ball around it.
    template <class Near, class Visit>
    void each_near(EntityTypes types, bool needs_hitbox, const Near& is_near,
                   const Visit& visit) const;
    PlacedHitbox place(store::EntityIndex entity, Vector position) const;

    const interest::Sight* sight_;
    Sweeps* sweeps_;
    Tick last_tick_, tick_;
    double fraction_;
};

}  // namespace ambit::rewind
