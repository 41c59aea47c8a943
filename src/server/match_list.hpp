// Every match but match 0 that the game can name, whether or not this server runs it.
#pragma once

#include <absl/container/btree_map.h>
#include <absl/container/flat_hash_map.h>

#include <optional>
#include <string>

#include "ambit/matches.hpp"
#include "server/limits.hpp"

namespace ambit::server {

class MatchList {
public:
    const absl::btree_map<MatchId, MatchOptions>& all() const { return options_; }

    /// Null if there is none.
    MatchOptions* find(MatchId match) {
        const auto found = options_.find(match);
        return found == options_.end() ? nullptr : &found->second;
    }
    std::optional<MatchId> find(const std::string& name) const {
        const auto found = by_name_.find(name);
        return found == by_name_.end() ? std::nullopt : std::optional(found->second);
    }

    /// Its name, if it has one, must be new.
    Result<MatchId> add(MatchOptions options) {
        if (options_.size() + 1 == matches_max || next_.number == 0)
            return Error{Errc::full, "the server has as many matches as it can hold"};
        if (!options.name.empty()) by_name_[options.name] = next_;
        options_.emplace_hint(options_.end(), next_, std::move(options));
        return MatchId{next_.number++};
    }
    /// It must be there.
    MatchOptions take(MatchId match) {
        MatchOptions options = std::move(options_.extract(match).mapped());
        by_name_.erase(options.name);
        return options;
    }

private:
    absl::btree_map<MatchId, MatchOptions> options_;
    absl::flat_hash_map<std::string, MatchId> by_name_;
    MatchId next_{1};
};

}  // namespace ambit::server
