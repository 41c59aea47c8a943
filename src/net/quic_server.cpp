#include "net/quic_server.hpp"

#include <ngtcp2/ngtcp2_crypto.h>

#include <algorithm>

#include "net/clock.hpp"
#include "net/identity.hpp"
#include "net/poller.hpp"

namespace ambit::net {
namespace {

/// A handshake costs as much as a hundred packets, so a crowd that arrives together waits in line
/// and does not hold up the tick. Those who find the line full try again by themselves.
constexpr int handshakes_per_poll_max = 8;
constexpr std::size_t first_packets_max = 2048;

void offer_versions(UdpSocket& socket, const Path& path, const ngtcp2_version_cid& ids) {
    const std::uint32_t version = NGTCP2_PROTO_VER_V1;
    std::uint8_t noise = 0;
    fill_random({&noise, 1});
    const std::span<std::uint8_t> room = socket.next_packet();
    const ngtcp2_ssize size = ngtcp2_pkt_write_version_negotiation(
        room.data(), room.size(), noise, ids.scid, ids.scidlen, ids.dcid, ids.dcidlen, &version, 1);
    if (size > 0) socket.commit(path, static_cast<std::size_t>(size));
}

void refuse(UdpSocket& socket, const Path& path, const ngtcp2_pkt_hd& header) {
    const std::span<std::uint8_t> room = socket.next_packet();
    const ngtcp2_ssize size =
        ngtcp2_crypto_write_connection_close(room.data(), room.size(), header.version, &header.scid,
                                             &header.dcid, NGTCP2_CONNECTION_REFUSED, nullptr, 0);
    if (size > 0) socket.commit(path, static_cast<std::size_t>(size));
}

}  // namespace

struct QuicServer::Peer final : Connection::Observer {
    Peer(QuicServer& owner, PeerId peer_id) : server(&owner), id(peer_id) {}

    void opened() override { server->observer_->opened(id); }
    void received(Channel channel, Bytes bytes) override {
        server->observer_->received(id, channel, bytes);
    }
    void refused(const Error& reason) override { server->observer_->refused(reason); }
    void id_issued(const ngtcp2_cid& issued) override {
        const RouteKey key = key_of({issued.data, issued.datalen});
        if (server->routes_.emplace(key, id).second) keys.push_back(key);
    }
    void id_retired(const ngtcp2_cid& retired) override {
        const RouteKey key = key_of({retired.data, retired.datalen});
        if (std::erase(keys, key) > 0) server->routes_.erase(key);
    }

