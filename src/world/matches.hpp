// The matches, which entities each holds, and a small number for each dimension that is in use.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "store/store.hpp"

namespace ambit::world {

/// One dimension of one match. The number is reused once nothing is in it.
using Space = std::uint32_t;

class Matches {
public:
    Matches() { create({}); }

    void create(MatchId match);
    /// It must be empty.
    void destroy(MatchId match);
    bool contains(MatchId match) const { return matches_.contains(match.number); }
    std::size_t count() const { return matches_.size(); }
    std::span<const store::EntityIndex> entities(MatchId match) const {
        return matches_.find(match.number)->second.entities;
    }

    /// Its dimensions that are in use, the global one included.
    std::span<const Space> spaces(MatchId match) const {
        return matches_.find(match.number)->second.spaces;
    }
    /// Nothing if that dimension is not in use.
    std::optional<Space> find_space(MatchId match, Dimension dimension) const;

    Space enter(store::EntityIndex entity, MatchId match, Dimension dimension);
    void leave(store::EntityIndex entity, Space space);

    /// The global dimension of the same match.
    Space global_of(Space space) const { return spaces_[space].global; }
    bool sees(Space eye, Space other) const { return other == eye || other == global_of(eye); }

private:
    struct Match {
        Space global = 0;
        std::vector<store::EntityIndex> entities;
        std::vector<Space> spaces;
    };
    struct SpaceInfo {
        MatchId match;
        Dimension dimension = 0;
        Space global = 0;
        std::uint32_t users = 0;
        /// In its match's list.
        std::uint32_t place = 0;
    };

    Space acquire(MatchId match, Dimension dimension);
    void release(Space space);

    std::unordered_map<std::uint32_t, Match> matches_;
    /// By entity: its place in its match's list.
    std::vector<std::uint32_t> places_;
    std::vector<SpaceInfo> spaces_;
    std::vector<Space> free_spaces_;
    std::unordered_map<std::uint64_t, Space> space_index_;
};

}  // namespace ambit::world
