#include "ambit/client_host.hpp"

#include <algorithm>
#include <array>

#include "host/pacing.hpp"
#include "net/files.hpp"
#include "net/quic_client.hpp"
#include "wire/text.hpp"

namespace ambit {
namespace {

/// The pace of `wait_for_tick` until the server has told its own.
constexpr std::uint32_t assumed_tick_rate = 30;
constexpr Time lookup_poll_interval = std::chrono::milliseconds(2);

Result<net::Trust> trust_from_file(const std::filesystem::path& file,
                                   Result<net::Trust> (*parse)(std::string_view)) {
    const auto text = net::read_file(file);
    if (!text) return text.error();
    auto trust = parse(*text);
    if (trust) return trust;
    return Error{trust.error().code, file.string() + ": " + trust.error().message};
}

Result<net::Trust> trust_for(const ConnectConfig& server) {
    const std::array given{!server.pin.empty(), !server.pin_file.empty(), !server.ca_file.empty()};
    if (std::ranges::count(given, true) > 1) {
        return Error{Errc::bad_config, "set only one of pin, pin_file and ca_file"};
    }
    if (!server.pin.empty()) return net::Trust::pinned(server.pin);
    if (!server.pin_file.empty()) return trust_from_file(server.pin_file, net::Trust::pinned);
    if (!server.ca_file.empty()) return trust_from_file(server.ca_file, net::Trust::authorities);
    return net::Trust::system_authorities();
}

/// Hands the connection's bytes to the client.
struct Receiver final : net::Connection::Observer {
    explicit Receiver(Client core) : client(std::move(core)) {}
    void received(Channel channel, Bytes bytes) override {
        client.receive(channel, bytes, net::now());
    }
    Client client;
};

}  // namespace

struct ClientHost::Impl {
    Impl(std::unique_ptr<Receiver> observer, net::QuicClient transport, ConnectConfig address,
         net::Trust demands)
        : receiver(std::move(observer)),
          quic(std::move(transport)),
          server(std::move(address)),
          trust(std::move(demands)) {}
    Impl(const Impl&) = delete;
    Impl& operator=(const Impl&) = delete;
    ~Impl() { disconnect("the client has left"); }

    /// When either the client or its connection has given up, ends the other for the same reason.
    void share_ending() {
        Client& client = receiver->client;
        const std::optional<Error>& ending = quic.connection().ending();
        if (ending && client.wants_connection()) {
            client.disconnect({ending->code, wire::printable(ending->message)});
        } else if (!client.wants_connection() && !ending) {
            quic.connection().close(client.close_reason());
            quic.flush();
        }
    }

    /// A restarted server may have written its pin or its certificate anew. The system's
    /// authorities are kept, since reading them would hold up the game.
    Result<net::Trust> current_trust(const Directions* other) const {
        if (other != nullptr) return net::Trust::pinned(other->pin);
        const bool from_file = !server.pin_file.empty() || !server.ca_file.empty();
        return from_file ? trust_for(server) : trust;
    }

    void dial_again() {
        const Directions* other = receiver->client.directions();
        const Result<bool> aimed = other == nullptr ? quic.aim_at(server.host, server.port)
                                                    : quic.aim_at(other->host, other->port);
        looks_up_name = aimed && !*aimed;
        if (looks_up_name) return;
        const Result<net::Trust> current = aimed ? current_trust(other) : aimed.error();
        const Status dialled = current ? quic.redial(*current) : current.error();
        if (!dialled) receiver->client.disconnect({Errc::network, dialled.error().message});
    }

    void await_name() {
        looks_up_name = false;
        if (receiver->client.wants_connection()) dial_again();
    }

    /// Under heavy loss a handshake fails now and then, which is no reason to give up joining.
    void retry_first_handshake() {
        const net::Connection& connection = quic.connection();
        if (connection.was_opened()) first_retries_left = 0;
        if (first_retries_left == 0 || !receiver->client.wants_connection() ||
            !connection.ending() || connection.ending()->code != Errc::timed_out)
            return;
        --first_retries_left;
        dial_again();
    }

    void disconnect(std::string_view reason) {
        receiver->client.disconnect({Errc::closed, wire::printable(reason)});
        share_ending();
    }

    std::unique_ptr<Receiver> receiver;
    net::QuicClient quic;
    ConnectConfig server;
    net::Trust trust;
    host::TickSchedule schedule;
    int first_retries_left = 2;
    /// The connection is then still the last one, which has ended.
    bool looks_up_name = false;
};

Result<ClientHost> ClientHost::connect(Schema schema, const ConnectConfig& server,
                                       ClientConfig config) {
    const auto trust = trust_for(server);
    if (!trust) return trust.error();
    auto receiver = std::make_unique<Receiver>(Client(std::move(schema), std::move(config)));
    auto quic = net::QuicClient::connect(server.host, server.port, *trust, *receiver);
    if (!quic) return quic.error();
    return ClientHost(
        std::make_unique<Impl>(std::move(receiver), std::move(*quic), server, *trust));
}

ClientHost::ClientHost(std::unique_ptr<Impl> impl) : impl_(std::move(impl)) {}
ClientHost::ClientHost(ClientHost&&) noexcept = default;
ClientHost& ClientHost::operator=(ClientHost&&) noexcept = default;
ClientHost::~ClientHost() = default;

Client& ClientHost::client() { return impl_->receiver->client; }
const Client& ClientHost::client() const { return impl_->receiver->client; }
int ClientHost::descriptor() const { return impl_->quic.socket().descriptor(); }

Time ClientHost::poll_timeout() const {
    return impl_->looks_up_name ? lookup_poll_interval
                                : host::timeout_until(impl_->quic.deadline());
}

void ClientHost::poll() {
    if (impl_->looks_up_name) return impl_->await_name();
    const bool was_open = impl_->quic.connection().was_opened();
    impl_->quic.poll();
    impl_->retry_first_handshake();
    impl_->share_ending();
    // The client's own handshake need not wait for the game's next tick.
    if (!was_open && impl_->quic.connection().was_opened()) tick();
}

void ClientHost::tick() {
    if (impl_->looks_up_name) return impl_->await_name();
    net::Connection& connection = impl_->quic.connection();
    const bool had_connection = client().wants_connection();
    if (had_connection && !connection.was_opened()) return;
    const std::span<const Outgoing> messages = client().update(net::now());
    if (!had_connection && client().wants_connection()) return impl_->dial_again();
    if (!messages.empty()) {
        connection.start_tick();
        for (const Outgoing& message : messages) connection.send(message.channel, message.bytes);
        impl_->quic.flush();
    }
    impl_->share_ending();
}

void ClientHost::wait_for_tick() {
    const std::uint32_t rate = client().tick_rate() == 0 ? assumed_tick_rate : client().tick_rate();
    host::poll_until(impl_->schedule.next(rate), *this);
}

void ClientHost::disconnect(std::string_view reason) { impl_->disconnect(reason); }

}  // namespace ambit
