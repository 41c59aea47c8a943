// The part of `QuicServer` that meets strangers. A first packet waits twice: to be screened, which
// is cheap and keeps no state for those who fail, and then for its handshake, which is costly.
#include <algorithm>

#include "net/address_group.hpp"
#include "net/quic_peer.hpp"

namespace ambit::net {
namespace {

/// Those who find no room try again by themselves.
constexpr std::size_t first_packets_max = 2048;
constexpr int screenings_per_poll_max = 128;
/// A handshake costs as much as a hundred packets, and with a large RSA key many times that.
constexpr int handshakes_per_poll_max = 32;
constexpr Time handshake_time_per_poll_max = std::chrono::milliseconds(4);
/// A browser's hello takes two.
constexpr std::size_t hello_packets_max = 4;

constexpr std::string_view crowded_address = "too many connections have this address";

/// Nothing if the packet cannot start a connection. The header points into it.
std::optional<ngtcp2_pkt_hd> first_header(const Packet& packet) {
    ngtcp2_pkt_hd header{};
    const int code = ngtcp2_accept(&header, packet.bytes.data(), packet.bytes.size());
    return code == 0 ? std::optional(header) : std::nullopt;
}

}  // namespace

void QuicServer::meet_stranger(const Packet& packet, const ngtcp2_version_cid& ids) {
    const bool has_short_header = ids.scid == nullptr;
    if (ids.version == NGTCP2_PROTO_VER_V1) {
        if (first_packets_.size() < first_packets_max && first_header(packet)) {
            first_packets_.emplace_back(packet);
        }
    } else if (replies_left_ > 0 && has_short_header) {
        --replies_left_;
        stateless_.reset(packet, ids);
    } else if (replies_left_ > 0 && ids.version != 0 &&
               packet.bytes.size() >= NGTCP2_MAX_UDP_PAYLOAD_SIZE) {
        --replies_left_;
        stateless_.offer_versions(packet.path, ids);
    }
}

void QuicServer::let_in() {
    for (int count = 0; count < screenings_per_poll_max && !first_packets_.empty(); ++count) {
        screen(first_packets_.front().view());
        first_packets_.pop_front();
    }
    if (line_.empty()) return;
    const Time end = now() + handshake_time_per_poll_max;
    for (int count = 0; count < handshakes_per_poll_max && !line_.empty() && now() < end; ++count) {
        Peer& peer = *peers_[line_.front()];
        line_.pop_front();
        read_hello(peer);
    }
}

void QuicServer::screen(const Packet& packet) {
    const ngtcp2_pkt_hd header = *first_header(packet);
    // An earlier packet in the line may have started the same connection.
    if (routes_.contains(key_of({header.dcid.data, header.dcid.datalen}))) return route(packet);

    const std::string group = address_group(packet.path.remote);
    if (const auto obstacle = obstacle_for(group)) {
        return stateless_.refuse(packet.path, header, *obstacle);
    }
    std::optional<ngtcp2_cid> first_id;
    if (StatelessReplies::answers_retry(header)) {
        first_id = stateless_.check_token(packet.path, header);
        if (!first_id) return stateless_.refuse(packet.path, header, {}, NGTCP2_INVALID_TOKEN);
    } else if (unproven_count_ >= limits_.unproven_handshakes) {
        return stateless_.retry(packet.path, header);
    }

    Peer& peer = add_peer();
    ++pending_count_;
    ++unproven_count_;
    peer.id_issued(header.dcid);
    peer.first_id = first_id;
    if (first_id) prove(peer, group);
    hold_hello(peer, packet);
}

std::optional<std::string_view> QuicServer::obstacle_for(const std::string& group) const {
    if (is_crowded(group)) return crowded_address;
    if (connection_count() >= limits_.connections) {
        return "the server has no room for another connection";
    }
    if (pending_count_ >= limits_.handshakes) return "too many clients are connecting at once";
    return std::nullopt;
}

void QuicServer::hold_hello(Peer& peer, const Packet& packet) {
    if (peer.hello_packets.size() == hello_packets_max || !first_header(packet)) return;
    if (peer.hello_packets.empty()) line_.push_back(peer.id);
    peer.hello_packets.emplace_back(packet);
}

void QuicServer::read_hello(Peer& peer) {
    Connection& connection = peer.connection;
    const std::vector<HeldPacket> packets = std::exchange(peer.hello_packets, {});
    const Packet first = packets.front().view();
    const ngtcp2_pkt_hd header = *first_header(first);
    if (!std::exchange(peer.has_started, true) &&
        !connection.accept(first.path, header, peer.first_id, identity_, limits_.idle_timeout,
                           site_rules_)) {
        return forget(peer);
    }
    for (const HeldPacket& packet : packets) connection.read(packet.view());
    if (connection.needs_retry()) stateless_.retry(first.path, header);
    mark_for_flush(peer);
}

void QuicServer::finish_handshake(Peer& peer) {
    peer.is_pending = false;
    --pending_count_;
    if (peer.group) return;
    const std::string group = address_group(peer.connection.remote());
    if (is_crowded(group)) peer.connection.close({Errc::full, std::string(crowded_address)});
    prove(peer, group);
}

bool QuicServer::is_crowded(const std::string& group) const {
    const auto found = by_address_.find(group);
    return !group.empty() && found != by_address_.end() &&
           found->second >= limits_.connections_per_address;
}

// Counting a sender before this would let anyone who can forge an address lock its owner out.
void QuicServer::prove(Peer& peer, const std::string& group) {
    --unproven_count_;
    ++by_address_[group];
    peer.group = group;
}

void QuicServer::uncount(const Peer& peer) {
    if (peer.is_pending) --pending_count_;
    if (!peer.hello_packets.empty()) line_.erase(std::ranges::find(line_, peer.id));
    if (!peer.group) {
        --unproven_count_;
    } else if (--by_address_[*peer.group] == 0) {
        by_address_.erase(*peer.group);
    }
}

}  // namespace ambit::net
