#pragma once

#include <absl/container/btree_set.h>
#include <absl/container/flat_hash_map.h>

#include <array>
#include <cstdint>
#include <deque>
#include <memory>
#include <utility>
#include <vector>

#include "net/connection.hpp"
#include "net/peer_id.hpp"
#include "net/site_rules.hpp"

namespace ambit::net {

struct ServerLimits {
    /// Connections in any state; a client beyond it is told that the server is full.
    std::size_t connections = 8192;
    /// How long a connection may be silent.
    Time idle_timeout = std::chrono::seconds(30);
};

/// Many connections on one socket, from native clients and from browsers.
class QuicServer {
public:
    /// Called from within `poll` and `flush`; may call `send` and `close`, and nothing else.
    class Observer {
    public:
        virtual ~Observer() = default;
        virtual void opened(PeerId peer) = 0;
        virtual void received(PeerId peer, Channel channel, Bytes bytes) = 0;
        /// Once for every peer that was opened, whichever end closed it.
        virtual void closed(PeerId peer, const Error& reason) = 0;
        /// The site rules turned a page away. It was never opened.
        virtual void refused(const Error& /*reason*/) {}
    };

    /// The observer must outlive the server.
    QuicServer(UdpSocket socket, Identity identity, ServerLimits limits, Observer& observer,
               SiteRules site_rules = {});
    QuicServer(const QuicServer&) = delete;
    QuicServer& operator=(const QuicServer&) = delete;
    ~QuicServer();

    /// Reads what has arrived, runs due timers, and sends what cannot wait for the next tick.
    void poll();
    /// When to `poll` even if nothing arrives.
    Time deadline() const;

    /// As on `Connection`; they take effect at the next `flush` or `poll`.
    LinkState start_tick(PeerId peer);
    void send(PeerId peer, Channel channel, Bytes bytes);
    void close(PeerId peer, Error reason);
    /// Closes every connection, those in their handshake too.
    void close_all(const Error& reason);
    void flush();
    /// Polls until every page has been told why it was closed, or until `deadline`.
    void finish_closing(Time deadline);

    Address remote(PeerId peer) const;
    bool is_web_transport(PeerId peer) const;

    const UdpSocket& socket() const { return socket_; }
    /// A self-made one gets a new certificate in `poll`, every few days.
    const Identity& identity() const { return identity_; }

private:
    struct Peer;
    /// A connection id's length, then its bytes.
    using RouteKey = std::array<std::uint8_t, NGTCP2_MAX_CIDLEN + 1>;
    struct FirstPacket {
        Path path;
        std::vector<std::uint8_t> bytes;
    };

    static RouteKey key_of(Bytes id);
    /// False if the packet may start a new connection.
    bool route(const Packet& packet);
    void admit(const Packet& packet);
    void mark_for_flush(Peer& peer);
    void set_timer(Peer& peer, Time deadline);
    void run_timers();
    void flush(Peer& peer);
    void forget(Peer& peer);

    UdpSocket socket_;
    Identity identity_;
    ServerLimits limits_;
    SiteRules site_rules_;
    Observer* observer_;

    std::vector<std::unique_ptr<Peer>> peers_;
    std::vector<PeerId> free_ids_;
    absl::flat_hash_map<RouteKey, PeerId> routes_;
    absl::btree_set<std::pair<Time, PeerId>> timers_;
    std::vector<PeerId> to_flush_;
    std::deque<FirstPacket> first_packets_;
};

}  // namespace ambit::net
