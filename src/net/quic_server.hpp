#pragma once

#include <absl/container/flat_hash_map.h>

#include <array>
#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "net/connection.hpp"
#include "net/crew.hpp"
#include "net/peer_id.hpp"
#include "net/site_rules.hpp"
#include "net/stateless.hpp"

namespace ambit::net {

/// A client beyond one of the first three is told which, as `Errc::full`.
struct ServerLimits {
    /// In any state.
    std::size_t connections = 8192;
    /// For one `address_group`, of those who have proven it by a Retry or by the handshake.
    std::size_t connections_per_address = 320;
    std::size_t handshakes = 4096;
    /// Beyond this many handshakes whose senders may be forged, a newcomer is sent a Retry.
    std::size_t unproven_handshakes = 64;
    /// How long a connection may be silent.
    Time idle_timeout = std::chrono::seconds(30);
};

/// Many connections on one socket, from native clients and from browsers.
class QuicServer {
public:
    /// Called from within `poll` and `flush`, on their thread; may call `send` and `close`, and
    /// nothing else.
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

    /// Its threads share the reading and writing of open connections' packets. After a failure
    /// nothing has changed.
    Status set_crew(Crew crew);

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

    /// The latest that the client has proven.
    Address remote(PeerId peer) const;
    bool is_web_transport(PeerId peer) const;

    const UdpSocket& socket() const { return socket_; }
    /// A self-made one gets a new certificate in `poll`, every few days.
    const Identity& identity() const { return identity_; }
    void set_identity(Identity identity) { identity_ = std::move(identity); }

private:
    struct Peer;
    struct Lane;
    enum class News : std::uint8_t { datagram, reliable, id_issued, id_retired };
    /// A connection id's length, then its bytes.
    using RouteKey = std::array<std::uint8_t, NGTCP2_MAX_CIDLEN + 1>;
    struct HeldPacket {
        explicit HeldPacket(const Packet& packet)
            : path(packet.path), bytes(packet.bytes.begin(), packet.bytes.end()) {}
        Packet view() const { return {path, bytes}; }

        Path path;
        std::vector<std::uint8_t> bytes;
    };

    static RouteKey key_of(Bytes id);
    std::size_t connection_count() const { return peers_.size() - free_ids_.size(); }
    void route(const Packet& packet);
    Peer& add_peer();
    void run_timers();
    void settle(Peer& peer);
    void forget(Peer& peer);

    Lane& lane_of(const Peer& peer);
    template <class Work>
    void fork(std::size_t jobs, const Work& work);
    void tell(Peer& peer, News news, Bytes bytes);
    void hold_for_lane(Peer& peer, const Packet& packet);
    void read_in_lanes();
    void read(Peer& peer, const Packet& packet);
    void mark_for_flush(Peer& peer);
    std::size_t marked_count() const;
    void write_marked();
    void write(std::vector<PeerId>& peers, UdpSocket& socket);
    void set_timer(Peer& peer);

    void meet_stranger(const Packet& packet, const ngtcp2_version_cid& ids);
    void let_in();
    void screen(const Packet& packet);
    std::optional<std::string_view> obstacle_for(const std::string& group) const;
    void hold_hello(Peer& peer, const Packet& packet);
    void read_hello(Peer& peer);
    void finish_handshake(Peer& peer);
    bool is_crowded(const std::string& group) const;
    void prove(Peer& peer, const std::string& group);
    void uncount(const Peer& peer);

    UdpSocket socket_;
    Identity identity_;
    ServerLimits limits_;
    SiteRules site_rules_;
    Observer* observer_;
    StatelessReplies stateless_{socket_, identity_};

    std::vector<std::unique_ptr<Peer>> peers_;
    std::vector<PeerId> free_ids_;
    absl::flat_hash_map<RouteKey, PeerId> routes_;
    /// Each peer's deadline. Nearly every packet moves one, and few ever come.
    std::vector<Time> timers_;

    Crew crew_;
    /// One for each of the crew.
    std::vector<Lane> lanes_;
    bool is_forked_ = false;
    std::size_t held_count_ = 0;
    /// Those that have yet to open, and so are written to outside the lanes.
    std::vector<PeerId> newcomers_to_flush_;

    std::deque<HeldPacket> first_packets_;
    /// Those with a hello that is yet to be read.
    std::deque<PeerId> line_;
    absl::flat_hash_map<std::string, std::size_t> by_address_;
    std::size_t pending_count_ = 0;
    std::size_t unproven_count_ = 0;
    /// Of resets and offers of versions, in this poll.
    int replies_left_ = 0;
};

}  // namespace ambit::net
