// Which entities sit in or are attached to which.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstddef>
#include <span>
#include <vector>

#include "store/store.hpp"

namespace ambit::world {

using store::EntityIndex;

/// A child's side of a link. An attachment has no seat.
struct Link {
    EntityIndex parent = 0;
    Seat seat = on_foot;
    Vec3 offset{};
};

class Families {
public:
    bool empty() const { return nodes_.empty(); }
    /// Whether it has a parent or a child.
    bool contains(EntityIndex entity) const { return nodes_.contains(entity); }
    /// Its parent is 0 if there is none.
    Link link_of(EntityIndex child) const;
    std::span<const EntityIndex> children(EntityIndex parent) const;
    /// 0 if the seat is free.
    EntityIndex occupant(EntityIndex vehicle, Seat seat) const;
    EntityIndex root_of(EntityIndex entity) const;
    /// The levels between it and its root, and between it and its farthest descendant.
    std::size_t depth_of(EntityIndex entity) const;
    std::size_t height_of(EntityIndex entity) const;

    /// Visits the entity and then all that is below it, parents before their children.
    template <class Visit>
    void each_from(EntityIndex top, const Visit& visit) const {
        visit(top);
        for (const EntityIndex child : children(top)) each_from(child, visit);
    }
    /// The same as a list, which outlasts changes to the links.
    std::vector<EntityIndex> list_from(EntityIndex top) const;

    /// A parent of 0 takes the link away. The new link must make no cycle.
    void set_link(EntityIndex child, const Link& link);

private:
    struct Node {
        Link link;
        std::vector<EntityIndex> children;
    };

    void erase_if_alone(EntityIndex entity);

    absl::flat_hash_map<EntityIndex, Node> nodes_;
};

}  // namespace ambit::world
