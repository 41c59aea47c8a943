#include "interest/range_tests.hpp"

#include <hwy/highway.h>

#include <utility>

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
void scan(std::span<const CellView> cells, world::Point eye, Visit visit) {
    const hn::CappedTag<std::int32_t, Chunk::size> ints;
    const hn::RebindToFloat<decltype(ints)> floats;
    const auto eye_x = hn::Set(ints, eye.x);
    const auto eye_y = hn::Set(ints, eye.y);
    for (const CellView& cell : cells) {
        const auto cutoff = hn::Set(floats, cell.cutoff);
        for (const Chunk& chunk : cell.chunks) {
            for (std::size_t i = 0; i < Chunk::size; i += hn::Lanes(ints)) {
                const auto squared = squared_length(hn::Sub(hn::Load(ints, &chunk.x[i]), eye_x),
                                                    hn::Sub(hn::Load(ints, &chunk.y[i]), eye_y));
                const auto bound = hn::Min(hn::Load(floats, &chunk.bound[i]), cutoff);
                visit(&chunk.entity[i], mask_bits(floats, hn::Le(squared, bound)));
            }
        }
    }
}

// By a mask of 8 lanes: the numbers of those that are set, a byte each. Highway's own compress
// copies its table to the stack on every call.
constexpr auto set_lanes = [] {
    std::array<std::array<std::uint8_t, Chunk::size>, 1U << Chunk::size> table{};
    for (std::size_t mask = 0; mask < table.size(); ++mask) {
        std::size_t count = 0;
        for (const std::uint32_t lane : SetBits(mask))
            table[mask][count++] = static_cast<std::uint8_t>(lane);
    }
    return table;
}();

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

float Chunk::bound_around(float squared) { return squared * (1 + 2 * rounding); }

std::size_t count_possibly_in_range(std::span<const CellView> cells, world::Point eye) {
    std::size_t count = 0;
    scan(cells, eye, [&](const EntityIndex*, std::uint64_t bits) { count += count_bits(bits); });
    return count;
}

void list_possibly_in_range(std::span<const CellView> cells, world::Point eye,
                            std::vector<EntityIndex>& found) {
    const hn::CappedTag<EntityIndex, Chunk::size> indices;
    const hn::Rebind<std::uint8_t, decltype(indices)> bytes;
    // Every vector is stored whole, so a batch needs one vector's room to spare.
    std::array<EntityIndex, 256> batch;
    std::size_t count = 0;
    const auto flush = [&] {
        found.insert(found.end(), batch.data(), batch.data() + std::exchange(count, 0));
    };
    scan(cells, eye, [&](const EntityIndex* entities, std::uint64_t bits) {
        const auto order = hn::IndicesFromVec(
            indices, hn::PromoteTo(indices, hn::LoadU(bytes, set_lanes[bits].data())));
        hn::StoreU(hn::TableLookupLanes(hn::Load(indices, entities), order), indices,
                   &batch[count]);
        count += count_bits(bits);
        if (count + Chunk::size > batch.size()) [[unlikely]]
            flush();
    });
    flush();
}

void survey(const EntityIndex* entities, std::size_t count, const world::Place* places,
            const world::Place& eye, Survey& result) {
    const hn::CappedTag<std::int32_t, 8> ints;
    const hn::RebindToFloat<decltype(ints)> floats;
    const auto eye_x = hn::Set(ints, eye.at.x);
    const auto eye_y = hn::Set(ints, eye.at.y);
    const auto eye_space = hn::Set(ints, static_cast<std::int32_t>(eye.space));
    const auto low = [&](auto a, auto b) { return hn::InterleaveLower(ints, a, b); };
    const auto high = [&](auto a, auto b) { return hn::InterleaveUpper(ints, a, b); };

    const auto unflagged = hn::Set(ints, world::Place::everywhere);
    std::uint64_t in_range = 0, changed = 0, has_news = 0;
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

        const auto reach = hn::ConvertTo(floats, hn::And(flagged, unflagged));
        const auto squared = squared_length(hn::Sub(x, eye_x), hn::Sub(y, eye_y));
        const auto near =
            hn::Lt(squared, hn::Mul(hn::Mul(reach, reach), hn::Set(floats, 1 - rounding)));
        const auto here = hn::RebindMask(floats, hn::Eq(hn::And(space, unflagged), eye_space));
        hn::StoreU(squared, floats, &result.distances[i]);
        in_range |= mask_bits(floats, hn::And(near, here)) << i;
        changed |= mask_bits(ints, hn::Lt(flagged, hn::Zero(ints))) << i;
        has_news |= mask_bits(ints, hn::Lt(space, hn::Zero(ints))) << i;
    }
    result.in_range = in_range;
    result.changed = changed;
    result.has_news = has_news;
}

}  // namespace ambit::interest
