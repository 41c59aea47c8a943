#include "net/simulated_clock.hpp"

namespace ambit {
namespace {

const test::SimulatedClock* simulated = nullptr;

}  // namespace

test::SimulatedClock::SimulatedClock() { simulated = this; }
test::SimulatedClock::~SimulatedClock() { simulated = nullptr; }

// The linker takes this in place of the library's.
Time net::now() {
    if (simulated != nullptr) return simulated->time();
    return std::chrono::duration_cast<Time>(std::chrono::steady_clock::now().time_since_epoch());
}

}  // namespace ambit
