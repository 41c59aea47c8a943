#pragma once

#include "net/clock.hpp"

namespace ambit::test {

/// While one exists, `net::now` moves only when it is told to. Sockets stay real.
class SimulatedClock {
public:
    SimulatedClock();
    SimulatedClock(const SimulatedClock&) = delete;
    SimulatedClock& operator=(const SimulatedClock&) = delete;
    ~SimulatedClock();

    void advance(Time duration) { time_ += duration; }
    Time time() const { return time_; }

private:
    Time time_ = net::now();
};

}  // namespace ambit::test
