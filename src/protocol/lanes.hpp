// Four lanes of a row at once, in the vector types that GCC and Clang have for every processor.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>

#include "store/layout.hpp"

namespace ambit::protocol {

using store::Word;

/// Unsigned, so that all arithmetic wraps. A *mask* has each lane all ones or all zeros.
using Lanes = Word __attribute__((vector_size(sizeof(store::LaneGroup::Words))));
using SignedLanes = std::int32_t __attribute__((vector_size(sizeof(Lanes))));

inline SignedLanes as_signed(Lanes lanes) { return std::bit_cast<SignedLanes>(lanes); }
inline Lanes as_lanes(auto words) { return std::bit_cast<Lanes>(words); }
inline Lanes in_all_lanes(Word word) { return Lanes{} + word; }

inline bool any(Lanes lanes) {
    const auto halves = std::bit_cast<std::array<std::uint64_t, 2>>(lanes);
    return (halves[0] | halves[1]) != 0;
}

inline Word sum(Lanes lanes) {
    lanes += __builtin_shufflevector(lanes, lanes, 2, 3, 0, 1);
    return (lanes + __builtin_shufflevector(lanes, lanes, 1, 0, 3, 2))[0];
}

inline Lanes least(Lanes a, Lanes b) { return a < b ? a : b; }
inline Lanes greatest(Lanes a, Lanes b) { return a > b ? a : b; }

// These three take the lanes as signed.
inline Lanes shifted_down(Lanes lanes, auto count) { return as_lanes(as_signed(lanes) >> count); }
inline Lanes negative_mask(Lanes lanes) { return shifted_down(lanes, 31); }
inline Lanes magnitude(Lanes lanes) { return as_signed(lanes) < 0 ? -lanes : lanes; }

/// The place of each lane's highest bit, which is its exponent as a float. Exact from 1 to 2^24.
inline Lanes highest_bit(Lanes lanes) {
    using Floats = float __attribute__((vector_size(sizeof(Lanes))));
    return (as_lanes(__builtin_convertvector(as_signed(lanes), Floats)) >> 23) - 127;
}

/// `to - from` around a circle of each lane's codes. Angles need that, and other lanes do not mind.
inline Lanes wrapped_difference(Lanes to, Lanes from, Lanes spare_bits) {
    return shifted_down((to - from) << spare_bits, as_signed(spare_bits));
}

/// The lanes that the group lacks are 0.
inline Lanes load(const store::LaneGroup& group, const Word* row) {
    const Word* from = row + group.first;
    if (group.size < store::LaneGroup::size_max)
        return Lanes{from[0], group.size > 1 ? from[1] : 0, group.size > 2 ? from[2] : 0, 0};
    Lanes lanes;
    std::memcpy(&lanes, from, sizeof lanes);
    return lanes;
}

inline void save(const store::LaneGroup& group, Lanes lanes, Word* row) {
    Word* to = row + group.first;
    if (group.size == store::LaneGroup::size_max) {
        std::memcpy(to, &lanes, sizeof lanes);
        return;
    }
    to[0] = lanes[0];
    if (group.size > 1) to[1] = lanes[1];
    if (group.size > 2) to[2] = lanes[2];
}

}  // namespace ambit::protocol
