// The part of `World` that links children to parents and keeps them there.
#include <algorithm>
#include <cmath>

#include "base/sort_unique.hpp"
#include "world/world.hpp"

namespace ambit::world {
namespace {

Vec3 cross(Vec3 a, Vec3 b) {
    return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

Vec3 turn(Vec3 offset, Quat rotation) {
    const Vec3 axis{rotation.x, rotation.y, rotation.z};
    const float scale =
        2 / (axis.x * axis.x + axis.y * axis.y + axis.z * axis.z + rotation.w * rotation.w);
    if (!std::isfinite(scale)) return offset;
    const Vec3 once = cross(axis, offset);
    const Vec3 twice = cross(axis, once);
    return {offset.x + scale * (rotation.w * once.x + twice.x),
            offset.y + scale * (rotation.w * once.y + twice.y),
            offset.z + scale * (rotation.w * once.z + twice.z)};
}

Vec3 turn(Vec3 offset, float angle, UpAxis up) {
    float& second = up == UpAxis::z ? offset.y : offset.z;
    // Seen from above, z is clockwise of x.
    if (up == UpAxis::y) angle = -angle;
    const float first = offset.x;
    offset.x = first * std::cos(angle) - second * std::sin(angle);
    second = first * std::sin(angle) + second * std::cos(angle);
    return offset;
}

}  // namespace

void World::set_link(EntityIndex child, const Link& link) {
    const Link old = families_.link_of(child);
    families_.set_link(child, link);
    for (const EntityIndex entity : {child, old.parent, link.parent}) {
        if (entity != 0) traits_[entity].linked = families_.contains(entity);
    }
    store::Standing standing = store_.standing(child);
    standing.parent = link.parent == 0 ? EntityId{} : store_.id_of(link.parent);
    standing.seat = link.seat;
    if (link.parent != old.parent) ++standing.epoch;
    if (standing != store_.standing(child)) store_.write_standing(child, standing);
    if (link.parent != old.parent && link.parent != 0) note_teleport(child);
    note_regrouping(child);
    regrouped_.insert(child);
}

bool World::is_withheld(EntityIndex entity) const {
    for (; entity != 0; entity = traits_[entity].linked ? families_.link_of(entity).parent : 0) {
        if (traits_[entity].withheld) return true;
    }
    return false;
}

void World::note_regrouping(EntityIndex entity) {
    note_move(entity);
    if (!traits_[entity].linked) return;
    families_.each_from(families_.root_of(entity),
                        [&](EntityIndex member) { regrouped_.insert(member); });
}

void World::follow_parents() {
    roots_.clear();
    for (const EntityIndex entity : moved_) {
        if (traits_[entity].linked) roots_.push_back(families_.root_of(entity));
    }
    sort_unique(roots_);
    for (const EntityIndex root : roots_) {
        families_.each_from(root, [&](EntityIndex member) {
            note_move(member);
            if (member != root) follow(member, families_.link_of(member));
        });
    }
}

void World::follow(EntityIndex child, const Link& link) {
    const store::ClassLayout& parent = store_.layout_of(link.parent);
    const store::ConstRow row = store_.row(link.parent);
    Vec3 offset = link.offset;
    if (parent.info->rotation && offset != Vec3{}) {
        const Value rotation = read_exact(parent.fields[*parent.info->rotation], row);
        const auto* angle = std::get_if<float>(&rotation);
        offset = angle != nullptr ? turn(offset, *angle, plane_.up_axis())
                                  : turn(offset, std::get<Quat>(rotation));
    }
    const Vec3 base = std::get<Vec3>(read_exact(*parent.position(), row));
    const store::FieldLayout& position = *store_.layout_of(child).position();
    store_.write(
        child, position,
        Vec3{position.axes[0].clamp(base.x + offset.x), position.axes[1].clamp(base.y + offset.y),
             position.axes[2].clamp(base.z + offset.z)});
}

}  // namespace ambit::world
