// What both ends share of metadata, events and calls.
#pragma once

#include <chrono>
#include <compare>
#include <cstddef>
#include <cstdint>

#include "ambit/data.hpp"

namespace ambit {

/// Who can read a key. Each kind has keys of its own.
enum class Meta : std::uint8_t {
    plain,          ///< Only the end that set it.
    synced,         ///< Every client in the entity's match, at any distance and in any dimension.
    stream_synced,  ///< The clients that stream the entity.
    local,          ///< A player's own client.
};

/// A key is 1 to this many bytes of UTF-8.
inline constexpr std::size_t meta_key_bytes_max = 1024;
/// One value, as MessagePack.
inline constexpr std::size_t meta_value_bytes_max = 512 * std::size_t{1024};
/// All of one kind on one entity, or of the global keys. Each key counts 16 bytes more.
inline constexpr std::size_t meta_bytes_max = std::size_t{4} << 20U;

/// The name of an event or a call is 1 to this many bytes of UTF-8.
inline constexpr std::size_t event_name_bytes_max = 256;
inline constexpr std::size_t event_args_max = 256;

/// An event's or a call's arguments.
using Args = Data::List;

enum class Delivery : std::uint8_t {
    /// Once, and in order with the sender's other reliable events, calls and answers.
    reliable,
    /// At most once, in any order. One that is too large for a datagram goes reliably.
    unreliable,
};

/// Names one call, made or received, on one end. Ids are never reused; the default is null.
struct CallId {
    std::uint64_t number = 0;

    explicit operator bool() const { return number != 0; }
    auto operator<=>(const CallId&) const = default;
};

inline constexpr Time call_to_server_timeout = std::chrono::seconds(30);
inline constexpr Time call_to_client_timeout = std::chrono::seconds(10);
/// A call's time-out is above 0 and at most this.
inline constexpr Time call_timeout_max = std::chrono::minutes(10);

}  // namespace ambit
