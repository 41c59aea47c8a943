// What a `QuicServer` keeps for each client and each thread. Only its own sources include this.
#pragma once

#include "net/parcels.hpp"
#include "net/quic_server.hpp"

namespace ambit::net {

struct QuicServer::Peer final : Connection::Observer {
    Peer(QuicServer& owner, PeerId peer_id) : server(&owner), id(peer_id) {}

    void shook_hands() override { server->finish_handshake(*this); }
    void opened() override { server->observer_->opened(id); }
    void received(Channel channel, Bytes bytes) override {
        server->tell(*this, channel == Channel::datagram ? News::datagram : News::reliable, bytes);
    }
    void refused(const Error& reason) override { server->observer_->refused(reason); }
    ResetToken reset_token(const ngtcp2_cid& issued) override {
        return server->stateless_.reset_token(issued);
    }
    void id_issued(const ngtcp2_cid& issued) override {
        server->tell(*this, News::id_issued, {issued.data, issued.datalen});
    }
    void id_retired(const ngtcp2_cid& retired) override {
        server->tell(*this, News::id_retired, {retired.data, retired.datalen});
    }

    QuicServer* server;
    PeerId id;
    std::vector<RouteKey> keys;
    bool marked = false;
    /// By `QuicServer::close`, after which nothing that was read from it is passed on.
    bool was_closed = false;
    bool end_reported = false;
    /// Until its first turn in `line_`, the connection has not been accepted.
    bool has_started = false;
    bool is_pending = true;
    Connection connection{*this};

    /// It is in `line_` while there are any.
    std::vector<HeldPacket> hello_packets;
    /// Only if it came back from a Retry.
    std::optional<ngtcp2_cid> first_id;
    /// What it counts against in `by_address_`; nothing until its address is proven.
    std::optional<std::string> group;
};

/// One thread's share of the peers. While the server is forked, that thread touches only its lane,
/// its lane's peers and their timers.
struct alignas(64) QuicServer::Lane {
    struct Arrival {
        Peer* peer;
        Path path;
    };
    struct Report {
        Peer* peer;
        News news;
    };

    /// The first lane uses the server's own.
    std::optional<UdpSocket> socket;
    Parcels<Arrival> packets;
    std::vector<PeerId> to_flush;
    /// What its peers had to tell, and those that have ended, for after the join.
    Parcels<Report> reports;
    std::vector<PeerId> ended;
    /// Never later than any of its peers' timers.
    Time next_timer = never;
};

}  // namespace ambit::net
