#pragma once

#include <optional>

#include "ambit/server_host.hpp"
#include "host/peer_table.hpp"
#include "net/quic_server.hpp"

namespace ambit::host {

/// Where Ambit's own clients reach a server by UDP, browsers too. The server must outlive it.
class QuicEndpoint final : net::QuicServer::Observer {
public:
    QuicEndpoint(Server& server, net::UdpSocket socket, net::Identity identity,
                 net::SiteRules site_rules = {});

    net::QuicServer& listener() { return listener_; }
    /// Nothing if the connection is not this endpoint's.
    std::optional<Peer> peer(ConnectionId connection) const;

    /// Before a tick: tells the server how much each connection can take.
    void report_links();
    /// After it: sends the part of its output that is for this endpoint's connections.
    void deliver(const Server::Output& output);

private:
    void opened(net::PeerId peer) override;
    void received(net::PeerId peer, Channel channel, Bytes bytes) override;
    void closed(net::PeerId peer, const Error& reason) override;
    void refused(const Error& reason) override;

    Server* server_;
    PeerTable peers_;
    net::QuicServer listener_;
};

}  // namespace ambit::host
