// Lets clients that speak bunches play on a `Server`, beside its own clients and by the same rules.
// Like the server it owns no socket. `ServerHost` runs one when `ListenConfig::network_peer` is
// set.
#pragma once

#include <memory>

#include "ambit/server.hpp"

namespace ambit {

class Gateway {
public:
    /// One for each server, which must outlive it.
    explicit Gateway(Server& server);
    Gateway(Gateway&&) noexcept;
    Gateway& operator=(Gateway&&) noexcept;
    ~Gateway();

    /// As `Server::connect`. From then on the connection is the server's like any other, but uses
    /// only `Channel::reliable`: each `receive` is one WebSocket message of whole stream frames,
    /// and each `Outgoing` is one frame, to be sent as one message.
    Result<ConnectionId> connect(Time now);

private:
    struct Impl;
    std::shared_ptr<Impl> impl_;
};

}  // namespace ambit
