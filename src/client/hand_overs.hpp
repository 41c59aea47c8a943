// An owner draws its entity ahead of the server. When it loses the entity, it goes on drawing it
// there until the others' view could have caught up, and then eases over, so it never jumps back.
#pragma once

#include <map>
#include <vector>

#include "client/clock.hpp"
#include "client/uploader.hpp"

namespace ambit::client {

class HandOvers {
public:
    /// Call when the entity has just been lost, while the uploader still has its last writes.
    void begin(const Entity& entity, const Uploader& uploader, const Clock& clock);
    /// What to draw in place of the interpolated `value` of a tracked field.
    Value ease(const Entity& entity, const store::FieldLayout& field, const Value& value,
               const Clock& clock) const;
    bool is_under_way(EntityId entity) const { return under_way_.contains(entity); }
    void end_finished(const Clock& clock);

private:
    struct HandOver {
        std::vector<Word> row;
        /// In render time.
        Time held_until;
    };

    std::map<EntityId, HandOver> under_way_;
};

}  // namespace ambit::client
