// A checked run as one MessagePack file, so that bench/js can give other interfaces the same input.
//
//     {"descriptor": bytes, "players": n, "bodies": int32s, "ticks": [tick, ...]}
//     tick: {"time": µs, "playing": bool, "measuring": bool, "changes": int32s,
//            "uplink": [[client, channel, bytes], ...], "downlink": [[channel, bytes], ...],
//            "bytesSent": n}
//
// The int32s are rows of body, x, y, z, yaw, health, state and model. The downlink is client 0's.
#pragma once

#include <filesystem>

#include "checked_pass.hpp"
#include "workload.hpp"

namespace ambit::bench {

/// Only for a scenario of the plain variant, in which no body comes or goes.
Status write_replay_file(const std::filesystem::path& path, Workload& workload,
                         const Recording& recording);

}  // namespace ambit::bench
