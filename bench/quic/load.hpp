// The course of every run: a mass join, a warm-up, and the measured ticks.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>

#include "meter.hpp"
#include "swarm.hpp"
#include "workload.hpp"

namespace ambit::bench {

/// The last of the measured ticks, which the echo then repeats.
constexpr std::uint32_t taped_ticks(std::uint32_t ticks) { return std::min(ticks, 30 * tick_rate); }

struct Load {
    std::uint32_t bots = 0, joined = 0, ticks = 0;
    /// From the first bot's first packet until the last is in.
    double join_seconds = 0;
    Usage joining, playing;
    /// Of the last `taped_ticks`.
    Usage lately;
    double bots_cpu_ms = 0;

    double per_client_tick(double total) const { return total / bots / ticks; }
    double transport_us() const { return per_client_tick(playing.transport_ms * 1e3); }
    double replication_us() const { return per_client_tick(playing.replication_ms * 1e3); }
    double packets_down() const { return per_client_tick(playing.packets_down); }
    double packets_up() const { return per_client_tick(playing.packets_up); }
};

/// `run_tick` waits for a tick and runs it. It is told whether that one is measured.
Load run_load(Swarm& swarm, std::uint32_t ticks, const std::function<void(bool)>& run_tick);

}  // namespace ambit::bench
