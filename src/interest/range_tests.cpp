#include "interest/range_tests.hpp"

#include <hwy/highway.h>

#include <algorithm>
#include <functional>
#include <utility>

namespace ambit::interest {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

// A squared distance in floats is off by a few parts in 2^24.
constexpr float rounding = 2e-6F;

using Ints = hn::CappedTag<std::int32_t, Chunk::size>;
using Floats = hn::RebindToFloat<Ints>;

auto squared_length(hn::Vec<Ints> dx, hn::Vec<Ints> dy) {
    const Floats floats;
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

// Calls `visit` with each vector of entities and the bits of those that may be in range. `adjust`
// makes the bounds to use out of theirs.
template <class Adjust, class Visit>
void scan(std::span<const CellView> cells, world::Point eye, Adjust adjust, Visit visit) {
    const Ints ints;
    const Floats floats;
    const auto eye_x = hn::Set(ints, eye.x);
    const auto eye_y = hn::Set(ints, eye.y);
    for (const CellView& cell : cells) {
        const auto cutoff = hn::Set(floats, cell.cutoff);
        for (const Chunk& chunk : cell.chunks) {
            for (std::size_t i = 0; i < Chunk::size; i += hn::Lanes(ints)) {
                const auto squared = squared_length(hn::Sub(hn::Load(ints, &chunk.x[i]), eye_x),
                                                    hn::Sub(hn::Load(ints, &chunk.y[i]), eye_y));
                const auto bound = hn::Min(adjust(hn::Load(floats, &chunk.bound[i])), cutoff);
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

// The places of one vector of entities, in columns.
class Places {
public:
    Places(const EntityIndex* entities, const world::Place* places) {
        // Whole places are loaded and transposed, which beats a gather for each member.
        const Ints ints;
        const auto low = [&](auto a, auto b) { return hn::InterleaveLower(ints, a, b); };
        const auto high = [&](auto a, auto b) { return hn::InterleaveUpper(ints, a, b); };
        const auto p0 = load_places(ints, entities, places);
        const auto p1 = load_places(ints, entities + 1, places);
        const auto p2 = load_places(ints, entities + 2, places);
        const auto p3 = load_places(ints, entities + 3, places);
        x_ = low(low(p0, p2), low(p1, p3));
        y_ = high(low(p0, p2), low(p1, p3));
        space_and_news_ = low(high(p0, p2), high(p1, p3));
        reach_and_changed_ = high(high(p0, p2), high(p1, p3));
    }

    auto squared_from(world::Point at) const {
        return squared_length(hn::Sub(x_, hn::Set(Ints(), at.x)),
                              hn::Sub(y_, hn::Set(Ints(), at.y)));
    }
    auto space() const { return unflagged(space_and_news_); }
    auto reach() const { return hn::ConvertTo(Floats(), unflagged(reach_and_changed_)); }
    std::uint64_t changed() const { return flags(reach_and_changed_); }
    std::uint64_t has_news() const { return flags(space_and_news_); }

private:
    using Vector = hn::Vec<Ints>;

    static Vector unflagged(Vector column) {
        return hn::And(column, hn::Set(Ints(), world::Place::everywhere));
    }
    static std::uint64_t flags(Vector column) {
        return mask_bits(Ints(), hn::Lt(column, hn::Zero(Ints())));
    }

    Vector x_, y_, space_and_news_, reach_and_changed_;
};

// As `Chunk::bound_for`.
template <class Vector>
Vector bound_of(Vector reach) {
    return hn::Mul(hn::Mul(reach, reach), hn::Set(hn::DFromV<Vector>(), 1 + rounding));
}

template <class Adjust>
void list(std::span<const CellView> cells, world::Point eye, Adjust adjust,
          std::vector<EntityIndex>& found) {
    const hn::CappedTag<EntityIndex, Chunk::size> indices;
    const hn::Rebind<std::uint8_t, decltype(indices)> bytes;
    // Every vector is stored whole, so a batch needs one vector's room to spare.
    std::array<EntityIndex, 256> batch;
    std::size_t count = 0;
    const auto flush = [&] {
        found.insert(found.end(), batch.data(), batch.data() + std::exchange(count, 0));
    };
    scan(cells, eye, adjust, [&](const EntityIndex* entities, std::uint64_t bits) {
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

}  // namespace

float Chunk::bound_for(std::uint32_t reach) {
    const auto length = static_cast<float>(reach);
    return length * length * (1 + rounding);
}

float Chunk::bound_around(float squared) { return squared * (1 + 2 * rounding); }

float Chunk::bound_below(float squared) { return squared * (1 - 2 * rounding); }

std::size_t count_possibly_in_range(std::span<const CellView> cells, world::Point eye) {
    std::size_t count = 0;
    scan(cells, eye, std::identity(),
         [&](const EntityIndex*, std::uint64_t bits) { count += count_bits(bits); });
    return count;
}

void list_possibly_in_range(std::span<const CellView> cells, world::Point eye, std::uint32_t skin,
                            std::vector<EntityIndex>& found) {
    if (skin == 0) return list(cells, eye, std::identity(), found);
    const auto widen = [extra = static_cast<float>(skin)](auto bound) {
        const hn::DFromV<decltype(bound)> floats;
        const auto reach = hn::Sqrt(hn::Abs(bound));
        return hn::CopySign(bound_of(hn::Add(reach, hn::Set(floats, extra))), bound);
    };
    list(cells, eye, widen, found);
}

void list_possibly_within(std::span<const CellView> cells, world::Point centre, std::uint32_t range,
                          std::vector<EntityIndex>& found) {
    const auto replace = [limit = Chunk::bound_for(range)](auto bound) {
        return hn::Set(hn::DFromV<decltype(bound)>(), limit);
    };
    const auto earlier = std::ssize(found);
    list(cells, centre, replace, found);
    // Free lanes keep the last point that they had.
    found.erase(std::remove(found.begin() + earlier, found.end(), 0), found.end());
}

std::uint64_t possibly_seen(std::span<const EntityIndex> entities, const world::World& world,
                            const Eye& eye, std::uint32_t skin) {
    const Ints ints;
    const Floats floats;
    const auto space = hn::Set(ints, static_cast<std::int32_t>(eye.space));
    const auto global = hn::Set(ints, static_cast<std::int32_t>(eye.global));
    const auto extra = hn::Set(floats, static_cast<float>(skin));
    const auto count =
        static_cast<std::uint32_t>(std::min<std::size_t>(entities.size(), word_bits));
    std::uint64_t seen = 0;
    for (std::size_t i = 0; i < count; i += hn::Lanes(ints)) {
        const Places places(entities.data() + i, world.places().data());
        const auto near =
            hn::Le(places.squared_from(eye.at), bound_of(hn::Add(places.reach(), extra)));
        const auto here = hn::Or(hn::Eq(places.space(), space), hn::Eq(places.space(), global));
        seen |= mask_bits(floats, hn::And(near, hn::RebindMask(floats, here))) << i;
    }
    return seen & bits_within(0, 0, count);
}

std::uint64_t Survey::at_least(float squared) const {
    const Floats floats;
    std::uint64_t bits = 0;
    for (std::size_t i = 0; i < word_bits; i += hn::Lanes(floats))
        bits |=
            mask_bits(floats, hn::Ge(hn::LoadU(floats, &distances[i]), hn::Set(floats, squared)))
            << i;
    return bits;
}

void survey(const EntityIndex* entities, std::size_t count, const world::Place* places,
            const Eye& eye, Survey& result) {
    const Ints ints;
    const Floats floats;
    const world::Point at = eye.at;
    const auto space = hn::Set(ints, static_cast<std::int32_t>(eye.space));
    std::uint64_t in_range = 0, changed = 0, has_news = 0;
    for (std::size_t i = 0; i < count; i += hn::Lanes(ints)) {
        const Places some(entities + i, places);
        const auto reach = some.reach();
        const auto squared = some.squared_from(at);
        const auto near =
            hn::Lt(squared, hn::Mul(hn::Mul(reach, reach), hn::Set(floats, 1 - rounding)));
        const auto here = hn::RebindMask(floats, hn::Eq(some.space(), space));
        hn::StoreU(squared, floats, &result.distances[i]);
        in_range |= mask_bits(floats, hn::And(near, here)) << i;
        changed |= some.changed() << i;
        has_news |= some.has_news() << i;
    }
    result.in_range = in_range;
    result.changed = changed;
    result.has_news = has_news;
}

bool are_equal(const std::array<EntityIndex, word_bits>& a,
               const std::array<EntityIndex, word_bits>& b) {
    EntityIndex differences = 0;
    for (std::size_t i = 0; i < word_bits; ++i) differences |= a[i] ^ b[i];
    return differences == 0;
}

std::uint32_t index_of(const std::array<EntityIndex, word_bits>& entities, EntityIndex entity) {
    const hn::CappedTag<EntityIndex, Chunk::size> indices;
    std::uint64_t bits = 0;
    for (std::size_t i = 0; i < word_bits; i += hn::Lanes(indices))
        bits |=
            mask_bits(indices, hn::Eq(hn::LoadU(indices, &entities[i]), hn::Set(indices, entity)))
            << i;
    return static_cast<std::uint32_t>(std::countr_zero(bits));
}

}  // namespace ambit::interest
