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

/// A smaller budget could not carry a frame's header and still save up for a record.
inline constexpr std::uint32_t tick_budget_bytes_min = 16;
inline constexpr std::uint32_t budget_bytes_max = 16U << 20U;

/// Connections that never finish the handshake hold bounded memory for a bounded time.
inline constexpr std::size_t handshakes_max = 4096;
inline constexpr Time handshake_time_max = std::chrono::seconds(10);

/// With this many datagrams unacknowledged a client gets only headers, which bounds its ledger.
inline constexpr std::size_t datagrams_in_flight_max = 1024;

/// A game that never reads its events does not run out of memory.
inline constexpr std::size_t events_max = 65'536;
/// Events that a client can cause at will stop here, and so never push out the others.
inline constexpr std::size_t client_caused_events_max = 4096;

}  // namespace ambit::server
