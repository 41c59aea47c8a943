#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "ambit/transport.hpp"
#include "net/clock.hpp"
#include "net/http3/control_stream.hpp"
#include "net/http3/request_stream.hpp"
#include "net/send_queues.hpp"
#include "net/site_rules.hpp"

namespace ambit::net {

/// Where a page asks for its session.
inline constexpr std::string_view web_transport_path = "/ambit/stream";

}  // namespace ambit::net

namespace ambit::net::http3 {

/// How many streams a client may ever open. One is for its request, and one for its session.
inline constexpr std::size_t bidirectional_streams_max = 2;
/// Control, two for QPACK, and room for extensions and GREASE.
inline constexpr std::size_t unidirectional_streams_max = 8;

/// The server's side of an HTTP/3 connection that carries one WebTransport session with one
/// bidirectional stream. It has no socket: what QUIC received goes in, and streams to send come
/// out.
class Session {
public:
    /// The first two may call `close`.
    class Observer {
    public:
        virtual ~Observer() = default;
        virtual void session_opened() = 0;
        virtual void session_received(Channel channel, Bytes bytes) = 0;
        /// The site rules turned the request down.
        virtual void session_refused(const Error& reason) = 0;
        /// Once, whether or not it opened. QUIC must go on, so that the client can be told why.
        virtual void session_ended(const Error& reason) = 0;
        /// Once, after that: QUIC is to close with this code.
        virtual void session_finished(ErrorCode code) = 0;
    };

    /// `reliable` gets its id and its limit from the client. The three must outlive the session.
    Session(StreamId control_id, OutgoingStream& reliable, const SiteRules& rules,
            Observer& observer);

    /// The next bytes of a stream that the client opened.
    void receive(StreamId id, Bytes bytes);
    /// The client has finished or reset a stream, or has stopped reading it.
    void receive_end(StreamId id);
    void receive_datagram(Bytes datagram);
    void close(const Error& reason);

    /// Call it before each write, and by `deadline` at the latest.
    void advance();
    Time deadline() const { return deadline_; }

    /// The streams that HTTP/3 itself writes to. They are short, and go before anything else.
    std::array<OutgoingStream*, 2> own_streams() { return {&control_out_, &reply_}; }
    /// What goes in front of each datagram: a quarter of the request's stream id.
    std::uint8_t datagram_prefix() const { return static_cast<std::uint8_t>(reply_.id / 4); }

private:
    enum class Phase : std::uint8_t {
        awaiting_request,
        open,
        /// Closed by the server, whose last reliable bytes are on their way.
        delivering,
        /// The reason or a refusal is sent, and the client has yet to hang up.
        parting,
        finished,
    };
    /// The start of a stream, which says what the stream is for.
    struct Preface {
        VarintReader varint;
        std::optional<std::uint64_t> type;
        std::optional<std::uint64_t> session_id;
    };

    Verdict read_stream(StreamId id, Bytes bytes);
    Verdict claim_unidirectional(std::uint64_t type);
    Verdict claim_request(StreamId id, std::uint64_t first_frame_type);
    Verdict read_unidirectional(std::uint64_t type, Bytes bytes);
    Verdict read_session_stream(StreamId id, Preface& preface, Bytes bytes);
    Verdict check_session_id() const;
    Verdict follow_request();
    void answer(const Request& request);
    void refuse(unsigned status, const Error& reason);
    void open();

    bool has_ended() const { return phase_ > Phase::open; }
    void enter(Phase phase, Time patience);
    void finish(ErrorCode code, const Error& reason);
    void fail(const Fault& fault);

    const SiteRules* rules_;
    Observer* observer_;
    Phase phase_ = Phase::awaiting_request;
    Time deadline_;

    /// By half of the stream's id, since those that a client opens are even.
    std::array<Preface, 2 * unidirectional_streams_max> prefaces_;
    ControlReader control_;
    std::optional<RequestReader> request_;
    /// What overtook the request.
    Buffer early_stream_;
    std::vector<Buffer> early_datagrams_;

    OutgoingStream control_out_;
    OutgoingStream reply_;
    OutgoingStream* reliable_;
    bool reliable_ended_ = false;
    Buffer close_capsule_;
};

}  // namespace ambit::net::http3
