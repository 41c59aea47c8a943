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
    /// Hands its matches back, so that they start elsewhere at once. If NATS is silent, that may
    /// take a few seconds.
    virtual ~Member() = default;

    /// Neither of these waits for NATS. Call the first when `descriptor` is readable, and at least
    /// once a tick. The second lets no player in, since the game could not prepare it in time; it
    /// stops the matches if their lease has run out, and sends what the game has asked for.
    virtual void poll() = 0;
    virtual void begin_tick() = 0;
    virtual int descriptor() const = 0;
    /// The server takes no more players or matches.
    virtual void close_doors() = 0;
};

/// Blocks until NATS has answered, and fails with `bad_config` or `network`. The others hear of the
/// server at its first `poll`. It must outlive the member.
Result<std::unique_ptr<Member>> join(Server& server, const ClusterConfig& config, const Host& host);

}  // namespace ambit::cluster
