// The stream on which a client asks for a session, and which carries its capsules (RFC 9297).
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "ambit/result.hpp"
#include "net/http3/framing.hpp"

namespace ambit::net::http3 {

/// The client's own text.
struct Request {
    std::optional<std::string> method;
    std::optional<std::string> protocol;
    std::optional<std::string> scheme;
    std::optional<std::string> authority;
    std::optional<std::string> path;
    std::optional<std::string> origin;

    /// Whether it is an extended CONNECT for WebTransport, with all that one must have.
    bool asks_for_session() const;
};

/// The frames that the server writes on this stream.
Buffer acceptance();
Buffer refusal(unsigned status, std::string_view text);
Buffer close_capsule(const Error& reason);

class RequestReader {
public:
    explicit RequestReader(std::uint64_t first_frame_type) : frames_(first_frame_type) {}

    Verdict read(Bytes in);
    /// Whether the stream may end here.
    bool is_complete() const { return request_ && !frames_.is_midway() && !capsules_.is_midway(); }

    const std::optional<Request>& request() const { return request_; }
    /// The highest limit that a capsule has put on the session's stream.
    std::uint64_t data_limit() const { return data_limit_; }
    /// From the capsule that closes the session, after which nothing is read.
    const std::optional<Error>& close_reason() const { return close_reason_; }

private:
    Verdict read_headers(const FrameReader::Piece& piece);
    Verdict read_capsules(Bytes in);
    Verdict take_capsule(std::uint64_t type, Bytes payload);

    FrameReader frames_;
    FrameReader capsules_;
    std::optional<Request> request_;
    std::uint64_t data_limit_ = 0;
    std::optional<Error> close_reason_;
};

}  // namespace ambit::net::http3
