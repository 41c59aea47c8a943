// When a client that has lost its connection tries for another.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <optional>

#include "ambit/types.hpp"

namespace ambit::client {

class Backoff {
public:
    /// Clients with different seeds that were cut off together do not come back together.
    explicit Backoff(std::uint64_t seed = 0) : random_(seed) {}

    void skip_first_wait() { due_ = Time::min(); }

    /// Call while there is no connection. The first call after each try starts the wait.
    bool is_due(Time now) {
        if (!lost_at_) lost_at_ = now;
        if (due_ && now >= *due_) {
            due_.reset();
            return true;
        }
        if (!due_) due_ = now + next_wait();
        return false;
    }
    /// Never while a try is pending, so a program that has slept through the time gets one.
    bool has_failed_for(Time limit, Time now) const {
        return !due_ && now - lost_at_.value_or(now) > limit;
    }

private:
    static constexpr Time wait_min = std::chrono::milliseconds(125);
    /// Short enough that a network which has come back is noticed while the player is still kept.
    static constexpr Time wait_max = std::chrono::seconds(2);

    /// From half to all of a time that doubles.
    Time next_wait() {
        random_ = random_ * 6364136223846793005U + 1442695040888963407U;
        const Time half = wait_ / 2;
        wait_ = std::min(wait_ * 2, wait_max);
        return half + Time(static_cast<std::int64_t>(random_ >> 33U) % half.count());
    }

    std::uint64_t random_;
    Time wait_ = wait_min;
    std::optional<Time> lost_at_, due_;
};

}  // namespace ambit::client
