#include "world/matches.hpp"

namespace ambit::world {
namespace {

std::uint64_t key_of(MatchId match, Dimension dimension) {
    return std::uint64_t{match.number} << 32U | static_cast<std::uint32_t>(dimension);
}

}  // namespace

void Matches::create(MatchId match) {
    const Space global = acquire(match, global_dimension);
    spaces_[global].global = matches_[match.number].global = global;
}

void Matches::destroy(MatchId match) {
    release(matches_[match.number].global);
    matches_.erase(match.number);
}

std::optional<Space> Matches::find_space(MatchId match, Dimension dimension) const {
    const auto found = space_index_.find(key_of(match, dimension));
    return found == space_index_.end() ? std::nullopt : std::optional(found->second);
}

Space Matches::enter(store::EntityIndex entity, MatchId match, Dimension dimension) {
    Match& joined = matches_[match.number];
    if (entity >= places_.size()) places_.resize(entity + 1);
    places_[entity] = static_cast<std::uint32_t>(joined.entities.size());
    joined.entities.push_back(entity);
    const Space space = acquire(match, dimension);
    spaces_[space].global = joined.global;
    return space;
}

void Matches::leave(store::EntityIndex entity, Space space) {
    std::vector<store::EntityIndex>& entities = matches_[spaces_[space].match.number].entities;
    entities[places_[entity]] = entities.back();
    places_[entities.back()] = places_[entity];
    entities.pop_back();
    release(space);
}

Space Matches::acquire(MatchId match, Dimension dimension) {
    const auto [found, is_new] = space_index_.try_emplace(key_of(match, dimension));
    if (is_new) {
        if (free_spaces_.empty()) {
            free_spaces_.push_back(static_cast<Space>(spaces_.size()));
            spaces_.emplace_back();
        }
        found->second = free_spaces_.back();
        free_spaces_.pop_back();
        std::vector<Space>& listed = matches_[match.number].spaces;
        spaces_[found->second] = {match, dimension, 0, 0,
                                  static_cast<std::uint32_t>(listed.size())};
        listed.push_back(found->second);
    }
    ++spaces_[found->second].users;
    return found->second;
}

void Matches::release(Space space) {
    SpaceInfo& info = spaces_[space];
    if (--info.users > 0) return;
    std::vector<Space>& listed = matches_[info.match.number].spaces;
    spaces_[listed.back()].place = info.place;
    listed[info.place] = listed.back();
    listed.pop_back();
    space_index_.erase(key_of(info.match, info.dimension));
    free_spaces_.push_back(space);
}

}  // namespace ambit::world
