#include "host/gateway_endpoint.hpp"

#include "ambit/bunch_frames.hpp"

namespace ambit::host {
namespace {

/// The longest legal frame, with its length in front.
constexpr std::size_t message_bytes_max = sizeof(std::uint32_t) + bunch::frame_length_max;

}  // namespace

Status GatewayEndpoint::listen(const net::Address& address, const ListenConfig& config) {
    auto listener =
        net::WebServer::listen(address,
                               {.on_loopback = address.is_loopback(),
                                .has_public_url = !config.public_url.empty(),
                                .allowed_origins = config.allowed_origins},
                               {.connections = server_->config().max_players + spare_connections,
                                .message_bytes = message_bytes_max},
                               *this);
    if (!listener) return listener.error();
    listener_ = std::move(*listener);
    return {};
}

void GatewayEndpoint::report_links() {
    for (net::PeerId peer = 0; peer < peers_.connections().size(); ++peer) {
        if (const ConnectionId connection = peers_.connections()[peer]) {
            server_->set_link(connection, listener_->link(peer));
        }
    }
}

void GatewayEndpoint::deliver(const Server::Output& output) {
    for (const Outgoing& message : output.messages) {
        if (const auto peer = peers_.find(message.connection)) {
            listener_->send(*peer, message.bytes);
        }
    }
    for (const Closing& closing : output.closings) {
        if (const auto peer = peers_.find(closing.connection)) {
            listener_->close(*peer, closing.reason);
        }
    }
    listener_->flush();
}

void GatewayEndpoint::opened(net::PeerId peer) {
    const Result<ConnectionId> connection = gateway_.connect(net::now());
    peers_.add(peer, connection ? *connection : ConnectionId());
    if (!connection) listener_->close(peer, connection.error());
}

void GatewayEndpoint::received(net::PeerId peer, Bytes message) {
    server_->receive(peers_.connections()[peer], Channel::reliable, message, net::now());
}

void GatewayEndpoint::closed(net::PeerId peer, const Error& reason) {
    server_->disconnect(peers_.remove(peer), reason);
}

// A browser hides the answer from its page, so the game's `connect_denied` is where it can be read.
void GatewayEndpoint::refused(const Error& reason) {
    if (const auto connection = gateway_.connect(net::now())) {
        server_->disconnect(*connection, reason);
    }
}

}  // namespace ambit::host
