#pragma once

#include <cstdint>

#include "load.hpp"
#include "tape.hpp"

namespace ambit::bench {

/// An `EchoServer` and as many connections exchange what is on the tape. Both ends play it round
/// and round, and one round is measured.
Load run_echo(const Tape& tape, std::uint32_t bots);

}  // namespace ambit::bench
