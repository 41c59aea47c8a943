// The 32-bit names that entities have in bunches. All of a gateway's clients share them.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <optional>
#include <vector>

#include "store/store.hpp"

namespace ambit::gateway {

/// 0 is null.
using ObjectId = std::uint32_t;

class ObjectIds {
public:
    explicit ObjectIds(const store::Store& store) : store_(&store) {}

    /// Gives the entity the next id if it has none yet. Null for an entity that is gone, and for
    /// any new one once the ids have run out, since none is ever reused.
    ObjectId id_of(EntityId entity);
    /// Null for the null id or an entity that is gone; nothing for an id that was never given out.
    std::optional<EntityId> entity_of(ObjectId id) const;

private:
    struct Named {
        std::uint32_t generation = 0;
        ObjectId id = 0;
    };

    const store::Store* store_;
    /// By entity index. An entity is forgotten when the next one at its index is named.
    std::vector<Named> named_;
    absl::flat_hash_map<ObjectId, EntityId> entities_;
    ObjectId last_ = 0;
};

}  // namespace ambit::gateway
