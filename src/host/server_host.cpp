#include "ambit/server_host.hpp"

#include <algorithm>
#include <optional>
#include <vector>

#include "host/pacing.hpp"
#include "net/identity.hpp"
#include "net/quic_server.hpp"
#include "wire/text.hpp"

namespace ambit {
namespace {

/// Room beyond `max_players` for those who are arriving, leaving, or being told that it is full.
constexpr std::size_t spare_connections = 4096;

/// Everyone who connects is a guest, so reaching beyond this machine takes consent.
Status check_exposure(const ListenConfig& listen, const net::Address& address) {
    if (listen.allow_guests || (address.is_loopback() && listen.public_url.empty())) return {};
    const std::string cause =
        address.is_loopback() ? "publicUrl is set" : "host \"" + listen.host + "\" is not loopback";
    return Error{Errc::bad_config,
                 cause + ", so anyone could join; set allowGuests = true if that is what you want"};
}

}  // namespace

struct ServerHost::Impl final : net::QuicServer::Observer {
    Impl(Server core, net::UdpSocket socket, net::Identity identity)
        : server(std::move(core)),
          quic(std::move(socket), std::move(identity),
               {.connections = server.config().max_players + spare_connections,
                .idle_timeout = std::chrono::milliseconds(server.config().client_timeout_ms)},
               *this) {}
    Impl(const Impl&) = delete;
    Impl& operator=(const Impl&) = delete;
    ~Impl() override { disconnect_all("the server has stopped"); }

    void opened(net::PeerId peer) override {
        if (peer >= connection_of.size()) connection_of.resize(peer + 1);
        const auto connection = server.connect(net::now());
        if (!connection) return quic.close(peer, connection.error());
        if (connection->index >= peer_of.size()) peer_of.resize(connection->index + 1);
        peer_of[connection->index] = peer;
        connection_of[peer] = *connection;
    }

    void received(net::PeerId peer, Channel channel, Bytes bytes) override {
        server.receive(connection_of[peer], channel, bytes, net::now());
    }

    void closed(net::PeerId peer, const Error& reason) override {
        server.disconnect(std::exchange(connection_of[peer], {}),
                          {reason.code, wire::printable(reason.message)});
    }

    /// Nothing if the transport has already lost the connection.
    std::optional<net::PeerId> find_peer(ConnectionId connection) const {
        const net::PeerId peer = peer_of[connection.index];
        if (connection_of[peer] == connection) return peer;
        // The server reuses the index of a connection that it has ended before it reports the end.
        const auto found = std::ranges::find(connection_of, connection);
        if (found == connection_of.end()) return std::nullopt;
        return static_cast<net::PeerId>(found - connection_of.begin());
    }

    void disconnect_all(std::string_view reason) {
        quic.close_all({Errc::closed, wire::printable(reason)});
        quic.flush();
    }

    Server server;
    std::vector<ConnectionId> connection_of;
    std::vector<net::PeerId> peer_of;
    net::QuicServer quic;
    host::TickSchedule schedule;
};

Result<ServerHost> ServerHost::listen(Schema schema, ServerConfig config,
                                      const ListenConfig& listen) {
    auto server = Server::create(std::move(schema), std::move(config));
    if (!server) return server.error();
    const auto addresses = net::resolve(listen.host, listen.port);
    if (!addresses) return addresses.error();
    if (const Status safe = check_exposure(listen, addresses->front()); !safe) return safe.error();
    // The port comes first, so that a second server leaves the first one's files alone.
    auto socket = net::UdpSocket::listen(addresses->front());
    if (!socket) return socket.error();
    auto identity = net::load_identity(listen);
    if (!identity) return identity.error();
    return ServerHost(
        std::make_unique<Impl>(std::move(*server), std::move(*socket), std::move(*identity)));
}

ServerHost::ServerHost(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}
ServerHost::ServerHost(ServerHost&&) noexcept = default;
ServerHost& ServerHost::operator=(ServerHost&&) noexcept = default;
ServerHost::~ServerHost() = default;

Server& ServerHost::server() { return impl_->server; }
const Server& ServerHost::server() const { return impl_->server; }
std::string ServerHost::address() const { return impl_->quic.socket().local().text(); }
std::uint16_t ServerHost::port() const { return impl_->quic.socket().local().port(); }
const std::string& ServerHost::pin() const { return impl_->quic.identity().pin; }
int ServerHost::descriptor() const { return impl_->quic.socket().descriptor(); }
Time ServerHost::poll_timeout() const { return host::timeout_until(impl_->quic.deadline()); }

void ServerHost::poll() { impl_->quic.poll(); }

void ServerHost::tick() {
    net::QuicServer& quic = impl_->quic;
    for (net::PeerId peer = 0; peer < impl_->connection_of.size(); ++peer) {
        if (const ConnectionId connection = impl_->connection_of[peer]) {
            server().set_link(connection, quic.start_tick(peer));
        }
    }
    const Server::Output output = server().tick(net::now());
    for (const Outgoing& message : output.messages) {
        if (const auto peer = impl_->find_peer(message.connection)) {
            quic.send(*peer, message.channel, message.bytes);
        }
    }
    for (const Closing& closing : output.closings) {
        if (const auto peer = impl_->find_peer(closing.connection)) {
            quic.close(*peer, closing.reason);
        }
    }
    quic.flush();
}

void ServerHost::wait_for_tick() {
    host::poll_until(impl_->schedule.next(server().config().tick_rate), *this,
                     impl_->quic.socket());
}

void ServerHost::disconnect_all(std::string_view reason) { impl_->disconnect_all(reason); }

}  // namespace ambit
