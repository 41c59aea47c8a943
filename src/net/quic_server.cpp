#include "net/quic_server.hpp"

#include <algorithm>

#include "net/clock.hpp"
#include "net/identity.hpp"
#include "net/poller.hpp"
#include "net/quic_peer.hpp"

namespace ambit::net {
namespace {

/// A flood of packets cannot keep `poll` from returning.
constexpr std::size_t packets_per_poll_min = 2048;
constexpr std::size_t packets_per_poll_per_connection = 4;
constexpr int replies_per_poll_max = 256;

}  // namespace

QuicServer::QuicServer(UdpSocket socket, Identity identity, ServerLimits limits, Observer& observer,
                       SiteRules site_rules)
    : socket_(std::move(socket)),
      identity_(std::move(identity)),
      limits_(limits),
      site_rules_(std::move(site_rules)),
      observer_(&observer),
      lanes_(1) {}

QuicServer::~QuicServer() = default;

QuicServer::RouteKey QuicServer::key_of(Bytes id) {
    RouteKey key{static_cast<std::uint8_t>(id.size())};
    std::copy_n(id.data(), std::min(id.size(), key.size() - 1), &key[1]);
    return key;
}

void QuicServer::poll() {
    renew_if_due(identity_);
    replies_left_ = replies_per_poll_max;
    const std::size_t packets_max =
        packets_per_poll_min + (packets_per_poll_per_connection * connection_count());
    for (std::size_t count = 0; count < packets_max;) {
        const std::span<const Packet> batch = socket_.receive();
        for (const Packet& packet : batch) route(packet);
        if (!socket_.may_have_more()) break;
        count += batch.size();
    }
    let_in();
    read_in_lanes();
    run_timers();
    flush();
}

Time QuicServer::deadline() const {
    if (!first_packets_.empty() || !line_.empty() || marked_count() > 0) return Time::zero();
    return std::ranges::min_element(lanes_, {}, &Lane::next_timer)->next_timer;
}

void QuicServer::route(const Packet& packet) {
    if (packet.bytes.empty()) return;
    ngtcp2_version_cid ids{};
    const int code = ngtcp2_pkt_decode_version_cid(&ids, packet.bytes.data(), packet.bytes.size(),
                                                   connection_id_bytes);
    if (code != 0 && code != NGTCP2_ERR_VERSION_NEGOTIATION) return;
    const auto found = routes_.find(key_of({ids.dcid, ids.dcidlen}));
    if (found == routes_.end()) return meet_stranger(packet, ids);

    Peer& peer = *peers_[found->second];
    if (peer.connection.was_opened()) return hold_for_lane(peer, packet);
    if (peer.connection.awaits_hello()) return hold_hello(peer, packet);
    read(peer, packet);
}

QuicServer::Peer& QuicServer::add_peer() {
    if (free_ids_.empty()) {
        free_ids_.push_back(static_cast<PeerId>(peers_.size()));
        peers_.emplace_back();
        timers_.push_back(never);
    }
    const PeerId id = free_ids_.back();
    free_ids_.pop_back();
    peers_[id] = std::make_unique<Peer>(*this, id);
    return *peers_[id];
}

LinkState QuicServer::start_tick(PeerId peer) { return peers_[peer]->connection.start_tick(); }

void QuicServer::send(PeerId peer, Channel channel, Bytes bytes) {
    peers_[peer]->connection.send(channel, bytes);
    mark_for_flush(*peers_[peer]);
}

void QuicServer::close(PeerId peer, Error reason) {
    peers_[peer]->connection.close(std::move(reason));
    peers_[peer]->was_closed = true;
    mark_for_flush(*peers_[peer]);
}

void QuicServer::close_all(const Error& reason) {
    first_packets_.clear();
    for (const auto& peer : peers_) {
        if (peer && peer->has_started) {
            close(peer->id, reason);
        } else if (peer) {
            forget(*peer);
        }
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

void QuicServer::run_timers() {
    const Time time = now();
    if (std::ranges::none_of(lanes_, [&](const Lane& lane) { return lane.next_timer <= time; })) {
        return;
    }
    Time next = never;
    for (PeerId id = 0; id < timers_.size(); ++id) {
        if (timers_[id] <= time) {
            mark_for_flush(*peers_[id]);
        } else {
            next = std::min(next, timers_[id]);
        }
    }
    for (Lane& lane : lanes_) lane.next_timer = next;
}

void QuicServer::flush() {
    // An observer that hears of an end may mark more.
    while (marked_count() > 0) {
        write_marked();
        for (Lane& lane : lanes_) {
            for (const PeerId id : lane.ended) settle(*peers_[id]);
            lane.ended.clear();
        }
    }
    socket_.flush();
}

void QuicServer::settle(Peer& peer) {
    const Connection& connection = peer.connection;
    if (connection.was_opened() && !std::exchange(peer.end_reported, true)) {
        observer_->closed(peer.id, *connection.ending());
    }
    if (!peer.marked && connection.can_be_forgotten()) forget(peer);
}

void QuicServer::forget(Peer& peer) {
    uncount(peer);
    for (const RouteKey& key : peer.keys) routes_.erase(key);
    timers_[peer.id] = never;
    free_ids_.push_back(peer.id);
    peers_[peer.id].reset();
}

}  // namespace ambit::net
