// The server's fixed limits, and what each guards against.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>

#include "ambit/types.hpp"

namespace ambit::server {

/// Keeps an entity's index within `store::entity_index_bits`.
inline constexpr std::uint32_t entities_max = 8'000'000;

inline constexpr std::size_t matches_max = 1'000'000;
/// Half of what a broker usually takes in one message.
inline constexpr std::size_t cluster_event_bytes_max = 512 * std::size_t{1024};
/// A player whose client is on its way between two servers is kept for at least this long.
inline constexpr Time travel_time = std::chrono::seconds(30);

/// A smaller budget could not carry a frame's header and still save up for a record.
inline constexpr std::uint32_t tick_budget_bytes_min = 16;
inline constexpr std::uint32_t budget_bytes_max = 16U << 20U;

/// Connections that never finish the handshake hold bounded memory for a bounded time.
inline constexpr std::size_t handshakes_max = 4096;
inline constexpr Time handshake_time_max = std::chrono::seconds(10);

/// With this many datagrams unacknowledged a client gets only headers, which bounds its ledger.
inline constexpr std::size_t datagrams_in_flight_max = 1024;

/// Unread events that a client can cause at will.
inline constexpr std::size_t refusals_max = 4096;

/// A client that goes on sending what no honest one does is dropped, so that it costs no more time.
/// An honest one uploads 16 datagrams twice a tick at most, and its events come on top.
inline constexpr std::uint64_t datagrams_per_tick_max = 32;
inline constexpr std::uint64_t stream_bytes_per_second_max = 2U << 20U;
inline constexpr std::uint64_t refusals_per_second_max = 2000;
/// With this much time's worth in hand, the longest message passes.
inline constexpr Time flood_burst = std::chrono::seconds(10);

/// A stalled connection gives up its queues after this many times `clientTimeout`. A message has
/// longer for each byte that has come, so a slow link can finish a long one.
inline constexpr int stall_timeouts = 3;
inline constexpr Time time_per_message_byte = std::chrono::milliseconds(1);

/// A family is walked whole whenever one of it moves.
inline constexpr std::size_t family_size_max = 256, family_depth_max = 8;
inline constexpr std::size_t groups_max = 65'536;
inline constexpr std::uint32_t group_cap_max = 512;
inline constexpr std::size_t colshapes_max = 1'000'000;

/// A client that takes its events more slowly than they come holds bounded memory.
inline constexpr std::size_t mailbox_bytes_max = std::size_t{32} << 20U;
inline constexpr std::size_t letter_overhead_bytes = 128;
inline constexpr std::size_t unreliable_letters_max = 16'384;
/// Nor does its end hold up a tick.
inline constexpr std::size_t undelivered_reports_max = 1024;
/// The same for one that is behind with synced metadata, once it has had this long to catch up.
inline constexpr std::size_t unread_deletions_max = 262'144;
inline constexpr Time catch_up_time = std::chrono::seconds(10);

}  // namespace ambit::server
