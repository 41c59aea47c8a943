#include "world/world.hpp"

#include "base/sort_unique.hpp"

namespace ambit::world {
namespace {

// A longer step than this part of the streaming distance counts as a jump, so that a few fast
// entities do not run up the odometer for all. At the defaults it is 90 m/s.
constexpr std::uint32_t steps_per_reach = 100;

}  // namespace

World::World(std::span<const store::ClassLayout> layouts, const ServerConfig& config)
    : store_(layouts),
      plane_(layouts, config.up_axis),
      default_reach_(plane_.length(config.streaming_distance)),
      travel_(default_reach_ / steps_per_reach),
      numbering_(config.tick_rate),
      places_(1),
      traits_(1) {}

EntityId World::spawn(ClassId class_id, MatchId match, Bucket bucket) {
    const EntityId id = store_.create(class_id.index);
    if (id.index == places_.size()) {
        places_.emplace_back();
        traits_.emplace_back();
    }
    places_[id.index] = {};
    store_.write_standing(id.index, {.match = match});
    traits_[id.index] = {
        .bucket = bucket,
        .migrates = store_.layout_of(id.index).info->ownership == Ownership::nearest};
    if (traits_[id.index].is_virtual()) {
        ++groups_.at(bucket).member_count;
        groups_.at(bucket).joiners.push_back(id.index);
    }
    enter_space(id.index, match, 0);
    return id;
}

void World::enter_space(EntityIndex entity, MatchId match, Dimension dimension) {
    Place& place = places_[entity];
    place.space = matches_.enter(entity, match, dimension);
    // This tells `settle` that it has jumped.
    place.reach_and_changed = 0;
    if (!traits_[entity].is_virtual()) numbering_.enter(entity, place.space, last_tick_);
    note_move(entity);
}

void World::leave_space(EntityIndex entity) {
    if (!traits_[entity].is_virtual()) numbering_.leave(entity, places_[entity].space, last_tick_);
    matches_.leave(entity, places_[entity].space);
}

void World::destroy(EntityIndex entity) {
    leave_space(entity);
    store_.destroy(entity);
    note_move(entity);
    if (!traits_[entity].is_virtual()) return;
    ++virtual_deaths_;
    Groups::Entry& group = groups_.at(traits_[entity].bucket);
    if (2 * std::size_t{--group.member_count} < group.joiners.size())
        group.joiners = members_of(traits_[entity].bucket);
}

std::vector<EntityIndex> World::members_of(Bucket group) const {
    std::vector<EntityIndex> members = groups_.at(group).joiners;
    std::erase_if(members, [&](EntityIndex one) {
        return !store_.alive(one) || traits_[one].bucket != group;
    });
    sort_unique(members);
    members.shrink_to_fit();
    return members;
}

void World::move_to(EntityIndex entity, MatchId match, Dimension dimension) {
    store::Standing standing = store_.standing(entity);
    standing.match = match;
    standing.dimension = dimension;
    store_.write_standing(entity, standing);
    leave_space(entity);
    enter_space(entity, match, dimension);
}

void World::set_streaming_distance(EntityIndex entity, std::optional<float> distance) {
    Traits& traits = traits_[entity];
    traits.distance = distance.value_or(Traits().distance);
    if (traits.is_virtual()) {
        const float farthest = groups_.at(traits.bucket).settings.max_streaming_distance;
        traits.distance = std::clamp(distance.value_or(farthest), 1.0F, farthest);
    }
    note_move(entity);
}

void World::set_always_relevant(EntityIndex entity, bool always) {
    traits_[entity].always_relevant = always;
    note_move(entity);
}

void World::set_usual_distance(float distance) {
    if (plane_.length(distance) == default_reach_) return;
    default_reach_ = plane_.length(distance);
    for (EntityIndex entity = 1; entity < traits_.size(); ++entity) {
        if (store_.alive(entity) && traits_[entity].distance < 0) note_move(entity);
    }
}

void World::set_withheld(EntityIndex entity, bool withheld) {
    traits_[entity].withheld = withheld;
    note_regrouping(entity);
}

void World::set_owner(EntityIndex entity, EntityId owner) {
    store::Standing standing = store_.standing(entity);
    standing.owner = owner;
    ++standing.epoch;
    store_.write_standing(entity, standing);
}

void World::start_epoch(EntityIndex entity) { set_owner(entity, store_.standing(entity).owner); }

void World::note_teleport(EntityIndex entity) {
    families_.each_from(entity, [&](EntityIndex member) {
        store::Standing standing = store_.standing(member);
        ++standing.teleports;
        store_.write_standing(member, standing);
    });
}

inline std::uint32_t World::reach_of(const Traits& traits) const {
    if (traits.always_relevant) return Place::everywhere;
    return traits.distance < 0 ? default_reach_ : plane_.length(traits.distance);
}

// The same as `settle`, for the many that have only walked on.
inline void World::settle_step(EntityIndex entity) {
    const Point to = plane_.locate(store_.layout_of(entity), store_.row(entity).words);
    travel_.note_step(entity, std::exchange(places_[entity].at, to), to);
    traits_[entity].moved = false;
}

void World::settle(EntityIndex entity) {
    Traits traits = traits_[entity];
    Place& place = places_[entity];
    const std::uint32_t old_reach = place.reach();
    traits.moved = traits.only_moved = false;
    place.reach_and_changed = 0;
    if (store_.alive(entity)) {
        const EntityIndex root = traits.linked ? families_.root_of(entity) : entity;
        const store::ClassLayout& layout = store_.layout_of(root);
        const bool placed = plane_.has_position(layout);
        const Point from = place.at;
        const Point to = placed ? plane_.locate(layout, store_.row(root).words) : from;
        if (root != entity) {
            const Point own = plane_.locate(store_.layout_of(entity), store_.row(entity).words);
            farthest_child_ = std::max(farthest_child_, distance_squared(own, to));
        }
        traits.unseen = traits.linked ? is_withheld(entity) : traits.withheld;
        std::uint32_t reach = placed ? reach_of(traits_[root]) : Place::everywhere;
        if (traits.unseen) reach = 0;
        place.at = to;
        place.reach_and_changed = reach;
        traits.only_moved = reach == old_reach && reach != 0;
        if (!traits.is_virtual() && !traits.unseen)
            traits.only_moved ? travel_.note_step(entity, from, to) : travel_.note_jump(entity);
    }
    traits_[entity] = traits;
}

std::span<const EntityIndex> World::settle() {
    if (!families_.empty()) follow_parents();
    settled_.swap(moved_);
    clear_and_trim(moved_);
    constexpr std::size_t lead = 8;
    for (std::size_t i = 0; i < settled_.size(); ++i) {
        if (i + lead < settled_.size() && store_.alive(settled_[i + lead]))
            prefetch_line(store_.row(settled_[i + lead]).words);
        const EntityIndex entity = settled_[i];
        const Traits& traits = traits_[entity];
        traits.only_moved && !traits.is_virtual() ? settle_step(entity) : settle(entity);
    }
    ++version_;
    return settled_;
}

void World::begin_commit(Tick tick) {
    store_.begin_commit(tick);
    last_tick_ = tick;
    travel_.commit();
    flag_news(regrouped_.members());
    for (const EntityIndex entity : store_.changed()) {
        places_[entity].reach_and_changed |= Place::changed_bit;
    }
}

void World::flag_news(std::span<const EntityIndex> entities) {
    for (const EntityIndex entity : entities) places_[entity].has_news = true;
    ++version_;
    with_news_.insert(with_news_.end(), entities.begin(), entities.end());
}

void World::end_tick() {
    for (const EntityIndex entity : with_news_) places_[entity].has_news = false;
    clear_and_trim(with_news_);
    for (const EntityIndex entity : store_.changed()) {
        places_[entity].reach_and_changed &= ~Place::changed_bit;
    }
    store_.recycle();
    regrouped_.clear();
    travel_.end_tick();
    ++version_;
}

}  // namespace ambit::world
