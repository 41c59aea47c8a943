// Many clients on a few threads, each stepped once a tick as a game's loop would step it.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <thread>
#include <vector>

namespace ambit::bench {

/// So that the bots' packets can be told from the server's.
inline thread_local bool is_swarm_thread = false;

class Bot {
public:
    virtual ~Bot() = default;
    /// Takes in what has arrived, and sends.
    virtual void step() = 0;
    virtual bool has_joined() const = 0;
    virtual std::uint64_t frames() const = 0;
};

/// All of its bots connect at once, when it is made.
class Swarm {
public:
    /// Called on the swarm's threads.
    using Factory = std::function<std::unique_ptr<Bot>(std::uint32_t index)>;

    Swarm(std::uint32_t count, Factory make);

    std::uint32_t size() const { return static_cast<std::uint32_t>(members_.size()); }
    std::uint32_t joined() const { return joined_; }
    /// Each bot follows at its next step.
    void set_measuring(bool measuring) { measuring_ = measuring; }
    /// The CPU time of its threads so far.
    double cpu_ms();

    /// The two after this are for a swarm that has stopped.
    void stop() { threads_.clear(); }
    const Bot& bot(std::uint32_t index) const { return *members_[index].bot; }
    /// Of the slowest bot, in its worst ten seconds of measuring.
    double frames_per_second_min() const;

private:
    struct Reading {
        double wall_ms = 0;
        std::uint64_t frames = 0;
    };
    struct Member {
        std::unique_ptr<Bot> bot;
        bool has_joined = false;
        /// Of the present ten seconds.
        Reading first, last;
        double frames_per_second_min = std::numeric_limits<double>::infinity();

        double frames_per_second() const {
            const double seconds = (last.wall_ms - first.wall_ms) / 1e3;
            return seconds > 0 ? static_cast<double>(last.frames - first.frames) / seconds : 0;
        }
    };

    void run(const std::stop_token& stop, std::uint32_t thread, std::uint32_t threads);
    void step(std::uint32_t index);

    Factory make_;
    std::vector<Member> members_;
    std::atomic<std::uint32_t> joined_ = 0;
    std::atomic<bool> measuring_ = false;
    std::vector<std::jthread> threads_;
};

}  // namespace ambit::bench
