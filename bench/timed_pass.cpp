#include "timed_pass.hpp"

#include <algorithm>

#include "ambit/threads.hpp"
#include "clocks.hpp"
#include "heap.hpp"
#include "output_hash.hpp"
#include "stage.hpp"

namespace ambit::bench {

void TimedPass::add(const TimedPass& other) {
    tick_ms.insert(tick_ms.end(), other.tick_ms.begin(), other.tick_ms.end());
    receive_ms.insert(receive_ms.end(), other.receive_ms.begin(), other.receive_ms.end());
    allocations += other.allocations;
    server_bytes_max = std::max(server_bytes_max, other.server_bytes_max);
    server_bytes_at_end = std::max(server_bytes_at_end, other.server_bytes_at_end);
    differing_ticks += other.differing_ticks;
}

TimedPass run_timed_pass(Workload& workload, const Recording& recording, std::uint32_t threads) {
    TimedPass pass;
    pass.tick_ms.reserve(workload.shape().ticks);
    pass.receive_ms.reserve(workload.shape().ticks);
    Stage stage(ActorClass::declare(workload.shape()), workload);
    std::optional<Executor> executor;
    if (threads > 1) executor = start_threads(threads).value();
    const auto clock_ms = threads > 1 ? wall_ms : thread_cpu_ms;

    tidy_heap();
    const std::size_t harness_bytes = heap_bytes();
    std::size_t heap_bytes_max = harness_bytes;
    stage.start_server(std::move(executor));
    for (std::size_t i = 0; i < recording.output_hashes.size(); ++i) {
        stage.prepare_tick();
        const std::uint64_t allocations_before = allocations();
        const double start_ms = clock_ms();
        stage.receive(recording.uplinks[i]);
        const double received_ms = clock_ms();
        const Server::Output output = stage.play();
        const double end_ms = clock_ms();
        if (stage.measuring()) {
            pass.tick_ms.push_back(end_ms - start_ms);
            pass.receive_ms.push_back(received_ms - start_ms);
            pass.allocations += allocations() - allocations_before;
        }
        if (hash_of(output) != recording.output_hashes[i]) ++pass.differing_ticks;
        heap_bytes_max = std::max(heap_bytes_max, heap_bytes());
    }
    pass.server_bytes_max = heap_bytes_max - harness_bytes;
    pass.server_bytes_at_end = heap_bytes() - harness_bytes;
    return pass;
}

}  // namespace ambit::bench
