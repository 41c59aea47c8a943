#include "host/quic_endpoint.hpp"

#include "net/clock.hpp"

namespace ambit::host {

QuicEndpoint::QuicEndpoint(Server& server, net::UdpSocket socket, net::Identity identity,
                           net::SiteRules site_rules)
    : server_(&server),
      listener_(std::move(socket), std::move(identity),
                {.connections = server.config().max_players + spare_connections,
                 .idle_timeout = std::chrono::milliseconds(server.config().client_timeout_ms)},
                *this, std::move(site_rules)) {}

std::optional<Peer> QuicEndpoint::peer(ConnectionId connection) const {
    const auto found = connection ? peers_.find(connection) : std::nullopt;
    if (!found) return std::nullopt;
    return Peer{listener_.is_web_transport(*found) ? Transport::web_transport : Transport::quic,
                listener_.remote(*found).ip()};
}

void QuicEndpoint::report_links() {
    for (net::PeerId peer = 0; peer < peers_.connections().size(); ++peer) {
        if (const ConnectionId connection = peers_.connections()[peer]) {
            server_->set_link(connection, listener_.start_tick(peer));
        }
    }
}

void QuicEndpoint::deliver(const Server::Output& output) {
    for (const Outgoing& message : output.messages) {
        if (const auto peer = peers_.find(message.connection)) {
            listener_.send(*peer, message.channel, message.bytes);
        }
    }
    for (const Closing& closing : output.closings) {
        if (const auto peer = peers_.find(closing.connection)) {
            listener_.close(*peer, closing.reason);
        }
    }
    listener_.flush();
}

void QuicEndpoint::opened(net::PeerId peer) {
    const Result<ConnectionId> connection = server_->connect(net::now());
    peers_.add(peer, connection ? *connection : ConnectionId());
    if (!connection) listener_.close(peer, connection.error());
}

void QuicEndpoint::received(net::PeerId peer, Channel channel, Bytes bytes) {
    server_->receive(peers_.connections()[peer], channel, bytes, net::now());
}

void QuicEndpoint::closed(net::PeerId peer, const Error& reason) {
    server_->disconnect(peers_.remove(peer), reason);
}

// A browser hides the answer from its page, so the game's `connect_denied` is where it can be read.
void QuicEndpoint::refused(const Error& reason) {
    if (const auto connection = server_->connect(net::now())) {
        server_->disconnect(*connection, reason);
    }
}

}  // namespace ambit::host
