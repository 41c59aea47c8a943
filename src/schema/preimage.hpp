#pragma once

#include <bit>
#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>

#include "ambit/schema.hpp"

namespace ambit::schema {

/// Bytes on their way into a hash. Numbers go in little-endian, at the width of their type.
class Preimage {
public:
    template <std::integral T>
    Preimage& add(T number) {
        for (unsigned byte = 0; byte < sizeof(T); ++byte)
            bytes_.push_back(static_cast<char>(static_cast<std::uint64_t>(number) >> (8 * byte)));
        return *this;
    }
    Preimage& add(float number) { return add(std::bit_cast<std::uint32_t>(number)); }
    /// With no length and no terminator.
    Preimage& add(std::string_view text) {
        bytes_ += text;
        return *this;
    }

    std::uint64_t fnv1a() const;
    Digest blake3_128() const;

private:
    std::string bytes_;
};

}  // namespace ambit::schema
