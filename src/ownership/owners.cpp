#include "ownership/owners.hpp"

namespace ambit::ownership {

Tenure* Owners::tenure(EntityIndex entity) {
    const auto found = tenures_.find(entity);
    return found == tenures_.end() ? nullptr : &found->second;
}

void Owners::assign(EntityIndex entity, Owner* owner, Time now) {
    const Tenure* old = tenure(entity);
    if (owner == (old == nullptr ? nullptr : old->owner)) return;
    if (old != nullptr) {
        std::vector<EntityIndex>& list = old->owner->entities;
        list[old->place_in_list] = list.back();
        tenure(list.back())->place_in_list = old->place_in_list;
        list.pop_back();
        tenures_.erase(entity);
    }
    if (owner != nullptr) {
        tenures_[entity] = {owner, static_cast<std::uint32_t>(owner->entities.size()), 0, now, {}};
        owner->entities.push_back(entity);
        owner->view.note_new_owned();
    }
    world_->set_owner(entity, owner == nullptr ? EntityId{} : owner->player);
}

void Owners::release_all(Owner& owner) {
    while (!owner.entities.empty()) assign(owner.entities.back(), nullptr, {});
}

void Owners::release_unseen(EntityIndex entity) {
    const Tenure* held = tenure(entity);
    if (held == nullptr) return;
    Owner& owner = *held->owner;
    const auto release_if_unseen = [&](EntityIndex owned) {
        if (!world_->share_space(owned, owner.player.index)) assign(owned, nullptr, {});
    };
    if (entity != owner.player.index) return release_if_unseen(entity);
    // Backwards, since a release moves the last one into its place.
    for (std::size_t i = owner.entities.size(); i-- > 0;) release_if_unseen(owner.entities[i]);
}

}  // namespace ambit::ownership
