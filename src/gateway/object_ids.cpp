#include "gateway/object_ids.hpp"

#include <limits>

namespace ambit::gateway {

ObjectId ObjectIds::id_of(EntityId entity) {
    if (!store_->contains(entity)) return 0;
    if (entity.index >= named_.size()) named_.resize(entity.index + 1);
    Named& named = named_[entity.index];
    if (named.generation == entity.generation) return named.id;
    if (last_ == std::numeric_limits<ObjectId>::max()) return 0;
    entities_.erase(named.id);
    named = {entity.generation, ++last_};
    entities_[named.id] = entity;
    return named.id;
}

std::optional<EntityId> ObjectIds::entity_of(ObjectId id) const {
    if (id > last_) return std::nullopt;
    const auto found = entities_.find(id);
    return found != entities_.end() && store_->contains(found->second) ? found->second : EntityId{};
}

}  // namespace ambit::gateway
