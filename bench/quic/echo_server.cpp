#include "echo_server.hpp"

#include <array>
#include <cstring>

#include "net/connection.hpp"
#include "net/identity.hpp"
#include "net/ngtcp2_callbacks.hpp"

namespace ambit::bench {
namespace {

constexpr std::array<std::uint8_t, datagram_bytes_max> filler{};

std::uint64_t route_key(const std::uint8_t* id) {
    std::uint64_t key = 0;
    static_assert(sizeof(key) == net::connection_id_bytes);
    std::memcpy(&key, id, sizeof(key));
    return key;
}

}  // namespace

EchoServer::EchoServer()
    : socket_(net::UdpSocket::listen(net::resolve("127.0.0.1", 0)->front()).value()),
      identity_(net::load_identity({}).value()) {}

int EchoServer::issue_id(ngtcp2_conn* quic, ngtcp2_cid* id, std::uint8_t* reset_token,
                         std::size_t size, void* self) {
    *id = net::random_id(size);
    net::fill_random({reset_token, NGTCP2_STATELESS_RESET_TOKENLEN});
    static_cast<EchoServer*>(self)->routes_.emplace(route_key(id->data), quic);
    return 0;
}

void EchoServer::poll() {
    do {
        const std::span<const net::Packet> batch = socket_.receive();
        const ngtcp2_tstamp time = net::to_nanoseconds(net::now());
        for (const net::Packet& packet : batch) read(packet, time);
    } while (socket_.may_have_more());
    socket_.flush();
}

void EchoServer::read(const net::Packet& packet, ngtcp2_tstamp time) {
    ngtcp2_version_cid ids{};
    if (ngtcp2_pkt_decode_version_cid(&ids, packet.bytes.data(), packet.bytes.size(),
                                      net::connection_id_bytes) != 0 ||
        ids.dcidlen < net::connection_id_bytes) {
        return;
    }
    const auto found = routes_.find(route_key(ids.dcid));
    ngtcp2_conn* quic = found == routes_.end() ? accept(packet, time) : found->second;
    if (quic == nullptr) return;
    net::Path path = packet.path;
    const ngtcp2_path route = net::view_of(path);
    const int code =
        ngtcp2_conn_read_pkt(quic, &route, nullptr, packet.bytes.data(), packet.bytes.size(), time);
    const bool has_long_header = ids.scid != nullptr;
    if (code == 0 && has_long_header) write_handshake(quic, time);
}

ngtcp2_conn* EchoServer::accept(const net::Packet& packet, ngtcp2_tstamp time) {
    ngtcp2_pkt_hd header{};
    if (ngtcp2_accept(&header, packet.bytes.data(), packet.bytes.size()) != 0) return nullptr;
    ngtcp2_callbacks callbacks = net::crypto_callbacks();
    callbacks.get_new_connection_id = issue_id;
    ngtcp2_settings settings;
    ngtcp2_settings_default(&settings);
    settings.initial_ts = time;
    settings.no_pmtud = 1;
    settings.ack_thresh = 1;
    ngtcp2_transport_params offered;
    ngtcp2_transport_params_default(&offered);
    offered.original_dcid = header.dcid;
    offered.original_dcid_present = 1;
    offered.initial_max_streams_bidi = 1;
    offered.max_datagram_frame_size = net::packet_bytes_received_max;
    offered.max_ack_delay = net::to_nanoseconds(net::ack_delay_promised);

    const ngtcp2_cid id = net::random_id(net::connection_id_bytes);
    net::Path path = packet.path;
    const ngtcp2_path route = net::view_of(path);
    ngtcp2_conn* quic = nullptr;
    if (ngtcp2_conn_server_new(&quic, &header.scid, &id, &route, header.version, &callbacks,
                               &settings, &offered, nullptr, this) != 0) {
        return nullptr;
    }
    Link& link = links_.emplace_back();
    link.quic.reset(quic);
    link.tls = net::TlsSession::serve(quic, identity_).value();
    routes_.emplace(route_key(header.dcid.data), quic);
    routes_.emplace(route_key(id.data), quic);
    return quic;
}

void EchoServer::write_handshake(ngtcp2_conn* quic, ngtcp2_tstamp time) {
    while (true) {
        net::Path path;
        ngtcp2_path route = net::view_of(path);
        const std::span<std::uint8_t> room = socket_.next_packet();
        const ngtcp2_ssize size =
            ngtcp2_conn_write_pkt(quic, &route, nullptr, room.data(), room.size(), time);
        if (size <= 0) return;
        socket_.commit(path, static_cast<std::size_t>(size));
    }
}

void EchoServer::write_datagram(ngtcp2_conn* quic, std::size_t bytes, ngtcp2_tstamp time) {
    net::Path path;
    ngtcp2_path route = net::view_of(path);
    const std::span<std::uint8_t> room = socket_.next_packet();
    const ngtcp2_ssize size =
        ngtcp2_conn_write_datagram(quic, &route, nullptr, room.data(), room.size(), nullptr, 0, 0,
                                   filler.data(), std::min(bytes, filler.size()), time);
    if (size > 0) socket_.commit(path, static_cast<std::size_t>(size));
}

void EchoServer::tick(std::span<const Tape::Message> messages) {
    for (const Tape::Message& message : messages) {
        if (message.client >= links_.size()) continue;
        ngtcp2_conn* quic = links_[message.client].quic.get();
        const ngtcp2_tstamp time = net::to_nanoseconds(net::now());
        if (ngtcp2_conn_get_expiry(quic) <= time && ngtcp2_conn_handle_expiry(quic, time) != 0) {
            continue;
        }
        if (ngtcp2_conn_get_handshake_completed(quic) != 0) {
            write_datagram(quic, message.bytes, time);
        } else {
            write_handshake(quic, time);
        }
        ngtcp2_conn_update_pkt_tx_time(quic, time);
    }
    socket_.flush();
}

}  // namespace ambit::bench
