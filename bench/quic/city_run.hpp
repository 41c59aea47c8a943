// The benchmark's city, served by a `ServerHost` to bots on loopback.
#pragma once

#include <cstdint>

#include "ambit/server_host.hpp"
#include "findings.hpp"
#include "load.hpp"
#include "tape.hpp"

namespace ambit::bench {

/// With fewer, the city shrinks to keep its density.
inline constexpr std::uint32_t usual_bots = 1200;

struct CityOptions {
    Transport transport = Transport::quic;
    std::uint32_t bots = usual_bots;
    std::uint32_t ticks = 0;
    std::uint32_t threads = 1;
};

struct CityRun {
    Load load;
    double frames_per_second_min = 0;
    /// The median wall time of `ServerHost::tick`.
    double tick_ms = 0;
    /// Bots that lost their connection, whether or not they came back.
    std::uint64_t dropped = 0;
    std::uint64_t decode_errors = 0;
    /// How often an update had to wait for a later frame.
    std::uint64_t records_deferred = 0;
    /// Of every bot's replica, at the end.
    Findings findings;
    Tape tape;
};

CityRun run_city(const CityOptions& options);

}  // namespace ambit::bench
