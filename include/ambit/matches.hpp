// What a match is made with, and what can be asked of one.
#pragma once

#include <cstddef>
#include <string>

#include "ambit/data.hpp"

namespace ambit {

inline constexpr std::size_t match_name_bytes_max = 128;
/// As MessagePack. Every server of a cluster holds the settings of every match.
inline constexpr std::size_t match_settings_bytes_max = 16 * std::size_t{1024};

struct MatchOptions {
    /// A `MatchId` means nothing to another server, and this does. In a cluster, a match that is
    /// given none gets a unique one.
    std::string name{};
    /// For whichever server runs it: the map and the rules, say. Entities in it become null.
    Data settings{};
};

struct MatchInfo {
    std::string name{};
    Data settings{};
    /// Whether this server runs it. Outside a cluster, it always does.
    bool is_here = true;
};

}  // namespace ambit
