#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <string>

#include "ambit/result.hpp"
#include "ambit/types.hpp"

namespace ambit::net {

inline constexpr std::size_t phrase_bytes_max = 256;

/// The reason that the other end gave. A code that is no `Errc` reads as `closed`.
inline Error reason_from(std::uint64_t code, Bytes text) {
    const bool known = code <= std::numeric_limits<std::uint8_t>::max() &&
                       name_of(static_cast<Errc>(code)) != "unknown";
    const Bytes kept = text.first(std::min(text.size(), phrase_bytes_max));
    return {known ? static_cast<Errc>(code) : Errc::closed, std::string(kept.begin(), kept.end())};
}

}  // namespace ambit::net
