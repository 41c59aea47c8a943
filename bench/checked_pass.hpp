// The first pass: the server with its clients. It checks the replicas, counts the bytes, and
// records what the clients send so that the server can then be timed alone.
#pragma once

#include <cstdint>
#include <vector>

#include "replica_check.hpp"
#include "stage.hpp"
#include "uplink.hpp"
#include "workload.hpp"

namespace ambit::bench {

enum class Network : std::uint8_t {
    clean,  ///< No loss; acks come 3 ticks late.
    mixed,  ///< 5% loss each way; each client's acks come its own 1 to 8 ticks late.
};

enum class Decoding : std::uint8_t {
    all,      ///< Every client is real.
    checked,  ///< Those that are checked are; once the rest have joined they only acknowledge.
};

/// Both are indexed by tick, less one.
struct Recording {
    std::vector<Uplink> uplinks;
    std::vector<std::uint64_t> output_hashes;
};

/// The totals leave out the warm-up; the findings do not.
struct CheckedPass {
    Recording recording;
    Findings findings;
    std::uint64_t client_ticks = 0;
    std::uint64_t bytes = 0;
    /// Under a cap these two are the checked clients', scaled up to all.
    std::uint64_t visible = 0;
    std::uint64_t updates = 0;  ///< Not counted in traffic, whose motion is up to the clients.
    double client_cpu_ms = 0;   ///< Only if every client is real.
    EventCounts events;
    /// One upload is a client's changes to one entity. Any that is refused is a mismatch.
    std::uint64_t uploads_accepted = 0, uploads_stale = 0;
};

/// Fails if a connection ends or an owner cannot write, since nothing can be measured after that.
Result<CheckedPass> run_checked_pass(Workload& workload, Network network, std::uint64_t seed,
                                     Decoding decoding = Decoding::all);

}  // namespace ambit::bench
