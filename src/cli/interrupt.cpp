#include "interrupt.hpp"

#include <csignal>

namespace ambit::cli {
namespace {

volatile std::sig_atomic_t caught = 0;

void note_signal(int /*number*/) { caught = 1; }

}  // namespace

void catch_interrupts() {
    std::signal(SIGINT, note_signal);
    std::signal(SIGTERM, note_signal);
}

bool interrupted() { return caught != 0; }

}  // namespace ambit::cli
