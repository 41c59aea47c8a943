#include "world/world.hpp"

namespace ambit::world {

World::World(std::span<const store::ClassLayout> layouts, const ServerConfig& config)
    : store_(layouts),
      plane_(layouts, config.up_axis),
      default_reach_(plane_.length(config.streaming_distance)),
      places_(1),
      visibility_(1) {}

EntityId World::spawn(ClassId class_id, MatchId match) {
    const EntityId id = store_.create(class_id.index);
    if (id.index == places_.size()) {
        places_.emplace_back();
        visibility_.emplace_back();
    }
    places_[id.index] = {.at = {}, .space = matches_.enter(id.index, match, 0)};
    store_.write_standing(id.index, {.owner = {}, .match = match});
    visibility_[id.index] = {.reach = default_reach_};
    note_move(id.index);
    return id;
}

void World::destroy(EntityIndex entity) {
    matches_.leave(entity, places_[entity].space);
    store_.destroy(entity);
    note_move(entity);
}

void World::move_to(EntityIndex entity, MatchId match, Dimension dimension) {
    store::Standing standing = store_.standing(entity);
    standing.match = match;
    standing.dimension = dimension;
    store_.write_standing(entity, standing);
    matches_.leave(entity, places_[entity].space);
    places_[entity].space = matches_.enter(entity, match, dimension);
    note_move(entity);
}

void World::set_streaming_distance(EntityIndex entity, std::optional<float> distance) {
    visibility_[entity].reach = distance ? plane_.length(*distance) : default_reach_;
    note_move(entity);
}

void World::set_always_relevant(EntityIndex entity, bool always) {
    visibility_[entity].always = always;
    note_move(entity);
}

void World::set_owner(EntityIndex entity, EntityId owner) {
    store::Standing standing = store_.standing(entity);
    standing.owner = owner;
    ++standing.epoch;
    store_.write_standing(entity, standing);
}

void World::start_epoch(EntityIndex entity) { set_owner(entity, store_.standing(entity).owner); }

void World::note_teleport(EntityIndex entity) {
    store::Standing standing = store_.standing(entity);
    ++standing.teleports;
    store_.write_standing(entity, standing);
}

std::span<const EntityIndex> World::settle() {
    settled_.swap(moved_);
    moved_.clear();
    for (const EntityIndex entity : settled_) {
        Visibility& visibility = visibility_[entity];
        Place& place = places_[entity];
        visibility.moved = false;
        if (!store_.alive(entity)) {
            place.reach_and_changed = 0;
            continue;
        }
        const store::Snapshot now = store_.snapshot(entity);
        const bool placed = now.layout->info->position.has_value();
        if (placed) place.at = plane_.locate(*now.layout, now.row);
        place.reach_and_changed =
            placed && !visibility.always ? visibility.reach : Place::everywhere;
    }
    return settled_;
}

void World::commit(Tick tick) {
    store_.commit(tick);
    for (const EntityIndex entity : store_.changed()) {
        places_[entity].reach_and_changed |= Place::changed_bit;
    }
}

void World::end_tick() {
    for (const EntityIndex entity : store_.changed()) {
        places_[entity].reach_and_changed &= ~Place::changed_bit;
    }
    store_.recycle();
}

}  // namespace ambit::world
