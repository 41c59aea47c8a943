// What a server remembers of moves that are over, whose clients may yet show their tickets.
#pragma once

#include <deque>
#include <string>
#include <unordered_map>
#include <utility>

#include "ambit/types.hpp"

namespace ambit::cluster {

template <class Outcome>
class PastMoves {
public:
    void add(const std::string& move, Outcome outcome, Time now) {
        outcomes_[move] = std::move(outcome);
        oldest_first_.emplace_back(now, move);
    }

    /// Null if the move is unknown or forgotten.
    const Outcome* find(const std::string& move) const {
        const auto found = outcomes_.find(move);
        return found == outcomes_.end() ? nullptr : &found->second;
    }

    void forget_before(Time limit) {
        for (; !oldest_first_.empty() && oldest_first_.front().first < limit;
             oldest_first_.pop_front())
            outcomes_.erase(oldest_first_.front().second);
    }

private:
    std::unordered_map<std::string, Outcome> outcomes_;
    std::deque<std::pair<Time, std::string>> oldest_first_;
};

}  // namespace ambit::cluster
