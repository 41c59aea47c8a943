#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "ambit/types.hpp"

namespace ambit::conformance {

inline constexpr std::string_view hex_digits = "0123456789abcdef";

inline std::string hex(Bytes bytes) {
    std::string text;
    for (const std::uint8_t byte : bytes) text += {hex_digits[byte / 16], hex_digits[byte % 16]};
    return text;
}

/// Throws unless the text is pairs of lowercase digits.
inline std::vector<std::uint8_t> unhex(std::string_view text) {
    if (text.size() % 2 != 0 || text.find_first_not_of(hex_digits) != std::string_view::npos) {
        throw std::invalid_argument("bytes must be pairs of lowercase hex digits");
    }
    std::vector<std::uint8_t> bytes;
    for (std::size_t i = 0; i < text.size(); i += 2) {
        const std::size_t byte = hex_digits.find(text[i]) * 16 + hex_digits.find(text[i + 1]);
        bytes.push_back(static_cast<std::uint8_t>(byte));
    }
    return bytes;
}

}  // namespace ambit::conformance
