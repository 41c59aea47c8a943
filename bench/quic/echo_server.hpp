// The yardstick for the transport: ngtcp2 with Ambit's TLS, socket batching and way of waiting, and
// nothing else. It has no queue, timer, limit or core, and it trusts every packet's sender.
#pragma once

#include <absl/container/flat_hash_map.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "net/ngtcp2_values.hpp"
#include "net/udp_socket.hpp"
#include "tape.hpp"

namespace ambit::bench {

class EchoServer {
public:
    EchoServer();

    std::uint16_t port() const { return socket_.local().port(); }
    const std::string& pin() const { return identity_.pin; }

    /// These three are as on a host.
    int descriptor() const { return socket_.descriptor(); }
    static Time poll_timeout() { return std::chrono::seconds(1); }
    void poll();
    /// Sends each message as one datagram, which carries the acknowledgements too.
    void tick(std::span<const Tape::Message> messages);

private:
    struct Link {
        std::optional<net::TlsSession> tls;
        std::unique_ptr<ngtcp2_conn, void (*)(ngtcp2_conn*)> quic{nullptr, ngtcp2_conn_del};
    };

    static int issue_id(ngtcp2_conn* quic, ngtcp2_cid* id, std::uint8_t* reset_token,
                        std::size_t size, void* self);
    void read(const net::Packet& packet, ngtcp2_tstamp time);
    ngtcp2_conn* accept(const net::Packet& packet, ngtcp2_tstamp time);
    void write_handshake(ngtcp2_conn* quic, ngtcp2_tstamp time);
    void write_datagram(ngtcp2_conn* quic, std::size_t bytes, ngtcp2_tstamp time);

    net::UdpSocket socket_;
    net::Identity identity_;
    std::vector<Link> links_;
    /// By the first bytes of a connection id.
    absl::flat_hash_map<std::uint64_t, ngtcp2_conn*> routes_;
};

}  // namespace ambit::bench
