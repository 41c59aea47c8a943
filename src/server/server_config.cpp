#include "ambit/server_config.hpp"

#include <cmath>

#include "protocol/handshake.hpp"
#include "server/limits.hpp"

namespace ambit {
namespace {

struct Bounded {
    const char* key;
    double value;
    std::uint32_t min, max;
};

}  // namespace

Status validate(const ServerConfig& config) {
    constexpr auto distance = static_cast<std::uint32_t>(distance_max);
    for (const Bounded& setting : {
             Bounded{"tickRate", static_cast<double>(config.tick_rate), 1, protocol::tick_rate_max},
             Bounded{"maxPlayers", static_cast<double>(config.max_players), 1, 65'534},
             Bounded{"maxEntities", static_cast<double>(config.max_entities), 1,
                     server::entities_max},
             Bounded{"streamingDistance", config.streaming_distance, 1, distance},
             Bounded{"streamingMargin", config.streaming_margin, 0, distance},
             Bounded{"maxStreamedEntities", static_cast<double>(config.max_streamed_entities), 1,
                     16'384},
             Bounded{"streamingTickRate", static_cast<double>(config.streaming_interval_ms), 0,
                     60'000},
             Bounded{"clientBytesPerSecond", static_cast<double>(config.client_bytes_per_second),
                     server::tick_budget_bytes_min * config.tick_rate, server::budget_bytes_max},
             Bounded{"clientTimeout", static_cast<double>(config.client_timeout_ms), 1'000, 60'000},
         }) {
        if (setting.value >= setting.min && setting.value <= setting.max) continue;
        return Error{Errc::bad_config, std::string(setting.key) + " must be from " +
                                           std::to_string(setting.min) + " to " +
                                           std::to_string(setting.max)};
    }
    for (const auto& [key, value] : {std::pair{"spawnX", config.spawn.x},
                                     {"spawnY", config.spawn.y},
                                     {"spawnZ", config.spawn.z}}) {
        if (!std::isfinite(value))
            return Error{Errc::bad_config, std::string(key) + " must be finite"};
    }
    return {};
}

}  // namespace ambit
