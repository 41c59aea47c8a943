// Cluster-wide events. Each process writes numbered batches to the events bucket, one at a time,
// and every server watches it. So they come once and in one order, also across a restart of NATS.
//
//   PROCESS.NUMBER   {"server": name, "events": [[name, args...]]}
#pragma once

#include <deque>
#include <functional>
#include <string>
#include <unordered_map>

#include "cluster/nats/link.hpp"
#include "server/border.hpp"

namespace ambit::cluster {

class Broadcast {
public:
    /// The first two must outlive this, and the link must not be polled once it is gone.
    Broadcast(server::Border& border, Link& link, std::string server_name,
              std::function<void(const std::string&)> log);

    bool is_loaded() const { return is_loaded_; }
    bool is_idle() const { return unsent_.empty() && batch_.is_null(); }
    Status emit(std::string_view name, const Args& args);
    void poll(Time now);

private:
    struct Sender {
        std::uint64_t newest = 0;
        Time heard_at{};
    };

    void take(const Entry& entry);

    server::Border* border_;
    Link* link_;
    std::string server_name_;
    std::function<void(const std::string&)> log_;

    std::deque<Data> unsent_;
    std::size_t unsent_bytes_ = 0;
    /// Null unless one is being written.
    Data batch_;
    std::uint64_t batches_written_ = 0;
    Time write_due_{};

    /// What was emitted before this server came is not for it.
    bool is_loaded_ = false;
    /// By process.
    std::unordered_map<std::string, Sender> senders_;
};

}  // namespace ambit::cluster
