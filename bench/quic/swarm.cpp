#include "swarm.hpp"

#include <pthread.h>

#include <algorithm>
#include <chrono>
#include <cmath>

#include "clocks.hpp"
#include "workload.hpp"

namespace ambit::bench {
namespace {

/// A thread spreads its steps over this many moments of a tick, as real clients' would be.
constexpr std::uint32_t moments = 16;
constexpr double window_ms = 10'000;

}  // namespace

Swarm::Swarm(std::uint32_t count, Factory make) : make_(std::move(make)), members_(count) {
    const std::uint32_t threads = std::clamp(std::thread::hardware_concurrency(), 1U, 4U);
    for (std::uint32_t thread = 0; thread < threads; ++thread) {
        threads_.emplace_back(
            [=, this](const std::stop_token& stop) { run(stop, thread, threads); });
    }
}

void Swarm::run(const std::stop_token& stop, std::uint32_t thread, std::uint32_t threads) {
    using Clock = std::chrono::steady_clock;
    constexpr Clock::duration tick = Clock::duration(std::chrono::seconds(1)) / tick_rate;
    is_swarm_thread = true;
    Clock::time_point due = Clock::now() + tick * thread / (moments * threads);
    for (std::uint32_t moment = 0; !stop.stop_requested(); moment = (moment + 1) % moments) {
        std::this_thread::sleep_until(due);
        for (std::uint32_t i = moment * threads + thread; i < size(); i += moments * threads) {
            step(i);
        }
        due = std::max(due + tick / moments, Clock::now() - tick);
    }
}

void Swarm::step(std::uint32_t index) {
    Member& member = members_[index];
    if (!member.bot) member.bot = make_(index);
    member.bot->step();
    if (!member.has_joined && member.bot->has_joined()) {
        member.has_joined = true;
        ++joined_;
    }
    if (!measuring_) return;
    member.last = {wall_ms(), member.bot->frames()};
    if (member.first.wall_ms == 0) member.first = member.last;
    if (member.last.wall_ms - member.first.wall_ms < window_ms) return;
    member.frames_per_second_min =
        std::min(member.frames_per_second_min, member.frames_per_second());
    member.first = member.last;
}

double Swarm::cpu_ms() {
    double total = 0;
    for (std::jthread& thread : threads_) {
        clockid_t clock{};
        timespec time{};
        pthread_getcpuclockid(thread.native_handle(), &clock);
        clock_gettime(clock, &time);
        total += static_cast<double>(time.tv_sec) * 1e3 + static_cast<double>(time.tv_nsec) / 1e6;
    }
    return total;
}

double Swarm::frames_per_second_min() const {
    double least = std::numeric_limits<double>::infinity();
    for (const Member& member : members_) {
        // A short remainder would magnify one late frame.
        const bool is_fair = std::isinf(member.frames_per_second_min) ||
                             member.last.wall_ms - member.first.wall_ms > window_ms / 2;
        least = std::min(
            {least, member.frames_per_second_min, is_fair ? member.frames_per_second() : least});
    }
    return least;
}

}  // namespace ambit::bench
