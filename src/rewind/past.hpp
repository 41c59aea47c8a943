// The world as one client drew it: the entities of its stream, at a moment between two ticks. It
// reads the history that the stream keeps for its baselines, and so costs nothing until it is
// asked.
#pragma once

#include <vector>

#include "ambit/inputs.hpp"
#include "ambit/spatial.hpp"
#include "interest/sight.hpp"
#include "rewind/hitbox.hpp"

namespace ambit::rewind {

/// History is kept by change, so this many ticks before the last are always there.
inline constexpr Tick rewound_ticks_max = store::history_depth - 1;

class Past {
public:
    /// The sight must outlive this. `ticks` is from the last tick back to `rewound_ticks_max`.
    Past(const interest::Sight& sight, double ticks);

    /// For a tracked field of a live entity. An integer is not blended.
    Value value(store::EntityIndex entity, const store::FieldLayout& field) const;

    /// These two leave out the player itself. The first is by id, and the second nearest first.
    std::vector<EntityId> within(Vector centre, double range, EntityTypes types) const;
    std::vector<Hit> along(const Ray& ray, EntityTypes types) const;

private:
    const store::Store& store() const { return sight_->faces().entities(); }
    /// Calls `visit(entity, layout, position)` for each that the client could see the place of.
    template <class Visit>
    void each_seen(EntityTypes types, bool needs_hitbox, const Visit& visit) const;
    PlacedHitbox place(store::EntityIndex entity, Vector position) const;

    const interest::Sight* sight_;
    Tick tick_;
    double fraction_;
};

}  // namespace ambit::rewind
