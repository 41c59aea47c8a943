// One server's part in a cluster. This is all that a host sees of the folder.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "ambit/cluster.hpp"
#include "ambit/server.hpp"

namespace ambit::cluster {

/// Both are called only on the thread that joins and polls.
struct Host {
    /// How clients reach this server now.
    std::function<Directions()> directions;
    std::function<void(const std::string& line)> log;
};

class Member {
public:
    /// Waits up to a second to hand its matches back, so that they start elsewhere at once.
    virtual ~Member() = default;

    /// Never waits for NATS. It stops the server's matches if their lease has run out, so call it
    /// before each tick, and when `descriptor` is readable.
    virtual void poll() = 0;
    virtual int descriptor() const = 0;
    /// The server takes no more players or matches.
    virtual void close_doors() = 0;
};

/// Blocks until NATS has answered, and fails with `bad_config` or `network`. The others hear of the
/// server at its first `poll`. It must outlive the member.
Result<std::unique_ptr<Member>> join(Server& server, const ClusterConfig& config, const Host& host);

}  // namespace ambit::cluster
