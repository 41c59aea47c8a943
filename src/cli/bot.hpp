#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <random>

#include "ambit/client_host.hpp"
#include "body.hpp"

namespace ambit::cli {

/// A real client whose player strolls about the place where the server put it.
class Bot {
public:
    using Clock = std::chrono::steady_clock;

    Bot(ClientHost host, const Body& player, std::uint32_t seed);

    /// Takes in what has arrived, moves, and sends.
    void step();
    /// The rates below count from this call to the last `step`.
    void start_measuring();

    const Client& client() const { return host_.client(); }
    bool is_joining() const { return client().state() == ClientState::connecting; }
    bool has_joined() const { return joined_; }
    std::uint64_t corrections() const { return corrections_; }
    double frames_per_second() const;
    double bytes_per_second() const;

private:
    void read_events();
    void walk(float seconds);
    double per_second(std::uint64_t count) const;

    ClientHost host_;
    Body body_;
    float speed_;
    std::minstd_rand random_;
    /// On the commands' axes; nothing until the player has streamed in.
    std::optional<Vec3> position_;
    Vec3 home_;
    float heading_ = 0;
    float turn_rate_ = 0;

    bool joined_ = false;
    std::uint64_t corrections_ = 0;
    Clock::time_point stepped_at_ = Clock::now();
    Clock::time_point measured_from_ = stepped_at_;
    ClientStats stats_before_;
};

}  // namespace ambit::cli
