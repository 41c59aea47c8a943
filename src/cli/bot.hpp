#pragma once

#include <chrono>
#include <cstdint>

#include "ambit/client_host.hpp"
#include "traveller.hpp"

namespace ambit::cli {

/// A real client that a `Traveller` plays.
class Bot {
public:
    using Clock = std::chrono::steady_clock;

    Bot(ClientHost host, const Traveller& traveller);

    /// Takes in what has arrived, moves, and sends.
    void step();
    /// The rates below count from this call to the last `step`.
    void start_measuring();

    const Client& client() const { return host_.client(); }
    bool is_joining() const { return client().state() == ClientState::connecting; }
    bool has_joined() const { return traveller_.has_joined(); }
    const Travels& travels() const { return traveller_.travels(); }
    double frames_per_second() const;
    double bytes_per_second() const;

private:
    double per_second(std::uint64_t count) const;

    ClientHost host_;
    Traveller traveller_;
    Clock::time_point stepped_at_ = Clock::now();
    Clock::time_point measured_from_ = stepped_at_;
    ClientStats stats_before_;
};

}  // namespace ambit::cli
