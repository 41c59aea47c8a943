// Several lanes at once, in the vector types that GCC and Clang have for every processor.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <type_traits>

#include "store/layout.hpp"

namespace ambit::protocol {

using store::Word;

/// One group of one row. Unsigned, so that all arithmetic wraps. A *mask* has each lane all ones
/// or all zeros.
using Lanes = Word __attribute__((vector_size(sizeof(store::LaneGroup::Words))));
inline constexpr std::size_t column_size = 8;
/// One lane of eight rows. The templates on `V` take either of these two.
using Column = Word __attribute__((vector_size(column_size * sizeof(Word))));

inline Lanes as_lanes(store::LaneGroup::Words words) { return std::bit_cast<Lanes>(words); }

template <class V>
auto as_signed(V lanes) {
    return std::bit_cast<decltype(V{} < V{})>(lanes);
}

/// As a mask.
template <class V>
V unequal(V a, std::type_identity_t<V> b) {
    return std::bit_cast<V>(a != b);
}

template <class V>
bool any(V lanes) {
    using Pairs [[gnu::vector_size(sizeof(V))]] = std::uint64_t;
    const auto pairs = std::bit_cast<Pairs>(lanes);
    std::uint64_t all = 0;
    for (std::size_t i = 0; i < sizeof(V) / sizeof all; ++i) all |= pairs[i];
    return all != 0;
}

inline Word sum(Lanes lanes) {
    lanes += __builtin_shufflevector(lanes, lanes, 2, 3, 0, 1);
    return (lanes + __builtin_shufflevector(lanes, lanes, 1, 0, 3, 2))[0];
}

// In these two, `other` may be one word for all lanes.
template <class V>
V least(V lanes, auto other) {
    const V others = V{} + other;
    return lanes < others ? lanes : others;
}
template <class V>
V greatest(V lanes, auto other) {
    const V others = V{} + other;
    return lanes > others ? lanes : others;
}

// These three take the lanes as signed.
template <class V>
V shifted_down(V lanes, auto count) {
    return std::bit_cast<V>(as_signed(lanes) >> count);
}
template <class V>
V negative_mask(V lanes) {
    return shifted_down(lanes, 31);
}
template <class V>
V magnitude(V lanes) {
    return as_signed(lanes) < 0 ? -lanes : lanes;
}

/// The place of each lane's highest bit, which is its exponent as a float. Exact from 1 to 2^24.
template <class V>
V highest_bit(V lanes) {
    using Floats [[gnu::vector_size(sizeof(V))]] = float;
    return (std::bit_cast<V>(__builtin_convertvector(as_signed(lanes), Floats)) >> 23) - 127;
}

/// `to - from` around a circle of each lane's codes. Angles need that, and other lanes do not mind.
template <class V>
V wrapped_difference(V to, V from, V spare_bits) {
    return shifted_down((to - from) << spare_bits, as_signed(spare_bits));
}

inline Lanes load_whole(const Word* from) {
    Lanes lanes;
    std::memcpy(&lanes, from, sizeof lanes);
    return lanes;
}

/// The lanes that the group lacks are 0.
inline Lanes load(const store::LaneGroup& group, const Word* row) {
    const Word* from = row + group.first;
    if (group.size < store::LaneGroup::size_max)
        return Lanes{from[0], group.size > 1 ? from[1] : 0, group.size > 2 ? from[2] : 0, 0};
    return load_whole(from);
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
