// What passes between the core and a transport. Games that use the hosts never need this.
#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>

#include "ambit/types.hpp"

namespace ambit {

/// A transport must carry datagrams of at least the first size. None is ever above the second.
inline constexpr std::size_t datagram_bytes_min = 1000;
inline constexpr std::size_t datagram_bytes_max = 1150;

/// Names one connection to a server. Ids are never reused; the default is null.
struct ConnectionId {
    std::uint32_t index = 0;  ///< Small and dense, so a transport can index an array with it.
    std::uint32_t generation = 0;

    explicit operator bool() const { return generation != 0; }
    auto operator<=>(const ConnectionId&) const = default;
};

enum class Channel : std::uint8_t {
    /// Arrives whole and unaltered or not at all; may be lost, repeated, delayed or reordered.
    /// A transport that cannot send one now should drop it.
    datagram,
    /// A piece of one ordered byte stream, which the transport may cut anywhere.
    reliable,
};

/// Bytes for the transport to carry.
struct Outgoing {
    ConnectionId connection;  ///< Null on a client.
    Channel channel = Channel::datagram;
    Bytes bytes;
};

/// A connection that the server has ended. The transport closes it and tells the client why.
struct Closing {
    ConnectionId connection;
    Error reason;  ///< The message is UTF-8 of at most 256 bytes.
};

/// What a connection can take in one tick. It holds until it is set again.
struct LinkState {
    /// Datagram and reliable bytes together: the room in the congestion window. 0 skips the frame.
    std::size_t window_bytes = std::numeric_limits<std::size_t>::max();
    /// Room in the transport's queue for the reliable stream.
    std::size_t reliable_bytes = std::numeric_limits<std::size_t>::max();
    /// The largest datagram; kept within `datagram_bytes_min` and `datagram_bytes_max`.
    std::size_t datagram_bytes = datagram_bytes_max;
};

/// How to reach a server that another has sent a client to.
struct Directions {
    /// These three are for QUIC, as in `ConnectConfig`.
    std::string host{};
    std::uint16_t port = 0;
    std::string pin{};
    /// For a browser.
    std::string url{};

    bool operator==(const Directions&) const = default;
};

}  // namespace ambit
