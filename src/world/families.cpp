#include "world/families.hpp"

#include <algorithm>
#include <utility>

namespace ambit::world {

Link Families::link_of(EntityIndex child) const {
    const auto found = nodes_.find(child);
    return found == nodes_.end() ? Link{} : found->second.link;
}

std::span<const EntityIndex> Families::children(EntityIndex parent) const {
    const auto found = nodes_.find(parent);
    return found == nodes_.end() ? std::span<const EntityIndex>() : found->second.children;
}

EntityIndex Families::occupant(EntityIndex vehicle, Seat seat) const {
    for (const EntityIndex child : children(vehicle)) {
        if (link_of(child).seat == seat) return child;
    }
    return 0;
}

EntityIndex Families::root_of(EntityIndex entity) const {
    while (const EntityIndex parent = link_of(entity).parent) entity = parent;
    return entity;
}

std::size_t Families::depth_of(EntityIndex entity) const {
    const EntityIndex parent = link_of(entity).parent;
    return parent == 0 ? 0 : 1 + depth_of(parent);
}

std::size_t Families::height_of(EntityIndex entity) const {
    std::size_t height = 0;
    for (const EntityIndex child : children(entity))
        height = std::max(height, 1 + height_of(child));
    return height;
}

std::vector<EntityIndex> Families::list_from(EntityIndex top) const {
    std::vector<EntityIndex> members;
    each_from(top, [&](EntityIndex member) { members.push_back(member); });
    return members;
}

void Families::set_link(EntityIndex child, const Link& link) {
    const EntityIndex old_parent = std::exchange(nodes_[child].link, link).parent;
    if (old_parent != link.parent && link.parent != 0)
        nodes_[link.parent].children.push_back(child);
    if (old_parent != link.parent && old_parent != 0) {
        std::erase(nodes_[old_parent].children, child);
        erase_if_alone(old_parent);
    }
    erase_if_alone(child);
}

void Families::erase_if_alone(EntityIndex entity) {
    const auto found = nodes_.find(entity);
    if (found->second.link.parent == 0 && found->second.children.empty()) nodes_.erase(found);
}

}  // namespace ambit::world
