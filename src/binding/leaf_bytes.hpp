#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>

#include "ambit/member_types.hpp"
#include "wire/text.hpp"

namespace ambit::binding {

/// The value must be a string or bytes.
inline std::string_view text_in(const Value& value) {
    if (const auto* text = std::get_if<std::string_view>(&value)) return *text;
    return wire::text_of(*std::get_if<Bytes>(&value));
}

/// Members are a few bytes long, for which a call to `memcmp` costs more than the comparison.
inline bool same_bytes(const void* left, const void* right, std::size_t size) {
    const auto* a = static_cast<const std::byte*>(left);
    const auto* b = static_cast<const std::byte*>(right);
    const auto same_at = [&]<class Word>(std::size_t at, Word /*width*/) {
        return std::memcmp(a + at, b + at, sizeof(Word)) == 0;
    };
    if (size >= 8) {
        for (std::size_t at = 0; at + 8 < size; at += 8) {
            if (!same_at(at, std::uint64_t{})) return false;
        }
        return same_at(size - 8, std::uint64_t{});
    }
    if (size >= 4) return same_at(0, std::uint32_t{}) && same_at(size - 4, std::uint32_t{});
    if (size >= 2) return same_at(0, std::uint16_t{}) && a[size - 1] == b[size - 1];
    return size == 0 || *a == *b;
}

}  // namespace ambit::binding
