#pragma once

#include <cstddef>
#include <string_view>

namespace ambit::wire {

/// It takes as long wherever they differ.
inline bool is_same_secret(std::string_view a, std::string_view b) {
    if (a.size() != b.size()) return false;
    unsigned difference = 0;
    for (std::size_t i = 0; i < a.size(); ++i)
        difference |= static_cast<unsigned char>(a[i] ^ b[i]);
    return difference == 0;
}

}  // namespace ambit::wire
