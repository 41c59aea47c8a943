// How a player moves from its server, the origin, to the one that runs a match. Each question is
// repeated until it is answered, so any message may be lost.
//
//   origin       reserve   names the match. The destination keeps a place, and answers with an
//   destination  offer     a signed ticket, which the origin passes to the client; or a refusal
//   destination  fetch     once the client has shown the ticket. The origin packs the player and
//   origin       luggage   destroys it; or refuses, if it has called the move off
//   destination  settled   once it has created the move's key in the moves bucket, with its own
//                          name; or a refusal, if it cannot hold the luggage
//
// Until the origin packs, a failure leaves the player as it is. After that the key decides: an
// origin that does not hear "settled" tries to create it too, and whoever did unpacks the player.
#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <string>

#include "ambit/server.hpp"
#include "cluster/nats/link.hpp"
#include "cluster/records.hpp"
#include "server/limits.hpp"

namespace ambit::cluster {

/// For the destination to make an offer, and then for the client to get there.
inline constexpr Time offer_wait_max = std::chrono::seconds(10);
inline constexpr Time journey_time_max = std::chrono::seconds(15);
/// For the destination to settle, before the origin asks for the player back.
inline constexpr Time settling_time = std::chrono::seconds(5);
/// With NATS gone for this long the client has given up, and what was packed is out of date.
inline constexpr Time verdict_wait_max = std::chrono::seconds(60);
static_assert(verdict_wait_max * 2 < move_memory);
inline constexpr Time move_retry = std::chrono::milliseconds(250);

/// For this long a server may be keeping a player whose client has never been welcomed.
inline Time keeping_time(const ServerConfig& config) {
    using std::chrono::milliseconds;
    return milliseconds(config.client_timeout_ms) +
           std::max<Time>(milliseconds(config.resume_timeout_ms), server::travel_time);
}

/// Tries to create the move's key. `settle` gets whether this process has the player; nothing if
/// that is still open.
inline void claim_move(Link& link, const std::string& move,
                       std::function<void(std::optional<bool>)> settle) {
    link.swap(Link::Errand::move, {move, 0, link.self()},
              [self = link.self(), settle = std::move(settle)](const Swap& swap) {
                  if (!swap.now || swap.now->revision == 0) return settle(std::nullopt);
                  settle(swap.now->value.as_text().value_or("") == self);
              });
}

inline bool is_running(const Server& server, MatchId match) {
    const Result<MatchInfo> info = server.match_info(match);
    return info && info->is_here;
}

/// Sends a client on to the next server that it knows.
inline Error try_elsewhere(const char* why) { return {Errc::moved, why}; }

}  // namespace ambit::cluster
