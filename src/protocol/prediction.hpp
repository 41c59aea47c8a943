// What the baselines predict. Both ends run this same integer arithmetic, so they always agree.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstdlib>

#include "protocol/baselines.hpp"

namespace ambit::protocol {

using store::Word;

/// `to - from` around a circle of 2^width codes. Angles need that, and other lanes do not mind.
inline std::int32_t wrapped_difference(Word to, Word from, unsigned width) {
    const unsigned spare = 32 - width;
    return static_cast<std::int32_t>((to - from) << spare) >> spare;
}

class Predictor {
public:
    struct Guess {
        Word code;       ///< Only the lane's low bits count.
        unsigned order;  ///< Of the Golomb code for the residual.
    };

    explicit Predictor(const Baselines& baselines)
        : first_gap_(baselines.first_gap), second_gap_(baselines.second_gap) {
        const std::uint32_t g1 = baselines.first_gap;
        const std::uint32_t g2 = baselines.second_gap;
        if (g1 == 0) return;
        const auto age = static_cast<std::uint32_t>(baselines.age);
        per_step_ = (age << fraction_bits) / g1;
        rounding_bend_ = std::max(g1, g2);
        // With only two baselines, or far from them, even a straight line misses by more.
        straight_order_ = wire::width(age / 6) + (g2 == 0 ? 2 : 0);
        if (g2 == 0) return;
        long_line_ = (age << fraction_bits) / (g1 * (g1 + g2));
        parabola_ = (age * (age + g1) << fraction_bits) / (g1 * g2 * (g1 + g2));
    }

    /// For a lane that is not the same in all the baselines.
    Guess guess(const store::Lane& lane, Word newest, Word middle, Word oldest) const {
        const std::int64_t step = wrapped_difference(newest, middle, lane.width);
        const std::int64_t bend =
            step * second_gap_ - wrapped_difference(middle, oldest, lane.width) * first_gap_;
        const std::int64_t size = std::abs(bend);

        // A bend that rounding alone could cause is averaged away, and a slight one half believed.
        // An angle's rate changes in steps, so the newest rate is the best guess there.
        const bool straight = size <= rounding_bend_;
        const bool slight = size <= 2 * rounding_bend_;
        const std::int64_t curve = lane.wraps ? 0 : parabola_ >> (slight ? 1 : 0);
        const std::int64_t advance =
            (step * per_step_ + bend * (straight ? -long_line_ : curve) + half) >> fraction_bits;

        // The sharper the bend, the larger the miss.
        const auto sharpness = static_cast<std::uint64_t>(size * parabola_) >> (fraction_bits + 3);
        const unsigned order =
            straight ? straight_order_
                     : std::max(straight_order_ + (slight ? 1 : 2), wire::width(sharpness));
        return {newest + static_cast<Word>(advance), std::min<unsigned>(order, lane.width - 1U)};
    }

private:
    static constexpr unsigned fraction_bits = 12;
    static constexpr std::int64_t half = 1 << (fraction_bits - 1);

    std::int64_t first_gap_, second_gap_, rounding_bend_ = 0;
    unsigned straight_order_ = 0;
    // Fixed-point weights. The line through the two newest baselines advances by `step *
    // per_step_`. Taking `bend * long_line_` from that gives the line through the newest and the
    // oldest, and adding `bend * parabola_` gives the parabola through all three.
    std::int64_t per_step_ = 0, long_line_ = 0, parabola_ = 0;
};

}  // namespace ambit::protocol
