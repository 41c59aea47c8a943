#include "interest/range_tests.hpp"

#include <hwy/highway.h>

namespace ambit::interest {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// A squared distance in floats is off by a few parts in 2^24.
constexpr float rounding = 2e-6F;

template <class Ints>
auto squared_length(Ints dx, Ints dy) {
    const hn::RebindToFloat<hn::DFromV<Ints>> floats;
    const auto x = hn::ConvertTo(floats, dx);
    const auto y = hn::ConvertTo(floats, dy);
    return hn::MulAdd(x, x, hn::Mul(y, y));
}

template <class Tag>
std::uint64_t mask_bits(Tag tag, hn::Mask<Tag> mask) {
    std::array<std::uint8_t, 8> bits{};
    hn::StoreMaskBits(tag, mask, bits.data());
    return bits[0];
}

// Calls `visit` with each vector of entities and the bits of those that may be in range.
template <class Visit>
void scan(std::span<const Chunk> chunks, world::Point eye, Visit visit) {
    const hn::CappedTag<std::int32_t, Chunk::size> ints;
    const hn::RebindToFloat<decltype(ints)> floats;
    const auto eye_x = hn::Set(ints, eye.x);
    const auto eye_y = hn::Set(ints, eye.y);
    for (const Chunk& chunk : chunks) {
        for (std::size_t i = 0; i < Chunk::size; i += hn::Lanes(ints)) {
            const auto squared = squared_length(hn::Sub(hn::Load(ints, &chunk.x[i]), eye_x),
                                                hn::Sub(hn::Load(ints, &chunk.y[i]), eye_y));
            visit(&chunk.entity[i],
                  mask_bits(floats, hn::Le(squared, hn::Load(floats, &chunk.bound[i]))));
        }
    }
}

// The place of `entities[0]`, followed in a wide vector by that of `entities[4]`.
template <class Tag>
auto load_places(Tag ints, const EntityIndex* entities, const world::Place* places) {
    const auto load = [&](auto tag, std::size_t i) {
        return hn::Load(tag, reinterpret_cast<const std::int32_t*>(places + entities[i]));
    };
    if constexpr (hn::MaxLanes(Tag()) == 4) {
        return load(ints, 0);
    } else {
        const hn::Half<Tag> half;
        return hn::Combine(ints, load(half, 4), load(half, 0));
    }
}

}  // namespace

float Chunk::bound_for(std::uint32_t reach) {
    const auto length = static_cast<float>(reach);
    return length * length * (1 + rounding);
}

std::size_t count_possibly_in_range(std::span<const Chunk> chunks, world::Point eye) {
    std::size_t count = 0;
    scan(chunks, eye, [&](const EntityIndex*, std::uint64_t bits) { count += count_bits(bits); });
    return count;
}

EntityIndex* list_possibly_in_range(std::span<const Chunk> chunks, world::Point eye,
                                    EntityIndex* out) {
    const hn::CappedTag<EntityIndex, Chunk::size> indices;
    scan(chunks, eye, [&](const EntityIndex* entities, std::uint64_t bits) {
        const std::array<std::uint8_t, 8> mask{static_cast<std::uint8_t>(bits)};
        out += hn::CompressBitsStore(hn::Load(indices, entities), mask.data(), indices, out);
    });
    return out;
}

Survey survey(const EntityIndex* entities, std::size_t count, const world::Place* places,
              const world::Place& eye) {
    const hn::CappedTag<std::int32_t, 8> ints;
    const hn::RebindToFloat<decltype(ints)> floats;
    const auto eye_x = hn::Set(ints, eye.at.x);
    const auto eye_y = hn::Set(ints, eye.at.y);
    const auto eye_space = hn::Set(ints, static_cast<std::int32_t>(eye.space));
    const auto low = [&](auto a, auto b) { return hn::InterleaveLower(ints, a, b); };
    const auto high = [&](auto a, auto b) { return hn::InterleaveUpper(ints, a, b); };

    Survey result;
    for (std::size_t i = 0; i < count; i += hn::Lanes(ints)) {
        // Whole places are loaded and transposed, which beats a gather for each member.
        const auto p0 = load_places(ints, entities + i, places);
        const auto p1 = load_places(ints, entities + i + 1, places);
        const auto p2 = load_places(ints, entities + i + 2, places);
        const auto p3 = load_places(ints, entities + i + 3, places);
        const auto x = low(low(p0, p2), low(p1, p3));
        const auto y = high(low(p0, p2), low(p1, p3));
        const auto space = low(high(p0, p2), high(p1, p3));
        const auto flagged = high(high(p0, p2), high(p1, p3));

        const auto reach =
            hn::ConvertTo(floats, hn::And(flagged, hn::Set(ints, world::Place::everywhere)));
        const auto near = hn::Lt(squared_length(hn::Sub(x, eye_x), hn::Sub(y, eye_y)),
                                 hn::Mul(hn::Mul(reach, reach), hn::Set(floats, 1 - rounding)));
        const auto here = hn::RebindMask(floats, hn::Eq(space, eye_space));
        result.surely_in_range |= mask_bits(floats, hn::And(near, here)) << i;
        result.changed |= mask_bits(ints, hn::Lt(flagged, hn::Zero(ints))) << i;
    }
    return result;
}

}  // namespace ambit::interest
