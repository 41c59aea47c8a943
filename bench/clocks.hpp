// Reading time, and summing up many readings.
#pragma once

#include <algorithm>
#include <chrono>
#include <ctime>
#include <vector>

namespace ambit::bench {

inline double thread_cpu_ms() {
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return static_cast<double>(time.tv_sec) * 1e3 + static_cast<double>(time.tv_nsec) / 1e6;
}

inline double wall_ms() {
    const auto time = std::chrono::steady_clock::now().time_since_epoch();
    return std::chrono::duration<double, std::milli>(time).count();
}

/// These two need at least one sample.
inline double median(std::vector<double> samples) {
    std::ranges::sort(samples);
    return samples[samples.size() / 2];
}

inline double percentile_99(std::vector<double> samples) {
    std::ranges::sort(samples);
    return samples[(samples.size() * 99 + 99) / 100 - 1];
}

}  // namespace ambit::bench
