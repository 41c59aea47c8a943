#pragma once

#include <absl/strings/escaping.h>

#include <array>
#include <cstdint>
#include <string>

#include "net/tls.hpp"

namespace ambit::net {

/// 32 hexadecimal digits that nobody can guess.
inline std::string random_id() {
    std::array<std::uint8_t, 16> bytes{};
    fill_random(bytes);
    return absl::BytesToHexString(std::string(bytes.begin(), bytes.end()));
}

}  // namespace ambit::net
