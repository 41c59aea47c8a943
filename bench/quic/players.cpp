// A browser's two transports are spoken by the tests' native stand-ins for one.
#include "players.hpp"

#include "actor_class.hpp"
#include "ambit/client_host.hpp"
#include "host/socket_page.hpp"
#include "net/bare_quic.hpp"
#include "net/http3_bytes.hpp"

namespace ambit::bench {
namespace {

void mute_field_changes(Client& client) {
    const ClassId actor = client.schema().find_class(ActorClass::class_name).value();
    for (std::size_t field = 0; field < client.schema().info(actor).fields.size(); ++field) {
        client.report_changes({actor, static_cast<std::uint16_t>(field)}, false).check();
    }
}

void drain_events(Client& client) {
    while (client.next_event()) {
    }
}

class QuicPlayer final : public Player {
public:
    QuicPlayer(const Schema& schema, const ConnectConfig& server)
        : host_(ClientHost::connect(schema, server).value()) {
        mute_field_changes(host_.client());
    }
    const Client& client() const override { return host_.client(); }
    void step() override {
        host_.poll();
        drain_events(host_.client());
        host_.tick();
    }

private:
    ClientHost host_;
};

class WebSocketPlayer final : public Player {
public:
    WebSocketPlayer(const Schema& schema, std::uint16_t port) : page_(schema, port, "") {
        mute_field_changes(page_.client);
    }
    const Client& client() const override { return page_.client; }
    void step() override {
        page_.poll();
        drain_events(page_.client);
    }

private:
    test::SocketPage page_;
};

/// Like a browser, it acknowledges every second packet in a packet of its own.
class WebTransportPlayer final : public Player {
public:
    WebTransportPlayer(const Schema& schema, std::uint16_t port)
        : client_(schema), quic_(port, {.has_long_hello = true}) {
        mute_field_changes(client_);
    }
    const Client& client() const override { return client_; }
    void step() override {
        quic_.poll();
        if (!quic_.is_connected()) return;
        if (stream_ == net::no_stream) open_session();
        receive();
        drain_events(client_);
        for (const Outgoing& message : client_.update(net::now())) send(message);
        quic_.poll();
    }

private:
    void open_session() {
        quic_.open(false, test::chromium::control);
        quic_.open(true, test::chromium::request);
        stream_ = quic_.open(true, test::chromium::stream_start);
    }
    void receive() {
        if (test::Buffer& bytes = quic_.streams[stream_]; !bytes.empty()) {
            client_.receive(Channel::reliable, std::exchange(bytes, {}), net::now());
        }
        for (const Bytes datagram : quic_.datagrams) {
            client_.receive(Channel::datagram, datagram.subspan(1), net::now());
        }
        quic_.datagrams.clear();
    }
    void send(const Outgoing& message) {
        if (message.channel == Channel::reliable) return quic_.write(stream_, message.bytes);
        // The session's number goes in front.
        quic_.send_datagram(test::joined({0}, {message.bytes.begin(), message.bytes.end()}));
    }

    Client client_;
    test::BareQuic quic_;
    net::StreamId stream_ = net::no_stream;
};

}  // namespace

Swarm::Factory players_of(const ServerHost& host, Transport transport) {
    return [transport, schema = host.server().schema(), http_port = host.http_port(),
            server = ConnectConfig{.port = host.port(), .pin = host.pin()}](
               std::uint32_t /*index*/) -> std::unique_ptr<Bot> {
        if (transport == Transport::quic) return std::make_unique<QuicPlayer>(schema, server);
        if (transport == Transport::web_socket) {
            return std::make_unique<WebSocketPlayer>(schema, http_port);
        }
        return std::make_unique<WebTransportPlayer>(schema, server.port);
    };
}

}  // namespace ambit::bench
