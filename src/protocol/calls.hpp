// The calls on one connection, in one direction, that have yet to end.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>

#include "ambit/messages.hpp"

namespace ambit::protocol {

class Calls {
public:
    struct Call {
        CallId id;
        Time deadline;
        /// A call that this end made has its name; one that it received, its caller's number.
        std::string name{};
        CallId callers_id{};
    };

    std::size_t size() const { return calls_.size(); }
    const Call* find(CallId id) const {
        const auto found = calls_.find(id);
        return found == calls_.end() ? nullptr : &found->second;
    }

    void add(Call call) {
        deadlines_.emplace(call.deadline, call.id);
        calls_.emplace(call.id, std::move(call));
    }
    std::optional<Call> take(CallId id) {
        auto node = calls_.extract(id);
        if (!node) return std::nullopt;
        deadlines_.erase({node.mapped().deadline, id});
        return std::move(node.mapped());
    }
    /// The one with the earliest deadline, if that is no later than `now`.
    std::optional<Call> take_overdue(Time now) {
        if (deadlines_.empty() || deadlines_.begin()->first > now) return std::nullopt;
        return take(deadlines_.begin()->second);
    }

private:
    std::map<CallId, Call> calls_;
    std::set<std::pair<Time, CallId>> deadlines_;
};

inline Error no_answer_in_time() { return {Errc::timed_out, "no answer came within the time-out"}; }

inline Error no_such_call(CallId call) {
    return {Errc::unknown_id,
            "call " + std::to_string(call.number) + " is not waiting for an answer"};
}

inline Error too_many_calls(std::size_t limit) {
    return {Errc::full,
            "too many calls are unanswered: maxPendingCalls is " + std::to_string(limit)};
}

}  // namespace ambit::protocol
