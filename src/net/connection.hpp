#pragma once

#include <ngtcp2/ngtcp2.h>

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "ambit/transport.hpp"
#include "net/http3/session.hpp"
#include "net/ngtcp2_values.hpp"
#include "net/send_queues.hpp"
#include "net/tls.hpp"
#include "net/udp_socket.hpp"

namespace ambit::net {

/// The length of the connection ids that this end gives out.
inline constexpr std::size_t connection_id_bytes = 8;
/// How long acknowledgements and timers wait for a tick's packet to carry them. It is above one
/// tick at 20 a second and faster, so in steady play no other packet is sent.
inline constexpr Time reply_delay_max = std::chrono::milliseconds(60);
/// What the other end is told, with room for a late wake.
inline constexpr Time ack_delay_promised = reply_delay_max + std::chrono::milliseconds(15);
inline constexpr Time handshake_time_max = std::chrono::seconds(10);

/// One QUIC connection, at either end: datagrams, and one reliable stream that the client opens by
/// writing to it. Packets leave only in `flush`. A browser's connection carries the same two in a
/// WebTransport session, and opens and ends with it.
class Connection final : http3::Session::Observer {
public:
    /// Called from within `read` and `flush`; may call `send` and `close`, and nothing else.
    class Observer {
    public:
        virtual ~Observer() = default;
        /// The other end has proven its address. Unless this closes it, `opened` may follow.
        virtual void shook_hands() {}
        virtual void opened() {}
        virtual void received(Channel channel, Bytes bytes) = 0;
        /// The site rules turned a page away, so the connection ends without having opened.
        virtual void refused(const Error& /*reason*/) {}
        /// Packets with this connection id are now, or are no longer, for this connection.
        virtual void id_issued(const ngtcp2_cid& /*id*/) {}
        virtual void id_retired(const ngtcp2_cid& /*id*/) {}
        /// A random one, unless overridden.
        virtual ResetToken reset_token(const ngtcp2_cid& id);
    };

    explicit Connection(Observer& observer) : observer_(&observer) {}
    Connection(const Connection&) = delete;
    Connection& operator=(const Connection&) = delete;

    /// One of these two must succeed before any other call that is not inline.
    Status dial(Path path, const Trust& trust, const std::string& host,
                Time handshake_time = handshake_time_max);
    /// `first_id` is from the packet's token, if it answers a Retry. `site_rules` must outlive it.
    Status accept(Path path, const ngtcp2_pkt_hd& first_packet,
                  const std::optional<ngtcp2_cid>& first_id, const Identity& identity,
                  Time idle_timeout, const SiteRules& site_rules);
    /// Whether the next packet may set off the costly part of the handshake.
    bool awaits_hello() const { return !has_keys_ && !ending_; }
    /// It has ended because a hello came out of order, which only a proven sender may do.
    bool needs_retry() const { return needs_retry_; }
    /// For a client whose own address has changed. If QUIC cannot follow, it ends with `network`.
    void move_to(Path path);

    /// A server comes to each connection twice a tick, and by then no cache holds it.
    void prefetch() const;
    void read(const Packet& packet);
    /// Runs the timers that are due, and writes what may be sent now.
    void flush(UdpSocket& socket);
    /// Whether to `flush` after reading, rather than leave it to the tick or `deadline`.
    bool is_urgent() const;
    /// When to `flush` next. After the end, when to forget the connection.
    Time deadline() const;

    /// Drops the datagrams of the last tick that never left, and says how much this one may send.
    LinkState start_tick();
    /// A datagram that is too large or finds no room is dropped. A stream that is 16 MiB behind
    /// ends the connection, as does a minute in which the other end takes next to nothing.
    void send(Channel channel, Bytes bytes);
    /// The next `flush` sends what it can, and then tells the other end why this is the end.
    void close(Error reason);

    /// After the handshake, the latest that the other end has proven.
    const Address& remote() const { return remote_; }
    bool is_web_transport() const { return web_ != nullptr; }
    /// Whether it has ended, and has yet to say so.
    bool is_closing() const { return parting_ || farewell_.due; }
    bool can_be_forgotten() const { return ending_ && !is_closing() && deadline() <= now(); }
    /// Whether the handshake was completed, and for a browser its request was accepted.
    bool was_opened() const { return opened_; }
    /// Why the connection ended. The message may be the other end's, and then is any bytes.
    const std::optional<Error>& ending() const { return ending_; }

private:
    struct Callbacks;
    /// What an ended connection has yet to say.
    struct Farewell {
        ngtcp2_ccerr error{};
        bool due = false;
        Path path;
        std::vector<std::uint8_t> packet;
        std::uint64_t packets_ignored = 0;
        std::size_t bytes_allowed = 0;
        Time forget_at{};
    };

    /// Whether QUIC is done, but for the farewell.
    bool has_stopped() const { return ending_ && !parting_; }
    bool may_probe_path(const Packet& packet) const;
    void open();
    void check_datagram_room();
    void keep_alive();
    void note_datagram_fate(bool lost);
    void watch_window();
    void watch_stream(Time time);
    void write_packets(UdpSocket& socket, ngtcp2_tstamp time);
    ngtcp2_ssize write_packet(std::span<std::uint8_t> room, ngtcp2_path* path, ngtcp2_tstamp time);
    OutgoingStream* next_stream(std::size_t room_bytes);
    ngtcp2_ssize write_stream(OutgoingStream& stream, std::span<std::uint8_t> room,
                              ngtcp2_path* path, ngtcp2_tstamp time);
    void stream_ended(StreamId id);
    void bid_farewell(std::uint64_t application_code);
    void answer_straggler(const Packet& packet);
    void write_farewell(UdpSocket& socket, ngtcp2_tstamp time);
    void fail(int code);
    void end(Error reason);

    void start_http3();
    void session_opened() override;
    void session_received(Channel channel, Bytes bytes) override;
    void session_refused(const Error& reason) override;
    void session_ended(const Error& reason) override;
    void session_finished(http3::ErrorCode code) override;

    Observer* observer_;
    std::optional<TlsSession> tls_;
    std::unique_ptr<ngtcp2_conn, void (*)(ngtcp2_conn*)> quic_{nullptr, ngtcp2_conn_del};
    DatagramQueue datagrams_;
    OutgoingStream stream_;
    /// Only on a server.
    const SiteRules* site_rules_ = nullptr;
    /// Only if the client chose HTTP/3.
    std::unique_ptr<http3::Session> web_;
    /// Of about the last 16 datagrams whose fate is known.
    float lost_share_ = 0;
    Time last_sent_at_{};
    std::size_t packets_since_flush_ = 0;
    /// When to give up on a full window, unless something is acknowledged first.
    Time window_deadline_ = never;
    /// When to give up on the stream, unless it has arrived up to `stream_goal_`.
    Time stream_deadline_ = never;
    std::uint64_t stream_goal_ = 0;
    bool has_keys_ = false;
    bool needs_retry_ = false;
    bool opened_ = false;
    bool confirmed_ = false;
    bool reply_now_ = false;
    /// Whether the latest packet had one.
    bool read_datagram_ = false;
    /// The session has ended, and QUIC goes on until the page knows why.
    bool parting_ = false;
    std::optional<Error> ending_;
    Farewell farewell_;
    Address remote_;
    /// For a fault in the handshake that the TLS library lets pass.
    std::optional<std::uint8_t> alert_;
};

}  // namespace ambit::net
