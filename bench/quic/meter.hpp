// What the server uses. The linker sends the host's calls of the core, and of the system calls that
// carry packets, through here, so the host that is measured is the one that games get.
#pragma once

#include <cstdint>

#include "clocks.hpp"
#include "tape.hpp"

namespace ambit::bench {

struct Usage {
    /// CPU time of the thread that runs the loop, less making up the motion.
    double replication_ms = 0, transport_ms = 0;
    /// UDP datagrams, and their bytes.
    std::uint64_t packets_down = 0, packets_up = 0, bytes_down = 0, bytes_up = 0;

    Usage since(const Usage& earlier) const;
};

/// Since the process began. It and the next two are for the thread that runs the loop.
Usage server_usage();
/// From now on the sizes of the messages are added to this; null stops that.
void record_into(Tape::Exchange* exchange);

/// While one exists, time does not count as the transport's.
class Charge {
public:
    enum class To : std::uint8_t { replication, nobody };

    explicit Charge(To account) : account_(account) {}
    Charge(const Charge&) = delete;
    Charge& operator=(const Charge&) = delete;
    ~Charge();

private:
    To account_;
    double start_ms_ = thread_cpu_ms();
};

}  // namespace ambit::bench
