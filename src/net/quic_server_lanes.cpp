// The part of `QuicServer` that reads and writes packets, which threads can share. An open
// connection needs nothing but itself for that, and what it has to tell waits for the join.
#include <algorithm>

#include "base/prefetch.hpp"
#include "net/quic_peer.hpp"

namespace ambit::net {
namespace {

/// Enough to be worth waking threads for, and under a megabyte.
constexpr std::size_t held_packets_max = 512;
/// Neighbours in a lane, so that no two threads write to one cache line of timers.
constexpr PeerId lane_stripe_peers = 8;

}  // namespace

Status QuicServer::set_crew(Crew crew) {
    std::vector<Lane> lanes(crew.size());
    for (Lane& lane : std::span(lanes).subspan(1)) {
        auto socket = socket_.duplicate();
        if (!socket) return socket.error();
        lane.socket = std::move(*socket);
    }
    flush();
    lanes.front().next_timer = Time::zero();
    lanes_ = std::move(lanes);
    crew_ = std::move(crew);
    return {};
}

QuicServer::Lane& QuicServer::lane_of(const Peer& peer) {
    return lanes_[peer.id / lane_stripe_peers % static_cast<PeerId>(lanes_.size())];
}

template <class Work>
void QuicServer::fork(std::size_t jobs, const Work& work) {
    if (jobs == 0) return;
    is_forked_ = true;
    crew_.run(jobs, [&](std::uint32_t worker) { work(lanes_[worker]); });
    is_forked_ = false;
    for (Lane& lane : lanes_) {
        for (std::size_t i = 0; i < lane.reports.size(); ++i) {
            tell(*lane.reports.label(i).peer, lane.reports.label(i).news, lane.reports.bytes(i));
        }
        lane.reports.clear();
    }
}

void QuicServer::tell(Peer& peer, News news, Bytes bytes) {
    if (is_forked_) return lane_of(peer).reports.add({&peer, news}, bytes);
    if (news == News::id_issued) {
        if (routes_.emplace(key_of(bytes), peer.id).second) peer.keys.push_back(key_of(bytes));
    } else if (news == News::id_retired) {
        if (std::erase(peer.keys, key_of(bytes)) > 0) routes_.erase(key_of(bytes));
    } else if (!peer.was_closed) {
        const Channel channel = news == News::datagram ? Channel::datagram : Channel::reliable;
        observer_->received(peer.id, channel, bytes);
    }
}

void QuicServer::hold_for_lane(Peer& peer, const Packet& packet) {
    prefetch(std::span(&peer, 1));
    lane_of(peer).packets.add({&peer, packet.path}, packet.bytes);
    if (++held_count_ == held_packets_max) read_in_lanes();
}

void QuicServer::read_in_lanes() {
    fork(std::exchange(held_count_, 0), [this](Lane& lane) {
        for (std::size_t i = 0; i < lane.packets.size(); ++i) {
            if (i + 1 < lane.packets.size()) lane.packets.label(i + 1).peer->connection.prefetch();
            const Lane::Arrival& arrival = lane.packets.label(i);
            read(*arrival.peer, {arrival.path, lane.packets.bytes(i)});
        }
        lane.packets.clear();
    });
}

void QuicServer::read(Peer& peer, const Packet& packet) {
    peer.connection.read(packet);
    if (peer.connection.is_urgent()) {
        mark_for_flush(peer);
    } else {
        set_timer(peer);
    }
}

void QuicServer::mark_for_flush(Peer& peer) {
    if (std::exchange(peer.marked, true)) return;
    (peer.connection.was_opened() ? lane_of(peer).to_flush : newcomers_to_flush_)
        .push_back(peer.id);
}

std::size_t QuicServer::marked_count() const {
    std::size_t count = newcomers_to_flush_.size();
    for (const Lane& lane : lanes_) count += lane.to_flush.size();
    return count;
}

void QuicServer::write_marked() {
    write(newcomers_to_flush_, socket_);
    fork(marked_count(), [this](Lane& lane) {
        UdpSocket& socket = lane.socket ? *lane.socket : socket_;
        write(lane.to_flush, socket);
        socket.flush();
    });
}

void QuicServer::write(std::vector<PeerId>& peers, UdpSocket& socket) {
    for (std::size_t i = 0; i < peers.size(); ++i) {
        if (i + 2 < peers.size()) prefetch(std::span(peers_[peers[i + 2]].get(), 1));
        if (i + 1 < peers.size()) peers_[peers[i + 1]]->connection.prefetch();
        Peer& peer = *peers_[peers[i]];
        peer.connection.flush(socket);
        peer.marked = false;
        set_timer(peer);
        if (peer.connection.ending()) lane_of(peer).ended.push_back(peer.id);
    }
    peers.clear();
}

void QuicServer::set_timer(Peer& peer) {
    Time& next = lane_of(peer).next_timer;
    timers_[peer.id] = peer.connection.deadline();
    next = std::min(next, timers_[peer.id]);
}

}  // namespace ambit::net
