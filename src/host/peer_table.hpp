#pragma once

#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "ambit/transport.hpp"
#include "net/peer_id.hpp"

namespace ambit::host {

/// Room beyond `max_players` for those who are arriving, leaving, or being told that it is full.
inline constexpr std::size_t spare_connections = 4096;

/// Pairs one listener's peers with the server's connections.
class PeerTable {
public:
    /// A null connection stands for a peer that the server has turned away.
    void add(net::PeerId peer, ConnectionId connection) {
        if (peer >= connections_.size()) connections_.resize(peer + 1);
        connections_[peer] = connection;
        if (!connection) return;
        if (connection.index >= peers_.size()) peers_.resize(connection.index + 1);
        peers_[connection.index] = peer;
    }
    ConnectionId remove(net::PeerId peer) { return std::exchange(connections_[peer], {}); }

    /// By peer; null where there is none.
    std::span<const ConnectionId> connections() const { return connections_; }
    /// Nothing if the connection is another listener's, or this one has lost it.
    std::optional<net::PeerId> find(ConnectionId connection) const {
        if (connection.index >= peers_.size()) return std::nullopt;
        const net::PeerId peer = peers_[connection.index];
        return connections_[peer] == connection ? std::optional(peer) : std::nullopt;
    }

private:
    std::vector<ConnectionId> connections_;
    std::vector<net::PeerId> peers_;
};

}  // namespace ambit::host
