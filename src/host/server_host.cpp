#include "ambit/server_host.hpp"

#include <algorithm>
#include <optional>

#include "host/gateway_endpoint.hpp"
#include "host/pacing.hpp"
#include "host/quic_endpoint.hpp"
#include "net/identity.hpp"
#include "wire/text.hpp"

namespace ambit {
namespace {

/// How long a host that is being destroyed waits for WebSocket clients to read why.
constexpr Time farewell_wait_max = std::chrono::milliseconds(250);

/// Everyone who connects is a guest, so reaching beyond this machine takes consent.
Status check_exposure(const ListenConfig& listen, const net::Address& address) {
    if (listen.allow_guests || (address.is_loopback() && listen.public_url.empty())) return {};
    const std::string cause =
        address.is_loopback() ? "publicUrl is set" : "host \"" + listen.host + "\" is not loopback";
    return Error{Errc::bad_config,
                 cause + ", so anyone could join; set allowGuests = true if that is what you want"};
}

}  // namespace

struct ServerHost::Impl {
    explicit Impl(Server core) : server(std::move(core)) {}
    Impl(const Impl&) = delete;
    Impl& operator=(const Impl&) = delete;
    ~Impl() {
        if (!quic) return;
        disconnect_all("the server has stopped");
        if (gateway) gateway->listener().finish_closing(net::now() + farewell_wait_max);
    }

    Status listen(net::Address address, const ListenConfig& config) {
        // The ports come first, so that a second server leaves the first one's files alone.
        auto socket = net::UdpSocket::listen(address);
        if (!socket) return socket.error();
        if (config.network_peer) {
            address.set_port(config.http_port.value_or(config.port == 0 ? 0 : config.port + 1));
            if (Status open = gateway.emplace(server).listen(address, config); !open) return open;
            auto both = net::Poller::of({socket->descriptor(), gateway->listener().descriptor()});
            if (!both) return both.error();
            poller = std::move(*both);
        }
        auto identity = net::load_identity(config);
        if (!identity) return identity.error();
        quic.emplace(server, std::move(*socket), std::move(*identity));
        return {};
    }

    void disconnect_all(std::string_view text) {
        const Error reason{Errc::closed, wire::printable(text)};
        quic->listener().close_all(reason);
        quic->listener().flush();
        if (!gateway) return;
        gateway->listener().close_all(reason);
        gateway->listener().flush();
    }

    Server server;
    /// Always there once `listen` has succeeded.
    std::optional<host::QuicEndpoint> quic;
    /// These two are there only with `network_peer`.
    std::optional<host::GatewayEndpoint> gateway;
    std::optional<net::Poller> poller;
    host::TickSchedule schedule;
};

Result<ServerHost> ServerHost::listen(Schema schema, ServerConfig config,
                                      const ListenConfig& listen) {
    auto server = Server::create(std::move(schema), std::move(config));
    if (!server) return server.error();
    const auto addresses = net::resolve(listen.host, listen.port);
    if (!addresses) return addresses.error();
    if (const Status safe = check_exposure(listen, addresses->front()); !safe) return safe.error();
    auto impl = std::make_unique<Impl>(std::move(*server));
    if (const Status open = impl->listen(addresses->front(), listen); !open) return open.error();
    return ServerHost(std::move(impl));
}

ServerHost::ServerHost(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}
ServerHost::ServerHost(ServerHost&&) noexcept = default;
ServerHost& ServerHost::operator=(ServerHost&&) noexcept = default;
ServerHost::~ServerHost() = default;

Server& ServerHost::server() { return impl_->server; }
const Server& ServerHost::server() const { return impl_->server; }
std::string ServerHost::address() const { return impl_->quic->listener().socket().local().text(); }
std::uint16_t ServerHost::port() const { return impl_->quic->listener().socket().local().port(); }
const std::string& ServerHost::pin() const { return impl_->quic->listener().identity().pin; }

std::string ServerHost::http_address() const {
    return impl_->gateway ? impl_->gateway->listener().local().text() : "";
}

std::uint16_t ServerHost::http_port() const {
    return impl_->gateway ? impl_->gateway->listener().local().port() : 0;
}

int ServerHost::descriptor() const {
    return impl_->poller ? impl_->poller->descriptor()
                         : impl_->quic->listener().socket().descriptor();
}

Time ServerHost::poll_timeout() const {
    const Time gateway_due = impl_->gateway ? impl_->gateway->listener().deadline() : net::never;
    return host::timeout_until(std::min(impl_->quic->listener().deadline(), gateway_due));
}

void ServerHost::poll() {
    impl_->quic->listener().poll();
    if (impl_->gateway) impl_->gateway->listener().poll();
}

void ServerHost::tick() {
    impl_->quic->report_links();
    if (impl_->gateway) impl_->gateway->report_links();
    const Server::Output output = server().tick(net::now());
    impl_->quic->deliver(output);
    if (impl_->gateway) impl_->gateway->deliver(output);
}

void ServerHost::wait_for_tick() {
    host::poll_until(impl_->schedule.next(server().config().tick_rate), *this);
}

void ServerHost::disconnect_all(std::string_view reason) { impl_->disconnect_all(reason); }

}  // namespace ambit
