// NATS for a thread that must not wait: requests leave on other threads, and all that comes back is
// handed over in `poll`.
#pragma once

#include <array>
#include <atomic>
#include <functional>
#include <memory>
#include <string>
#include <thread>
#include <vector>

#include "cluster/nats/broker.hpp"
#include "cluster/nats/queues.hpp"

namespace ambit::cluster {

/// 128 random bits, fit for a key or a subject.
std::string new_id();

class Link {
public:
    /// Each has its own queue, so that a renewal never waits behind a thousand claims.
    enum class Errand : std::uint8_t { lease, match, move, event };

    struct Feed {
        /// This comes again after each gap, and replaces all that was told before.
        std::function<void(std::vector<Entry>)> take_all;
        std::function<void(Entry)> take_one;
    };

    /// Blocks, and fails as `Broker::connect` does.
    static Result<std::unique_ptr<Link>> open(const ClusterConfig& config);

    /// The address of this process.
    const std::string& self() const { return self_; }
    std::size_t message_bytes_max() const { return message_bytes_max_; }
    int descriptor() const { return inbox_.descriptor(); }
    void poll() { inbox_.run(); }
    /// Polls until `done`, which this gives, or until the time is up.
    bool wait(Time limit, const std::function<bool()>& done);

    void follow(Bucket bucket, Feed feed);
    /// `report` hears when the connection is lost, and when it is back.
    void listen(std::function<void(const Data& message)> take,
                std::function<void(const std::string& line)> report);

    /// It gets there once or not at all, with "from" and "kind" beside its members.
    void send(const std::string& address, std::string_view kind, Data::Members members);
    void swap(Errand errand, Entry wanted, std::function<void(const Swap&)> done);
    void purge(const Entry& tombstone);

private:
    Link(std::string self, std::unique_ptr<Broker> broker, Time silence_max);
    void watch(Bucket bucket, const Feed& feed, const std::stop_token& stop);

    std::string self_;
    std::unique_ptr<Broker> broker_;
    std::size_t message_bytes_max_;
    Time silence_max_;
    /// Rises when the directory has been silent for too long, so that every watch starts afresh.
    std::atomic<std::uint64_t> doubts_ = 0;
    Inbox inbox_;
    Lane sender_;
    std::array<Lane, 4> errands_;
    std::vector<std::jthread> readers_;
};

}  // namespace ambit::cluster
