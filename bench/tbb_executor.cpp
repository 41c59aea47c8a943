#include "tbb_executor.hpp"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

#include <memory>

namespace ambit::bench {
namespace {

struct Pool {
    explicit Pool(std::uint32_t threads)
        : limit(tbb::global_control::max_allowed_parallelism, threads),
          arena(static_cast<int>(threads)) {}

    tbb::global_control limit;
    tbb::task_arena arena;
};

}  // namespace

Executor make_tbb_executor(std::uint32_t threads) {
    Executor executor{threads, [pool = std::make_shared<Pool>(threads), threads](const auto& work) {
                          pool->arena.execute([&] {
                              tbb::parallel_for(0U, threads, work, tbb::static_partitioner());
                          });
                      }};
    executor.run([](std::uint32_t /*worker*/) {});
    return executor;
}

}  // namespace ambit::bench
