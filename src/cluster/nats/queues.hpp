// How work crosses between the game's thread and those that wait for NATS.
#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>

#include "net/handle.hpp"

namespace ambit::cluster {

using Task = std::function<void()>;

/// A thread that runs tasks in order. Those that have not begun are dropped with it.
class Lane {
public:
    Lane();
    void add(Task task);

private:
    std::mutex mutex_;
    std::condition_variable_any added_;
    std::deque<Task> tasks_;
    std::jthread thread_;
};

/// Tasks from any thread, for the one that calls `run`.
class Inbox {
public:
    Inbox();
    /// Readable while there are some. Negative if the process is out of descriptors.
    int descriptor() const { return bell_.get(); }
    void add(Task task);
    std::size_t size() const;
    void run();

private:
    static void close_bell(int number);

    net::Handle<close_bell> bell_;
    mutable std::mutex mutex_;
    std::deque<Task> tasks_;
};

}  // namespace ambit::cluster
