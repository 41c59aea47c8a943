// The only source that names oneTBB.
#include <algorithm>
#include <memory>
#include <string>

#include "ambit/threads.hpp"

#ifdef AMBIT_THREADS
#include <oneapi/tbb/info.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>
#endif

namespace ambit {

Result<Executor> start_threads(std::uint32_t threads) {
    if (threads < 1 || threads > threads_max) {
        return Error{Errc::bad_config, "threads must be 1 to " + std::to_string(threads_max)};
    }
    if (threads == 1) return Executor{1, [](const auto& work) { work(0); }};
#ifdef AMBIT_THREADS
    // An arena leaves the rest of the process's use of oneTBB as it is.
    const auto arena = std::make_shared<tbb::task_arena>(
        std::min(static_cast<int>(threads), tbb::info::default_concurrency()));
    Executor executor{threads, [arena, threads](const auto& work) {
                          arena->execute([&] {
                              tbb::parallel_for(0U, threads, work, tbb::static_partitioner());
                          });
                      }};
    // The first tick need not wait for them to start.
    executor.run([](std::uint32_t /*worker*/) {});
    return executor;
#else
    return Error{Errc::bad_config, "threads must be 1 in a build without AMBIT_THREADS"};
#endif
}

}  // namespace ambit