    QuicServer* server;
    PeerId id;
    std::vector<RouteKey> keys;
    /// Its entry in `timers_`, which is never later than the connection's deadline.
    Time timer = never;
    bool marked = false;
    bool end_reported = false;
    Connection connection{*this};
};

QuicServer::QuicServer(UdpSocket socket, Identity identity, ServerLimits limits, Observer& observer,
                       SiteRules site_rules)
    : socket_(std::move(socket)),
      identity_(std::move(identity)),
      limits_(limits),
      site_rules_(std::move(site_rules)),
      observer_(&observer) {}

QuicServer::~QuicServer() = default;

QuicServer::RouteKey QuicServer::key_of(Bytes id) {
    RouteKey key{static_cast<std::uint8_t>(id.size())};
    std::copy_n(id.data(), std::min(id.size(), key.size() - 1), &key[1]);
    return key;
}

void QuicServer::poll() {
    renew_if_due(identity_);
    for (int batch = 0; batch < batches_per_poll_max; ++batch) {
        for (const Packet& packet : socket_.receive()) {
            if (route(packet) || first_packets_.size() == first_packets_max) continue;
            first_packets_.push_back({packet.path, {packet.bytes.begin(), packet.bytes.end()}});
        }
        if (!socket_.may_have_more()) break;
    }
    for (int count = 0; count < handshakes_per_poll_max && !first_packets_.empty(); ++count) {
        const Packet packet{first_packets_.front().path, first_packets_.front().bytes};
        // An earlier packet in the line may have started the same connection.
        if (!route(packet)) admit(packet);
        first_packets_.pop_front();
    }
    run_timers();
    flush();
}

Time QuicServer::deadline() const {
    if (!first_packets_.empty() || !to_flush_.empty()) return Time::zero();
    return timers_.empty() ? never : timers_.begin()->first;
}

bool QuicServer::route(const Packet& packet) {
    if (packet.bytes.empty()) return true;
    ngtcp2_version_cid ids{};
    const int code = ngtcp2_pkt_decode_version_cid(&ids, packet.bytes.data(), packet.bytes.size(),
                                                   connection_id_bytes);
    if (code == NGTCP2_ERR_VERSION_NEGOTIATION) offer_versions(socket_, packet.path, ids);
    if (code != 0) return true;

    const auto found = routes_.find(key_of({ids.dcid, ids.dcidlen}));
    if (found == routes_.end()) {
        return ngtcp2_accept(nullptr, packet.bytes.data(), packet.bytes.size()) != 0;
    }
    Peer& peer = *peers_[found->second];
    peer.connection.read(packet);
    if (peer.connection.is_urgent()) {
        mark_for_flush(peer);
    } else {
        set_timer(peer, peer.connection.deadline());
    }
    return true;
}

void QuicServer::admit(const Packet& packet) {
    ngtcp2_pkt_hd header{};
    if (ngtcp2_accept(&header, packet.bytes.data(), packet.bytes.size()) != 0) return;
    if (peers_.size() - free_ids_.size() >= limits_.connections) {
        return refuse(socket_, packet.path, header);
    }
    if (free_ids_.empty()) {
        free_ids_.push_back(static_cast<PeerId>(peers_.size()));
        peers_.emplace_back();
    }
    const PeerId id = free_ids_.back();
    free_ids_.pop_back();
    peers_[id] = std::make_unique<Peer>(*this, id);
    Peer& peer = *peers_[id];
    if (!peer.connection.accept(packet.path, header, identity_, limits_.idle_timeout,
                                site_rules_)) {
        return forget(peer);
    }
    peer.connection.read(packet);
    // A browser's hello takes two packets, and the second alone starts nothing. If it came first,
    // its place must be free again for the one that does.
    if (peer.connection.can_be_forgotten()) return forget(peer);
    mark_for_flush(peer);
}

LinkState QuicServer::start_tick(PeerId peer) { return peers_[peer]->connection.start_tick(); }

void QuicServer::send(PeerId peer, Channel channel, Bytes bytes) {
    peers_[peer]->connection.send(channel, bytes);
    mark_for_flush(*peers_[peer]);
}

void QuicServer::close(PeerId peer, Error reason) {
    peers_[peer]->connection.close(std::move(reason));
    mark_for_flush(*peers_[peer]);
}

void QuicServer::close_all(const Error& reason) {
    first_packets_.clear();
    for (const auto& peer : peers_) {
        if (peer) close(peer->id, reason);
    }
}

void QuicServer::finish_closing(Time deadline) {
    const auto is_closing = [](const auto& peer) { return peer && peer->connection.is_closing(); };
    flush();
    while (now() < deadline && std::ranges::any_of(peers_, is_closing)) {
        wait_until_readable(socket_.descriptor(), std::min(deadline, this->deadline()));
        poll();
    }
}

Address QuicServer::remote(PeerId peer) const { return peers_[peer]->connection.remote(); }

bool QuicServer::is_web_transport(PeerId peer) const {
    return peers_[peer]->connection.is_web_transport();
}

void QuicServer::mark_for_flush(Peer& peer) {
    if (!std::exchange(peer.marked, true)) to_flush_.push_back(peer.id);
}

// Nearly every packet moves a deadline later, so a timer is moved only when it must ring sooner.
void QuicServer::set_timer(Peer& peer, Time deadline) {
    if (deadline >= peer.timer) return;
    timers_.erase({peer.timer, peer.id});
    timers_.emplace(deadline, peer.id);
    peer.timer = deadline;
}

void QuicServer::run_timers() {
    const Time time = now();
    while (!timers_.empty() && timers_.begin()->first <= time) {
        Peer& peer = *peers_[timers_.begin()->second];
        timers_.erase(timers_.begin());
        peer.timer = never;
        if (const Time deadline = peer.connection.deadline(); deadline <= time) {
            mark_for_flush(peer);
        } else {
            set_timer(peer, deadline);
        }
    }
}

void QuicServer::flush() {
    // By index, since an observer may mark more.
    for (std::size_t i = 0; i < to_flush_.size(); ++i) {  // NOLINT(modernize-loop-convert)
        flush(*peers_[to_flush_[i]]);
    }
    to_flush_.clear();
    socket_.flush();
}

void QuicServer::flush(Peer& peer) {
    Connection& connection = peer.connection;
    connection.flush(socket_);
    const std::optional<Error>& reason = connection.ending();
    if (reason && connection.was_opened() && !std::exchange(peer.end_reported, true)) {
        observer_->closed(peer.id, *reason);
    }
    if (connection.can_be_forgotten()) return forget(peer);
    peer.marked = false;
    set_timer(peer, connection.deadline());
}

void QuicServer::forget(Peer& peer) {
    for (const RouteKey& key : peer.keys) routes_.erase(key);
    timers_.erase({peer.timer, peer.id});
    free_ids_.push_back(peer.id);
    peers_[peer.id].reset();
}

}  // namespace ambit::net
