#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <utility>

#include "ambit/server.hpp"

namespace ambit::net {

/// Forks a listener's work over an executor's threads, and joins them again.
class Crew {
public:
    Crew() = default;
    explicit Crew(Executor executor) {
        if (executor.run && executor.workers > 1) executor_ = std::move(executor);
    }

    std::uint32_t size() const { return executor_.workers; }
    bool is_worth_waking_for(std::size_t jobs) const { return size() > 1 && jobs >= jobs_min; }

    /// Calls `work` with each worker's number. For few jobs it does so on this thread.
    template <class Work>
    void run(std::size_t jobs, const Work& work) const {
        if (is_worth_waking_for(jobs)) return executor_.run(std::cref(work));
        for (std::uint32_t worker = 0; worker < size(); ++worker) work(worker);
    }

private:
    /// Waking a thread takes as long as a dozen packets do, and it then spins for more work.
    static constexpr std::size_t jobs_min = 64;

    Executor executor_;
};

}  // namespace ambit::net
