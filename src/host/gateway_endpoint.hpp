#pragma once

#include <memory>

#include "ambit/gateway.hpp"
#include "ambit/listen_config.hpp"
#include "host/peer_table.hpp"
#include "net/web_server.hpp"

namespace ambit::host {

/// Where clients that speak bunches reach a server, which must outlive it.
class GatewayEndpoint final : net::WebServer::Observer {
public:
    explicit GatewayEndpoint(Server& server) : server_(&server), gateway_(server) {}
    GatewayEndpoint(const GatewayEndpoint&) = delete;
    GatewayEndpoint& operator=(const GatewayEndpoint&) = delete;

    /// Must succeed before any other call.
    Status listen(const net::Address& address, const ListenConfig& config);
    net::WebServer& listener() { return *listener_; }

    /// As on `QuicEndpoint`.
    void report_links();
    void deliver(const Server::Output& output);

private:
    void opened(net::PeerId peer) override;
    void received(net::PeerId peer, Bytes message) override;
    void closed(net::PeerId peer, const Error& reason) override;
    void refused(const Error& reason) override;

    Server* server_;
    Gateway gateway_;
    PeerTable peers_;
    std::unique_ptr<net::WebServer> listener_;
};

}  // namespace ambit::host
