#include "protocol/spin.hpp"

#include <cmath>

namespace ambit::protocol {
namespace {

constexpr Lanes places{0, 1, 2, 3};

constexpr unsigned series_bits = 20;
constexpr std::int64_t unity = 1 << series_bits;

Lanes mask_of(Word place) { return ~unequal(places, Lanes{} + place); }

/// Zero lies between two codes and takes the upper, so the others mirror about the half below it.
Lanes negated_if(bool negate, Lanes components) {
    return components ^ (unequal(components, Lanes{}) & (negate ? ~Word{0} : 0));
}

/// In half codes, from the true zero.
Lanes doubled(Lanes components) { return components * 2 + 1; }

/// All four components, counted from the code for zero.
Lanes restored(Lanes lanes, unsigned bits) {
    const Lanes largest = mask_of(lanes[0]);
    const Lanes others = spread_components(lanes) - (1U << (bits - 1));
    const auto top = static_cast<Word>(low_bits(bits));
    const Word whole = 2 * top * top;
    const Word squares = sum(doubled(others) * doubled(others) & ~largest);
    // A double's square root is correctly rounded, so its whole part is the integer root.
    const auto root = static_cast<Word>(std::sqrt(whole - std::min(whole, squares)));
    return (others & ~largest) | (root / 2 & largest);
}

/// Of a rotation's two quaternions, the one that is nearer to `other`.
Lanes nearer(Lanes components, Lanes other) {
    return negated_if(static_cast<std::int32_t>(sum(components * other)) < 0, components);
}

/// One less the cosine of the angle between two quaternions, but no more than one.
std::int64_t versine(Lanes from, Lanes to, unsigned bits) {
    const std::int64_t rough = std::int64_t{sum((to - from) * (to - from))} * unity >> 2 * bits;
    // The range is one code short of 2^bits.
    return std::min(unity, rough + (rough >> (bits - 1)));
}

/// sin(times * angle) / sin(angle), as a series in the angle's versine. All are weights but that.
Word sine_ratio(std::int64_t times, std::int64_t versine) {
    // It converges well for half a turn of the sine.
    const std::int64_t reach =
        std::min(6 * unity, (times * times >> weight_bits) * versine >> weight_bits);
    std::int64_t series = unity;
#pragma GCC unroll 4
    for (std::int64_t i = 4; i > 0; --i) {
        const std::int64_t term = (i * i * versine - reach) * (unity / (i * (2 * i + 1)));
        series = unity + ((term >> series_bits) * series >> series_bits);
    }
    return static_cast<Word>((times * series + unity / 2) >> series_bits);
}

/// The advance from `to` along the great circle, by `weight` times the angle since `from`.
Lanes along_arc(Lanes from, Lanes to, std::int64_t versine, Word weight) {
    constexpr Word one = 1U << weight_bits;
    const Word onward = sine_ratio(weight, versine);
    const Word inward = sine_ratio(one + weight, versine) - one - onward;
    return weighted(to - from, onward) + shifted_down(weighted(doubled(to), inward), 1);
}

Lanes expected(const Trend<Lanes>& trend) { return (trend.newest << advance_bits) + trend.recent; }

}  // namespace

Lanes spread_components(Lanes lanes) {
    const Lanes before = __builtin_shufflevector(lanes, lanes, 1, 2, 3, 0);
    return (places < lanes[0] ? before : lanes) & ~mask_of(lanes[0]);
}

Lanes gather_components(Lanes components, Word largest) {
    const Lanes before = __builtin_shufflevector(components, components, 3, 0, 1, 2);
    Lanes lanes = places <= largest ? before : components;
    lanes[0] = largest;
    return lanes;
}

Spin::Spin(const Predictor& predictor, Lanes newest, Lanes middle, Lanes oldest, unsigned bits)
    : zero_(1U << (bits - 1)) {
    newest = restored(newest, bits);
    middle = nearer(restored(middle, bits), newest);
    oldest = nearer(restored(oldest, bits), middle);
    const Lanes recent =
        along_arc(middle, newest, versine(middle, newest, bits), predictor.recent_weight());
    // Beyond half a turn, two rotations say little of the way between them.
    const std::int64_t whole_way = versine(oldest, newest, bits);
    const Lanes average = whole_way == unity
                              ? recent
                              : along_arc(oldest, newest, whole_way, predictor.average_weight());
    trend_ = {newest, unequal(newest, middle) | unequal(middle, oldest), recent, average};
}

Word Spin::largest() const {
    // The place rides in the low bits, where the first wins a tie.
    const Lanes ranks = magnitude(expected(trend_)) << 2 | (3 - places);
    return 3 - std::max({ranks[0], ranks[1], ranks[2], ranks[3]}) % 4;
}

Trend<Lanes> Spin::trend(Word largest) const {
    const bool negate = any(negative_mask(expected(trend_)) & mask_of(largest));
    const Word sign = negate ? ~Word{0} : 1;
    // What was the largest may lie beyond the codes.
    const Lanes codes = (negated_if(negate, trend_.newest) + zero_) & (2 * zero_ - 1);
    return {codes & ~mask_of(largest), trend_.moving & ~mask_of(largest), trend_.recent * sign,
            trend_.average * sign};
}

}  // namespace ambit::protocol
