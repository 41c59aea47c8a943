#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "ambit/types.hpp"

namespace ambit::wire {

bool is_utf8(std::string_view text);

/// Someone else's text made fit for a log line or a close reason: cut to `bytes_max` between
/// characters, with control characters and stray bytes replaced by '?'.
std::string printable(std::string_view text, std::size_t bytes_max = 256);

inline Bytes bytes_of(std::string_view text) {
    return {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()};
}

inline std::string_view text_of(Bytes bytes) {
    return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

}  // namespace ambit::wire
