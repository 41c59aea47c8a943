// A checked run as one MessagePack file, so that other interfaces (bench/js) and other engines
// (bench/peers) get the same input.
//
//     {"descriptor": bytes, "players": n, "sideCm": n, "rangeCm": n, "checked": [player, ...],
//      "bodies": int32s, "ticks": [tick, ...]}
//     tick: {"time": µs, "playing": bool, "measuring": bool, "changes": int32s,
//            "uplink": [[client, channel, bytes], ...], "downlink": [[channel, bytes], ...],
//            "bytesSent": n}
//
// The int32s are rows of body, x, y, z, yaw, health, state and model. The downlink is client 0's.
// `checked` has the players whose replicas a peer must compare with the truth.
#pragma once

#include <cstdint>
#include <filesystem>
#include <vector>

#include "checked_pass.hpp"
#include "workload.hpp"

namespace ambit::bench {

/// Players start at random places, so these are spread over the world.
inline std::vector<std::uint32_t> checked_players(const WorkloadShape& shape) {
    constexpr std::uint32_t count = 16;
    std::vector<std::uint32_t> players(count);
    for (std::uint32_t i = 0; i < count; ++i) players[i] = i * shape.players / count;
    return players;
}

/// Only for a scenario of the plain variant, in which no body comes or goes.
Status write_replay_file(const std::filesystem::path& path, Workload& workload,
                         const Recording& recording);

}  // namespace ambit::bench
