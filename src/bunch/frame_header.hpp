// A stream frame:  | length u32 | kind u16 | body |      the length counts the kind and the body
#pragma once

#include <cstdint>
#include <cstring>
#include <span>

namespace ambit::bunch {

inline constexpr std::size_t length_bytes = 4, kind_bytes = 2;
inline constexpr std::size_t frame_header_bytes = length_bytes + kind_bytes;

/// Fills in the start of a frame whose body is already in place.
inline void put_frame_header(std::span<std::uint8_t> frame, std::uint16_t kind) {
    const std::uint64_t length = frame.size() - length_bytes;
    const std::uint64_t header = __builtin_bswap64(length << 32U | std::uint64_t{kind} << 16U);
    std::memcpy(frame.data(), &header, frame_header_bytes);
}

}  // namespace ambit::bunch
