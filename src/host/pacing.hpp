// The waiting that both hosts share.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <thread>

#include "net/clock.hpp"
#include "net/poller.hpp"

namespace ambit::host {

/// When ticks are due. One that is late does not delay those after it.
class TickSchedule {
public:
    Time next(std::uint32_t tick_rate) {
        const Time now = net::now();
        due_ += std::chrono::nanoseconds(std::chrono::seconds(1)) / tick_rate;
        if (due_ < now - lag_max) due_ = now;
        return std::chrono::ceil<Time>(due_);
    }

private:
    /// After a longer stall, the missed ticks are given up rather than run in a burst.
    static constexpr Time lag_max = std::chrono::milliseconds(250);

    std::chrono::nanoseconds due_{};
};

inline Time timeout_until(Time deadline) {
    return std::clamp<Time>(deadline - net::now(), Time::zero(), std::chrono::seconds(1));
}

/// Polls `host` whenever it has work, and once more at `end`.
template <class Host>
void poll_until(Time end, Host& host) {
    // Waking costs more than a packet does, so packets that come often are left to gather.
    constexpr Time gather = std::chrono::milliseconds(1);
    host.poll();
    bool is_busy = true;
    for (Time now = net::now(); now < end; now = net::now()) {
        const Time wake = std::min(end, now + host.poll_timeout());
        if (is_busy) std::this_thread::sleep_for(std::min(gather, wake - now));
        const Time began = net::now();
        net::wait_until_readable(host.descriptor(), wake);
        is_busy = net::now() - began < gather;
        host.poll();
    }
}

}  // namespace ambit::host
